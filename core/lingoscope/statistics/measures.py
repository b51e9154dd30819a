"""The figures for some recordings: for everybody, for each speaker and for each recording."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from lingoscope.statistics import indices
from lingoscope.statistics.passages import (
    Link,
    Origin,
    Passage,
    Switch,
    SwitchKind,
    conversation_links,
    own_links,
    stretches_of,
    switches_of,
)

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True, repr=False)
class Measures:
    """Times are seconds of speech. A speaker's `switches` are those that they make."""

    passages: Sequence[Passage]
    switches: Sequence[Switch]
    links: Sequence[Link]

    def __repr__(self) -> str:
        return (
            f"Measures({self.seconds:.1f} s, {len(self.languages)} languages, {len(self.switches)} switches)"
        )

    @cached_property
    def languages(self) -> dict[str, float]:
        """Seconds by language, the most used first."""
        seconds: dict[str, float] = defaultdict(float)
        for passage in self.passages:
            seconds[passage.language] += passage.seconds
        return {code: seconds[code] for code in sorted(seconds, key=lambda code: -seconds[code]) if code}

    @property
    def seconds(self) -> float:
        """The speech that has a language."""
        return sum(self.languages.values())

    @property
    def unlabelled_seconds(self) -> float:
        """The speech in speakers' turns that has no language."""
        return sum(passage.seconds for passage in self.passages if not passage.language)

    @cached_property
    def stretches(self) -> list[Passage]:
        return stretches_of(self.links)

    @cached_property
    def directions(self) -> dict[tuple[str, str], list[Switch]]:
        """Switches by the languages that they go from and to, the most frequent first."""
        groups = grouped(self.switches, lambda switch: (switch.before.language, switch.after.language))
        return dict(sorted(groups.items(), key=lambda group: -len(group[1])))

    def count(self, kind: SwitchKind) -> int:
        return Counter(switch.kind for switch in self.switches)[kind]

    def per_minute(self, count: int) -> float | None:
        return 60 * count / self.seconds if self.seconds else None

    def lengths(self, language: str | None = None) -> dict[str, float]:
        """The mean, median, shortest and longest stretch. Empty if there is none."""
        own = [s.seconds for s in self.stretches if language in (None, s.language)]
        ways: dict[str, Callable[[list[float]], float]] = {
            "mean": statistics.fmean,
            "median": statistics.median,
            "shortest": min,
            "longest": max,
        }
        return {name: way(own) for name, way in ways.items()} if own else {}

    @property
    def m_index(self) -> float | None:
        return indices.m_index(self.languages.values())

    @property
    def i_index(self) -> float | None:
        changes = len(switches_of(self.links))
        return indices.i_index(changes, self.seconds, len(self.stretches) - changes)

    @property
    def burstiness(self) -> float | None:
        return indices.burstiness([stretch.seconds for stretch in self.stretches])


@dataclass(frozen=True)
class Statistics:
    """`speakers` has None for speech with no speaker. `notes` say what was left out or could not be."""

    overall: Measures
    speakers: dict[str | None, Measures]
    recordings: dict[Origin, Measures]
    notes: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, passages: Sequence[Passage], speaker: str | None = None, notes: Iterable[str] = ()
    ) -> "Statistics":
        """From passages in order within each recording. With `speaker`, that person's part alone."""
        links = {
            recording: list(conversation_links(passage for passage in own if not passage.sliver))
            for recording, own in grouped(passages, lambda passage: passage.recording).items()
        }
        switches = switches_of(link for own in links.values() for link in own)
        made_by = grouped(switches, lambda switch: switch.after.speaker)
        said_by = grouped((p for p in passages if speaker in (None, p.speaker)), lambda p: p.speaker)
        # Time between turns that is all pause, or that was withheld, is nobody's row.
        speakers = {
            name: _one_speaker(own, made_by.get(name, []))
            for name, own in sorted(said_by.items(), key=lambda item: (item[0] is None, item[0] or ""))
            if name or any(passage.seconds and not passage.sliver for passage in own)
        }
        if speaker is None:
            overall = Measures(passages, switches, [link for own in links.values() for link in own])
        else:
            overall = speakers.get(speaker) or Measures([], [], [])
        own_switches = grouped(overall.switches, lambda switch: switch.after.recording)
        own_chain = grouped(overall.links, lambda link: link[1].recording)
        recordings = {
            recording: Measures(own, own_switches.get(recording, []), own_chain.get(recording, []))
            for recording, own in grouped(overall.passages, lambda passage: passage.recording).items()
        }
        return cls(overall, speakers, recordings, tuple(notes))

    def __repr__(self) -> str:
        return f"Statistics({self.overall}, speakers={list(self.speakers)})"

    def to_json(self) -> dict[str, Any]:
        """The record of `stats --format json`."""
        from lingoscope.statistics.export import to_json

        return to_json(self)

    def rows(self) -> list[dict[str, object]]:
        """The rows of `stats --format csv`, as `pandas.DataFrame` takes them."""
        from lingoscope.statistics.export import COLUMNS, rows

        return [dict(zip(COLUMNS, row, strict=True)) for row in rows(self)]


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def _one_speaker(passages: Sequence[Passage], switches: Sequence[Switch]) -> Measures:
    by_recording = grouped((p for p in passages if not p.sliver), lambda passage: passage.recording)
    return Measures(passages, switches, [link for own in by_recording.values() for link in own_links(own)])
