"""Tables with a header row, as programs, spreadsheets and people save them."""

import csv
import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from lingoscope.corpus import workbooks
from lingoscope.corpus.corpus import BadRow, CorpusError, check_row_count, filled, text_lines
from lingoscope.languages import tidy
from lingoscope.tables import unguarded

# Each column's spellings, best first. Times have a module of their own.
_COLUMNS = {
    "path": (
        "path",
        "filepath",
        "audiopath",
        "audiofilepath",
        "file",
        "filename",
        "audiofile",
        "audio",
        "wav",
    ),
    "language": ("language", "lang", "languagecode", "locale", "label"),
    "speaker": ("speaker", "speakerid", "spk", "clientid"),
    "gender": ("gender", "sex"),
    "split": ("split", "subset", "set"),
    "channel": ("channel",),
}
_SEPARATORS = ",;\t|"
_HEADER_WITHIN_LINES = 100
_JSON_START = re.compile(r'\s*(\{\s*("|$)|\[\s*(\{|$))')

Place = TypeVar("Place")


class NoHeader(CorpusError):
    """A file has no row that names the columns that are needed."""


def open_sheets(path: Path, needed: Sequence[str]) -> list["HeadedTable"]:
    """The tables in a file that have the `needed` columns: at least one, and more only in a workbook."""
    if path.suffix.lower() == ".numbers":
        raise CorpusError(f"{path} is a Numbers document: export it to Excel or CSV first.")
    if path.suffix.lower() not in workbooks.SUFFIXES:
        lines = text_lines(path)
        is_json = _JSON_START.match(next(filter(_is_content, lines), ""))
        return [_JsonSheet(path, lines, needed) if is_json else _TextSheet(path, lines, needed)]
    sheets: list[HeadedTable] = []
    refusals = []
    for title, rows in workbooks.worksheets(path):
        try:
            sheets.append(_Worksheet(path, title, rows, needed))
        except NoHeader as refusal:
            refusals.append(refusal)
    if not sheets:
        raise refusals[0] if refusals else NoHeader(f"{path} has no sheets.")
    return sheets


def open_sheet(path: Path, needed: Sequence[str]) -> "HeadedTable":
    return open_sheets(path, needed)[0]


class HeadedTable(ABC):
    """A table whose columns are known by name. Titles and notes may stand above its header."""

    title = ""
    separator: str | None = None

    def __init__(self, path: Path, headings: Sequence[str]) -> None:
        self.path, self.headings = path, [heading.strip() for heading in headings]
        self._header = [_spelling(heading) for heading in headings]
        self.columns = self._find_columns()

    @abstractmethod
    def _numbered_rows(self) -> Iterator[tuple[int, list[str]]]: ...

    @property
    def encoding_is_guessed(self) -> bool:
        return False

    def place(self, number: int) -> str:
        """Where a row is, to begin a sentence."""
        return f"{self.path.name} line {number}"

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """The rows that are not empty, each with the number of its first line."""
        return ((number, row) for number, row in self._numbered_rows() if any(row))

    def cells(self, row: list[str]) -> dict[str, str] | None:
        """A row's cells by column, or None if it is no clip at all. Raises `BadRow`."""
        cells = {name: unguarded(row[index]) for name, index in self.columns.items() if index < len(row)}
        if self._is_remark(row, cells):
            return None
        if self.separator and any(row[len(self._header) :]):
            separator = "a tab" if self.separator == "\t" else f"“{self.separator}”"
            raise BadRow(f"has more cells than the header: put quotes around a cell that holds {separator}")
        return cells

    def _find_columns(self) -> dict[str, int]:
        columns = {}
        for name, spellings in _COLUMNS.items():
            if found := next((spelling for spelling in spellings if spelling in self._header), None):
                if self._header.count(found) > 1:
                    raise CorpusError(f"{self.path} has two “{found}” columns: delete or rename one.")
                columns[name] = self._header.index(found)
        return columns

    def _is_remark(self, row: list[str], cells: dict[str, str]) -> bool:
        """Units, totals, a comment, or the header of a table that was joined on."""
        name = cells.get("path", "")
        if row[0].startswith(("#", "```")):
            return "." not in name or not (self.path.parent / name).is_file()
        if "." in name:
            return False
        return _spelling(name) in (
            _COLUMNS["path"] if cells.get("language") else ("", "path", "total", "sum")
        )


