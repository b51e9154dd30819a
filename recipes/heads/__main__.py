"""Remake the built-in models from audio.

    python -m recipes.heads SPEECH_FOLDER WORK_FOLDER

Embeddings are kept in the work folder, so a stopped run goes on. Every choice and held-out score is printed.
"""

import sys
from pathlib import Path

import numpy as np
import safetensors.numpy

from lingoscope.decision.calibration import Calibration
from lingoscope.methods.model_file import ModelInfo
from lingoscope.methods.neural.cascade import Cascade
from lingoscope.methods.neural.embedding import Embeddings, embedding
from lingoscope.methods.neural.model import NeuralModel
from lingoscope.methods.neural.stage import Head, Stage
from lingoscope.methods.neural.teaching import REFERENCE
from lingoscope.methods.registry import model_path
from lingoscope.segments import Clip
from lingoscope.training.overlap import training_hashes
from recipes.heads.corpora import FITTED, Row, all_labels, rows
from recipes.heads.dataset import COPIES, NEW_SPEAKERS, trials
from recipes.heads.distortions import with_distortions
from recipes.heads.extraction import pieces
from recipes.heads.fitting import fit_head
from recipes.heads.switching import fit_switching
from recipes.heads.thresholds import fit_calibration, fit_cascade, pooled, report

CREDIT = (
    "Fitted on Mozilla Common Voice 6.1 (CC0), Google FLEURS (CC BY 4.0; Conneau et al., 2022), and clips of "
    "AMMI Lig-Aikuma (MIT), APiCS, CML-TTS, HKCanCor, LibriSpeech, Multi-CAST, speechocean762 (CC BY 4.0), "
    "CSS10 (Apache 2.0) and OpenSLR 42, 43 and 54 (CC BY-SA 4.0)."
)
LEAST_OK = {"fast": 0.56, "accurate": 0.715}
_REFERENCE_CLIPS = 8


def save_reference(fitted: list[Row], head: Head, labels, held_out_accuracy: float) -> None:
    """A phrase from a few clips of each language, in an augmented copy that no head was fitted on."""
    names, found, copy = [], [], len(COPIES["whisper-base"])
    for language in sorted({row.language for row in fitted}):
        own = [row for row in fitted if row.language == language]
        for row in own[:: max(len(own) // _REFERENCE_CLIPS, 1)][:_REFERENCE_CLIPS]:
            if samples := pieces(row, copy):
                names.append(language)
                found.append(embedding("whisper-base", max(samples, key=len)).rows[0])
    logits, own = head.logits(Embeddings(np.array(found)))[:, :-1], np.equal.outer(names, labels)
    margin = np.quantile(logits[own] - np.where(own, -np.inf, logits).max(axis=1), 1 - held_out_accuracy)
    centre = np.mean(found, axis=0)
    scale = np.abs(found - centre).max(axis=0) / 127
    stored = {"rows": np.round((found - centre) / scale).astype(np.int8), "centre": centre, "scale": scale}
    stored["margin"] = np.array(max(margin, 0))
    safetensors.numpy.save_file(
        stored | {"languages": np.frombuffer(" ".join(names).encode(), "u1")}, REFERENCE
    )


def main() -> None:
    speech, work = map(Path, sys.argv[1:])
    work.mkdir(parents=True, exist_ok=True)
    fitted = [row for part in FITTED for row in rows(speech, *part)]
    labels = all_labels(fitted)
    hashes = training_hashes([Clip(row.path, row.language, row.speaker or None) for row in fitted])

    def model(cascade: Cascade, calibration: Calibration) -> NeuralModel:
        info = ModelInfo("neural", labels, {}, calibration, speakers=hashes, details={"credit": CREDIT})
        return NeuralModel(info, cascade)

    def finish(name: str, cascade: Cascade, held) -> None:
        report(held, labels, cascade.growth)
        plain = model(cascade, Calibration(growth=cascade.growth))
        calibration, recognised = fit_calibration(plain, speech, work, LEAST_OK[name])
        calibration = fit_switching(model(cascade, calibration), recognised, speech, work)
        model(with_distortions(cascade, fitted), calibration).save(model_path(name))

    print("fast")
    head, first = fit_head(trials(speech, work, "whisper-base"), labels)
    base, growth = Stage("whisper-base", head), float(head.fusion.growth)
    finish("fast", Cascade((base,), len(labels), growth), first)
    save_reference(fitted, head, labels, pooled(first, labels, growth)[NEW_SPEAKERS].accuracy)

    print("accurate")
    head, second = fit_head(trials(speech, work, "whisper-medium"), labels, [growth])
    blend, sure, both = fit_cascade(first, second, labels, growth)
    finish("accurate", Cascade((base, Stage("whisper-medium", head)), len(labels), growth, sure, blend), both)


if __name__ == "__main__":
    main()
