"""NIST's RTTM: LANGUAGE and SPEAKER lines of ten fields, which spaces separate."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote, unquote

from lingoscope.annotations.lines import numbered_lines, seconds
from lingoscope.annotations.tiers import Annotation, AnnotationError, Tier, in_milliseconds
from lingoscope.tiers import LANGUAGE, SPEAKER

_NOTHING = "<NA>"


def render(tiers: Sequence[Tier], recording: str) -> str:
    """Every line names a channel, so a label for all channels is on each of those that the file names."""
    channels = sorted({0, *(tier.channel or 0 for tier in tiers)})
    rows = [
        (start, end, tier.family, channel, text)
        for tier in tiers
        if tier.family in (LANGUAGE, SPEAKER)
        for channel in (channels if tier.channel is None else [tier.channel])
        for start, end, text in in_milliseconds(tier.intervals)
    ]
    return "".join(
        f"{kind.upper()} {_field(recording)} {channel + 1} {start / 1000:.3f} {(end - start) / 1000:.3f} "
        f"{_NOTHING} {_NOTHING} {_field(text)} {_NOTHING} {_NOTHING}\n"
        for start, end, kind, channel, text in sorted(rows)
    )


def read(path: Path) -> list[Tier]:
    """Where a file covers several recordings, the names of its tiers start with theirs."""
    rows: dict[tuple[str, str, int], list[Annotation]] = defaultdict(list)
    others = False
    for number, line in numbered_lines(path):
        kind, *fields = line.split() or [""]
        if kind.lower() not in (LANGUAGE, SPEAKER):
            others = True
            continue
        start, length = map(seconds, [*fields[2:4], "", ""][:2])
        if not 7 <= len(fields) <= 9 or start is None or length is None or length < 0:
            raise AnnotationError(
                f"{path} line {number} is not RTTM: ten fields, with onset and duration in seconds as the "
                "fourth and fifth, and no spaces in a name."
            )
        channel = int(fields[1]) if re.fullmatch(r"\d\d?", fields[1]) else 1
        text = "" if fields[6] == _NOTHING else unquote(fields[6])
        rows[unquote(fields[0]), kind.lower(), channel].append(
            Annotation(start, round(start + length, 9), text)
        )
    if others and not rows:
        raise AnnotationError(f"{path} has no LANGUAGE or SPEAKER lines with spaces between their fields.")
    channels: dict[str, set[int]] = defaultdict(set)
    for recording, _, channel in rows:
        channels[recording].add(channel)
    tiers = []
    for (recording, kind, channel), intervals in rows.items():
        tier = Tier.titled(kind, intervals)._replace(
            name=f"{recording}: {kind}" if len(channels) > 1 else kind
        )
        first = min(1, *channels[recording])  # some tools count from 0
        tiers.append(tier if channels[recording] == {first} else tier._replace(channel=channel - first))
    return tiers


def _field(text: str) -> str:
    return re.sub(r"[\s%<]", lambda found: quote(found[0]), text) or _NOTHING
