"""From a recording's turns to its result: the main language, the doubt about it, and the reason."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from lingoscope.arrays import Floats, softmax
from lingoscope.decision.candidates import Candidates
from lingoscope.decision.result import Result
from lingoscope.decision.timeline import Turn
from lingoscope.languages import UNDETERMINED, display_name
from lingoscope.segments import Segment
from lingoscope.wording import listed

SHORTEST_SURE_SECONDS = 1.0
_SHORTLIST_PROBABILITY = 0.9
_MOST_NAMED = 3


def verdict(turns: Sequence[Turn], candidates: Candidates, speech_seconds: float) -> Result:
    """The result of one or more turns, without a path or a duration."""
    by_language: dict[str, list[Turn]] = defaultdict(list)
    for turn in turns:
        by_language[_language(turn, candidates)].append(turn)
    seconds = {language: sum(turn.seconds for turn in own) for language, own in by_language.items()}
    shares = {
        code: seconds[code] / sum(seconds.values()) for code in sorted(seconds, key=lambda c: -seconds[c])
    }
    outside_turns = [turn for turn in turns if candidates.outside[turn.label]]
    mostly_outside = bool(outside_turns) and next(iter(shares)) == UNDETERMINED

    # Other languages' turns say nothing about whether the main one was recognised rightly.
    main = next((code for code in shares if code in candidates.names), UNDETERMINED)
    posteriors = _pooled(by_language[main], candidates)
    order = np.argsort(-posteriors[candidates.columns], kind="stable")
    names, among = (
        [candidates.names[index] for index in order],
        softmax(posteriors[candidates.columns][order]),
    )
    outside = max(
        float(candidates.outside_probability(posteriors)), shares[UNDETERMINED] if mostly_outside else 0
    )
    scores = (1 - outside) * among + _dealt(outside, candidates)
    shortlist = names[: int(np.searchsorted(np.cumsum(among), _SHORTLIST_PROBABILITY)) + 1]
    sounds_like, elsewhere = _nearest(outside_turns, candidates)

    left_out = sounds_like[0] if elsewhere else None
    doubt: str | None
    if speech_seconds < SHORTEST_SURE_SECONDS:
        doubt = "There is less than a second of speech."
    elif mostly_outside:
        doubt = _outside_reason(sounds_like, elsewhere, "It" if len(shares) == 1 else "Most of it")
    elif rival := _rival(posteriors, candidates):
        doubt, left_out = _outside_reason((rival,), True, "It"), rival
    else:
        doubt = _low_reason(among, outside, shortlist, candidates)
    aside = _outside_reason(sounds_like, elsewhere, "Some of it") if elsewhere else None
    return Result(
        "",
        "unsure" if doubt else "ok",
        names[0],
        float(scores[0]),
        dict(zip(names, scores.tolist(), strict=True)),
        shares,
        speech_seconds=speech_seconds,
        segments=_segments(turns, candidates),
        reason=doubt or aside,
        shortlist=tuple(shortlist),
        sounds_like=sounds_like,
        left_out=left_out,
    )


def _dealt(outside: Floats | float, candidates: Candidates) -> Floats | float:
    """Speech in none of several candidates favours none, so its probability is dealt out evenly."""
    return outside / len(candidates.names) if len(candidates.names) > 1 else 0.0


def _language(turn: Turn, candidates: Candidates) -> str:
    return UNDETERMINED if candidates.outside[turn.label] else candidates.labels[turn.label]


def _pooled(turns: Sequence[Turn], candidates: Candidates) -> Floats:
    total = np.sum([turn.total for turn in turns], axis=0, dtype=float)
    return candidates.log_posteriors(total, sum(turn.weight for turn in turns))


def _segments(turns: Sequence[Turn], candidates: Candidates) -> tuple[Segment, ...]:
    totals, weights = (
        np.array([turn.total for turn in turns], float),
        np.array([turn.weight for turn in turns]),
    )
    posteriors, labels = candidates.log_posteriors(totals, weights), [turn.label for turn in turns]
    outside = candidates.outside_probability(posteriors)
    own = np.exp(posteriors[np.arange(len(turns)), labels]) + _dealt(outside, candidates)
    several = len({turn.channel for turn in turns}) > 1
    segments = [
        Segment(
            start, end, _language(turn, candidates), turn.channel if several else None, min(confidence, 1)
        )
        for turn, confidence in zip(
            turns, np.where(candidates.outside[labels], outside, own).tolist(), strict=True
        )
        for start, end in turn.spans
    ]
    return tuple(sorted(segments, key=lambda segment: segment.start))


def _nearest(turns: Sequence[Turn], candidates: Candidates) -> tuple[tuple[str, ...], bool]:
    """The languages nearest to turns outside the candidates, and whether the first is likely to be it."""
    if not turns:
        return (), False
    label = int(np.bincount([turn.label for turn in turns], [turn.seconds for turn in turns]).argmax())
    likelihoods = _pooled([turn for turn in turns if turn.label == label], candidates) - candidates.log_priors
    ranked = [candidates.labels[index] for index in np.argsort(-likelihoods, kind="stable")]
    nearest = tuple(name for name in ranked if name != UNDETERMINED)[:_MOST_NAMED]
    return nearest, nearest[0] not in candidates.names and ranked[0] != UNDETERMINED


def _outside_reason(nearest: tuple[str, ...], elsewhere: bool, subject: str) -> str:
    names = [display_name(code) for code in nearest]
    if elsewhere:
        return f"{subject} sounds more like {names[0]}, which is not a candidate."
    closest = f"The nearest {'are' if names[1:] else 'is'} {listed(names)}."
    return f"{subject} sounds like no language that the model knows. {closest}"


def _rival(posteriors: Floats, candidates: Candidates) -> str | None:
    """A close relative may fit better than any candidate, though not so much better as to be `und`."""
    likelihoods = posteriors - candidates.log_priors
    best = int(np.where(np.array(candidates.labels) == UNDETERMINED, -np.inf, likelihoods).argmax())
    return candidates.labels[best] if candidates.outside[best] else None


def _low_reason(among: Floats, outside: float, shortlist: list[str], candidates: Candidates) -> str | None:
    if (1 - outside) * among[0] >= candidates.calibration.sure:
        return None
    names = [display_name(code) for code in shortlist]
    if len(names) > _MOST_NAMED:
        return "No language stands out."
    if len(names) > 1 and 1 - among[0] > outside:
        return f"{listed(names)} are too close to call."
    if not outside:
        return "No language stands out."
    others = {*candidates.labels} - {*candidates.names, UNDETERMINED}
    return f"It may be a language that {'is not a candidate' if others else 'the model does not know'}."
