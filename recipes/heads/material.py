"""The embeddings that the heads are fitted on: the corpora's `train` rows, whole, disguised and cropped."""

import csv
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lingoscope.audio.decode import AudioFile
from lingoscope.audio.speech import SpeechReader
from lingoscope.features.log_mel import RATE
from lingoscope.methods.neural.augmentation import augmented
from lingoscope.methods.neural.embedding import Embeddings, Encoding
from lingoscope.methods.neural.encoders import GRAPH_VERSION, WHISPER_LANGUAGES
from lingoscope.methods.neural.installation import install
from lingoscope.parallel import ordered_map
from lingoscope.progress import Monitor
from lingoscope.segments import Clip

CORPORA = ("fleurs", "commonvoice")
ORIGINAL, DISGUISED, CROPPED = range(3)


@dataclass(frozen=True)
class Material:
    """For each row of `heard`: its clip's number, its version, its label and speaker, and its corpus.

    `pieces` tells rows apart, and is the same for the same sound under every encoder.
    """

    heard: Embeddings
    clips: np.ndarray
    versions: np.ndarray
    pieces: np.ndarray
    labels: np.ndarray
    speakers: np.ndarray
    fleurs: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> "Material":
        return Material(*(column[rows] for column in vars(self).values()))

    @property
    def weights(self) -> np.ndarray:
        """A speaker's many clips count for less than as many speakers' would."""
        first = np.unique(self.clips, return_index=True)[1]
        return np.bincount(self.speakers[first])[self.speakers] ** -0.5


def training_clips(speech: Path) -> list[Clip]:
    clips = []
    for corpus in CORPORA:
        with (speech / corpus / "manifest.csv").open(encoding="utf-8") as file:
            rows = [row for row in csv.DictReader(file) if row["split"] == "train"]
        clips += [
            Clip(speech / corpus / row["path"], row["language"], row["speaker"] or None) for row in rows
        ]
    return clips


def all_labels(clips: list[Clip]) -> tuple[str, ...]:
    return WHISPER_LANGUAGES + tuple(sorted({clip.language for clip in clips} - set(WHISPER_LANGUAGES)))


def material(encoder: str, clips: list[Clip], work: Path) -> Material:
    """Embeds the clips, or takes their embeddings from `work`."""
    path = work / f"{encoder}-{GRAPH_VERSION}-embeddings.npz"
    if not path.exists():
        install(encoder, Monitor())
        found = [
            row
            for rows in ordered_map(lambda pair: embedded(encoder, *pair), enumerate(clips))
            for row in rows
        ]
        keys, rows = zip(*found, strict=True)
        np.savez(path, keys=keys, rows=np.array(rows, np.float16))
    with np.load(path) as stored:
        (numbers, versions, pieces), heard = stored["keys"].T, Embeddings(stored["rows"].astype(np.float32))
    names = all_labels(clips)
    labels = np.array([names.index(clip.language) for clip in clips])
    voices = [f"{clip.language} {clip.speaker or clip.path.name}" for clip in clips]
    speakers = np.unique(voices, return_inverse=True)[1]
    fleurs = np.array([clip.path.parts[-3] == "fleurs" for clip in clips])
    identities = (numbers * 3 + versions) * 100 + pieces
    return Material(heard, numbers, versions, identities, labels[numbers], speakers[numbers], fleurs[numbers])


def embedded(encoder: str, number: int, clip: Clip) -> list[tuple[tuple[int, int, int], np.ndarray]]:
    """((clip, version, piece), row). To save time, the larger encoder hears each clip in one version only."""
    versions = (ORIGINAL, DISGUISED, CROPPED) if encoder == "whisper-base" else (number % 2,)
    speech = [utterance.samples for utterance in SpeechReader(AudioFile(clip.path), longest=30)]
    seed = zlib.crc32("/".join(clip.path.parts[-2:]).encode())
    return [
        ((number, version, index), Encoding(encoder, piece).whole().rows[0])
        for version in versions
        for index, piece in enumerate(
            piece
            for samples in speech
            for piece in _pieces(samples, version, np.random.default_rng([seed, version]))
        )
    ]


def _pieces(samples: np.ndarray, version: int, random: np.random.Generator) -> list[np.ndarray]:
    def cropped(piece: np.ndarray, shortest: float, longest: float) -> np.ndarray:
        length = int(RATE * random.uniform(shortest, longest))
        first = random.integers(0, max(len(piece) - length, 0) + 1)
        return piece[first : first + length]

    pieces = np.array_split(samples, max(1, round(len(samples) / RATE / (6 if version == ORIGINAL else 4))))
    if version == DISGUISED:
        return [augmented(cropped(piece, 1, 6), random) for piece in pieces]
    return [cropped(pieces[random.integers(len(pieces))], 0.6, 2.6)] if version == CROPPED else pieces
