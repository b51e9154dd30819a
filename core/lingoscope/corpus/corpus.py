"""A corpus as every layout gives it, and choosing its rows."""

import io
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from lingoscope.errors import LingoscopeError, UsageError
from lingoscope.files import read_text
from lingoscope.languages import canonical, choose, tidy
from lingoscope.progress import Monitor
from lingoscope.segments import Clip
from lingoscope.wording import counted

SPLITS = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["test", "testing"], "test"),
    **dict.fromkeys(["dev", "development", "valid", "validation", "val"], "dev"),
}
EVERY_SPLIT = "all"
MAX_ROWS = 5_000_000
_GENDERS = {
    **dict.fromkeys(["f", "w", "woman", "female_feminine"], "female"),
    **dict.fromkeys(["m", "man", "male_masculine"], "male"),
    "do_not_wish_to_say": "",
}
_SIDES = {"a": 0, "b": 1, "left": 0, "right": 1}
# How spreadsheets, R and databases write an empty cell. `nan` is not here: it is also Min Nan.
_EMPTY = frozenset(["", "-", "–", "—", "?", "na", "n/a", "#n/a", "null", "none", "\\n"])
_INVISIBLE = re.compile("[\0\x1a\ufeff\u200b]|\x1b\\[[0-9;]*m")


class CorpusError(LingoscopeError):
    """A corpus cannot be read at all."""


class BadRow(ValueError):
    """One row cannot be used. The message follows its place, as in "line 7 has no language"."""


class Caution(NamedTuple):
    """Something about a whole table that its owner should know, though its rows can be used."""

    message: str


Row = Clip | str | Caution
"""What a layout's reader yields: a clip, a sentence on why a row was skipped, or a caution."""


@dataclass(frozen=True)
class Corpus:
    """`problems` has a sentence for each skipped row, and `cautions` one for each doubt about a table.

    The clips' audio has not been opened yet.
    """

    path: Path
    layout: str
    clips: tuple[Clip, ...]
    problems: tuple[str, ...] = ()
    cautions: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return corpus_name(self.path)

    @property
    def languages(self) -> tuple[str, ...]:
        return tuple(sorted({clip.language for clip in self.clips}))

    @property
    def splits(self) -> tuple[str, ...]:
        return splits_of(self.clips)


def corpus_name(path: Path) -> str:
    """A table's name, or its folder's where that says more."""
    if path.suffix.lower() not in (
        ".csv",
        ".tsv",
        ".txt",
        ".scp",
        ".json",
        ".jsonl",
        ".xlsx",
        ".xls",
        ".ods",
    ):
        return path.resolve().name if path.name == ".." else path.name
    plain = path.stem.lower() in ("manifest", "metadata", "validated", "wav", *SPLITS)
    return path.parent.name if plain else path.stem


def is_empty(cell: str) -> bool:
    return tidy(cell) in _EMPTY


def make_clip(
    path: Path,
    language: str,
    *,
    speaker: str = "",
    gender: str = "",
    split: str = "",
    start: float | None = None,
    end: float | None = None,
    channel: int | None = None,
) -> Clip:
    """A clip with one spelling for each of its labels. Raises `BadRow`."""
    if start is not None and start < 0:
        raise BadRow(f"starts at {start:g} s, before its recording")
    if end is not None and end <= (start or 0):
        raise BadRow(f"ends at {end:g} s, which is not after its start")
    language, gender, split = (normalize("NFKC", cell).rstrip(". ") for cell in (language, gender, split))
    if is_empty(language):
        raise BadRow("has no language")
    speaker, gender, split = (
        "" if (text := tidy(cell)) in _EMPTY or text == "nan" else text for cell in (speaker, gender, split)
    )
    gender, split = _GENDERS.get(gender, gender), SPLITS.get(split, split)
    return Clip(
        path, canonical(language), speaker or None, gender or None, split or None, start, end, channel
    )


def parse_channel(cell: str) -> int:
    """Counted from 0. Telephone corpora call the two sides A and B. Raises `BadRow`."""
    if (side := _SIDES.get(tidy(cell))) is not None:
        return side
    if not (number := re.fullmatch(r"(\d{1,2})(?:[.,]0+)?", cell)):
        raise BadRow(f"has “{cell}” in place of a channel's number, counted from 0")
    return int(number[1])


def splits_of(clips: Iterable[Clip]) -> tuple[str, ...]:
    return tuple(sorted({clip.split for clip in clips if clip.split}))


def select(
    clips: Sequence[Clip],
    *,
    split: str | None = None,
    default: str = "train",
    languages: str | Iterable[str] | None = None,
    monitor: Monitor | None = None,
) -> list[Clip]:
    """The clips of some splits (`train,dev`, or `all`) and languages.

    With no split named, that is the `default` split where the corpus has splits, and otherwise every row.
    """
    if not clips:
        raise CorpusError("There are no labelled clips: label some recordings, or choose another corpus.")
    available = splits_of(clips)
    wanted = [SPLITS.get(name, name) for name in map(tidy, re.split("[,;]", split or "")) if name]
    wanted = wanted or ([default] if available else [EVERY_SPLIT])
    if EVERY_SPLIT not in wanted:
        if missing := [name for name in wanted if name not in available]:
            choices = ", ".join([*available, EVERY_SPLIT])
            raise UsageError(f"The corpus has no “{missing[0]}” split. Choose from: {choices}.")
        if monitor and (unassigned := sum(clip.split is None for clip in clips)):
            monitor.warn(f"Left out {counted(unassigned, 'clip')} with no split.")
        clips = [clip for clip in clips if clip.split in wanted]
    chosen = set(choose(languages, sorted({clip.language for clip in clips})))
    return [clip for clip in clips if clip.language in chosen]


def common_folder(clips: Iterable[Clip]) -> Path:
    """The deepest folder that holds all the clips."""
    folders = {os.path.dirname(clip.path) for clip in clips}  # noqa: PTH120 - far quicker than `parent`
    try:
        return Path(os.path.commonpath([Path(folder).absolute() for folder in folders]))
    except ValueError:  # no clips, or several drives
        return Path()


def check_row_count(path: Path, count: int) -> None:
    if count > MAX_ROWS:
        raise CorpusError(f"{path} has more than the limit of {MAX_ROWS:,} rows.")


def text_lines(path: Path) -> list[str]:
    """A file's lines with their ends. Unlike `splitlines`, this never breaks inside a sentence."""
    text = read_text(path)
    # Before the lines take memory. Some programs follow each row with an empty one.
    check_row_count(path, max(text.count("\n"), text.count("\r")) // 3)
    return io.StringIO(_INVISIBLE.sub("", text), newline=None).readlines()


def filled(lines: Sequence[str]) -> int:
    return len(lines) - lines.count("\n")


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, numbered."""
    lines = text_lines(path)
    check_row_count(path, filled(lines))
    return ((number, line.rstrip("\n")) for number, line in enumerate(lines, 1) if line.strip())
