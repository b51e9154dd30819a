"""Hugging Face audio folders: a `metadata.csv` or `metadata.jsonl` at the top, or one for each split."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from lingoscope.corpus import manifest
from lingoscope.corpus.corpus import SPLITS, CorpusError, Row
from lingoscope.corpus.folders import folder_names, with_file
from lingoscope.segments import Clip

_SUFFIXES = ("csv", "jsonl", "parquet")


def find(folder: Path) -> list[Path]:
    """The tables. None if they have no language column, as the folders' names are the labels then."""
    holders = with_file(folder, *(f"metadata.{suffix}" for suffix in _SUFFIXES), depth=2)
    tables = [table for holder in holders for table in manifest.named(holder, ["metadata"], _SUFFIXES)]
    for table in tables:
        if table.suffix == ".parquet":
            raise CorpusError(f"{table} is in Parquet, which cannot be read: save it as metadata.csv.")
    return tables if any(map(manifest.is_manifest, tables)) else []


def read(folder: Path) -> Iterator[Row]:
    for table in find(folder):
        for row in manifest.read(table):
            yield (
                replace(row, split=_split(row.path, folder))
                if isinstance(row, Clip) and not row.split
                else row
            )


def _split(path: Path, root: Path) -> str | None:
    """A folder such as `train` or `test-clean` on the way to the file."""
    names = folder_names(path, root) if path.is_relative_to(root) else []
    return next(
        (SPLITS[word] for name in names for word in re.split(r"[\W_\d]", name) if word in SPLITS), None
    )
