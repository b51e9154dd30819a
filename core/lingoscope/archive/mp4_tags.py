"""Changing the language of an MP4 or QuickTime track in place: it is two bytes of the track's media header.

Muxing such a file afresh would lose its timecode and its exact codec, such as ProRes 4444.
"""

import struct
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import BinaryIO, NamedTuple


class _Box(NamedTuple):
    kind: bytes
    head: int
    start: int
    end: int


def set_languages(path: Path, codes: Mapping[int, str]) -> None:
    """`codes` are of three letters, by sound track. A track that is not found stays as it is."""
    with path.open("rb+") as file:
        media = [_Box(b"", 0, 0, path.stat().st_size)]
        for kind in (b"moov", b"trak", b"mdia"):
            media = [box for outer in media for box in _inside(file, outer) if box.kind == kind]
        contents = [{box.kind: box for box in _inside(file, each)} for each in media]
        sounds = [c for c in contents if b"hdlr" in c and _read(file, c[b"hdlr"].start + 8, 4) == b"soun"]
        for track, boxes in enumerate(sounds):
            if track in codes and (header := boxes.get(b"mdhd")):
                long_times = _read(file, header.start, 1) == b"\1"
                file.seek(header.start + (32 if long_times else 20))
                first, second, third = (ord(letter) - 0x60 for letter in codes[track])
                file.write(struct.pack(">H", first << 10 | second << 5 | third))
                if extended := boxes.get(b"elng"):  # a longer tag, which would overrule this one
                    file.seek(extended.head + 4)
                    file.write(b"free")


def _inside(file: BinaryIO, outer: _Box) -> Iterator[_Box]:
    head = outer.start
    while head + 8 <= outer.end:
        size, kind = struct.unpack(">I4s", _read(file, head, 8))
        start = head + (16 if size == 1 else 8)
        size = int.from_bytes(file.read(8)) if size == 1 else size or outer.end - head
        if size < start - head:
            return
        yield _Box(kind, head, start, min(head + size, outer.end))
        head += size


def _read(file: BinaryIO, offset: int, count: int) -> bytes:
    file.seek(offset)
    return file.read(count)