class _TextSheet(HeadedTable):
    separator: str

    def __init__(self, path: Path, lines: list[str], needed: Sequence[str]) -> None:
        readings = (
            ((number, mark), next(csv.reader([line[:10_000]], delimiter=mark, skipinitialspace=True), []))
            for number, line in enumerate(islice(lines, _HEADER_WITHIN_LINES), 1)
            for mark in _SEPARATORS
        )
        (self._first, self.separator), headings = _find_header(path, readings, needed)
        check_row_count(path, filled(lines[self._first :]))
        super().__init__(path, headings)
        self._lines = lines

    @cached_property
    def encoding_is_guessed(self) -> bool:
        """A few accents are too little to tell the older encodings apart."""
        content = self.path.read_bytes()
        return b"\0" not in content and "\ufffd" in content.decode(errors="replace")

    def _numbered_rows(self) -> Iterator[tuple[int, list[str]]]:
        lines, first, separator = self._lines, self._first, self.separator
        # Common Voice does not quote, and its sentences hold stray quotes.
        raw = separator == "\t" and "clientid" in self._header and '"' not in lines[first - 1]
        quoting: Any = csv.QUOTE_NONE if raw else csv.QUOTE_MINIMAL
        reader = csv.reader(
            islice(lines, first, None), delimiter=separator, skipinitialspace=True, quoting=quoting
        )
        number = first + 1
        try:
            for row in reader:
                last = first + reader.line_num
                # A quote left open takes in the rows after it, which must not vanish without a word.
                if any(separator in cell.partition("\n")[2] for cell in row):
                    list(csv.reader(lines[number - 1 : last], delimiter=separator, strict=True))
                yield number, [cell.strip() for cell in row]
                number = last + 1
        except csv.Error as error:
            raise CorpusError(f"{self.path} line {number} opens a quote that is not closed.") from error


class _Worksheet(HeadedTable):
    def __init__(self, path: Path, title: str, rows: list[list[str]], needed: Sequence[str]) -> None:
        self._first, headings = _find_header(path, enumerate(rows[:_HEADER_WITHIN_LINES], 1), needed)
        super().__init__(path, headings)
        self.title, self._rows = title, rows

    def place(self, number: int) -> str:
        return f"{self.path.name} sheet “{self.title}” row {number}"

    def _numbered_rows(self) -> Iterator[tuple[int, list[str]]]:
        return enumerate(self._rows[self._first :], self._first + 1)


class _JsonSheet(HeadedTable):
    """JSON Lines, or one array of objects. Its columns are all the keys that occur."""

    def __init__(self, path: Path, lines: list[str], needed: Sequence[str]) -> None:
        self._is_array = next(filter(_is_content, lines)).lstrip().startswith("[")
        if self._is_array:
            try:
                self._records = list(
                    enumerate(map(_record, json.loads("".join(filter(_is_content, lines)))), 1)
                )
            except (ValueError, RecursionError) as error:
                raise NoHeader(f"{path} is not valid JSON: {error}.") from error
        else:
            check_row_count(path, filled(lines))
            self._records = [(n, _json_line(line)) for n, line in enumerate(lines, 1) if _is_content(line)]
        keys = list({key: None for _, record in self._records for key in record or ()})
        super().__init__(path, _find_header(path, [(0, keys)], needed, "keys")[1])
        self._keys = keys

    def place(self, number: int) -> str:
        return f"{self.path.name} item {number}" if self._is_array else super().place(number)

    def cells(self, row: list[str]) -> dict[str, str] | None:
        if row is _NO_OBJECT:
            raise BadRow("is not a JSON object")
        return super().cells(row)

    def _numbered_rows(self) -> Iterator[tuple[int, list[str]]]:
        for number, record in self._records:
            yield number, _NO_OBJECT if record is None else [record.get(key, "") for key in self._keys]


_NO_OBJECT = ["?"]


def _is_content(line: str) -> bool:
    """Not empty, a comment, or the fence around pasted JSON."""
    return bool(line.strip()) and not line.lstrip().startswith(("#", "//", "```"))


def _json_line(line: str) -> dict[str, str] | None:
    try:
        return _record(json.loads(line.rstrip().removesuffix(",")))
    except (ValueError, RecursionError):
        return None


def _record(value: object) -> dict[str, str] | None:
    """An object's plain values as cells. Hugging Face nests the path, as in {"audio": {"path": ...}}."""
    if not isinstance(value, dict):
        return None
    plain = {key: item.get("path") if isinstance(item, dict) else item for key, item in value.items()}
    return {key: workbooks.cell_text(item) for key, item in plain.items() if not isinstance(item, list)}


def _find_header(
    path: Path, readings: Iterable[tuple[Place, list[str]]], needed: Sequence[str], needs: str = "a first row"
) -> tuple[Place, list[str]]:
    nearest: list[str] = []
    for place, cells in readings:
        header = {_spelling(cell) for cell in cells}
        missing = [name for name in needed if header.isdisjoint(_COLUMNS[name])]
        if not missing:
            return place, cells
        if len(missing) < len(needed) and not nearest:
            nearest = missing
    lacking = f"has no “{nearest[0]}” column" if nearest else "has no header row"
    raise NoHeader(f"{path} {lacking}. It needs {needs} such as: {','.join(needed)}")


def _spelling(title: str) -> str:
    return re.sub(r"\(s\)|[\W_]", "", tidy(title))
