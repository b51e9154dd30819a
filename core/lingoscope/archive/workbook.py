"""The catalogue as an Excel workbook."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import xlsxwriter

from lingoscope.archive import catalogue
from lingoscope.archive.entry import Entry
from lingoscope.errors import LingoscopeError
from lingoscope.files import replacing
from lingoscope.progress import Monitor

ROWS_IN_A_SHEET = 1_048_575  # Excel's limit, less the headings
_WIDTHS = {"path": 46, "name": 18, "shares": 22, "shortlist": 16, "decided_at": 21, "title": 24}
_WIDTHS |= dict.fromkeys(["reason", "warning", "error"], 32)


def write_workbook(entries: Sequence[Entry], path: Path, root: str, monitor: Monitor) -> None:
    def each(first: float, last: float) -> Iterable[Entry]:
        for number, entry in enumerate(entries):
            monitor.part(first, last).report(number / len(entries), "Exporting")
            yield entry

    times = (row for entry in each(0.5, 0.8) for row in catalogue.time_rows(entry, root))
    tracks = (row for entry in each(0.8, 1) for row in catalogue.track_rows(entry, root))
    with replacing(path) as draft:
        try:
            with xlsxwriter.Workbook(str(draft), {"constant_memory": True}) as book:
                _add(book, "Files", catalogue.COLUMNS, (catalogue.row(e, root) for e in each(0, 0.5)))
                _add(book, "Times", catalogue.TIME_COLUMNS, times)
                _add(book, "Tracks", catalogue.TRACK_COLUMNS, tracks)
        except xlsxwriter.exceptions.FileCreateError as error:
            raise LingoscopeError(f"{path} cannot be written: {error}.") from error


def _add(book: Any, title: str, columns: Sequence[str], rows: Iterable[catalogue.Row]) -> None:
    sheet = _new_sheet(book, title, columns)
    for count, row in enumerate(rows):
        page, place = divmod(count, ROWS_IN_A_SHEET)
        if page and not place:
            sheet = _new_sheet(book, f"{title} {page + 1}", columns)
        for number, column in enumerate(columns):
            if isinstance(value := row[column], str):  # never `write`, which makes formulas and links of text
                sheet.write_string(place + 1, number, value.encode(errors="backslashreplace").decode())
            elif value is not None:
                sheet.write_number(place + 1, number, value)


def _new_sheet(book: Any, title: str, columns: Sequence[str]) -> Any:
    sheet = book.add_worksheet(title)
    sheet.write_row(0, 0, columns, book.add_format({"bold": True, "bottom": 1}))
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, 0, len(columns) - 1)
    for number, column in enumerate(columns):
        sheet.set_column(number, number, _WIDTHS.get(column, max(len(column) + 4, 10)))
    return sheet
