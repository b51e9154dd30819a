"""What the formats with one label to a line share."""

import io
import re
from collections.abc import Iterator
from pathlib import Path

from lingoscope.files import read_text

_COMMENT = re.compile(r"\s*(;;|#(?!N/A|[A-Z/0]+[!?]))")  # but not a spreadsheet's error, such as #REF!
_SECONDS = re.compile(r"[+-]?(\d{1,9}[.,]?\d{0,30}|[.,]\d{1,30})(e[+-]?\d{1,2})?", re.IGNORECASE)


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines that are neither empty nor comments."""
    for number, line in enumerate(io.StringIO(read_text(path).removesuffix("\x1a"), newline=None), 1):
        line = line.lstrip("\ufeff").removesuffix("\n")
        if line.strip(' \t,;"\xa0') and not _COMMENT.match(line):
            yield number, line


def seconds(cell: str) -> float | None:
    """Neither format groups thousands, so a comma is a decimal mark. None if this is not a number."""
    text = cell.strip().strip('"')
    return float(text.replace(",", ".")) if _SECONDS.fullmatch(text) else None
