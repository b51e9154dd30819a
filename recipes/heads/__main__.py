"""Remake the built-in models from the `train` rows of Common Voice and FLEURS.

    python -m recipes.heads SPEECH_FOLDER WORK_FOLDER

The embeddings are kept in the work folder. The held-out accuracy of each head is printed.
"""

import sys
from pathlib import Path

import numpy as np

from lingoscope.arrays import log_softmax
from lingoscope.decision.calibration import Calibration
from lingoscope.methods.model_file import ModelInfo
from lingoscope.methods.neural.heads import Head
from lingoscope.methods.neural.model import Cascade, NeuralModel
from lingoscope.methods.neural.stage import Stage
from lingoscope.methods.neural.teaching import fit_mix
from lingoscope.methods.registry import model_path
from lingoscope.training.overlap import training_hashes
from recipes.heads.fitting import TRIALS, HeldOut, fit_head
from recipes.heads.material import ORIGINAL, all_labels, material, training_clips

CALIBRATION = Calibration(scale=1.0, growth=0.35, saturation=25.0, switch_cost=4.0)
SURE = 0.98


def report(name: str, held: HeldOut, logits: np.ndarray) -> None:
    """Accuracy on undisguised rows of Whisper's languages, so that Whisper alone can be compared."""
    rows = (held.material.versions == ORIGINAL) & (held.material.labels < held.material.heard.logits.shape[1])
    right, weights = logits.argmax(axis=1) == held.material.labels, held.material.weights * rows
    scores = (
        f"{title} {np.average(right, weights=weights * (held.trials == n)):.1%}"
        for n, title in enumerate(TRIALS)
    )
    print(f"{name}: {', '.join(scores)}", flush=True)


def fit_stage(encoder: str, labels: tuple[str, ...], clips: list, work: Path) -> tuple[Stage, HeldOut]:
    head, held = fit_head(material(encoder, clips, work), labels)
    report(f"{encoder} alone", held, held.material.heard.logits)
    report(f"{encoder} with its head", held, held.logits + head.languages.priors)
    return Stage(encoder, len(labels), head), held


def fit_cascade(first: HeldOut, second: HeldOut, head: Head) -> Cascade:
    _, ours, theirs = np.intersect1d(first.material.pieces, second.material.pieces, return_indices=True)
    both = HeldOut(second.material[theirs], second.trials[theirs], second.logits[theirs])
    logits = np.stack([first.logits[ours], both.logits])
    blend = fit_mix(logits, both.material.labels, np.array([0.3, 0.8]), len(ours))
    logits = log_softmax(logits + head.languages.priors)
    blended, sure = np.tensordot(blend, logits, 1), np.exp(logits[0].max(axis=1, keepdims=True)) >= SURE
    report("both encoders always", both, blended)
    report("the second only in doubt", both, np.where(sure, logits[0], blended))
    return Cascade(np.array(SURE, np.float32), blend)


def main() -> None:
    speech, work = map(Path, sys.argv[1:])
    work.mkdir(parents=True, exist_ok=True)
    clips = training_clips(speech)
    labels = all_labels(clips)
    credit = "Fitted on Mozilla Common Voice 6.1 (CC0) and Google FLEURS (CC BY 4.0; Conneau et al., 2022)."
    info = ModelInfo(
        "neural", labels, {}, CALIBRATION, speakers=training_hashes(clips), details={"credit": credit}
    )
    base, base_held = fit_stage("whisper-base", labels, clips, work)
    NeuralModel(info, [base]).save(model_path("fast"))
    small, small_held = fit_stage("whisper-small", labels, clips, work)
    cascade = fit_cascade(base_held, small_held, base.head)
    NeuralModel(info, [base, small], cascade).save(model_path("accurate"))


if __name__ == "__main__":
    main()
