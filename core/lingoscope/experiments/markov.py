"""Nakagawa and Reyes's experiments: states, mixtures, normalisation and fusion."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from lingoscope.experiments.table import Cell, ExperimentTable
from lingoscope.experiments.testing import known_features
from lingoscope.methods.markov.model import MarkovModel
from lingoscope.progress import Monitor
from lingoscope.segments import Clip
from lingoscope.training.settings import resolve
from lingoscope.training.train import train as train_model


class System(NamedTuple):
    """A method with changes to a preset, and the paper's figures on its training and test data."""

    name: str
    method: str
    settings: Mapping[str, object]
    published: tuple[float | None, float | None] = (None, None)
    preset: str | None = "paper"


def _mixture(components: int, frames: str, covariance: str, published: tuple[float, float]) -> System:
    name = f"{components} {covariance}, {'cepstra alone' if frames == 'cepstra' else 'with regression'}"
    return System(
        name, "gmm", {"components": components, "frames": frames, "covariance": covariance}, published
    )


_RAW = {"means": "off"}
EXPERIMENTS = {
    "states": (
        "States, with no mean subtraction (table 1)",
        [
            System("hmm, 5 states", "hmm", _RAW | {"states": 5}, (None, 0.361)),
            System("hmm, 7 states", "hmm", _RAW | {"states": 7}, (None, 0.385)),
            System("hmm, 10 states", "hmm", _RAW, (None, 0.366)),
            System("trigram, 10 states", "trigram", _RAW, (None, 0.399)),
            System("trigram, 12 states", "trigram", _RAW | {"states": 12}, (None, 0.388)),
        ],
    ),
    "mixtures": (
        "Components of gmm (table 4)",
        [
            _mixture(8, "cepstra", "full", (0.649, 0.406)),
            _mixture(8, "regression", "full", (0.675, 0.470)),
            _mixture(16, "cepstra", "full", (0.728, 0.412)),
            _mixture(16, "regression", "full", (0.742, 0.498)),
            _mixture(32, "regression", "full", (0.802, 0.461)),
            _mixture(64, "regression", "full", (0.879, 0.500)),
            _mixture(64, "regression", "diagonal", (0.788, 0.469)),
        ],
    ),
    "normalisation": (
        "Cepstral mean subtraction (figures 4 and 5)",
        [
            System("hmm, without", "hmm", _RAW, (None, 0.366)),
            System("hmm, with", "hmm", {}),
            System("trigram, without", "trigram", _RAW, (None, 0.399)),
            System("trigram, with", "trigram", {}),
            System("hmm+trigram, without", "hmm+trigram", _RAW, (0.813, 0.478)),
            System("hmm+trigram, with", "hmm+trigram", {}, (None, 0.575)),
        ],
    ),
    "fusion": (
        "Fusion with the trigram (tables 3 and 5), and Lingoscope's defaults",
        [
            System("hmm", "hmm", {}),
            System("gmm", "gmm", {}, (0.879, 0.500)),
            System("trigram", "trigram", {}),
            System("hmm+trigram", "hmm+trigram", {}, (None, 0.575)),
            System("gmm+trigram", "gmm+trigram", {}, (0.890, 0.585)),
            System("hmm+trigram, defaults", "hmm+trigram", {}, preset=None),
            System("gmm+trigram, defaults", "gmm+trigram", {}, preset=None),
        ],
    ),
}
_HEADER = ("system", "training", "published", "test", "published")
_NOTE = "Published: ten languages on the telephone, 341 male training speakers, test clips of 13.6 s."


def tables(
    names: Sequence[str], train: Sequence[Clip], test: Sequence[Clip], seed: int, monitor: Monitor
) -> Iterator[ExperimentTable]:
    """A table for each named experiment. A system that several share is trained once."""
    count, done = sum(len(EXPERIMENTS[name][1]) for name in names), 0
    measured: dict[str, list[float]] = {}
    for name in names:
        title, systems = EXPERIMENTS[name]
        rows: list[list[Cell]] = []
        for system in systems:
            step, done = monitor.part(done / count, (done + 1) / count), done + 1
            settings = resolve(system.method, system.settings, system.preset)
            if "+" not in system.method:
                settings["folds"] = 2  # alone, a part's answers do not depend on what is held out
            if (key := repr((system.method, settings))) not in measured:
                model = train_model(
                    train, method=system.method, settings=settings, split="all", seed=seed, monitor=step
                )
                assert isinstance(model, MarkovModel)
                measured[key] = [accuracy(model, clips, step.quiet()) for clips in (train, test)]
            (on_training, on_test), published = measured[key], system.published
            rows.append([system.name, on_training, published[0], on_test, published[1]])
        yield ExperimentTable(title, _HEADER, rows, _NOTE)


def accuracy(model: MarkovModel, clips: Sequence[Clip], monitor: Monitor) -> float:
    """The share of clips whose language has the largest summed score. One with no speech is wrong."""
    features, count = known_features(model, model.front_end, clips, monitor)
    right = 0
    for found in features:
        monitor.check()
        scores = np.concatenate([part.scores for array in found.arrays for part in model.score_frames(array)])
        right += int(scores.sum(axis=0).argmax()) == found.example.label
    return right / count
