"""How long a job will still take, for its progress line."""

from bisect import bisect_right

_SECONDS_BEFORE_ESTIMATE = 2


def seconds_left(history: list[tuple[float, float]]) -> float | None:
    """From (time, fraction) so far. Only the later half counts: cached features make the start a leap."""
    if not history or history[-1][0] - history[0][0] < _SECONDS_BEFORE_ESTIMATE:
        return None
    now, fraction = history[-1]
    then, earlier = history[bisect_right(history, ((history[0][0] + now) / 2, 1.0)) - 1]
    return (1 - fraction) * (now - then) / (fraction - earlier) if fraction > earlier else None


def time_left_text(seconds: float) -> str:
    if seconds < 7.5:
        return "a few seconds left"
    if seconds < 57.5:
        return f"about {5 * round(seconds / 5)} s left"
    return f"about {seconds / 60:.0f} min left" if seconds < 5400 else f"about {seconds / 3600:.1f} h left"
