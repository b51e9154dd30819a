"""Writing a recording's intervals back among the tiers of the file that they were imported from."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from lingoscope.annotations import elan, elan_writing, praat
from lingoscope.annotations.mapping import Row, to_rows
from lingoscope.annotations.tiers import Annotation, Tier
from lingoscope.languages import canonical
from lingoscope.spans import union
from lingoscope.tiers import LANGUAGE, SPEAKER, Interval


class Original(NamedTuple):
    """An imported TextGrid, as UTF-8, or EAF. Its times start `origin` seconds into the recording."""

    format: str
    content: bytes
    origin: float = 0.0

    def tiers(self) -> list[Tier]:
        if self.format == "eaf":
            return elan.tiers_of(elan.parse(self.content), self.origin)
        return praat.parse(Path(), self.content.decode()).tiers


class Merged(NamedTuple):
    """`tiers` has one for each of the file's, in its order."""

    tiers: list[Tier]
    added: list[Tier]


def merged(tiers: Sequence[Tier], rows: Mapping[int, Row], intervals: Sequence[Interval]) -> Merged:
    """The imported tiers, whose places `rows` gives, take the intervals. New ones are named like them."""
    new, found = to_rows(intervals), list(tiers)
    spellings = {
        canonical(old.text): old.text
        for number, row in rows.items()
        for old in tiers[number].intervals
        if row.kind == LANGUAGE
    }

    def respelled(row: Row, old: Sequence[Annotation]) -> list[Annotation]:
        """`Spanish` was stored as `es`, and goes back as it came."""
        annotations = new.pop(row, Tier("", [])).intervals
        if row.kind != LANGUAGE:
            return list(annotations)
        own = {(start, end, canonical(text)): text for start, end, text in old}
        return [a._replace(text=own.get(a) or spellings.get(a.text, a.text)) for a in annotations]

    if all(row.kind != SPEAKER for row in rows.values()):
        for row in [row for row in new if row.kind == SPEAKER and _is_implied(row, new)]:
            del new[row]
    for number, row in rows.items():
        found[number] = tiers[number]._replace(intervals=respelled(row, tiers[number].intervals))
    examples = {row.kind: tiers[number] for number, row in sorted(rows.items(), key=lambda pair: -pair[0])}
    added = [
        examples.get(row.kind, tier)
        .given_to(row.speaker)
        ._replace(intervals=respelled(row, ()), channel=row.channel)
        for row, tier in list(new.items())
    ]
    return Merged(found, added)


def updated_eaf(original: Original, new: Merged) -> tuple[str, list[str]]:
    """The original's XML with the changes. Also names the old tiers that stay for their dependants."""
    root = elan.parse(original.content)
    changed = {
        number: tier.counted_from(original.origin)
        for number, (old, tier) in enumerate(
            zip(elan.tiers_of(root, original.origin), new.tiers, strict=True)
        )
        if list(old.intervals) != list(tier.intervals)
    }
    moved, superseded = elan_writing.update(root, changed)
    added = [tier.counted_from(original.origin) for tier in new.added]
    return elan_writing.extended(root, [*moved, *added]), superseded


def _is_implied(turns: Row, rows: Mapping[Row, Tier]) -> bool:
    """Whether a participant's turns say no more than their other tiers do."""
    others = [row for row in rows if row.kind != SPEAKER and row[1:] == turns[1:] and row.speaker]
    implied = union(a[:2] for row in others for a in rows[row].intervals)
    return implied == union(a[:2] for a in rows[turns].intervals)
