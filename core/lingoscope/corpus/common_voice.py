"""Mozilla Common Voice: `<locale>/clips/`, beside tables whose columns vary by release."""

from collections.abc import Iterator
from pathlib import Path

from lingoscope.corpus.corpus import BadRow, CorpusError, Row, make_clip, read_lines
from lingoscope.corpus.folders import with_file

_SPLIT_TABLES = ("train.tsv", "dev.tsv", "test.tsv")
_VALIDATED = "validated.tsv"


def find(folder: Path) -> list[Path]:
    """The locales' folders."""
    return [
        locale
        for locale in with_file(folder, *_SPLIT_TABLES, _VALIDATED, depth=2)
        if (locale / "clips").is_dir() and any(map(is_table, _tables(locale)))
    ]


def is_table(path: Path) -> bool:
    with path.open("rb") as file:
        header = file.readline(1000)
    return b"client_id" in header and b"\t" in header and b"language" not in header


def read(folder: Path) -> Iterator[Row]:
    for locale in find(folder):
        for table in _tables(locale):
            yield from read_table(table, table.stem if table.name in _SPLIT_TABLES else "")


def read_table(table: Path, split: str = "") -> Iterator[Row]:
    """Sentences hold stray quotes, so the tables are split at tabs with no quoting."""
    lines = read_lines(table)
    header = next(lines, (0, ""))[1].strip().lower().split("\t")
    if "path" not in header:
        raise CorpusError(f"{table} has no “path” column.")
    clips = table.parent / "clips"
    for number, line in lines:
        cells = dict(zip(header, map(str.strip, line.split("\t")), strict=False))
        try:
            if not (name := cells.get("path")):
                raise BadRow("has no path")
            yield make_clip(
                clips / (name if "." in name else f"{name}.mp3"),  # the first release left the suffix out
                cells.get("locale") or table.parent.name,
                speaker=cells.get("client_id", ""),
                gender=cells.get("gender", ""),
                split=split,
            )
        except BadRow as problem:
            yield f"{table} line {number} {problem}."


def _tables(locale: Path) -> list[Path]:
    """`validated.tsv` repeats the splits' rows, so it counts only where they are missing."""
    splits = [locale / name for name in _SPLIT_TABLES if (locale / name).is_file()]
    return splits or [locale / _VALIDATED]
