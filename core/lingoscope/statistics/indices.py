"""The usual measures of code-switching, over seconds of speech where the literature counts words."""

import statistics
from collections.abc import Collection


def m_index(amounts: Collection[float]) -> float | None:
    """How evenly the languages are used: 0 for one language alone, 1 for equal amounts of each."""
    used = [amount for amount in amounts if amount > 0]
    if len(used) < 2:
        return 0.0 if used else None
    squares = sum((amount / sum(used)) ** 2 for amount in used)
    return (1 - squares) / ((len(used) - 1) * squares)


def i_index(switches: int, units: float, sequences: int = 1) -> float | None:
    """The share of the joints between units at which the language changes. A sequence's start is no joint."""
    return min(switches / (units - sequences), 1.0) if units > sequences else None


def burstiness(lengths: Collection[float]) -> float | None:
    """-1 for stretches all of one length, about 0 for switching at random, and towards 1 for bursts."""
    if len(lengths) < 2 or not any(lengths):
        return None
    mean, deviation = statistics.fmean(lengths), statistics.stdev(lengths)
    return (deviation - mean) / (deviation + mean)
