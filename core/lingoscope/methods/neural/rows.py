"""Rows of evidence from a neural model.

The encoder spreads the main language over all that it is given, so only short pieces show a switch. But a
long piece names its language best. So speech is encoded in phrases, and phrases that agree but leave doubt
are encoded again as one.
"""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from lingoscope.arrays import Floats, Ints, log_softmax
from lingoscope.audio.detector import FRAME, FRAME_SECONDS
from lingoscope.audio.utterance import Utterance
from lingoscope.evidence import Evidence
from lingoscope.methods.neural.cascade import Cascade
from lingoscope.methods.neural.embedding import WHOLE, Embeddings, embedding, encode
from lingoscope.methods.neural.phrases import phrases

_ROW_SECONDS = 0.5
_PHRASE_SECONDS = 4.5
_AGREEMENT = 2.5  # the log probability that two phrases may lose by sharing a language
_SETTLED_PROBABILITY = 0.8
_DOUBT_GROWTH, _ABSORBED_SHARE = 1.5, 0.3
_CLOSE_WIDTHS, _CLOSE_HOP = (2, 4), 2  # in rows


@dataclass(frozen=True)
class _Piece:
    """Frames between `edges`, and `rows` (rows, labels) of scores. One encoder pass has `embeddings`."""

    edges: Ints
    rows: Floats
    embeddings: Embeddings | None = None

    @property
    def mean(self) -> Floats:
        mean: Floats = np.average(self.rows, axis=0, weights=np.diff(self.edges))
        return mean

    def log_probabilities(self, growth: float) -> Floats:
        return log_softmax(self.mean * ((self.edges[-1] - self.edges[0]) * FRAME_SECONDS) ** growth)

    def joined(self, other: "_Piece") -> "_Piece":
        return _Piece(np.r_[self.edges, other.edges[1:]], np.vstack([self.rows, other.rows]))

    def with_mean(self, mean: Floats) -> "_Piece":
        return _Piece(self.edges, self.rows + (mean - self.mean), self.embeddings)


def evidence(cascade: Cascade, labels: tuple[str, ...], utterance: Utterance, *, closely: bool) -> Evidence:
    """With `closely`, windows of one and two seconds are encoded too, which takes three times as long."""
    # Windows are scored by the first stage, which knows little of labels that only a second tells apart.
    closely = closely and (len(cascade.stages) == 1 or cascade.stages[1].head is not None)
    runs: list[_Piece] = []
    for first, end in phrases(utterance.speech.pause, _PHRASE_SECONDS):
        phrase = _encoded(cascade, utterance, first, end)
        if runs and _agree(runs[-1], phrase, cascade.growth):
            runs[-1] = runs[-1].joined(phrase)
        elif runs and not closely and (both := _absorbed(cascade, utterance, runs[-1], phrase)):
            runs[-1] = both
        else:
            runs.append(phrase)
    whole = reduce(_Piece.joined, [_settled(cascade, utterance, run) for run in runs])
    if widths := [width for width in _CLOSE_WIDTHS if closely and len(whole.rows) >= 3 * width]:
        close = np.mean([_sliding(cascade, utterance, whole.edges, width) for width in widths], axis=0)
        mixed = _Piece(whole.edges, close + whole.rows / 4)
        whole = mixed.with_mean(whole.mean) if len(runs) == 1 else mixed
    times = whole.edges * FRAME_SECONDS
    return Evidence(labels, times[:-1], times[1:], np.diff(times), whole.rows.astype(np.float32))


def _sliding(cascade: Cascade, utterance: Utterance, edges: Ints, width: int) -> Floats:
    """Each row's mean scores over the windows of `width` rows that hold it, each encoded alone."""
    count = len(edges) - 1
    starts = sorted({*range(0, count - width, _CLOSE_HOP), count - width})
    rows = np.add.outer(starts, np.arange(width))
    passes = [
        (_samples(utterance, own[0], own[-1]), _bounds(own))
        for own in (edges[n : n + width + 1] for n in starts)
    ]
    scores = cascade.scores([encode(cascade.stages[0].encoder, passes)]).reshape(len(starts), width + 1, -1)
    whole, own = scores[:, :1], scores[:, 1:]
    totals = np.zeros((count, scores.shape[2]))
    np.add.at(totals, rows, own + whole - own.mean(axis=1, keepdims=True))
    means: Floats = totals / np.bincount(rows.ravel())[:, None]
    return means


def _encoded(cascade: Cascade, utterance: Utterance, first: int, end: int) -> _Piece:
    count = max(round((end - first) * FRAME_SECONDS / _ROW_SECONDS), 1)
    edges = np.linspace(first, end, count + 1).round().astype(int)
    windows = encode(cascade.stages[0].encoder, [(_samples(utterance, first, end), _bounds(edges))])
    scores = cascade.scores([windows])
    return _Piece(edges, scores[1:], windows[:1]).with_mean(scores[0])


def _samples(utterance: Utterance, first: int, end: int) -> Floats:
    return utterance.samples[first * FRAME : end * FRAME]


def _bounds(edges: Ints) -> Floats:
    """All of a piece, and then a window around each of its rows, in seconds from its start."""
    centres = ((edges[:-1] + edges[1:]) / 2 - edges[0]) * FRAME_SECONDS
    return np.vstack([WHOLE, np.add.outer(centres, [-_ROW_SECONDS, _ROW_SECONDS])])


def _agree(one: _Piece, other: _Piece, growth: float) -> bool:
    """Whether some language is nearly the best for both."""
    first, second = one.log_probabilities(growth), other.log_probabilities(growth)
    return bool(first.max() + second.max() - (first + second).max() < _AGREEMENT)


def _absorbed(cascade: Cascade, utterance: Utterance, one: _Piece, other: _Piece) -> _Piece | None:
    """Both as one piece, if one is in doubt and adding it hardly weakens the other's language."""
    weak, strong = sorted((each.log_probabilities(cascade.growth) for each in (one, other)), key=np.max)
    if not np.exp(weak.max()) < _SETTLED_PROBABILITY <= np.exp(strong.max()):
        return None
    both = _encoded(cascade, utterance, one.edges[0], other.edges[-1])
    before, after = 1 - np.exp([strong.max(), both.log_probabilities(cascade.growth)[strong.argmax()]])
    if after >= _DOUBT_GROWTH * before:
        return None
    # Only in part, since a phrase that straddles a true switch is doubtful too.
    apart = one.joined(other)
    rows = both.rows[np.searchsorted(both.edges, (apart.edges[:-1] + apart.edges[1:]) / 2) - 1]
    return _Piece(apart.edges, apart.rows + _ABSORBED_SHARE * (rows - apart.rows))


def _settled(cascade: Cascade, utterance: Utterance, run: _Piece) -> _Piece:
    """If its phrases leave doubt, the run is encoded whole, by every stage."""
    samples, first = _samples(utterance, run.edges[0], run.edges[-1]), run.embeddings
    confidence = np.exp(run.log_probabilities(cascade.growth)[: cascade.label_count].max())
    ask = len(cascade.stages) > 1 and confidence < cascade.sure
    if not ask and (first is not None or confidence >= _SETTLED_PROBABILITY):
        return run
    embeddings = [first or embedding(cascade.stages[0].encoder, samples)]
    if ask:
        embeddings.append(embedding(cascade.stages[1].encoder, samples))
    return run.with_mean(cascade.scores(embeddings)[0])
