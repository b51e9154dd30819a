"""Centroids for speech at the wrong speed, as from a tape, which would otherwise pass for some language."""

from dataclasses import replace

import numpy as np

from lingoscope.audio.source import resample
from lingoscope.features.log_mel import RATE
from lingoscope.methods.neural.cascade import Cascade
from lingoscope.methods.neural.embedding import embedding
from lingoscope.methods.neural.heads import unit
from lingoscope.methods.neural.stage import Stage
from lingoscope.parallel import ordered_map
from recipes.heads.corpora import Row, utterances

SPEEDS = (0.5, 2.0)
_CLIPS, _SECONDS = 130, 4


def with_distortions(cascade: Cascade, fitted: list[Row]) -> Cascade:
    speech = [each.samples for row in fitted[:: len(fitted) // _CLIPS] for each in utterances(row)]

    def centroid(stage: Stage, speed: float) -> np.ndarray:
        pieces = (resample(samples, round(RATE * speed), RATE)[: _SECONDS * RATE] for samples in speech)
        features = np.vstack(
            list(ordered_map(lambda piece: embedding(stage.encoder, piece).features, pieces))
        )
        return unit(stage.head.projection.apply(features.mean(axis=0)))

    def guarded(stage: Stage) -> Stage:
        fusion = replace(
            stage.head.fusion, distortions=np.array([centroid(stage, speed) for speed in SPEEDS])
        )
        return replace(stage, head=replace(stage.head, fusion=fusion))

    return replace(cascade, stages=tuple(map(guarded, cascade.stages)))
