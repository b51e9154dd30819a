"""Excel and OpenDocument workbooks, as rows of text."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from datetime import time, timedelta
from pathlib import Path

from lingoscope.corpus.corpus import CorpusError
from lingoscope.files import MAX_TEXT_BYTES, read_bytes
from lingoscope.wording import clock

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
MAX_CELLS = 50_000_000


def worksheets(path: Path) -> Iterator[tuple[str, list[list[str]]]]:
    """The title and rows of each visible sheet. A formula gives the value that was last saved with it."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    content = io.BytesIO(read_bytes(path))
    try:
        if zipfile.is_zipfile(content):
            _check_size(path, zipfile.ZipFile(content))
        content.seek(0)
        book = CalamineWorkbook.from_filelike(content)
        for sheet in book.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Visible:
                rows = book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
                    skip_empty_area=False
                )
                yield sheet.name, [list(map(cell_text, row)) for row in rows]
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise CorpusError(f"{path} is damaged, has a password or is not a workbook ({error}).") from error


def cell_text(value: object) -> str:
    """What a person would have typed for a typed value."""
    if isinstance(value, time):
        value = timedelta(0, 3600 * value.hour + 60 * value.minute + value.second, value.microsecond)
    if isinstance(value, timedelta):
        return clock(value.total_seconds(), 3)
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value).strip()


def _check_size(path: Path, book: zipfile.ZipFile) -> None:
    """The reader takes memory for every cell up to the farthest, and ends the process if there is none."""
    if sum(part.file_size for part in book.infolist()) > MAX_TEXT_BYTES:
        raise CorpusError(f"{path} unpacks to more than the limit of {MAX_TEXT_BYTES >> 20} MB.")
    for name in book.namelist():
        with book.open(name) as part:
            corner = re.search(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"', part.read(4096))
        if corner:
            width = sum((letter - 64) * 26**place for place, letter in enumerate(corner[1][::-1]))
            if width * int(corner[2]) > MAX_CELLS:
                raise CorpusError(
                    f"{path} reaches to cell {(corner[1] + corner[2]).decode()}, past the limit of "
                    f"{MAX_CELLS:,} cells: delete the stray rows and columns, or save it as CSV."
                )
