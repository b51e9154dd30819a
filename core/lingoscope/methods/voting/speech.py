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
class LabelledFrames:
    """One utterance's normalised frames."""

    example: Example
    frames: Floats


FramesByLabel = list[list[LabelledFrames]]
"""The utterances of each label."""


def by_label(features: Sequence[Features], labels: int, prepare: Callable[[Floats], Floats]) -> FramesByLabel:
    speech: FramesByLabel = [[] for _ in range(labels)]
    for found in features:
        speech[found.example.label] += [
            LabelledFrames(found.example, prepare(array)) for array in found.arrays
        ]
    return speech


def frame_total(utterances: Sequence[LabelledFrames]) -> int:
    return sum(len(utterance.frames) for utterance in utterances)


def require_enough(speech: FramesByLabel, labels: tuple[str, ...]) -> None:
    for label, utterances in zip(labels, speech, strict=True):
        if (seconds := frame_total(utterances) / FRAME_RATE) < FEWEST_SECONDS:
            raise ModelError(
                f"{display_name(label)} has {seconds:.1f} s of speech, and a voting network needs at least "
                f"{FEWEST_SECONDS} s of each label (minutes are better): add recordings, or leave it out."
            )


def hold_out(
    speech: FramesByLabel, features: Sequence[Features], seed: int
) -> tuple[FramesByLabel, FramesByLabel]:
    """(to fit, held out), with every label in both.

    A label holds out whole speakers or recordings. One that has a single recording holds out its end.
    """
    candidates = [{found.example for found in held} for _, held in folds(features, _FOLDS, seed)]
    chosen = max(candidates, key=lambda held: len({example.label for example in held}), default=set())
    fit: FramesByLabel = []
    held: FramesByLabel = []
    for utterances in speech:
        fit.append([utterance for utterance in utterances if utterance.example not in chosen])
        held.append([utterance for utterance in utterances if utterance.example in chosen])
        if not held[-1]:
            frames = np.concatenate([utterance.frames for utterance in utterances])
            cut = len(frames) - len(frames) // _FOLDS
            # Both parts go by one example, so that `clips_right` does not take the end for an unheard clip.
            fit[-1] = [replace(utterances[-1], frames=frames[:cut])]
            held[-1] = [replace(utterances[-1], frames=frames[cut:])]
    return fit, held


def end_to_end(speech: FramesByLabel, scores: Sequence[Sequence[Floats]]) -> list[list[Ints]]:
    """For each label, a run of votes for each speaker, from the scores of each utterance."""
    runs = []
    for utterances, own in zip(speech, scores, strict=True):
        by_speaker = defaultdict(list)
        for utterance, rows in zip(utterances, own, strict=True):
            by_speaker[utterance.example.clip.speaker].append(rows.argmax(axis=1))
        runs.append([np.concatenate(votes) for votes in by_speaker.values()])
    return runs


def clips_right(fit: FramesByLabel, held: FramesByLabel, scores: Sequence[Sequence[Floats]]) -> list[bool]:
    """Whether each held-out clip's plurality is right. The end of a fitted clip does not count."""
    fitted = {utterance.example for utterances in fit for utterance in utterances}
    totals: dict[Example, Floats] = defaultdict(lambda: np.zeros(len(held)))
    for utterances, own in zip(held, scores, strict=True):
        for utterance, rows in zip(utterances, own, strict=True):
            totals[utterance.example] += rows.sum(axis=0)
    return [
        int(total.argmax()) == example.label for example, total in totals.items() if example not in fitted
    ]


def joined(speech: FramesByLabel, shortest: int) -> list[Floats]:
    """Each label's frames end to end, so that words shorter than a segment count too.

    A label with fewer than `shortest` frames is repeated.
    """
    streams = [np.concatenate([utterance.frames for utterance in utterances]) for utterances in speech]
    return [np.resize(stream, (max(len(stream), shortest), stream.shape[1])) for stream in streams]


def utterance_at(utterances: Sequence[LabelledFrames], frame: int) -> LabelledFrames:
    """The utterance that holds a frame of the joined ones."""
    ends = np.cumsum([len(utterance.frames) for utterance in utterances])
    return utterances[int(np.searchsorted(ends, frame % ends[-1], side="right"))]
