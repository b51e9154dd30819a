"""Labelled clips as a method sees them: cached features, and held-out speakers."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from lingoscope import cache
from lingoscope.arrays import Array
from lingoscope.audio.decode import AudioFile
from lingoscope.audio.speech import UTTERANCE_SECONDS, SpeechReader
from lingoscope.audio.utterance import Utterance
from lingoscope.errors import AudioError, ModelError
from lingoscope.languages import display_name
from lingoscope.parallel import ordered_map
from lingoscope.progress import Monitor
from lingoscope.segments import Clip


@dataclass(frozen=True)
class FrontEnd:
    """A way to turn an utterance into an array. `key` must change whenever the arrays would."""

    key: str
    compute: Callable[[Utterance], Array]
    utterance_seconds: float = UTTERANCE_SECONDS


@dataclass(frozen=True)
class Example:
    """A clip with its label's index. Clips of one `group` (a speaker, or a recording) are never split.

    Where the clip's file has copies, `recording` is the one path that stands for them all.
    """

    clip: Clip
    label: int
    group: str
    recording: Path | None = None


@dataclass(frozen=True)
class Features:
    """An example's features: one array for each of its utterances."""

    example: Example
    arrays: list[Array]


@dataclass(frozen=True)
class TrainingSet:
    """`skipped` gathers the reason for each clip that turned out unreadable or silent."""

    labels: tuple[str, ...]
    examples: Sequence[Example]
    skipped: dict[Clip, str] = field(default_factory=dict)

    def features(self, front_end: FrontEnd, monitor: Monitor) -> list[Features]:
        """The features of every usable example. Fails if that leaves a label with none."""

        def compute(example: Example) -> Features:
            try:
                arrays = clip_features(example.clip, front_end, monitor.quiet())
                problem = None if arrays else f"{example.clip.path} has no speech."
            except AudioError as error:
                arrays, problem = [], str(error)
            if problem and example.clip not in self.skipped:
                self.skipped[example.clip] = problem
                monitor.warn(f"Skipped: {problem}")
            return Features(example, arrays)

        usable = []
        for done, found in enumerate(ordered_map(compute, self.examples, ahead=32), 1):
            monitor.report(done / len(self.examples), "Computing features")
            if found.arrays:
                usable.append(found)
        if missing := set(range(len(self.labels))) - {found.example.label for found in usable}:
            names = ", ".join(display_name(self.labels[label]) for label in sorted(missing))
            raise ModelError(f"No usable speech was found for {names}: add recordings, or leave it out.")
        return usable


def clip_features(clip: Clip, front_end: FrontEnd, monitor: Monitor) -> list[Array]:
    """One array for each utterance of a clip, computed once."""
    key = cache.file_key(
        clip.path, clip.start, clip.end, clip.channel, front_end.key, front_end.utterance_seconds
    )
    if (stored := cache.get_arrays(key)) is not None:
        monitor.check()
        return [stored[str(index)] for index in range(len(stored))]
    utterances = SpeechReader(
        AudioFile(clip.path),
        start=clip.start,
        end=clip.end,
        channel=clip.channel,
        longest=front_end.utterance_seconds,
        monitor=monitor,
    )
    arrays = [front_end.compute(utterance) for utterance in utterances]
    cache.put_arrays(key, {str(index): array for index, array in enumerate(arrays)})
    return arrays


def fold_numbers(examples: Sequence[Example], count: int, seed: int) -> list[int]:
    """Deal examples into `count` folds that keep groups whole and spread every label evenly.

    A label with a single group is dealt by recording instead. One with a single recording gets -1:
    it can never be held out.
    """
    groups: dict[int, set[str]] = defaultdict(set)
    for example in examples:
        groups[example.label].add(example.group)
    units = [e.group if len(groups[e.label]) > 1 else str(e.recording or e.clip.path) for e in examples]
    sizes: dict[str, Array] = defaultdict(lambda: np.zeros(max(groups) + 1))
    for unit, example in zip(units, examples, strict=True):
        sizes[unit][example.label] += 1
    totals = sum(sizes.values())
    names, random = sorted(sizes), np.random.default_rng(seed)
    shuffled = [names[index] for index in random.permutation(len(names))]
    loads, folds = np.zeros((count, max(groups, default=0) + 1)), {}
    for unit in sorted(shuffled, key=lambda unit: -sizes[unit].sum()):
        if ((sizes[unit] == totals) & (sizes[unit] > 0)).any():
            folds[unit] = -1
            continue
        folds[unit] = int(np.lexsort((random.random(count), loads @ sizes[unit]))[0])
        loads[folds[unit]] += sizes[unit]
    return [folds[unit] for unit in units]


def folds(features: Sequence[Features], count: int, seed: int) -> list[tuple[list[Features], list[Features]]]:
    """Up to `count` pairs (to fit, held out). Every label is in each part to fit. May be empty."""
    numbers = fold_numbers([found.example for found in features], count, seed)
    pairs = [
        (
            [found for found, number in zip(features, numbers, strict=True) if number != fold],
            [found for found, number in zip(features, numbers, strict=True) if number == fold],
        )
        for fold in range(count)
    ]
    labels = {found.example.label for found in features}
    return [(fit, held) for fit, held in pairs if held and {f.example.label for f in fit} == labels]
