"""Changing the language of a Matroska or WebM track in place, within the room that the list of tracks has.

Muxing such a file afresh would lose its picture's aspect ratio and its cover.
"""

import io
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import BinaryIO, NamedTuple

_SEGMENT, _TRACKS, _ENTRY, _TYPE = b"\x18\x53\x80\x67", b"\x16\x54\xae\x6b", b"\xae", b"\x83"
_LANGUAGE, _LONGER_TAG, _VOID, _CHECKSUM = b"\x22\xb5\x9c", b"\x22\xb5\x9d", b"\xec", b"\xbf"
_AUDIO = 2
_LARGEST_LIST = 16 << 20


class _Element(NamedTuple):
    kind: bytes
    head: int
    start: int
    end: int


def set_languages(path: Path, codes: Mapping[int, str]) -> None:
    """`codes` are of three letters, by sound track. The file stays as it is if there is no room."""
    with path.open("rb+") as file:
        segments = (each for each in _elements(file, 0, path.stat().st_size) if each.kind == _SEGMENT)
        parts = (part for segment in segments for part in _elements(file, segment.start, segment.end))
        tracks = next((part for part in parts if part.kind == _TRACKS), None)
        if tracks is None or tracks.end - tracks.start > _LARGEST_LIST:
            return
        after = next(parts, None)
        room = (after.end if after and after.kind == _VOID else tracks.end) - tracks.head
        file.seek(tracks.start)
        content = b"".join(_entries(file.read(tracks.end - tracks.start), codes))
        for extra in (0, 1):  # padding takes at least two bytes, so a single spare one goes into the size
            written = _encoded(_TRACKS, content, extra)
            if (spare := room - len(written)) == 0 or spare >= 2:
                width = min(spare - 1, 8)
                file.seek(tracks.head)
                file.write(written + (_VOID + _size(spare - 1 - width, width) if spare else b""))
                return


def _entries(content: bytes, codes: Mapping[int, str]) -> Iterator[bytes]:
    track = 0
    for kind, entry in _children(content):
        if kind == _ENTRY:
            fields = _children(entry)
            if int.from_bytes(dict(fields).get(_TYPE, b"")) == _AUDIO:
                if track in codes:
                    fields = [field for field in fields if field[0] not in (_LANGUAGE, _LONGER_TAG)]
                    fields.append((_LANGUAGE, codes[track].encode()))
                track += 1
            yield _encoded(_ENTRY, b"".join(_encoded(*field) for field in fields))


def _children(content: bytes) -> list[tuple[bytes, bytes]]:
    """Without padding, and without checksums, which are optional and would no longer hold."""
    found = _elements(io.BytesIO(content), 0, len(content))
    return [(e.kind, content[e.start : e.end]) for e in found if e.kind not in (_VOID, _CHECKSUM)]


def _elements(file: BinaryIO, head: int, end: int) -> Iterator[_Element]:
    while head < end:
        file.seek(head)
        kind, size = _variable_integer(file), _variable_integer(file)
        if not kind or not size:
            return
        start, length = file.tell(), int.from_bytes(size) & (1 << 7 * len(size)) - 1
        yield _Element(kind, head, start, min(start + length, end))
        head = start + length


def _variable_integer(file: BinaryIO) -> bytes:
    """The leading zeros of its first byte count the bytes that follow."""
    first = file.read(1)
    return first + file.read(8 - first[0].bit_length()) if first.strip(b"\0") else b""


def _encoded(kind: bytes, content: bytes, extra: int = 0) -> bytes:
    width = ((len(content) + 1).bit_length() + 6) // 7  # a size of all ones would mean "unknown"
    return kind + _size(len(content), width + extra) + content


def _size(length: int, width: int) -> bytes:
    return (length | 1 << 7 * width).to_bytes(width)
