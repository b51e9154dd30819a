"""Manifests: a table with a row for each clip, as programs, spreadsheets and people save it."""

import csv
import io
import os
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from lingoscope.corpus.corpus import BadRow, CorpusError, Row, is_empty, make_clip
from lingoscope.corpus.times import decimal_mark, parse_seconds
from lingoscope.files import read_text
from lingoscope.languages import tidy
from lingoscope.segments import Clip
from lingoscope.tables import unguarded

NAMES = ("manifest.csv", "manifest.tsv")
# Each column's spellings, best first.
_COLUMNS = {
    "path": ("path", "filepath", "audiopath", "audiofilepath", "file", "filename", "audio", "wav"),
    "language": ("language", "lang", "languagecode", "locale", "label"),
    "speaker": ("speaker", "speakerid", "spk", "clientid"),
    "gender": ("gender", "sex"),
    "split": ("split", "subset", "set"),
    "start": ("start", "starttime", "startseconds", "begin"),
    "end": ("end", "endtime", "endseconds", "stop"),
    "channel": ("channel",),
}
_SEPARATORS = ",;\t|"
_HEADER_WITHIN_LINES = 100
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b"))


def find(folder: Path) -> Path | None:
    """The manifest that stands for a folder."""
    held = {name.lower(): name for name in os.listdir(folder)}  # noqa: PTH208 - may hold a million clips
    return next((folder / held[name] for name in NAMES if name in held), None)


def read(path: Path) -> Iterator[Row]:
    if path.suffix.lower() in _WORKBOOKS:
        raise CorpusError(f"{path} is a workbook: save it as CSV first.")
    text = read_text(path).translate(_INVISIBLE).removesuffix("\x1a")
    lines = io.StringIO(text, newline=None).readlines()
    header_line, separator, header = _header(path, lines)
    columns = _columns(path, header)
    table = list(_table(path, lines, header_line + 1, separator))
    timed = [columns[name] for name in ("start", "end") if name in columns]
    mark = decimal_mark(row[index] for _, row in table for index in timed if index < len(row))
    if (
        mark is None
        and separator == ";"
        and not any("." in "".join(row[i : i + 1]) for _, row in table for i in timed)
    ):
        mark = ","  # spreadsheets separate with semicolons where the comma is the decimal mark
    for number, row in table:
        cells = {name: unguarded(row[index]) for name, index in columns.items() if index < len(row)}
        if _is_remark(path.parent, row, cells):
            continue
        try:
            if any(row[len(header) :]):
                raise BadRow(
                    f"has more cells than the header: put quotes around a cell that holds “{separator}”"
                )
            yield _clip(path.parent, cells, mark)
        except BadRow as problem:
            yield f"{path.name} line {number} {problem}."


def _header(path: Path, lines: list[str]) -> tuple[int, str, list[str]]:
    """The header's line index, separator and spellings. Titles and notes may stand above it."""
    nearest: list[str] = []
    for index, line in enumerate(islice(lines, _HEADER_WITHIN_LINES)):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), [])
            header = [_spelling(cell) for cell in cells]
            missing = [name for name in ("path", "language") if not set(header) & set(_COLUMNS[name])]
            if not missing:
                return index, separator, header
            if len(missing) == 1 and not nearest:
                nearest = missing
    lacking = f"has no “{nearest[0]}” column" if nearest else "has no header row"
    raise CorpusError(f"{path} {lacking}. A manifest starts with a row such as: path,language,speaker")


def _spelling(title: str) -> str:
    return re.sub(r"\((s|sec|seconds)\)|[\W_]", "", tidy(title))


def _columns(path: Path, header: list[str]) -> dict[str, int]:
    columns = {}
    for name, spellings in _COLUMNS.items():
        if found := next((spelling for spelling in spellings if spelling in header), None):
            if header.count(found) > 1:
                raise CorpusError(f"{path} has two “{found}” columns: delete or rename one.")
            columns[name] = header.index(found)
    return columns


def _table(path: Path, lines: list[str], first: int, separator: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not empty, each with the number of its first line."""
    reader = csv.reader(lines[first:], delimiter=separator, skipinitialspace=True)
    number = first + 1
    try:
        for row in reader:
            # A quote left open takes in the rows after it, which must not vanish without a word.
            if any(cell.count("\n") and cell.partition("\n")[2].count(separator) for cell in row):
                list(
                    csv.reader(lines[number - 1 : first + reader.line_num], delimiter=separator, strict=True)
                )
            if any(cells := [cell.strip() for cell in row]):
                yield number, cells
            number = first + reader.line_num + 1
    except csv.Error as error:
        raise CorpusError(f"{path} line {number} opens a quote that is not closed.") from error


def _is_remark(folder: Path, row: list[str], cells: dict[str, str]) -> bool:
    """Whether a row is no clip at all: units, totals, a comment, or the header of a joined manifest."""
    name = cells.get("path", "")
    if row[0].startswith(("#", "```")):
        return not (name and os.path.lexists(folder / name))
    if not cells.get("language"):
        return _spelling(name) in ("", "total", "totals", "sum")
    return "." not in name and _spelling(name) in _COLUMNS["path"]


def _clip(folder: Path, cells: dict[str, str], mark: str | None) -> Clip:
    given = {name: cell for name, cell in cells.items() if not is_empty(cell)}
    if "path" not in given:
        raise BadRow("has no path")
    start, end = (
        parse_seconds(given[name], mark) if tidy(given.get(name, "nan")) != "nan" else None
        for name in ("start", "end")
    )
    channel = re.fullmatch(r"(\d{1,2})(?:[.,]0+)?", given.get("channel", "0"))
    if not channel:
        raise BadRow(f"has “{given['channel']}” in place of a channel's number, counted from 0")
    return make_clip(
        _located(folder, given["path"]),
        given.get("language", ""),
        speaker=given.get("speaker", ""),
        gender=given.get("gender", ""),
        split=given.get("split", ""),
        start=start,
        end=end,
        channel=int(channel[1]) if "channel" in given else None,
    )


def _located(folder: Path, written: str) -> Path:
    """The file that a cell means. Windows writes backslashes, and macOS decomposes accents."""
    if "\0" in written or (written.isascii() and "\\" not in written and written[0] != "~"):
        return folder / written
    portable = os.path.expanduser(written.replace("\\", "/"))  # noqa: PTH111 - never raises
    spellings = (
        written,
        portable,
        *(unicodedata.normalize(form, portable) for form in ("NFC", "NFD", "NFKC")),
    )
    return folder / next((name for name in spellings if os.path.lexists(folder / name)), portable)
