"""Manifests: a table with a row for each clip."""

import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from lingoscope.corpus.corpus import BadRow, Row, is_empty, make_clip
from lingoscope.corpus.sheets import NoHeader, Sheet
from lingoscope.corpus.times import decimal_mark, parse_seconds
from lingoscope.languages import tidy
from lingoscope.segments import Clip

_NEEDED = ("path", "language")
_NAMES = ("manifest.csv", "manifest.tsv")
_SPLIT_NAMES = [f"{split}.{suffix}" for split in ("train", "dev", "test") for suffix in ("csv", "tsv")]


def find(folder: Path) -> Path | None:
    """The manifest that stands for a folder."""
    return next(_named(folder, _NAMES), None)


def find_splits(folder: Path) -> list[Path]:
    """Manifests such as `train.csv` and `test.csv`, which stand for a folder together."""
    found = []
    for path in _named(folder, _SPLIT_NAMES):
        with suppress(NoHeader):
            found.append(Sheet(path, _NEEDED).path)
    return found


def read_splits(folder: Path) -> Iterator[Row]:
    for path in _named(folder, _SPLIT_NAMES):
        yield from read(path, path.stem)


def read(path: Path, split: str = "") -> Iterator[Row]:
    sheet = Sheet(path, _NEEDED)
    mark, guessed = _decimal_mark(sheet), _encoding_is_guessed(path)
    for number, row in sheet.rows():
        try:
            if cells := sheet.cells(row):
                clip = _clip(path.parent, {"split": split} | cells, mark)
                if guessed and not cells["path"].isascii() and not os.path.lexists(clip.path):
                    raise BadRow(f"seems to name “{cells['path']}”, which is not there: save it as CSV UTF-8")
                yield clip
        except BadRow as problem:
            yield f"{path.name} line {number} {problem}."


def _named(folder: Path, names: Sequence[str]) -> Iterator[Path]:
    held = {name.lower(): name for name in os.listdir(folder)}  # noqa: PTH208 - may hold a million clips
    return (folder / held[name] for name in names if name in held)


def _encoding_is_guessed(path: Path) -> bool:
    """A few accents are too little to tell the older encodings apart."""
    content = path.read_bytes()
    return b"\0" not in content and "\ufffd" in content.decode(errors="replace")


def _decimal_mark(sheet: Sheet) -> str | None:
    timed = [sheet.columns[name] for name in ("start", "end") if name in sheet.columns]
    times = [row[index] for _, row in sheet.rows() for index in timed if index < len(row)] if timed else []
    # Spreadsheets separate with semicolons where the comma is the decimal mark.
    continental = sheet.separator == ";" and not any("." in time for time in times)
    return decimal_mark(times) or ("," if continental else None)


def _clip(folder: Path, cells: dict[str, str], mark: str | None) -> Clip:
    given = {name: cell for name, cell in cells.items() if not is_empty(cell)}
    if "path" not in given:
        raise BadRow("has no path")
    start, end = (
        parse_seconds(given[name], mark) if tidy(given.get(name, "nan")) != "nan" else None
        for name in ("start", "end")
    )
    channel = re.fullmatch(r"(\d{1,2})(?:[.,]0+)?", given.get("channel", "0"))
    if not channel:
        raise BadRow(f"has “{given['channel']}” in place of a channel's number, counted from 0")
    return make_clip(
        _located(folder, given["path"]),
        given.get("language", ""),
        speaker=given.get("speaker", ""),
        gender=given.get("gender", ""),
        split=given.get("split", ""),
        start=start,
        end=end,
        channel=int(channel[1]) if "channel" in given else None,
    )


def _located(folder: Path, written: str) -> Path:
    """The file that a cell means. Windows writes backslashes, and macOS decomposes accents."""
    if written.isascii() and "\\" not in written and written[0] != "~":
        return folder / written
    portable = os.path.expanduser(written.replace("\\", "/"))  # noqa: PTH111 - never raises
    spellings = (
        written,
        portable,
        *(unicodedata.normalize(form, portable) for form in ("NFC", "NFD", "NFKC")),
    )
    return folder / next((name for name in spellings if os.path.lexists(folder / name)), portable)
