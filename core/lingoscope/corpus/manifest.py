"""Manifests: a table with a row for each clip."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from lingoscope.corpus.corpus import SPLITS, BadRow, Caution, Row, is_empty, make_clip, parse_channel
from lingoscope.corpus.sheets import HeadedTable, NoHeader, open_sheet, open_sheets
from lingoscope.corpus.time_columns import TimeColumns
from lingoscope.files import located
from lingoscope.languages import tidy
from lingoscope.segments import Clip

_NEEDED = ("path", "language")
_SUFFIXES = ("csv", "tsv", "jsonl", "json", "xlsx")


def find(folder: Path) -> Path | None:
    """The manifest that stands for a folder."""
    # Other programs leave a manifest.json of their own about, so those count only with the right columns.
    plain = named(folder, ["manifest"], _SUFFIXES[:2])
    return next(iter(plain or list(filter(is_manifest, named(folder, ["manifest"])))), None)


def find_splits(folder: Path) -> list[Path]:
    """Manifests such as `train.csv` and `test.csv`, which stand for a folder together."""
    found = named(folder, list(SPLITS))
    return found if any(map(is_manifest, found)) else []


def is_manifest(path: Path) -> bool:
    with suppress(NoHeader):
        return open_sheet(path, _NEEDED) is not None
    return False


def named(folder: Path, stems: Sequence[str], suffixes: Sequence[str] = _SUFFIXES) -> list[Path]:
    """The tables of these names in any case. Of a table that was saved in two formats, only one."""
    held = {name.lower(): name for name in os.listdir(folder)}  # noqa: PTH208 - may hold a million clips
    forms = ([held[name] for suffix in suffixes if (name := f"{stem}.{suffix}") in held] for stem in stems)
    return [folder / names[0] for names in forms if names]


def read_splits(folder: Path) -> Iterator[Row]:
    for path in named(folder, list(SPLITS)):
        yield from read(path, path.stem)


def read(path: Path, split: str = "") -> Iterator[Row]:
    """Of a workbook, the sheets that are named after splits, or else the first that is a manifest."""
    sheets = open_sheets(path, _NEEDED)
    splits = [sheet for sheet in sheets if tidy(sheet.title) in SPLITS]
    for sheet in splits or sheets[:1]:
        yield from _read_sheet(sheet, sheet.title if splits else split)
    for sheet in sheets:
        if sheet not in (splits or sheets[:1]):
            yield Caution(
                f"The sheet “{sheet.title}” of {path.name} was not read: save it on its own to use it."
            )


def _read_sheet(sheet: HeadedTable, split: str) -> Iterator[Row]:
    times, folder = TimeColumns(sheet), sheet.path.parent
    yield from times.cautions
    guessed: dict[str, None] = {}
    for number, row in sheet.rows():
        try:
            if cells := sheet.cells(row):
                clip = _clip(folder, {"split": split} | cells, *times.span(row))
                if (
                    not cells["path"].isascii()
                    and sheet.encoding_is_guessed
                    and not os.path.lexists(clip.path)
                ):
                    raise BadRow(f"seems to name “{cells['path']}”, which is not there: save it as CSV UTF-8")
                names = (cells.get("language", ""), cells.get("speaker", ""))
                guessed.update(
                    (name, None) for name in names if not name.isascii() and sheet.encoding_is_guessed
                )
                yield clip
        except BadRow as problem:
            yield f"{sheet.place(number)} {problem}."
    if guessed:
        yield Caution(
            f"{sheet.path.name} does not say which encoding it has. If “{'”, “'.join(list(guessed)[:3])}” "
            "should read otherwise, save it as CSV UTF-8."
        )


def _clip(folder: Path, cells: dict[str, str], start: float | None, end: float | None) -> Clip:
    given = {name: cell for name, cell in cells.items() if not is_empty(cell)}
    if "path" not in given:
        raise BadRow("has no path")
    return make_clip(
        located(given["path"], folder),
        given.get("language", ""),
        speaker=given.get("speaker", ""),
        gender=given.get("gender", ""),
        split=given.get("split", ""),
        start=start,
        end=end,
        channel=parse_channel(given["channel"]) if "channel" in given else None,
    )
