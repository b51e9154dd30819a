"""Finding the links of a chained Ogg file, as radio streams and `cat` make them.

Each link has its own clock and may have its own rate, so FFmpeg can neither measure nor seek across them.
"""

import re
from collections.abc import Iterator
from typing import BinaryIO

_PAGE = b"OggS\0"
_FIRST_PAGE = _PAGE + b"\2" + bytes(8)  # the flag for a stream's beginning, and position 0
_SERIAL = slice(14, 18)
_HEADER_BYTES = 27
_LONGEST_PAGE = 65_307
_CHUNK = 1 << 23


def chain_starts(file: BinaryIO, size: int) -> list[int]:
    """The byte at which each link begins."""
    if size > _CHUNK and _ends_in_its_first_link(file, size):
        return [0]
    starts, group_end = [0], 0
    for place in _first_pages(file, size):
        if place != group_end:  # the streams of one link, such as picture and sound, begin side by side
            starts.append(place)
        page = _read(file, place, _HEADER_BYTES + 255).ljust(_HEADER_BYTES)
        lengths = page[_HEADER_BYTES : _HEADER_BYTES + page[_HEADER_BYTES - 1]]
        group_end = place + _HEADER_BYTES + len(lengths) + sum(lengths)
    return starts


def _ends_in_its_first_link(file: BinaryIO, size: int) -> bool:
    """Links differ in their serial numbers, which saves reading a large file through."""
    head, tail = _read(file, 0, _LONGEST_PAGE), _read(file, size - 2 * _LONGEST_PAGE, 2 * _LONGEST_PAGE)
    serials = {head[found.start() :][_SERIAL] for found in re.finditer(_FIRST_PAGE, head)}
    return tail[tail.rfind(_PAGE) :][_SERIAL] in serials


def _first_pages(file: BinaryIO, size: int) -> Iterator[int]:
    for first in range(0, size, _CHUNK):
        chunk = _read(file, first, min(_CHUNK + len(_FIRST_PAGE) - 1, size))
        yield from (first + found.start() for found in re.finditer(_FIRST_PAGE, chunk))


def _read(file: BinaryIO, place: int, count: int) -> bytes:
    file.seek(place)
    return file.read(count)
