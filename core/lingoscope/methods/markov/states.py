"""States as people see them: how each one sounds, how long it lasts and where it leads."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lingoscope.arrays import Floats
from lingoscope.features.mel_cepstra import FRAME_RATE, RATE, envelope
from lingoscope.methods.markov.frames import CEPSTRA, Speech, View
from lingoscope.methods.markov.gaussians import Gaussians
from lingoscope.methods.markov.sources import Source
from lingoscope.progress import Monitor

HERTZ = np.linspace(0, RATE / 2, 129)
_PORTRAYED_UTTERANCES = 100


@dataclass(frozen=True)
class State:
    """One state of a source that takes a step every `hop` frames. `label` is None if all labels share it."""

    source: Source
    number: int
    label: int | None
    hop: int

    @property
    def share(self) -> float:
        """Of the training speech."""
        return float(self.source.shares[self.number])

    @property
    def spectra(self) -> tuple[Floats, Floats]:
        """Its own spectrum at `HERTZ` and the mean of all states', in dB above the mean's mean."""
        assert self.source.cepstra is not None
        mean = envelope(self.source.shares @ self.source.cepstra, HERTZ)
        return envelope(self.source.cepstra[self.number], HERTZ) - mean.mean(), mean - mean.mean()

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
        if self.source.transitions is None:
            return {}
        row = self.source.transitions[self.number]
        return {int(n): float(row[n]) for n in np.argsort(-row) if n != self.number}


def portrayed(source: Source, view: View, speech: Sequence[Speech], monitor: Monitor) -> Source:
    """The source with the mean sound of each state, and its states in order from the quietest."""
    sums, counts = np.zeros((len(source), CEPSTRA.stop)), np.zeros((len(source), 1))
    for each in speech[:: len(speech) // _PORTRAYED_UTTERANCES + 1]:
        monitor.check()
        occupancy = source.posteriors(source.terms(view.frames(each)))[0]
        sums += occupancy @ each.features[:: view.hop, CEPSTRA]
        counts += occupancy.sum(axis=1, keepdims=True)
    cepstra = (sums / np.maximum(counts, 1e-30)).astype(np.float32)
    order = np.argsort(cepstra[:, 0], kind="stable")
    return Source(
        Gaussians(source.gaussians.means[order], source.gaussians.covariances[order]),
        source.shares[order],
        None if source.transitions is None else source.transitions[np.ix_(order, order)],
        cepstra[order],
    )
