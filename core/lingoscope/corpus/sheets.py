"""Tables with a header row, as programs, spreadsheets and people save them."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from lingoscope.corpus.corpus import BadRow, CorpusError, text_lines
from lingoscope.languages import tidy
from lingoscope.tables import unguarded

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


class NoHeader(CorpusError):
    """A file has no row that names the columns that are needed."""


class Sheet:
    """A table whose columns are known by name. Titles and notes may stand above its header."""

    def __init__(self, path: Path, needed: Sequence[str]) -> None:
        if path.suffix.lower() in _WORKBOOKS:
            raise CorpusError(f"{path} is a workbook: save it as CSV first.")
        self.path = path
        self._lines = text_lines(path)
        self._first, self.separator, self.header = self._find_header(needed)
        self.columns = self._find_columns()

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """The rows that are not empty, each with the number of its first line."""
        return ((number, row) for number, row in self._split_rows() if any(row))

    def cells(self, row: list[str]) -> dict[str, str] | None:
        """A row's cells by column, or None if it is no clip at all. Raises `BadRow`."""
        cells = {name: unguarded(row[index]) for name, index in self.columns.items() if index < len(row)}
        if self._is_remark(row, cells):
            return None
        if any(row[len(self.header) :]):
            separator = "a tab" if self.separator == "\t" else f"“{self.separator}”"
            raise BadRow(f"has more cells than the header: put quotes around a cell that holds {separator}")
        return cells

    def _find_header(self, needed: Sequence[str]) -> tuple[int, str, list[str]]:
        nearest: list[str] = []
        for number, line in enumerate(islice(self._lines, _HEADER_WITHIN_LINES), 1):
            for separator in _SEPARATORS:
                cells = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), [])
                header = [_spelling(cell) for cell in cells]
                missing = [name for name in needed if not set(header) & set(_COLUMNS[name])]
                if not missing:
                    return number, separator, header
                if len(missing) < len(needed) and not nearest:
                    nearest = missing
        lacking = f"has no “{nearest[0]}” column" if nearest else "has no header row"
        raise NoHeader(f"{self.path} {lacking}. It needs a first row such as: {','.join(needed)}")

    def _find_columns(self) -> dict[str, int]:
        columns = {}
        for name, spellings in _COLUMNS.items():
            if found := next((spelling for spelling in spellings if spelling in self.header), None):
                if self.header.count(found) > 1:
                    raise CorpusError(f"{self.path} has two “{found}” columns: delete or rename one.")
                columns[name] = self.header.index(found)
        return columns

    def _split_rows(self) -> Iterator[tuple[int, list[str]]]:
        lines, first, separator = self._lines, self._first, self.separator
        # Common Voice does not quote, and its sentences hold stray quotes.
        raw = separator == "\t" and "clientid" in self.header and '"' not in lines[first - 1]
        quoting = csv.QUOTE_NONE if raw else csv.QUOTE_MINIMAL
        reader = csv.reader(lines[first:], delimiter=separator, skipinitialspace=True, quoting=quoting)  # type: ignore[arg-type,unused-ignore]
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


def _spelling(title: str) -> str:
    return re.sub(r"\((s|sec|seconds)\)|[\W_]", "", tidy(title))
