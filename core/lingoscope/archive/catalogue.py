"""The catalogue's tables: a row for each file, for each track, and for each stretch of a language."""

import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from lingoscope.archive.decisions import tracks_of
from lingoscope.archive.entry import Entry
from lingoscope.archive.tags import check_file, check_track
from lingoscope.languages import UNDETERMINED, display_name, three_letter_code

Row = dict[str, Any]

COLUMNS = (
    *("path", "status", "language", "name", "confidence", "shares", "duration", "speech_seconds", "error"),
    *("iso639_3", "decided_by", "decided_at", "model", "model_language", "model_confidence", "candidates"),
    *("shortlist", "reason", "warning", "heard_seconds", "tags", "tag_check"),
)
TRACK_COLUMNS = (
    "path",
    "track",
    "title",
    "status",
    "language",
    "name",
    "iso639_3",
    "confidence",
    "tag",
    "tag_check",
)
TIME_COLUMNS = (
    *("path", "track", "channel", "start", "end", "seconds", "language", "name", "iso639_3", "confidence"),
    "decided_by",
)


def relative(path: str, root: str) -> str:
    """Below `root`, and with slashes on every system, so that a catalogue can travel with its folder."""
    if not root:
        return path
    whole, prefix = os.path.abspath(path), os.path.join(root, "")  # noqa: PTH100, PTH118 - for speed
    return whole.removeprefix(prefix).replace(os.sep, "/") if whole.startswith(prefix) else path


def record(entry: Entry, root: str = "") -> Row:
    """The record of `identify --format jsonl`, with the decisions applied and the catalogue's own fields."""
    assert entry.result and entry.identified
    result, identified, path = entry.result, entry.identified, relative(entry.path, root)
    fields = result.to_json() | _names(result.language)
    for key in ("error", "warning"):
        fields[key] = fields[key] and fields[key].replace(entry.path, path)
    return fields | {
        "path": path,
        "decided_by": entry.decided_by,
        "decided_at": entry.in_force[-1].time if entry.in_force else None,
        "model": identified.model or Path(entry.setup.model).stem or None,
        "model_language": identified.language,
        "model_confidence": identified.confidence and round(identified.confidence, 4),
        "candidates": sorted(entry.setup.languages) or None,
        "tag_check": check_file(result),
    }


def row(entry: Entry, root: str = "") -> Row:
    """`COLUMNS` as numbers, text and None."""
    fields = record(entry, root)
    tags = [track["tag"] for track in fields["tracks"]]
    fields |= {
        "shares": shares_cell(fields["shares"]),
        "candidates": "; ".join(fields["candidates"] or ["all"]) if entry.setup.model else None,
        "shortlist": "; ".join(fields["shortlist"]) or None,
        "tags": "; ".join(tag or UNDETERMINED for tag in tags) if any(tags) else None,
    }
    return {column: fields[column] for column in COLUMNS}


def shares_cell(shares: dict[str, float]) -> str | None:
    return "; ".join(f"{label}:{share}" for label, share in shares.items()) or None


def track_rows(entry: Entry, root: str = "") -> Iterator[Row]:
    assert entry.result
    for track in tracks_of(entry.result) if entry.reviewable else ():
        own = {"path": relative(entry.path, root), "tag_check": check_track(entry.result, track)}
        yield track.to_json() | _names(track.language) | own


def time_rows(entry: Entry, root: str = "") -> Iterator[Row]:
    assert entry.result
    for segment in entry.result.to_json()["segments"]:
        yield (
            segment
            | _names(segment["language"])
            | {
                "path": relative(entry.path, root),
                "seconds": round(segment["end"] - segment["start"], 3),
                "decided_by": "person" if segment["confidence"] is None else "model",
            }
        )


@cache
def _names(language: str | None) -> Row:
    return {"name": language and display_name(language), "iso639_3": language and three_letter_code(language)}
