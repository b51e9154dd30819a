"""Google FLEURS: `<locale>/audio/<split>/`, beside a table with no header for each split."""

from collections.abc import Iterator
from pathlib import Path

from lingoscope.corpus.corpus import BadRow, Row, make_clip, read_lines
from lingoscope.corpus.folders import with_file
from lingoscope.languages import base_language, canonical

_TABLES = ("train.tsv", "dev.tsv", "test.tsv")


def find(folder: Path) -> list[Path]:
    """The tables. Their rows start with a sentence's number, where other corpora have a header."""
    tables = [locale / name for locale in with_file(folder, *_TABLES, depth=2) for name in _TABLES]
    return [table for table in tables if table.is_file() and _starts_with_number(table)]


def read(folder: Path) -> Iterator[Row]:
    for table in find(folder):
        locale, split = table.parent, table.stem
        places = [locale / "audio" / split, locale / split]
        if not any((locale / "audio" / Path(name).stem).exists() for name in _TABLES):
            places.append(locale / "audio")  # all splits unpacked into one folder
        audio = next((place for place in places if place.is_dir()), None)
        if audio is None:
            yield f"{table} has no audio: unpack {Path('audio', split)}.tar.gz where it lies."
            continue
        # FLEURS has one region for each language, so the region tells nothing apart.
        language = base_language(canonical(locale.name))
        for number, line in read_lines(table):
            cells = [cell.strip() for cell in line.split("\t")]
            try:
                if len(cells) < 2 or not cells[1]:
                    raise BadRow("has no file name in its second column")
                gender = cells[-1] if cells[-1].upper() in ("MALE", "FEMALE", "OTHER") else ""
                yield make_clip(audio / cells[1], language, gender=gender, split=split)
            except BadRow as problem:
                yield f"{table} line {number} {problem}."


def _starts_with_number(table: Path) -> bool:
    with table.open("rb") as file:
        return file.read(100).removeprefix(b"\xef\xbb\xbf").partition(b"\t")[0].strip().isdigit()
