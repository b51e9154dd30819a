"""Training speech, dealt into folds."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lingoscope.arrays import Floats
from lingoscope.errors import ModelError
from lingoscope.features.mel_cepstra import FRAME_RATE
from lingoscope.languages import display_name
from lingoscope.methods.markov.frames import UtteranceFeatures
from lingoscope.methods.markov.settings import MarkovSettings
from lingoscope.methods.training_set import Example, Features, fold_numbers

_FEWEST_SECONDS = 1


@dataclass(frozen=True)
class TrainingUtterance:
    """An utterance, normalised for `training` and as it would be in a `test`.

    It is not `unseen` if its fold is only a stretch of a recording that the other folds share.
    """

    example: Example
    training: UtteranceFeatures
    test: UtteranceFeatures
    fold: int
    unseen: bool = True

    @property
    def label(self) -> int:
        return self.example.label


def require_enough(features: Sequence[Features], labels: Sequence[str]) -> None:
    frames = np.zeros(len(labels))
    for found in features:
        frames[found.example.label] += sum(map(len, found.arrays))
    if (seconds := frames.min() / FRAME_RATE) < _FEWEST_SECONDS:
        name = display_name(labels[int(frames.argmin())])
        raise ModelError(
            f"{name} has {seconds:.2f} s of speech, and each label needs at "
            f"least {_FEWEST_SECONDS} s (minutes are better): add recordings, or leave it out."
        )


def assign_folds(
    features: Sequence[Features], settings: MarkovSettings, seed: int
) -> list[TrainingUtterance]:
    """Utterances in folds, such that every label has speech left whichever fold is held out."""
    numbers = fold_numbers([found.example for found in features], settings.folds, seed)
    means = _speaker_means(features) if settings.means == "speaker" else {}
    folds_of = defaultdict(set)
    for found, fold in zip(features, numbers, strict=True):
        folds_of[found.example.label].add(fold)
    utterances = []
    for found, fold in zip(features, numbers, strict=True):
        whole = len(folds_of[found.example.label]) > 1
        for array in found.arrays:
            for index, test in enumerate(
                UtteranceFeatures.of(array, settings).pieces(1 if whole else settings.folds)
            ):
                training = replace(test, centre=means.get(found.example.group, test.centre))
                utterances.append(
                    TrainingUtterance(found.example, training, test, fold if whole else index, whole)
                )
    return utterances


def _speaker_means(features: Sequence[Features]) -> dict[str, Floats]:
    arrays: dict[str, list[Floats]] = defaultdict(list)
    for found in features:
        arrays[found.example.group] += found.arrays
    return {group: np.concatenate(own).mean(axis=0) for group, own in arrays.items()}


def balanced_sample(utterances: Sequence[TrainingUtterance], seconds: float) -> list[UtteranceFeatures]:
    """About so much speech at most, shared equally among the labels and spread over their utterances."""
    by_label = defaultdict(list)
    for utterance in utterances:
        by_label[utterance.label].append(utterance.training)
    chosen = []
    for own in by_label.values():
        share = min(seconds * FRAME_RATE / len(by_label) / sum(map(len, own)), 1)
        count = max(round(share * len(own)), 1)
        chosen += [own[index * len(own) // count] for index in range(count)]
    return chosen
