"""Embedding the clips, as recorded (copy 0) and augmented (further copies). Each part is kept on disk."""

import zlib
from pathlib import Path

import numpy as np

from lingoscope.audio.detector import FRAME
from lingoscope.features.log_mel import RATE
from lingoscope.methods.model import Model
from lingoscope.methods.model_file import checksum
from lingoscope.methods.neural.augmentation import augmented
from lingoscope.methods.neural.embedding import embedding
from lingoscope.methods.neural.installation import install
from lingoscope.methods.neural.phrases import phrases
from lingoscope.parallel import ordered_map
from lingoscope.progress import Monitor
from recipes.heads.corpora import Row, rows, utterances


def extracted(speech: Path, work: Path, encoder: str, corpus: str, split: str, copy: int):
    """Each piece's clip number, and its embedding."""
    path = work / f"{encoder}-{corpus}-{split}-{copy}.npz"
    if not path.exists():
        install(encoder, Monitor())
        print(f"Embedding {path.stem}", flush=True)

        def embedded(row: Row) -> list[np.ndarray]:
            return [embedding(encoder, piece).rows[0] for piece in pieces(row, copy)]

        found = list(ordered_map(embedded, rows(speech, corpus, split)))
        clips = np.repeat(np.arange(len(found)), list(map(len, found)))
        np.savez(path, clips=clips, rows=np.array([row for clip in found for row in clip], np.float16))
    with np.load(path) as stored:
        return stored["clips"], stored["rows"].astype(np.float32)


def parameters_name(model: Model) -> str:
    """For keeping a model's evidence, which does not depend on its calibration."""
    return checksum("", model.tensors())[:16]


def pieces(row: Row, copy: int) -> list[np.ndarray]:
    """The clip's phrases. An augmented copy has a random part of each, so that short speech is covered."""
    whole = [
        utterance.samples[first * FRAME : end * FRAME]
        for utterance in utterances(row)
        for first, end in phrases(utterance.speech.pause)
    ]
    random = np.random.default_rng([zlib.crc32("/".join(row.path.parts[-2:]).encode()), copy])
    return [augmented(_cropped(piece, random), random) for piece in whole] if copy else whole


def _cropped(samples: np.ndarray, random: np.random.Generator) -> np.ndarray:
    length = int(RATE * random.uniform(0.8, 6))
    first = random.integers(0, max(len(samples) - length, 0) + 1)
    return samples[first : first + length]
