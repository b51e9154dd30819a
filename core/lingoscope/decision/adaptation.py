"""Learning a recording's languages from a few of its own labels.

A row's scores for all of a model's languages say where its speech lies among them, also when it is in none
of them. A linear discriminant on those scores is fitted to the labelled rows, and then to its own answers.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lingoscope.arrays import Array, Floats, Ints, log_softmax
from lingoscope.decision.calibration import Calibration
from lingoscope.decision.channel import Channel
from lingoscope.decision.decoder import Decoder
from lingoscope.decision.result import Result
from lingoscope.errors import UsageError
from lingoscope.evidence import Evidence
from lingoscope.languages import UNDETERMINED, display_name, match
from lingoscope.segments import Segment
from lingoscope.wording import listed

_ROUNDS = 2
_GUESS_WEIGHT = 0.3
_CERTAIN = 30.0
_MISTAKEN_SHARE = 0.2


@dataclass(frozen=True)
class Settings:
    """`recipes/suggestions.py` compares them."""

    shrinkage: float
    calibration: Calibration


SETTINGS = Settings(
    3.0,
    Calibration(
        0.6, 0.5, 10, switch_cost=0.25, pause_worth=0.5, return_cost=1, novelty=0, accent_allowance=0
    ),
)


def adapted(
    channels: Sequence[Channel],
    draft: Result,
    labels: Sequence[Segment],
    wanted: Sequence[str],
    settings: Settings = SETTINGS,
) -> Result:
    """The timeline among the `labels`' languages and those of the model's own `draft`."""
    evidence = Evidence.join([channel.evidence.rows(slice(None)) for channel in channels])
    indices = np.repeat(
        [channel.index for channel in channels], [len(channel.evidence) for channel in channels]
    )
    taught = tuple(
        dict.fromkeys(
            s.language for s in labels if (_owners(evidence, indices, [s], (s.language,)) >= 0).any()
        )
    )
    if untaught := [n for n in wanted if n not in taught and not match(n, evidence.labels)]:
        raise UsageError(untaught_text(untaught))
    spelled = {match(name, evidence.labels): name for name in (*wanted, *taught)}
    draft = replace(
        draft,
        segments=tuple(replace(s, language=spelled.get(s.language, s.language)) for s in draft.segments),
    )
    if not taught:
        return draft
    known = _owners(evidence, indices, labels, taught)
    guesses = _guesses(evidence, indices, known, taught, draft, wanted)
    names = (*taught, *dict.fromkeys(s.language for s in guesses if s.language not in taught))
    guessed = _clearer_half(
        evidence, np.where(known >= 0, -1, _owners(evidence, indices, guesses, names)), names
    )
    owners = np.where(known >= 0, known, guessed)
    result = draft
    for _ in range(_ROUNDS + 1):
        weights = evidence.weight * np.where(known >= 0, 1, _GUESS_WEIGHT)
        scores = _discriminant(evidence.scores, owners, weights, len(names), settings.shrinkage)
        scores[known >= 0] = _CERTAIN * np.eye(len(names))[known[known >= 0]]
        own = replace(evidence, labels=names, scores=scores)
        heard = [replace(channel, evidence=own.rows(indices == channel.index)) for channel in channels]
        result = Decoder(settings.calibration, names, heard).result(draft.path, draft.duration)
        owners = np.where(known >= 0, known, _owners(evidence, indices, result.segments, names))
    return result


def untaught_text(languages: Sequence[str]) -> str:
    return (
        f"The model does not know {listed([display_name(code) for code in languages])}: "
        f"label about half a minute of {'each' if languages[1:] else 'it'} in this recording, "
        "and it will learn from that."
    )


def _guesses(
    evidence: Evidence,
    indices: Ints,
    known: Ints,
    taught: tuple[str, ...],
    draft: Result,
    wanted: Sequence[str],
) -> list[Segment]:
    """The draft's segments, but for what the model takes a labelled language that it lacks for."""
    drafted = tuple(dict.fromkeys(segment.language for segment in draft.segments))
    owners, mistaken = _owners(evidence, indices, draft.segments, drafted), set()
    for number, name in enumerate(taught):
        if not match(name, evidence.labels):
            own = owners[known == number]
            mistaken |= {UNDETERMINED, *taught}
            mistaken |= {each for n, each in enumerate(drafted) if np.mean(own == n) >= _MISTAKEN_SHARE}
    return [s for s in draft.segments if s.language not in mistaken or s.language in {*wanted} - {*taught}]


def _clearer_half(evidence: Evidence, owners: Ints, names: tuple[str, ...]) -> Ints:
    """Among few candidates the draft names speech that it does not know, so only its best rows are taken."""
    logs, kept = log_softmax(evidence.scores), owners.copy()
    for number in np.unique(owners[owners >= 0]):
        if (label := match(names[number], evidence.labels)) is None:
            continue
        own = logs[:, evidence.labels.index(label)]
        kept[(owners == number) & (own < np.median(own[owners == number]))] = -1
    return kept


def _owners(evidence: Evidence, indices: Ints, segments: Sequence[Segment], names: tuple[str, ...]) -> Ints:
    """For each row, the place among `names` of the segment that holds its centre, or -1."""
    owners, centres = np.full(len(evidence), -1), evidence.centre
    for segment in segments:
        if segment.language in names:
            inside: Array = (centres >= segment.start) & (centres < segment.end)
            same = segment.channel is None or indices == segment.channel or indices[0] == indices[-1]
            owners[inside & same] = names.index(segment.language)
    return owners


def _discriminant(scores: Floats, owners: Ints, weights: Floats, count: int, shrinkage: float) -> Floats:
    """(rows, count) log probabilities under one Gaussian for each language, with a shared covariance."""
    points = (scores - scores.mean(axis=1, keepdims=True)).astype(float)
    members = (owners == np.arange(count)[:, None]) * weights
    sizes = members.sum(axis=1)
    means = members @ points / np.maximum(sizes, 1e-9)[:, None]
    residuals = (points - means[owners])[owners >= 0]
    covariance = residuals.T @ residuals / len(residuals)
    ridge = shrinkage * points.var(axis=0).mean() + 1e-9
    directions = np.linalg.solve(covariance + ridge * np.eye(len(covariance)), means.T)
    logits = points @ directions - np.einsum("lf,fl->l", means, directions) / 2
    return np.maximum(log_softmax(np.where(sizes > 0, logits, -np.inf)), -_CERTAIN).astype(np.float32)
