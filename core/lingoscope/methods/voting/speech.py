"""Training speech as the networks use it: utterances joined by label, and a part held out."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lingoscope.arrays import Floats, Ints
from lingoscope.errors import ModelError
from lingoscope.features.band_energies import FRAME_RATE
from lingoscope.languages import display_name
from lingoscope.methods.training_set import Example, Features, folds

FEWEST_SECONDS = 3
MOST_LABELS = 250
_FOLDS = 5


@dataclass(frozen=True)
class Take:
    """One utterance's levelled frames."""

    example: Example
    frames: Floats


Speech = list[list[Take]]
"""The takes of each label."""


def by_label(features: Sequence[Features], labels: int, prepare: Callable[[Floats], Floats]) -> Speech:
    speech: Speech = [[] for _ in range(labels)]
    for found in features:
        speech[found.example.label] += [Take(found.example, prepare(array)) for array in found.arrays]
    return speech


def frame_total(takes: Sequence[Take]) -> int:
    return sum(len(take.frames) for take in takes)


def require_enough(speech: Speech, labels: tuple[str, ...]) -> None:
    for label, takes in zip(labels, speech, strict=True):
        if (seconds := frame_total(takes) / FRAME_RATE) < FEWEST_SECONDS:
            raise ModelError(
                f"{display_name(label)} has {seconds:.1f} s of speech, and a voting network needs at least "
                f"{FEWEST_SECONDS} s of each label (minutes are better): add recordings, or leave it out."
            )


def hold_out(speech: Speech, features: Sequence[Features], seed: int) -> tuple[Speech, Speech]:
    """(to fit, held out), with every label in both.

    A label holds out whole speakers or recordings. One that has a single recording holds out its end.
    """
    candidates = [{found.example for found in held} for _, held in folds(features, _FOLDS, seed)]
    chosen = max(candidates, key=lambda held: len({example.label for example in held}), default=set())
    fit: Speech = []
    held: Speech = []
    for takes in speech:
        fit.append([take for take in takes if take.example not in chosen])
        held.append([take for take in takes if take.example in chosen])
        if not held[-1]:
            frames = np.concatenate([take.frames for take in takes])
            cut = len(frames) - len(frames) // _FOLDS
            # Both parts go by one example, so that `clips_right` does not take the end for an unheard clip.
            fit[-1] = [replace(takes[-1], frames=frames[:cut])]
            held[-1] = [replace(takes[-1], frames=frames[cut:])]
    return fit, held


def end_to_end(speech: Speech, scores: Sequence[Sequence[Floats]]) -> list[list[Ints]]:
    """For each label, a run of votes for each speaker, from the scores of each take."""
    runs = []
    for takes, own in zip(speech, scores, strict=True):
        by_speaker = defaultdict(list)
        for take, rows in zip(takes, own, strict=True):
            by_speaker[take.example.clip.speaker].append(rows.argmax(axis=1))
        runs.append([np.concatenate(votes) for votes in by_speaker.values()])
    return runs


def clips_right(fit: Speech, held: Speech, scores: Sequence[Sequence[Floats]]) -> list[bool]:
    """Whether each held-out clip's plurality is right. The end of a fitted clip does not count."""
    fitted = {take.example for takes in fit for take in takes}
    totals: dict[Example, Floats] = defaultdict(lambda: np.zeros(len(held)))
    for takes, own in zip(held, scores, strict=True):
        for take, rows in zip(takes, own, strict=True):
            totals[take.example] += rows.sum(axis=0)
    return [
        int(total.argmax()) == example.label for example, total in totals.items() if example not in fitted
    ]


def joined(speech: Speech, shortest: int) -> list[Floats]:
    """Each label's frames end to end, so that words shorter than a segment count too.

    A label with fewer than `shortest` frames is repeated.
    """
    streams = [np.concatenate([take.frames for take in takes]) for takes in speech]
    return [np.resize(stream, (max(len(stream), shortest), stream.shape[1])) for stream in streams]


def take_at(takes: Sequence[Take], frame: int) -> Take:
    """The take that holds a frame of the joined ones."""
    ends = np.cumsum([len(take.frames) for take in takes])
    return takes[int(np.searchsorted(ends, frame % ends[-1], side="right"))]
