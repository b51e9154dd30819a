"""The figures for some speech: time by language, switches, stretches and indices."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from lingoscope.statistics import indices
from lingoscope.statistics.passages import (
    Link,
    Passage,
    Switch,
    SwitchKind,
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


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)
