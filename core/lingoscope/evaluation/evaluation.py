"""One model's answers on a set of clips, and the figures that follow from them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

import numpy as np

from lingoscope.arrays import Array, Floats, Ints, softmax
from lingoscope.evaluation.records import Basis, Outcome
from lingoscope.languages import UNDETERMINED, base_language, match
from lingoscope.metrics import confusion, detection
from lingoscope.metrics.calibration import expected_calibration_error
from lingoscope.metrics.resampling import accuracy_interval
from lingoscope.metrics.timeline import TimelineError, boundary_errors, timeline_error
from lingoscope.segments import Segment
from lingoscope.training.targets import label_name, label_of

SUSPECT_CONFIDENCE = 0.9
LENGTH_EDGES = (1, 2, 3, 5, 10, 30)


class Detection(NamedTuple):
    cavg: float
    cllr: float
    equal_error_rate: float
    false_alarms: Floats
    misses: Floats


class Shortlists(NamedTuple):
    """The share of shortlists that hold the truth, and their mean length."""

    coverage: float
    mean_length: float


class Timeline(NamedTuple):
    error: TimelineError
    boundaries: Floats

    @property
    def median_boundary(self) -> float | None:
        """Seconds. None if the language never changes, or most changes were not found."""
        median = float(np.median(self.boundaries)) if len(self.boundaries) else np.inf
        return median if np.isfinite(median) else None


@dataclass(frozen=True, eq=False)
class Evaluation:
    """`log_scores` (clips, candidates) holds log probabilities. `training` is the same model on clips
    that it was trained on. `source` is the name or file that the model was loaded from, and `fold_keys`
    find the models that cross-validation trained in its place."""

    model: str
    method: str
    target: str
    basis: Basis
    candidates: tuple[str, ...]
    outcomes: tuple[Outcome, ...]
    log_scores: Floats
    source: str | None = None
    fold_keys: tuple[str, ...] = ()
    training: "Evaluation | None" = None

    def __repr__(self) -> str:
        return f"<Evaluation of {self.model}: {self.accuracy:.1%} of {len(self.outcomes)} clips>"

    @property
    def retrained(self) -> bool:
        return bool(self.fold_keys)

    def name_of(self, label: str | None) -> str:
        return "No guess" if label is None else label_name(label, self.target)

    def relabelled(self, language_of: Callable[[Outcome], str]) -> "Evaluation":
        outcomes = tuple(
            o
            if (language := language_of(o)) == o.clip.language
            else o._replace(clip=replace(o.clip, language=language))
            for o in self.outcomes
        )
        return replace(
            self, outcomes=outcomes, training=self.training and self.training.relabelled(language_of)
        )

    @cached_property
    def truths(self) -> list[str]:
        """Each clip's label as the model spells it: `en-US` is `en` to a model that lacks the tag."""
        if self.target != "language":
            return [label_of(outcome.clip, self.target) or "" for outcome in self.outcomes]
        spelled = cache(lambda language: match(language, self.candidates) or language)
        return [spelled(outcome.clip.language) for outcome in self.outcomes]

    @cached_property
    def guesses(self) -> list[str | None]:
        return [
            o.guess and self._as_fine_as(truth, o.guess)
            for o, truth in zip(self.outcomes, self.truths, strict=True)
        ]

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """Every label that is a truth or a guess, in alphabetical order."""
        return tuple(sorted({*self.truths, *filter(None, self.guesses)}))

    @cached_property
    def unknown(self) -> list[str]:
        """The true labels that are not among the candidates."""
        return sorted(self._tested - {*self.candidates, *self._broader.values()})

    @cached_property
    def truth(self) -> Ints:
        return self._numbers(self.truths)

    @cached_property
    def guess(self) -> Ints:
        """Indices into `labels`, and -1 for no guess."""
        return self._numbers(self.guesses)

    @cached_property
    def right(self) -> Array:
        return np.equal(self.truth, self.guess)

    @cached_property
    def known(self) -> Array:
        """For each clip, whether its label is among the candidates."""
        return ~np.isin(self.truth, self._numbers(self.unknown))

    @cached_property
    def sure(self) -> Array:
        """For each clip, whether its status is `ok`."""
        return np.array([outcome.status == "ok" for outcome in self.outcomes])

    @cached_property
    def unseen(self) -> Array:
        return np.array([outcome.trained_on is None for outcome in self.outcomes])

    @cached_property
    def counts(self) -> Ints:
        """`confusion` with a last column for the clips with no guess."""
        return confusion.confusion_counts(self.truth, self.guess, len(self.labels), no_guess_column=True)

    @property
    def confusion(self) -> Ints:
        return self.counts[:, :-1]

    @property
    def accuracy(self) -> float:
        return confusion.accuracy(self.counts)

    @property
    def balanced_accuracy(self) -> float:
        return confusion.balanced_accuracy(self.counts)

    def accuracy_of(self, clips: Array) -> float | None:
        """Of some clips, by index or mask. None for none."""
        return int(np.count_nonzero(right)) / len(right) if len(right := self.right[clips]) else None

    @cached_property
    def speakers(self) -> list[str | None]:
        return [label_of(outcome.clip, "speaker") for outcome in self.outcomes]

    @cached_property
    def unit(self) -> str:
        """What is resampled: `speaker`, or `recording` where there are no two speakers to go by."""
        several = len(set(self.speakers) - {None}) > 1
        return "speaker" if several and self.target != "speaker" else "recording"

    @cached_property
    def groups(self) -> Ints:
        """A number for each clip's `unit`."""
        numbers: dict[object, int] = {}
        keys = (
            (self.unit == "speaker" and speaker) or outcome.clip.path
            for outcome, speaker in zip(self.outcomes, self.speakers, strict=True)
        )
        return np.array([numbers.setdefault(key, len(numbers)) for key in keys])

    @cached_property
    def interval(self) -> tuple[float, float]:
        return accuracy_interval(self.right, self.groups)

    @cached_property
    def confidence(self) -> Floats:
        """The probability of each clip's guess; 0 where it has none."""
        of_guess = np.exp(self._label_scores[np.arange(len(self.guess)), self.guess])
        return np.where(self.guess < 0, 0, of_guess.clip(0, 1))

    @cached_property
    def calibration_error(self) -> float | None:
        guessed = self.guess >= 0
        return (
            expected_calibration_error(self.confidence[guessed], self.right[guessed])
            if guessed.any()
            else None
        )

    @cached_property
    def shortlists(self) -> Shortlists | None:
        """Over the clips that have one, and whose label is among the candidates."""
        rows = zip(self.outcomes, self.truths, self.known, strict=True)
        lists = [(o.shortlist, truth) for o, truth, known in rows if known and o.shortlist]
        held = [any(self._as_fine_as(truth, label) == truth for label in own) for own, truth in lists]
        return Shortlists(fmean(held), fmean(len(own) for own, _ in lists)) if lists else None

    @cached_property
    def detection(self) -> Detection | None:
        """Closed-set figures over the candidates that have clips. None unless there are two of those."""
        tested, truth = np.unique(self.truth[self.known], return_inverse=True)
        if len(tested) < 2:
            return None
        probabilities = softmax(self._label_scores[self.known][:, tested]) * (
            self.guess[self.known, None] >= 0
        )
        ratios = detection.log_likelihood_ratios(probabilities)
        trials = detection.trials(ratios, truth)
        curve = detection.det_curve(*trials)
        return Detection(
            detection.cavg(ratios, truth), detection.cllr(*trials), detection.equal_error_rate(*curve), *curve
        )

    @property
    def cavg(self) -> float | None:
        return self.detection and self.detection.cavg

    @cached_property
    def timeline(self) -> Timeline | None:
        """The error where clips have times. `und` is right for a label that the model lacks."""
        timed = [
            (o, truth) for o, truth in zip(self.outcomes, self.truths, strict=True) if o.timeline is not None
        ]
        timed.sort(key=lambda pair: _track(pair[0]))
        error, boundaries = TimelineError(), []
        for _, members in groupby(timed, key=lambda pair: _track(pair[0])):
            true, found = [], []
            for outcome, truth in members:
                own = [
                    replace(s, language=self._as_fine_as(truth, s.language)) for s in outcome.timeline or ()
                ]
                due = UNDETERMINED if truth in self.unknown else truth
                true.append(Segment(outcome.clip.start or 0.0, outcome.clip.end or _end(outcome), due))
                error += timeline_error(true[-1:], own)
                found += own
            boundaries.append(boundary_errors(true, found))
        return Timeline(error, np.concatenate(boundaries)) if timed else None

    @cached_property
    def by_length(self) -> dict[int, Ints]:
        """The clips in each band of `LENGTH_EDGES` that has any, by seconds of speech."""
        bands = np.digitize([outcome.speech_seconds for outcome in self.outcomes], LENGTH_EDGES)
        return {int(band): np.flatnonzero(bands == band) for band in np.unique(bands)}

    @cached_property
    def by_speaker(self) -> dict[str, Ints]:
        """Each speaker's clips, the least accurate speaker first."""
        clips: dict[str, list[int]] = {}
        for index, speaker in enumerate(self.speakers):
            if speaker:
                clips.setdefault(speaker, []).append(index)
        right = self.right.tolist()
        ranked = sorted(
            clips.items(), key=lambda pair: (sum(right[i] for i in pair[1]) / len(pair[1]), -len(pair[1]))
        )
        return {speaker: np.array(own) for speaker, own in ranked}

    @cached_property
    def suspects(self) -> Ints:
        """Likely wrong labels: sure and confident guesses of something else, the most confident first.

        Labels that the model lacks are not suspect, since it could not have agreed with them.
        """
        found = np.flatnonzero(self.sure & self.known & ~self.right & (self.confidence >= SUSPECT_CONFIDENCE))
        return found[np.argsort(-self.confidence[found], kind="stable")]

    def _numbers(self, labels: Sequence[str | None]) -> Ints:
        numbers = {None: -1} | {label: number for number, label in enumerate(self.labels)}
        return np.array([numbers[label] for label in labels], int)

    @cached_property
    def _tested(self) -> frozenset[str]:
        return frozenset(self.truths)

    @cached_property
    def _broader(self) -> dict[str, str]:
        """`en` for the candidate `en-US`, where clips say just `en` and the model has no such label."""
        lacking = self._tested - set(self.candidates) if self.target == "language" else set()
        return {tag: base for tag in self.candidates if (base := base_language(tag)) in lacking}

    def _as_fine_as(self, truth: str, guess: str) -> str:
        base = self._broader.get(guess, guess)
        return base if base == truth or guess not in self._tested else guess

    @cached_property
    def _label_scores(self) -> Floats:
        """Log probabilities (clips, labels). A language's is the sum over its tags."""
        scores = np.full((len(self.outcomes), len(self.labels)), -np.inf)
        numbers = {label: number for number, label in enumerate(self.labels)}
        for column, candidate in enumerate(self.candidates):
            for label in {candidate, self._broader.get(candidate, candidate)} & numbers.keys():
                scores[:, numbers[label]] = np.logaddexp(
                    scores[:, numbers[label]], self.log_scores[:, column]
                )
        return scores


def _track(outcome: Outcome) -> tuple[str, int]:
    return str(outcome.clip.path), -1 if outcome.clip.channel is None else outcome.clip.channel


def _end(outcome: Outcome) -> float:
    """Of a clip that runs to its file's end: where its last speech was found."""
    return max((segment.end for segment in outcome.timeline or ()), default=outcome.clip.start or 0.0)
