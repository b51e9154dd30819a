"""Running one model over clips."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from lingoscope.analysis.batch import identify_many
from lingoscope.arrays import Floats
from lingoscope.evaluation.records import Outcome
from lingoscope.methods.model import Model
from lingoscope.progress import Monitor
from lingoscope.segments import Clip, Segment
from lingoscope.training.overlap import trained_on

_LOWEST_PROBABILITY = 1e-300
_LONGEST_GAP_SECONDS = 30.0


@dataclass
class Answers:
    """Gathers one model's answers, or those of its folds. `errors` has the clips that could not be read."""

    candidates: tuple[str, ...]
    outcomes: dict[Clip, Outcome] = field(default_factory=dict)
    log_scores: dict[Clip, Floats] = field(default_factory=dict)
    errors: dict[Clip, str] = field(default_factory=dict)
    fold_keys: list[str] = field(default_factory=list)

    def score(
        self,
        model: Model,
        clips: Sequence[Clip],
        corpus: Sequence[Clip],
        monitor: Monitor,
        *,
        timelines: bool = True,
    ) -> None:
        clips = list(dict.fromkeys(clips))
        offered = [label for label in model.labels if label in self.candidates]
        languages = None if len(offered) == len(model.labels) else offered
        stretches = _stretches(clips) if timelines and model.info.target == "language" else {}
        share = 1 - sum(map(len, stretches.values())) / max(len(clips), 1) / 2
        fold = len(self.fold_keys) - 1 if self.fold_keys else None
        overlaps = trained_on(model.info, clips, corpus, monitor)
        results = identify_many(clips, model=model, languages=languages, monitor=monitor.part(0, share))
        for result, clip, overlap in zip(results, clips, overlaps, strict=True):
            if result.error:
                self.errors[clip] = result.error
                continue
            if result.warning:
                monitor.warn(result.warning)
            scores = np.array([result.scores.get(label, 0.0) for label in self.candidates])
            self.log_scores[clip] = np.log(np.maximum(scores, _LOWEST_PROBABILITY)).astype(np.float32)
            seconds = round(result.speech_seconds or 0.0, 3)
            self.outcomes[clip] = Outcome(
                clip,
                clip.language,
                result.status,
                result.language,
                seconds,
                overlap,
                fold,
                None,
                result.shortlist,
            )

        results = identify_many(stretches, model=model, languages=languages, monitor=monitor.part(share, 1))
        for result, members in zip(results, stretches.values(), strict=True):
            for clip, timeline in _cut(result.segments, members) if not result.error else ():
                if clip in self.outcomes:
                    self.outcomes[clip] = self.outcomes[clip]._replace(timeline=timeline)


def _stretches(clips: Sequence[Clip]) -> dict[Clip, list[Clip]]:
    """The stretches of recordings that hold the clips with times, without long unlabelled gaps."""
    tracks = defaultdict(list)
    for clip in clips:
        if clip.start is not None or clip.end is not None:
            tracks[clip.path, clip.channel].append(clip)
    stretches: dict[Clip, list[Clip]] = {}
    for members in tracks.values():
        runs: list[list[Clip]] = []
        reach = -math.inf
        for clip in sorted(members, key=lambda clip: clip.start or 0):
            if (clip.start or 0) > reach + _LONGEST_GAP_SECONDS:
                runs.append([])
            runs[-1].append(clip)
            reach = max(reach, _end(clip))
        stretches |= {replace(run[0], end=max(run, key=_end).end): run for run in runs}
    return stretches


def _cut(segments: Sequence[Segment], clips: Sequence[Clip]) -> Iterator[tuple[Clip, tuple[Segment, ...]]]:
    """For each clip, the parts of the segments (in order of start) that lie within it."""
    starts = [segment.start for segment in segments]
    reaches = np.maximum.accumulate([segment.end for segment in segments])
    for clip in clips:
        start, end = clip.start or 0.0, _end(clip)
        near = segments[int(np.searchsorted(reaches, start)) : bisect_left(starts, end)]
        yield (
            clip,
            tuple(Segment(max(s.start, start), min(s.end, end), s.language) for s in near if s.end > start),
        )


def _end(clip: Clip) -> float:
    return math.inf if clip.end is None else clip.end
