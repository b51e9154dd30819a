"""Google FLEURS: `<locale>/audio/<split>/`, beside a table with no header for each split."""

import re
from collections.abc import Iterator
from pathlib import Path
from unicodedata import normalize

from lingoscope.audio.formats import is_audio_name
from lingoscope.corpus.corpus import BadRow, Row, make_clip, read_lines
from lingoscope.corpus.folders import with_file
from lingoscope.languages import base_language, canonical

_SPLITS = ("train", "dev", "test")
_TABLES = tuple(f"{split}.tsv" for split in _SPLITS)


def find(folder: Path) -> list[Path]:
    """The tables."""
    tables = [locale / name for locale in with_file(folder, *_TABLES, depth=2) for name in _TABLES]
    return [table for table in tables if table.is_file() and _is_table(table)]


def read(folder: Path) -> Iterator[Row]:
    for table in find(folder):
        if (audio := _audio_folder(table)) is None:
            yield f"{table} has no audio: unpack {Path('audio', table.stem)}.tar.gz where it lies."
            continue
        # FLEURS has one region for each language, so the region tells nothing apart.
        language, begun = base_language(canonical(table.parent.name)), False
        for number, line in read_lines(table):
            try:
                name, gender = _name_and_gender(line)
                if name:
                    begun = True
                    yield make_clip(audio / name, language, gender=gender, split=table.stem)
                elif begun and re.search(r"\w", line) and not line.startswith("#"):
                    raise BadRow("has no file name in its second column")
            except BadRow as problem:
                yield f"{table} line {number} {problem}."


def _name_and_gender(line: str) -> tuple[str, str]:
    """Sentences hold any mark, but the two columns that matter stand at the ends, however it was saved."""
    cells = [cell.strip('" ') for cell in re.split("[\t,;]", line.rstrip('\t,;" '))]
    gender = normalize("NFKC", cells[-1]).lower().rstrip(".")
    name = next(filter(is_audio_name, cells[1:3]), "")
    return name, gender if gender in ("male", "female", "other") else ""


def _is_table(table: Path) -> bool:
    unpacked = (table.parent / "audio" / table.stem).is_dir()
    return unpacked or any(_name_and_gender(line)[0] for _, line in read_lines(table))


def _audio_folder(table: Path) -> Path | None:
    audio = table.parent / "audio"
    places = [audio / table.stem, table.parent / table.stem]
    if not any((audio / split).exists() for split in _SPLITS) and any(audio.glob("*.wav")):
        places.append(audio)  # all splits were unpacked into one folder
    return next((place for place in places if place.is_dir()), None)
