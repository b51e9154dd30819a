"""Fit the projection of voice features and choose the clustering's settings, on Common Voice's `train`.

    python -m recipes.speaker_clustering SPEECH_FOLDER

Half of the people with enough speech for a conversation choose the settings, and all others fit the
projection. It takes about four minutes of one core.
"""

import itertools
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import safetensors.numpy
from scipy.linalg import eigh
from scipy.optimize import linear_sum_assignment

from benchmarks.conversations import Conversation, Voice, conversation, conversations, voices
from benchmarks.harness import Bench
from lingoscope.audio.detector import FRAME_SECONDS, RATE
from lingoscope.audio.source import Samples
from lingoscope.audio.speech import SpeechReader
from lingoscope.diarization.clustering import ClusteringSettings, VoiceCells, partitions
from lingoscope.diarization.embeddings import CELL_FRAMES, voice_features
from lingoscope.diarization.turns import PARAMETERS_FILE
from lingoscope.diarization.voices import cells_of, embed

DIMENSIONS = 96
POOLED_CELLS = 6
SHRINKAGE = 0.7
TALKATIVE_SECONDS = 25


class Trial(NamedTuple):
    """`truth` has each cell's speaker, or -1 between turns."""

    cells: VoiceCells
    truth: np.ndarray
    speakers: int

    def error(self, labels: np.ndarray) -> float:
        spoken = self.truth >= 0
        counts = np.zeros((self.speakers, labels.max() + 1))
        np.add.at(counts, (self.truth[spoken], labels[spoken]), 1)
        return 1 - counts[linear_sum_assignment(-counts)].sum() / spoken.sum()


def trials(talks: Iterator[Conversation]) -> Iterator[Trial]:
    for talk in talks:
        for heard in embed(SpeechReader(Samples(talk.samples, RATE)), voice_features):
            times = heard.speech.file_starts((heard.first + CELL_FRAMES / 2) * FRAME_SECONDS)
            truth, numbers = np.full(len(times), -1), {}
            for start, end, voice in talk.turns:
                truth[(times >= start) & (times < end)] = numbers.setdefault(voice.name, len(numbers))
            yield Trial(cells_of([heard])._replace(vectors=heard.vectors), truth, len(numbers))


def small_groups(people: Sequence[Voice]) -> Iterator[Conversation]:
    """Everybody twice, with about five others of their language, so that language is no cue."""
    random = np.random.default_rng(0)
    for _ in range(2):
        for _, group in itertools.groupby(people, lambda voice: voice.language):
            own = list(group)
            for chosen in np.array_split(random.permutation(len(own)), max(len(own) // 6, 1)):
                if len(chosen) > 1:
                    yield conversation([own[n] for n in chosen], random, 60)


def fit_projection(fitting: Sequence[Trial]) -> tuple[np.ndarray, np.ndarray]:
    """A shrinkage LDA within conversations, whose directions are weighted by how well they separate."""
    residuals, means = [], []
    for (vectors, _, _), truth, _ in fitting:
        whole = len(truth) // POOLED_CELLS * POOLED_CELLS
        rows = vectors[:whole].reshape(-1, POOLED_CELLS, vectors.shape[1]).mean(axis=1)
        owners = truth[:whole].reshape(-1, POOLED_CELLS)
        owners = np.where((owners == owners[:, :1]).all(axis=1), owners[:, 0], -1)
        groups = [rows[owners == speaker] for speaker in np.unique(owners[owners >= 0])]
        residuals += [(g - g.mean(axis=0)) * np.sqrt(len(g) / (len(g) - 1)) for g in groups if len(g) > 1]
        if len(groups) > 1:
            own = np.array([group.mean(axis=0) for group in groups])
            means.append(own - own.mean(axis=0))
    within, between = (np.cov(np.concatenate(rows).T) for rows in (residuals, means))
    ratios, directions = eigh(between, within + SHRINKAGE * within.diagonal().mean() * np.eye(len(within)))
    ratios, directions = ratios[::-1][:DIMENSIONS], directions[:, ::-1][:, :DIMENSIONS]
    projection = directions * np.sqrt(ratios / (ratios + 2 * ratios[10]))
    apart = [
        (t.cells.vectors[POOLED_CELLS:] - t.cells.vectors[:-POOLED_CELLS])[same] @ projection
        for t in fitting
        for same in [t.truth[POOLED_CELLS:] == t.truth[:-POOLED_CELLS]]
    ]
    unit = np.sqrt(np.square(np.concatenate(apart)).sum(axis=1).mean())
    return np.mean([trial.cells.vectors.mean(axis=0) for trial in fitting], axis=0), projection / unit


def choose_merging(tuning: Sequence[Trial]) -> ClusteringSettings:
    """The least error with the number of speakers given."""
    errors = {}
    for cost, share in itertools.product((0.15, 0.3, 0.6), (0.1, 0.2, 0.5)):
        settings = ClusteringSettings(cost, share, 0, 0)
        found = [
            t.error([*partitions(t.cells, t.speakers, settings)][-1].labels) for t in tuning if t.speakers > 1
        ]
        errors[settings] = np.mean(found)
        print(f"switch cost {cost}, full share {share}: {errors[settings]:.1%} wrong", flush=True)
    return min(errors, key=errors.get)


def choose_stopping(tuning: Sequence[Trial], settings: ClusteringSettings) -> ClusteringSettings:
    """The least error with the number estimated. Each trial also counts as if it were said ten times over."""
    histories = [
        [(p._replace(cells=times * p.cells, loss=times * p.loss), error) for p, error in history]
        for trial in tuning
        for history in [[(p, trial.error(p.labels)) for p in partitions(trial.cells, 1, settings)]]
        for times in (1, 10)
    ]
    errors = {}
    for cells in (200, 300, 400, 600, 900):
        steps = [[(p.separation(cells), error) for p, error in history] for history in histories]
        for threshold in np.geomspace(2, 40, 60):
            found = [next(error for apart, error in own if apart > threshold) for own in steps]
            errors[replace(settings, full_cells=cells, threshold=float(threshold))] = np.mean(found)
    best = min(errors, key=errors.get)
    print(f"{best}: {errors[best]:.1%} wrong")
    return best


def main() -> None:
    folder = Path(sys.argv[1])
    people = voices(Bench(folder, folder, folder).clips("commonvoice", "train"))
    talkative = [voice for voice in people if voice.seconds >= TALKATIVE_SECONDS][::2]
    held_out = {voice.name for voice in talkative}
    centre, projection = fit_projection(
        [*trials(small_groups([v for v in people if v.name not in held_out]))]
    )
    tuning = [
        trial._replace(
            cells=trial.cells._replace(vectors=(trial.cells.vectors - centre) @ projection.astype(np.float32))
        )
        for trial in trials(conversations(talkative, 108, seed=1))
    ]
    chosen = asdict(choose_stopping(tuning, choose_merging(tuning)))
    arrays = chosen | {"centre": centre, "projection": projection}
    safetensors.numpy.save_file(
        {k: np.array(v, np.float32, ndmin=1, order="C") for k, v in arrays.items()}, PARAMETERS_FILE
    )


if __name__ == "__main__":
    main()
