"""States as people see them: how each one sounds, how long it lasts and where it leads."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lingoscope.arrays import Floats
from lingoscope.features.mel_cepstra import FRAME_RATE, RATE, envelope
from lingoscope.methods.markov.acoustic_model import AcousticModel
from lingoscope.methods.markov.frames import CEPSTRA, FeatureStream, UtteranceFeatures
from lingoscope.methods.markov.gaussians import Gaussians
from lingoscope.progress import Monitor

HERTZ = np.linspace(0, RATE / 2, 129)
_AVERAGED_UTTERANCES = 100


@dataclass(frozen=True)
class State:
    """One state of a model that steps every `hop` frames. `label` is None if all labels share it."""

    acoustic: AcousticModel
    number: int
    label: int | None
    hop: int

    @property
    def share(self) -> float:
        """Of the training speech."""
        return float(self.acoustic.shares[self.number])

    @property
    def spectra(self) -> tuple[Floats, Floats]:
        """Its own spectrum at `HERTZ` and the mean of all states', in dB above the mean's mean."""
        assert self.acoustic.cepstra is not None
        mean = envelope(self.acoustic.shares @ self.acoustic.cepstra, HERTZ)
        return envelope(self.acoustic.cepstra[self.number], HERTZ) - mean.mean(), mean - mean.mean()

    @property
    def following(self) -> dict[int, float]:
        """The states that it leads to once it is left, likeliest first. A mixture's lead nowhere."""
        leaving = self._leaving()
        return {n: chance / sum(leaving.values()) for n, chance in leaving.items()}

    @property
    def mean_seconds(self) -> float | None:
        leaving = self._leaving()
        return self.hop / FRAME_RATE / sum(leaving.values()) if leaving else None

    def _leaving(self) -> dict[int, float]:
        if self.acoustic.transitions is None:
            return {}
        row = self.acoustic.transitions[self.number]
        return {int(n): float(row[n]) for n in np.argsort(-row) if n != self.number}


def with_state_cepstra(
    acoustic: AcousticModel, stream: FeatureStream, speech: Sequence[UtteranceFeatures], monitor: Monitor
) -> AcousticModel:
    """The acoustic model with the mean sound of each state, and its states in order from the quietest."""
    sums, counts = np.zeros((len(acoustic), CEPSTRA.stop)), np.zeros((len(acoustic), 1))
    for each in speech[:: len(speech) // _AVERAGED_UTTERANCES + 1]:
        monitor.check()
        occupancy = acoustic.posteriors(acoustic.terms(stream.frames(each)))[0]
        sums += occupancy @ each.features[:: stream.hop, CEPSTRA]
        counts += occupancy.sum(axis=1, keepdims=True)
    cepstra = (sums / np.maximum(counts, 1e-30)).astype(np.float32)
    order = np.argsort(cepstra[:, 0], kind="stable")
    return AcousticModel(
        Gaussians(acoustic.gaussians.means[order], acoustic.gaussians.covariances[order]),
        acoustic.shares[order],
        None if acoustic.transitions is None else acoustic.transitions[np.ix_(order, order)],
        cepstra[order],
    )
