"""Evidence from a neural model: windows pooled from one pass of the encoder."""

from typing import TYPE_CHECKING

import numpy as np

from lingoscope.audio.utterance import Utterance
from lingoscope.evidence import Evidence

if TYPE_CHECKING:
    from lingoscope.methods.neural.model import NeuralModel

_WINDOW_SECONDS = 3.0


def evidence(model: "NeuralModel", utterance: Utterance) -> Evidence:
    """Rows of about a second, whose mean is the score of the whole utterance."""
    hearing = model.listen(utterance.samples)
    edges = np.linspace(0, utterance.seconds, max(round(utterance.seconds), 1) + 1)
    centres = (edges[:-1] + edges[1:]) / 2
    rows = hearing.window_scores(centres[:, None] + np.array([-0.5, 0.5]) * _WINDOW_SECONDS)
    scores = rows - rows.mean(axis=0) + hearing.scores()
    return Evidence(model.labels, edges[:-1], edges[1:], np.diff(edges), scores)
