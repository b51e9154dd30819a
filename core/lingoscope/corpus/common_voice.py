"""Mozilla Common Voice: `<locale>/clips/`, beside tables whose columns vary by release.

Spontaneous Speech has `audios/` and one table, `ss-corpus-<code>.tsv`, with a column for the split.
"""

from collections.abc import Iterator
from pathlib import Path

from lingoscope.corpus.corpus import BadRow, Row, make_clip
from lingoscope.corpus.folders import subfolders, with_file
from lingoscope.corpus.sheets import open_sheet

_SPLIT_TABLES = ("train.tsv", "dev.tsv", "test.tsv")
_VALIDATED = "validated.tsv"
_SPONTANEOUS = "ss-corpus-"
_HASH_LENGTH = 128


def find(folder: Path) -> list[Path]:
    """The locales' folders."""
    locales = with_file(folder, *_SPLIT_TABLES, _VALIDATED, depth=2)
    return [locale for locale in locales if (locale / "clips").is_dir()]


def find_spontaneous(folder: Path, depth: int = 2) -> list[Path]:
    """The tables of Spontaneous Speech."""
    if (folder / "audios").is_dir():
        return sorted(folder.glob(f"{_SPONTANEOUS}*.tsv"))
    return (
        [table for child in subfolders(folder) for table in find_spontaneous(child, depth - 1)]
        if depth
        else []
    )


def is_table(path: Path) -> bool:
    """Whether a file is one of a locale's tables, and not a manifest that lies beside them."""
    if _spontaneous_language(path):
        return True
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


def read_spontaneous(folder: Path) -> Iterator[Row]:
    for table in find_spontaneous(folder):
        yield from read_table(table)


def _spontaneous_language(table: Path) -> str:
    """From the table's name, since its language column has only an English name, which may be ambiguous."""
    beside_audio = table.name.startswith(_SPONTANEOUS) and (table.parent / "audios").is_dir()
    return table.stem.removeprefix(_SPONTANEOUS).partition(" ")[0] if beside_audio else ""


def read_table(table: Path, split: str = "") -> Iterator[Row]:
    sheet, language = open_sheet(table, ("path",)), _spontaneous_language(table)
    clips = table.parent / ("audios" if language else "clips")
    for number, row in sheet.rows():
        try:
            if not (cells := sheet.cells(row)):
                continue
            if not (name := cells.get("path", "").removeprefix(f"{clips.name}/")):
                raise BadRow("has no path")
            if len(name) == _HASH_LENGTH and "." not in name:
                name += ".mp3"  # the first release left the suffix out
            yield make_clip(
                clips / name,
                language or cells.get("language") or table.parent.name,
                speaker=cells.get("speaker", ""),
                gender=cells.get("gender", ""),
                split=split or cells.get("split", ""),
            )
        except BadRow as problem:
            yield f"{table} line {number} {problem}."
