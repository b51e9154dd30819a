"""From an utterance to the frames that an acoustic model sees."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from lingoscope.arrays import Array, Floats
from lingoscope.audio import detector
from lingoscope.audio.source import resample
from lingoscope.audio.utterance import Utterance
from lingoscope.features import dynamics, mel_cepstra, pitch
from lingoscope.methods.markov.acoustic_model import checked_tensor
from lingoscope.methods.markov.settings import MarkovSettings
from lingoscope.methods.training_set import FrontEnd

# The front end's columns: the level, ten mel-cepstra, pitch and voicing.
CEPSTRA = slice(0, 11)
COLUMNS = 13
_HIDDEN_NOISE = 1e-3
_LEAST_SPREAD = 0.01


def front_end(settings: MarkovSettings) -> FrontEnd:
    noise = _HIDDEN_NOISE if settings.hide_noise else 0.0

    def compute(utterance: Utterance) -> Floats:
        samples = resample(utterance.samples, detector.RATE, mel_cepstra.RATE)
        melody = pitch.pitch(resample(samples, mel_cepstra.RATE, pitch.RATE))
        return np.hstack([mel_cepstra.mel_cepstra(samples, noise=noise), melody])

    return FrontEnd(f"mel-cepstra and pitch 1, noise {noise}", compute)


@dataclass(frozen=True)
class UtteranceFeatures:
    """An utterance's features (frames, 13), with the centre and spread that normalise them."""

    features: Floats
    centre: Floats
    spread: Floats

    @classmethod
    def of(cls, features: Floats, settings: MarkovSettings) -> Self:
        centre, spread = np.zeros(COLUMNS, np.float32), np.ones(COLUMNS, np.float32)
        if settings.means != "off":
            centre = features.mean(axis=0)
            if settings.frames == "context":
                spread[CEPSTRA] = features[:, CEPSTRA].std(axis=0) + _LEAST_SPREAD
        return cls(features, centre, spread)

    def __len__(self) -> int:
        return len(self.features)

    def pieces(self, count: int) -> list[Self]:
        """Up to `count` consecutive pieces, each still normalised as the whole is."""
        return [replace(self, features=piece) for piece in np.array_split(self.features, count) if len(piece)]


@dataclass(frozen=True)
class FeatureStream:
    """Some columns through some filters along time, on every `hop`-th frame, and divided by `scales`."""

    name: str
    columns: tuple[int, ...]
    filters: Floats
    hop: int = 1
    scales: Floats | float = 1.0

    @property
    def dimensions(self) -> int:
        return len(self.columns) * len(self.filters.T)

    def frames(self, speech: UtteranceFeatures) -> Floats:
        normalised = (speech.features - speech.centre) / speech.spread
        return dynamics.filtered(normalised[:, self.columns], self.filters, self.hop) / self.scales

    def scaled_to(self, sample: Sequence[UtteranceFeatures]) -> Self:
        """This stream with unit variance on the sample."""
        frames = np.concatenate([self.frames(speech) for speech in sample])
        return replace(self, scales=frames.std(axis=0) + np.float32(_LEAST_SPREAD**2))

    def tensors(self, prefix: str) -> dict[str, Array]:
        return {f"{prefix}{self.name}.scales": np.asarray(self.scales)}

    def restored(self, tensors: Mapping[str, Array], prefix: str) -> Self:
        scales = checked_tensor(tensors, f"{prefix}{self.name}.scales", self.dimensions, positive=True)
        return replace(self, scales=scales.astype(np.float32))


_LOW_CEPSTRA, _PAPER_CEPSTRA = tuple(range(7)), tuple(range(1, 11))

STREAMS = {
    "context": (
        FeatureStream("trajectories", _LOW_CEPSTRA, dynamics.trajectories(21, 7)),
        FeatureStream("shifted deltas", _LOW_CEPSTRA, dynamics.shifted_deltas()),
        FeatureStream("prosody", (0, 1, 2, 11, 12), dynamics.trajectories(25, 7)),
    ),
    "regression": (FeatureStream("regression", _PAPER_CEPSTRA, dynamics.regression()),),
    "cepstra": (FeatureStream("cepstra", _PAPER_CEPSTRA, np.ones((1, 1))),),
}
"""What each choice of `frames` stands for. Model files depend on these: add streams, and never change one."""
