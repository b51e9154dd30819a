"""Times in seconds, as people and spreadsheets write them."""

import re
import unicodedata
from collections.abc import Iterable

from lingoscope.corpus.corpus import BadRow

_LONGEST = 40
_DECORATION = re.compile(r"(?<=\d)\s*(?:s|secs?|seconds)\.?$|[\s'’]", re.IGNORECASE)
_PLAIN = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,2})?", re.IGNORECASE)
_CLOCK = re.compile(r"(?:(\d+):)?(\d+):([0-5]?\d(?:[.,]\d+)?)")
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = {
    ".": re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?"),
    ",": re.compile(r"[1-9]\d{0,2}(\.\d{3})+(,\d*)?"),
}


def _bare(cell: str) -> str:
    return _DECORATION.sub("", unicodedata.normalize("NFKC", cell[: 2 * _LONGEST])).replace("−", "-")


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark of a table's times, from the cells that show it. None if they do not, or differ."""
    shown = set()
    for cell in cells:
        text = _bare(cell)
        marks = re.findall("[.,]", text)
        if marks and ":" not in text and not _EITHER_WAY.fullmatch(text) and marks.count(marks[-1]) == 1:
            shown.add(marks[-1])
        elif len(marks) > 1 and ":" not in text and len(set(marks)) == 1:  # 1,234,250 groups thousands
            shown.add("." if marks[0] == "," else ",")
    return shown.pop() if len(shown) == 1 else None


def parse_seconds(cell: str, mark: str | None = ".", unit: float = 1) -> float:
    """Seconds from `61.5`, `61,5`, `1,061.5` or `1:01.5`. A bare number counts `unit`. Raises `BadRow`."""
    text = _bare(cell)
    if milliseconds := re.fullmatch(r"(.*\d)(?:ms|msec)", text, re.IGNORECASE):
        text, unit = milliseconds[1], 0.001
    elif cell.rstrip(". ")[-1:].isalpha():
        unit = 1
    if len(text) <= _LONGEST:
        if clock := _CLOCK.fullmatch(text):
            return 3600 * int(clock[1] or 0) + 60 * int(clock[2]) + float(clock[3].replace(",", "."))
        if unit < 1 and mark is None and _EITHER_WAY.fullmatch(text):  # nobody counts in microseconds
            text = re.sub("[.,]", "", text)
        if mark is None and "," in text and _EITHER_WAY.fullmatch(text):
            raise BadRow(
                f"has the time “{cell}”, which may mean {text.replace(',', '.')} or "
                f"{text.replace(',', '')}{' seconds' * (unit == 1)}: write it in one of those ways"
            )
        if mark and _GROUPED[mark].fullmatch(text):
            text = text.replace("," if mark == "." else ".", "")
        if _PLAIN.fullmatch(text := text.replace(",", ".")):
            return float(text) if unit == 1 else round(float(text) * unit, 6)
    raise BadRow(f"has “{cell[:_LONGEST]}” in place of a time in seconds")
