"""Writing segments in any label format, and reading the tiers of those that can be imported."""

import json
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from datetime import timedelta
from itertools import count
from pathlib import Path
from typing import NamedTuple

import srt

from lingoscope.annotations import audacity, elan, praat, rttm
from lingoscope.annotations.tiers import LANGUAGE, AnnotationError, Tier, to_tiers
from lingoscope.errors import UsageError
from lingoscope.files import cause, write_file
from lingoscope.languages import display_name, tidy
from lingoscope.progress import Monitor
from lingoscope.segments import Segment

MAX_BYTES = 64 << 20


class Format(NamedTuple):
    title: str
    suffix: str


FORMATS = {
    "textgrid": Format("Praat TextGrid", ".TextGrid"),
    "eaf": Format("ELAN", ".eaf"),
    "rttm": Format("RTTM", ".rttm"),
    "audacity": Format("Audacity labels", ".txt"),
    "srt": Format("SubRip subtitles", ".srt"),
    "json": Format("JSON", ".json"),
}
READERS: dict[str, Callable[[Path], list[Tier]]] = {
    "textgrid": praat.read,
    "eaf": elan.read,
    "rttm": rttm.read,
    "audacity": audacity.read,
}
EXTENDERS = {"textgrid": praat.extended, "eaf": elan.extended}


def render_segments(
    segments: Iterable[Segment], format: str, *, duration: float, media: Path, target: Path | None = None
) -> str:
    """The text of a label file for the recording `media`. `target` is where it will lie, if that is known."""
    ordered = sorted(segments, key=lambda segment: (segment.start, segment.channel or 0))
    match format:
        case "textgrid":
            return praat.render(to_tiers(ordered), duration)
        case "eaf":
            return elan.render(to_tiers(ordered), media, target)
        case "rttm":
            return rttm.render(to_tiers(ordered), os.fsencode(media.stem).decode(errors="replace"))
        case "audacity":
            return audacity.render(to_tiers(ordered))
        case "srt":
            return _subtitles(ordered)
        case "json":
            return _json(ordered, duration, media)
    raise UsageError(f"“{format}” is not a label format: choose from {', '.join(FORMATS)}.")


def write_segments(
    path: Path, segments: Iterable[Segment], format: str, *, duration: float, media: Path
) -> None:
    if path.exists() and media.exists() and path.samefile(media):
        raise UsageError(f"{path} is the recording itself: choose another name for the labels.")
    write_file(path, render_segments(segments, format, duration=duration, media=media, target=path))


def read_tiers(path: Path, media: Path | None = None) -> list[Tier]:
    """The tiers of a TextGrid, EAF, RTTM or Audacity file. `media` tells an EAF's recordings apart."""
    format = _format_of(path)
    return elan.read(path, media) if format == "eaf" else READERS[format](path)


def add_language_tier(
    existing: Path,
    target: Path,
    segments: Iterable[Segment],
    *,
    media: Path | None = None,
    monitor: Monitor | None = None,
) -> str:
    """Write `existing` to `target` with one more tier, or one per channel. Returns the new tier's name."""
    format = _format_of(existing)
    if format not in EXTENDERS:
        raise UsageError(f"{existing} has no tiers to add to: choose a TextGrid or an ELAN file.")
    taken = {tidy(tier.name) for tier in READERS[format](existing)}
    names = (LANGUAGE if number == 1 else f"{LANGUAGE} {number}" for number in count(1))
    name = next(name for name in names if name not in taken)
    tiers = [tier._replace(name=name) for tier in to_tiers(segments) if tier.name == LANGUAGE]
    if format == "eaf" and (origin := elan.time_origin(existing, media)):
        if monitor and any(tier.intervals and tier.intervals[0].start < origin for tier in tiers):
            monitor.warn(
                f"{existing.name} starts {origin:g} s into the recording: earlier labels are left out."
            )
        tiers = [tier.counted_from(origin) for tier in tiers]
    write_file(target, EXTENDERS[format](existing, tiers))
    return name


def _format_of(path: Path) -> str:
    """By content, since labels are often saved as .txt whatever they are."""
    try:
        if not path.is_file() and path.exists():
            raise AnnotationError(f"{path} is not a file.")
        if path.stat().st_size > MAX_BYTES:
            raise AnnotationError(f"{path} is larger than the limit of {MAX_BYTES >> 20} MB for labels.")
        with path.open("rb") as file:
            head = file.read(4000).replace(b"\0", b"")  # as UTF-16 has between ASCII letters
    except OSError as error:
        raise AnnotationError(f"{path} cannot be read: {cause(error)}.") from error
    start = head.lstrip(b"\xff\xfe\xef\xbb\xbf \t\r\n")
    if start.startswith((b"ooBinaryFile", b'"Praat chronological')):
        raise AnnotationError(f"{path} is not a TextGrid in text form: in Praat, choose Save as text file.")
    if start.startswith(b'File type = "oo'):
        return "textgrid"
    if start.startswith((b"<?xml", b"<ANNOTATION_DOCUMENT")):
        return "eaf"
    if start.startswith((b"LANGUAGE ", b"SPEAKER ", b"SPKR-INFO ")):
        return "rttm"
    return next((key for key in READERS if FORMATS[key].suffix.lower() == path.suffix.lower()), "audacity")


def _subtitles(segments: Sequence[Segment]) -> str:
    subtitles = []
    for s in segments:
        name = display_name(s.language)
        language = s.language if tidy(name) == tidy(s.language) else f"{name} [{s.language}]"
        who = s.speaker or ("" if s.channel is None else f"Channel {s.channel + 1}")
        text = "\n".join(filter(None, [": ".join(filter(None, [who, language])), s.note]))
        start, end = (timedelta(milliseconds=round(1000 * time)) for time in (s.start, s.end))
        subtitles.append(srt.Subtitle(0, start, end, text))
    return str(srt.compose(subtitles))


def _json(segments: Sequence[Segment], duration: float, media: Path) -> str:
    rows = []
    for segment in segments:
        row = asdict(segment) | {"start": round(segment.start, 3), "end": round(segment.end, 3)}
        row["confidence"] = None if segment.confidence is None else round(segment.confidence, 4)
        rows.append({key: value for key, value in row.items() if value or key not in ("speaker", "note")})
    content = {"path": str(media), "duration": round(duration, 3), "segments": rows}
    # The bytes of a file name that is not UTF-8 become JSON's own escapes.
    return json.dumps(content, ensure_ascii=False, indent=2).encode(errors="backslashreplace").decode() + "\n"
