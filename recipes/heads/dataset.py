"""Embeddings with their languages, speakers and corpora, and the trials that leave some out."""

import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lingoscope.methods.neural.embedding import Embeddings
from recipes.heads.corpora import FITTED, HELD_OUT, rows, tuned_languages
from recipes.heads.extraction import extracted

COPIES = {"whisper-base": (0, 1, 2), "whisper-medium": (0, 1)}
"""Copy 0 is the clip as recorded, and the others are augmented."""

DEV, UNKNOWN, NEW_SPEAKERS = "dev", "unknown languages", "speakers left out"


@dataclass(frozen=True)
class Dataset:
    """A row for each phrase. `clips` is the same for the phrases of one copy of a clip."""

    embeddings: Embeddings
    clips: np.ndarray
    copies: np.ndarray
    languages: np.ndarray
    speakers: np.ndarray
    sources: np.ndarray

    def __getitem__(self, which: np.ndarray) -> "Dataset":
        return Dataset(*(column[which] for column in vars(self).values()))

    def truth(self, labels: tuple[str, ...]) -> np.ndarray:
        """Each row's place among `labels`, or the place after them."""
        places = {label: place for place, label in enumerate(labels)}
        return np.array([places.get(language, len(labels)) for language in self.languages])


@dataclass(frozen=True)
class Trial:
    """Sets to score, each with its weight in fitting the fusion, by a projection fitted on `fitted`."""

    fitted: Dataset
    scored: dict[str, tuple[Dataset, float]]


def load(speech: Path, work: Path, encoder: str, parts, copies) -> Dataset:
    """An encoder without a decoder gets whisper-base's language logits."""
    found, first = [], 0
    for corpus, split in parts:
        clips = rows(speech, corpus, split)
        columns = np.array(
            [(r.language, f"{r.language} {r.speaker or r.path.name}", r.source) for r in clips]
        )
        for copy in copies:
            numbers, own = extracted(speech, work, encoder, corpus, split, copy)
            answers = Embeddings(extracted(speech, work, "whisper-base", corpus, split, copy)[1])
            embeddings = Embeddings(own).answered_by(answers).rows
            found.append((embeddings, first + numbers, np.full(len(own), copy), *columns[numbers].T))
            first += len(clips)
    embeddings, *rest = map(np.concatenate, zip(*found, strict=True))
    return Dataset(Embeddings(embeddings), *rest)


def trials(speech: Path, work: Path, encoder: str, without: tuple[str, ...] = ()) -> list[Trial]:
    """The first is fitted on everything. Every encoder gets the same rows to score, in the same order."""
    train = load(speech, work, encoder, FITTED, COPIES[encoder])
    train = train[~np.isin(train.languages, without)]
    dev, unknown = (load(speech, work, encoder, [part], (0, 1)) for part in HELD_OUT)
    tuned = np.isin(unknown.languages, tuned_languages(unknown.languages))
    whole = {
        DEV: (dev[dev.copies == 0], 3.0),
        "dev, augmented": (dev[dev.copies == 1], 1.0),
        UNKNOWN: (unknown[tuned & (unknown.copies == 0)], 0.7),
        "unknown languages, augmented": (unknown[tuned & (unknown.copies == 1)], 0.1),
    }
    voice, fleurs = train.sources == "commonvoice", train.sources == "fleurs"
    in_both = np.isin(train.languages, np.intersect1d(train.languages[voice], train.languages[fleurs]))
    speakers = (voice | fleurs) & np.array([zlib.crc32(name.encode()) % 4 == 0 for name in train.speakers])
    for language in np.unique(train.languages):
        speakers &= (train.languages != language) | (speakers[train.languages == language].mean() <= 0.5)
    left_out = {
        "small corpora left out": (~voice & ~fleurs, 2.0),
        "Common Voice left out": (voice & in_both, 1.0),
        "FLEURS left out": (fleurs & in_both, 1.0),
        # Their corpus was fitted on, but few languages that Whisper lacks are in any other trial.
        NEW_SPEAKERS: (speakers, 0.5),
    }
    found = [Trial(train, whole)]
    for name, (out, weight) in left_out.items():
        scored = out & (train.copies == 0) & np.isin(train.languages, train.languages[~out])
        found.append(Trial(train[~out], {name: (train[scored], weight)}))
    return found
