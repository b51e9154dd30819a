"""What the archive's table says about a recording, column by column."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from lingoscope.archive.entry import Entry
from lingoscope.archive.export import shares_text
from lingoscope.languages import display_name
from lingoscope.wording import clock, confidence_text

_STATUS_WORDS = {"no_speech": "No speech", "error": "Cannot be read"}
_name = cache(display_name)


class Column(NamedTuple):
    """An entry for which `key` gives None goes last, whichever way the column is sorted."""

    title: str
    text: Callable[[Entry], str] = str
    key: Callable[[Entry], Any] = str
    numeric: bool = False


def _language(entry: Entry) -> str:
    if (result := entry.result) is None:
        return "Waiting"
    return _name(result.language) if result.language else _STATUS_WORDS[result.status]


def _confidence(entry: Entry) -> str:
    if entry.result and entry.result.confidence is not None:
        return "✓ " * bool(entry.in_force) + confidence_text(entry.result.confidence)
    return "Reviewed" if entry.in_force and entry.reviewable else ""


def _detail(entry: Entry) -> str:
    """One language's share is always 100%, which beside a doubtful guess would read as certainty."""
    if (result := entry.result) is None:
        return ""
    if len(result.shares) > 1:
        return shares_text(result)
    others = [_name(label) for label in result.shortlist if label != result.language]
    return f"or {', '.join(others)}" if others and result.status == "unsure" else ""


def _tags(entry: Entry) -> str:
    tags = [track.tag for track in entry.result.tracks] if entry.result else []
    return ", ".join(_name(tag) if tag else "none" for tag in tags) if any(tags) or len(tags) > 1 else ""


def note(entry: Entry) -> str:
    """An error names its file, which the row has done already."""
    if entry.missing:
        return "It is no longer there."
    if (result := entry.result) is None:
        return ""
    if entry.decisions and not entry.in_force:
        return f"It has changed since it was reviewed as {_name(entry.decisions[-1].language)}."
    text = result.error or " ".join(filter(None, [result.warning, result.reason]))
    if not text and result.partial:
        return f"Only {clock(result.heard_seconds or 0)} of it was heard."
    return "It" + text.removeprefix(result.path) if text.startswith(f"{result.path} ") else text


FILE, FOLDER, LANGUAGE, CONFIDENCE, SHARES, TAGS, LENGTH, NOTE = range(8)
COLUMNS = (
    Column("File"),
    Column("Folder"),
    Column("Language", _language, lambda e: e.result and e.result.language and _name(e.result.language)),
    # The model's, so that a review in order of confidence does not move the rows that it has done.
    Column("Confidence", _confidence, lambda e: e.identified and e.identified.confidence, numeric=True),
    Column(
        "Shares or runners-up", _detail, lambda e: e.result and next(iter(e.result.shares.values()), None)
    ),
    Column("Tags", _tags, lambda e: _tags(e) or None),
    Column(
        "Length",
        lambda e: clock(e.result.duration) if e.result and e.result.duration is not None else "",
        lambda e: e.result and e.result.duration,
        numeric=True,
    ),
    Column("Note", note, lambda e: note(e) or None),
)
