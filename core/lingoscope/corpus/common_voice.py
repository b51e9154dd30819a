"""Mozilla Common Voice: `<locale>/clips/`, beside tables whose columns vary by release."""

from collections.abc import Iterator
from pathlib import Path

from lingoscope.corpus.corpus import BadRow, Row, make_clip
from lingoscope.corpus.folders import with_file
from lingoscope.corpus.sheets import Sheet

_SPLIT_TABLES = ("train.tsv", "dev.tsv", "test.tsv")
_VALIDATED = "validated.tsv"
_HASH_LENGTH = 128


def find(folder: Path) -> list[Path]:
    """The locales' folders."""
    locales = with_file(folder, *_SPLIT_TABLES, _VALIDATED, depth=2)
    return [locale for locale in locales if (locale / "clips").is_dir()]


def is_table(path: Path) -> bool:
    """Whether a file is one of a locale's tables, and not a manifest that lies beside them."""
    if not (path.is_file() and (path.parent / "clips").is_dir()):
        return False
    with path.open("rb") as file:
        header = file.readline(1000).lower()
    return b"client_id" in header and b"language" not in header


def read(folder: Path) -> Iterator[Row]:
    for locale in find(folder):
        # `validated.tsv` repeats the splits' rows, so it counts only where they are missing.
        splits = [locale / name for name in _SPLIT_TABLES if (locale / name).is_file()]
        for table in splits or [locale / _VALIDATED]:
            yield from read_table(table, table.stem if splits else "")


def read_table(table: Path, split: str = "") -> Iterator[Row]:
    sheet, clips = Sheet(table, ("path",)), table.parent / "clips"
    for number, row in sheet.rows():
        try:
            if not (cells := sheet.cells(row)):
                continue
            if not (name := cells.get("path", "").removeprefix("clips/")):
                raise BadRow("has no path")
            if len(name) == _HASH_LENGTH and "." not in name:
                name += ".mp3"  # the first release left the suffix out
            yield make_clip(
                clips / name,
                cells.get("language") or table.parent.name,
                speaker=cells.get("speaker", ""),
                gender=cells.get("gender", ""),
                split=split,
            )
        except BadRow as problem:
            yield f"{table} line {number} {problem}."
