"""Writing segments in any label format, and reading the tiers of those that can be imported."""

import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from datetime import timedelta
from itertools import count
from pathlib import Path
from typing import NamedTuple

import srt

from lingoscope.annotations import audacity, elan, elan_writing, praat, rttm
from lingoscope.annotations.mapping import chosen_rows, listed, one_tier_each, to_intervals, to_tiers
from lingoscope.annotations.round_trip import Original
from lingoscope.annotations.tiers import AnnotationError, Tier, TierChoice, likely_choice
from lingoscope.errors import UsageError
from lingoscope.files import cause, write_file
from lingoscope.languages import canonical, display_name, tidy
from lingoscope.progress import Monitor
from lingoscope.segments import Segment
from lingoscope.tiers import LANGUAGE, TEXT, Interval, from_segments, to_segments, turn_records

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
READABLE = ("textgrid", "eaf", "rttm", "audacity")
TIERED = ("textgrid", "eaf")


class LabelFile(NamedTuple):
    """`original` is there for the formats whose other tiers can be written back."""

    path: Path
    tiers: list[Tier]
    original: Original | None

    def likely_choice(self, recording: str = "") -> TierChoice:
        if any(choice := likely_choice(self.tiers, recording)):
            return choice
        names = listed(self.tiers)
        raise AnnotationError(
            f"Choose which tier of {self.path} holds the languages: {names}."
            if names
            else f"{self.path} has no labels."
        )


def format_by_suffix(path: Path) -> str:
    for name, format in FORMATS.items():
        if format.suffix.lower() == path.suffix.lower():
            return name
    raise UsageError(f"{path} does not end in one of {', '.join(each.suffix for each in FORMATS.values())}.")


def render_segments(
    segments: Iterable[Segment],
    format: str,
    *,
    duration: float,
    media: Path,
    target: Path | None = None,
    turns: Sequence[Interval] | None = None,
) -> str:
    """The text of a label file for the recording `media`. `target` is where it will lie, if that is known."""
    ordered = sorted(segments, key=lambda segment: (segment.start, segment.channel or 0))
    if format == "json":
        return _json(ordered, duration, media, turns)
    intervals = [*from_segments(ordered), *(turns or ())]
    return render_intervals(intervals, format, duration=duration, media=media, target=target)


def render_intervals(
    intervals: Sequence[Interval], format: str, *, duration: float, media: Path, target: Path | None = None
) -> str:
    if format == "json":
        return _json(_noted_segments(intervals), duration, media)
    if format == "srt":
        return _subtitles(_noted_segments(intervals))
    return render_tiers(to_tiers(intervals), format, duration=duration, media=media, target=target)


def render_tiers(
    tiers: Sequence[Tier], format: str, *, duration: float, media: Path, target: Path | None = None
) -> str:
    match format:
        case "textgrid":
            return praat.render(tiers, duration)
        case "eaf":
            return elan_writing.render(tiers, media, target)
        case "rttm":
            return rttm.render(tiers, os.fsencode(media.stem).decode(errors="replace"))
        case "audacity":
            return audacity.render(tiers)
    raise UsageError(f"“{format}” is not a label format: choose from {', '.join(FORMATS)}.")


def write_segments(
    path: Path,
    segments: Iterable[Segment],
    format: str,
    *,
    duration: float,
    media: Path,
    turns: Sequence[Interval] | None = None,
) -> None:
    if path.exists() and media.exists() and path.samefile(media):
        raise UsageError(f"{path} is the recording itself: choose another name for the labels.")
    text = render_segments(segments, format, duration=duration, media=media, target=path, turns=turns)
    write_file(path, text)


