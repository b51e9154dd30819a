"""From an utterance to the frames that a model sees."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lingoscope.arrays import Floats
from lingoscope.audio import detector
from lingoscope.audio.source import resample
from lingoscope.audio.utterance import Utterance
from lingoscope.features import mel_cepstra
from lingoscope.features.dynamics import regression
from lingoscope.methods.model import setting
from lingoscope.methods.training_set import Features, FrontEnd


@dataclass(frozen=True)
class FrameSettings:
    means: str = setting(
        "speaker",
        "Whose mean cepstrum to subtract in training; in use it is the utterance's",
        choices=("speaker", "utterance", "off"),
    )
    regression: bool = setting(True, "Add each coefficient's slope over time")

    @property
    def dimensions(self) -> int:
        return mel_cepstra.COEFFICIENTS * (1 + self.regression)

    def frames(self, cepstra: Floats, mean: Floats | None = None) -> Floats:
        statics = cepstra if self.means == "off" else cepstra - (cepstra.mean(0) if mean is None else mean)
        return np.hstack([statics, regression(cepstra)]) if self.regression else statics


def _cepstra(utterance: Utterance) -> Floats:
    return mel_cepstra.mel_cepstra(resample(utterance.samples, detector.RATE, mel_cepstra.RATE))


FRONT_END = FrontEnd("LPC mel-cepstra 1", _cepstra)


def speaker_means(features: Sequence[Features]) -> dict[str, Floats]:
    arrays = defaultdict(list)
    for found in features:
        arrays[found.example.group] += found.arrays
    return {group: np.concatenate(own).mean(axis=0) for group, own in arrays.items()}
