"""Between a recording's intervals and a file's tiers: a tier for each kind, participant and channel."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lingoscope.annotations.tiers import (
    NAMES,
    Annotation,
    AnnotationError,
    Tier,
    TierChoice,
    families,
    flattened,
)
from lingoscope.languages import tidy
from lingoscope.tiers import LANGUAGE, SPEAKER, TIERS, Interval, TierKind, in_order, overlap


class Row(NamedTuple):
    """Which of a recording's intervals one tier of a file holds."""

    kind: TierKind
    speaker: str | None
    channel: int | None


def to_rows(intervals: Iterable[Interval]) -> dict[Row, Tier]:
    """Turns share one tier, unless they overlap or the speakers have other tiers of their own."""
    ordered = sorted(intervals, key=in_order)
    apart = any(i.speaker and i.tier != SPEAKER for i in ordered) or overlap(
        i for i in ordered if i.tier == SPEAKER
    )
    rows: dict[Row, list[Annotation]] = defaultdict(list)
    for i in ordered:
        rows[Row(i.tier, i.speaker if apart else None, i.channel)].append(Annotation(i.start, i.end, i.value))

    def place(row: Row) -> tuple[str, int, int]:
        return row.speaker or "", TIERS.index(row.kind), -1 if row.channel is None else row.channel

    return {
        row: Tier(NAMES[row.kind][0], flattened(rows[row]), row.channel).given_to(row.speaker)
        for row in sorted(rows, key=place)
    }


def to_tiers(intervals: Iterable[Interval]) -> list[Tier]:
    """There is always a tier for languages, even if it is empty."""
    rows = to_rows(intervals)
    empty = [] if any(row.kind == LANGUAGE for row in rows) else [Tier(NAMES[LANGUAGE][0], [])]
    return [*empty, *rows.values()]


def chosen_rows(tiers: Sequence[Tier], choice: TierChoice) -> list[tuple[int, Row]]:
    """The chosen tiers by their place in the file, with what each holds."""
    known = {name for tier in tiers for name in (tier.name, tier.family)}
    rows = []
    for kind, names in choice.names().items():
        if unknown := set(names) - known:
            raise AnnotationError(
                f"There is no tier “{unknown.pop()}”. The file has {listed(tiers) or 'none'}."
            )
        chosen = {n: tier for n, tier in enumerate(tiers) if tier.name in names or tier.family in names}
        nameless = _participants([tier.name for tier in chosen.values() if tier.speaker is None])
        for number, tier in sorted(
            chosen.items(), key=lambda pair: not {pair[1].name, pair[1].family} & {names[0]}
        ):
            lists_speakers = kind == SPEAKER and "@" not in tier.name and tidy(tier.name) in NAMES[SPEAKER]
            speaker = None if lists_speakers else tier.speaker or nameless.get(tier.name)
            rows.append((number, Row(kind, speaker, tier.channel)))
    return rows


def one_tier_each(rows: Iterable[tuple[int, Row]]) -> list[tuple[int, Row]]:
    """A row of languages or text holds one tier, the first chosen: a second would be mixed into it."""
    first: dict[object, tuple[int, Row]] = {}
    for number, row in rows:
        first.setdefault((row, row.kind == SPEAKER and number), (number, row))
    return list(first.values())


def to_intervals(tiers: Sequence[Tier], rows: Iterable[tuple[int, Row]]) -> tuple[list[Interval], bool]:
    """Also says whether annotations of one participant overlapped, of which the later was taken."""
    found: dict[Row, list[Annotation]] = defaultdict(list)
    for number, row in rows:
        for annotation in tiers[number].intervals:
            if row.kind == SPEAKER:
                name = row.speaker or annotation.text
                found[row._replace(speaker=name)].append(annotation._replace(text=name))
            else:
                found[row].append(annotation)
    flat = {row: flattened(annotations) for row, annotations in found.items()}
    intervals = [Interval(*a, row.channel, row.kind, row.speaker) for row in flat for a in flat[row]]
    cut = any(set(flat[r]) != {a for a in found[r] if a.end > a.start} for r in flat if r.kind != SPEAKER)
    return sorted(intervals, key=in_order), cut


def listed(tiers: Iterable[Tier]) -> str:
    return ", ".join(dict.fromkeys(f"“{tier.name}”" for own in families(tiers).values() for tier in own))


def _participants(names: Sequence[str]) -> dict[str, str]:
    """Several tiers of one kind are several people's, named by what differs: A for `lang-A`."""
    words = {name: re.findall(r"[^\W_]+", name) for name in names}
    if len(words) < 2:
        return {}
    shared = set.intersection(*map(set, words.values()))
    return {name: " ".join(w for w in own if w not in shared) or name for name, own in words.items()}