def read_label_file(path: Path, media: Path | None = None) -> LabelFile:
    """A TextGrid, EAF, RTTM or Audacity file. `media` tells an EAF's linked recordings apart."""
    format = _format_of(path)
    if format == "eaf":
        with elan.reading(path):
            root = elan.parse(content := path.read_bytes())
            origin = elan.time_origin(root, media)
            return LabelFile(path, elan.tiers_of(root, origin), Original(format, content, origin))
    if format == "textgrid":
        text = praat.text_of(path)
        return LabelFile(path, praat.parse(path, text).tiers, Original(format, text.encode()))
    return LabelFile(path, (rttm if format == "rttm" else audacity).read(path), None)


def read_tiers(path: Path, media: Path | None = None) -> list[Tier]:
    return read_label_file(path, media).tiers


def read_intervals(path: Path, choice: TierChoice | None = None) -> list[Interval]:
    """A label file's languages, as codes, speakers and text. Without `choice`, the tiers' names decide."""
    file = read_label_file(path)
    intervals, _ = to_intervals(
        file.tiers, one_tier_each(chosen_rows(file.tiers, choice or file.likely_choice(path.stem)))
    )
    return [i._replace(value=canonical(i.value)) if i.tier == LANGUAGE else i for i in intervals]


def add_language_tier(
    existing: Path,
    target: Path,
    segments: Iterable[Segment],
    *,
    media: Path | None = None,
    monitor: Monitor | None = None,
) -> str:
    """Write `existing` to `target` with one more tier, or one per channel. Returns the new tier's name."""
    _, old, original = read_label_file(existing, media)
    if original is None:
        raise UsageError(f"{existing} has no tiers to add to: choose a TextGrid or an ELAN file.")
    taken = {tidy(tier.family) for tier in old}
    names = (LANGUAGE if number == 1 else f"{LANGUAGE} {number}" for number in count(1))
    name = next(name for name in names if name not in taken)
    languages = [interval for interval in from_segments(segments) if interval.tier == LANGUAGE]
    tiers = [Tier(name, tier.intervals, tier.channel).given_to(tier.speaker) for tier in to_tiers(languages)]
    if original.format == "textgrid":
        write_file(target, praat.extended(existing, tiers))
        return name
    if monitor and any(interval.start < original.origin for interval in languages):
        monitor.warn(
            f"{existing.name} starts {original.origin:g} s into the recording: earlier labels are left out."
        )
    tiers = [tier.counted_from(original.origin) for tier in tiers]
    write_file(target, elan_writing.extended(elan.parse(original.content), tiers))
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
    return next((key for key in READABLE if FORMATS[key].suffix.lower() == path.suffix.lower()), "audacity")


def _noted_segments(intervals: Sequence[Interval]) -> list[Segment]:
    """For formats without tiers. Text joins the segment that has its times, or else stands alone."""
    segments = to_segments([interval for interval in intervals if interval.tier != TEXT])
    places = {
        (s.start, s.end, s.channel, who): n for n, s in enumerate(segments) for who in (s.speaker, None)
    }
    for start, end, text, channel, tier, speaker in intervals:
        if tier != TEXT:
            continue
        place = places.get((start, end, channel, speaker))
        if place is None or segments[place].note:
            segments.append(Segment(start, end, "", channel, speaker=speaker, note=text))
        else:
            segments[place] = replace(segments[place], note=text)
    return sorted(segments, key=lambda segment: (segment.start, segment.channel or 0))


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


def _json(
    segments: Sequence[Segment], duration: float, media: Path, turns: Sequence[Interval] | None = None
) -> str:
    rows = []
    for segment in segments:
        row = asdict(segment) | {"start": round(segment.start, 3), "end": round(segment.end, 3)}
        row["confidence"] = None if segment.confidence is None else round(segment.confidence, 4)
        rows.append({key: value for key, value in row.items() if value or key not in ("speaker", "note")})
    content = {"path": str(media), "duration": round(duration, 3), "segments": rows}
    if turns is not None:
        content["speakers"] = turn_records(turns)
    # The bytes of a file name that is not UTF-8 become JSON's own escapes.
    return json.dumps(content, ensure_ascii=False, indent=2).encode(errors="backslashreplace").decode() + "\n"
