"""Audacity's labels: start, end and text. There is one track, so other tiers name themselves in the text."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from lingoscope.annotations.lines import numbered_lines, seconds
from lingoscope.annotations.tiers import Annotation, AnnotationError, Tier
from lingoscope.tiers import LANGUAGE, SPEAKER

_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_UNESCAPES = {escape: character for character, escape in _ESCAPES.items()}
_TITLED = re.compile(rf" *((?:{LANGUAGE}|{SPEAKER}|note)(?:@.+?)?(?: channel \d+)?):[ \xa0](.*)", re.DOTALL)
_ON_CHANNEL = re.compile(r"(.*) \((channel \d+)\)", re.DOTALL)
_SEPARATORS = (r" *\t", ";", r"\s+", ",")


def render(tiers: Sequence[Tier]) -> str:
    rows = [(start, end, _written(tier, text)) for tier in tiers for start, end, text in tier.intervals]
    rows.sort(key=lambda row: row[0])
    return "".join(f"{start:.6f}\t{end:.6f}\t{text}\n" for start, end, text in rows)


def read(path: Path) -> list[Tier]:
    tiers: dict[str, list[Annotation]] = defaultdict(list)
    heading = None
    for number, line in numbered_lines(path):
        if found := _row(line):
            if found.end < found.start:
                raise AnnotationError(f"{path} line {number} ends before it starts.")
            title, text = _meant(found.text)
            tiers[title].append(found._replace(text=text))
        elif line.startswith("\\"):
            continue  # the frequencies of the label above
        elif tiers or re.match(r'([^\t;,]*[\t;,])?[\s"]*-?\d[\d.,]*"?([\t;,]|$)|\s*\d[\d.,]* +\d', line):
            raise _not_a_label(path, number)
        else:
            heading = heading or number
    if heading and not tiers:
        raise _not_a_label(path, heading)
    return [Tier.titled(title, intervals) for title, intervals in tiers.items()]


def _not_a_label(path: Path, number: int) -> AnnotationError:
    return AnnotationError(f"{path} line {number} is not a label: start and end in seconds, then the text.")


def _row(line: str) -> Annotation | None:
    for separator in _SEPARATORS[: 1 if line.count("\t") > 1 else None]:
        first, last, text = [*re.split(separator, line.lstrip(), maxsplit=2), "", ""][:3]
        start, end = seconds(first), seconds(last)
        if start is not None and end is not None:
            quoted = first.startswith('"') or (text.startswith('"') and _TITLED.match(text[1:]))
            if separator in ";," or quoted:  # a spreadsheet saved it
                text = re.sub(r'^"(.*)"$', lambda m: m[1].replace('""', '"'), text.rstrip(";,"))
            return Annotation(start, end, text.strip("\t"))
    return None


def _written(tier: Tier, text: str) -> str:
    # One track holds overlapping turns, and a name must not end the title early.
    title = (tier.given_to(None) if tier.family == SPEAKER else tier).title.replace(": ", ":\N{THIN SPACE}")
    escaped = text.translate(str.maketrans(_ESCAPES))
    plain = text if tier.channel is None else f"{text} (channel {tier.channel + 1})"
    needs_title = text.startswith('"') and bool(_TITLED.match(text[1:]))
    needs_title |= any(character in text for character in "\n\r\t") or _meant(plain) != (title, text)
    return f"{title}: {escaped}" if needs_title else plain


def _meant(written: str) -> tuple[str, str]:
    """The tier's title and the text. Backslashes are escapes only after a title, as `_written` puts them."""
    if titled := _TITLED.fullmatch(written):
        return titled[1], re.sub(r"\\[\\nrt]", lambda m: _UNESCAPES[m[0]], titled[2])
    if on_channel := _ON_CHANNEL.fullmatch(written):
        return f"{LANGUAGE} {on_channel[2]}", on_channel[1]
    return LANGUAGE, written
