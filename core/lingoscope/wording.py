"""Numbers and lists as people read them, for the terminal, the window and reports alike."""

from collections.abc import Sequence


def listed(names: Sequence[str], conjunction: str = "and") -> str:
    """A, B and C."""
    return f" {conjunction} ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(fraction: float) -> str:
    """Rounded, but never to nothing or to everything."""
    return "<1%" if 0 < fraction <= 0.005 else ">99%" if 0.995 <= fraction < 1 else f"{fraction:.0%}"


def confidence_text(probability: float) -> str:
    """Never 0% or 100%, which no model can promise."""
    return percent(min(max(probability, 0.001), 0.999))


def clock(seconds: float, decimals: int = 0) -> str:
    """1:05, 1:05.20 or 2:01:05."""
    whole, fraction = divmod(round(max(seconds, 0) * 10**decimals), 10**decimals)
    hours, minutes = divmod(whole // 60, 60)
    text = f"{hours}:{minutes:02}:{whole % 60:02}" if hours else f"{minutes}:{whole % 60:02}"
    return f"{text}.{fraction:0{decimals}}" if decimals else text


def duration_text(seconds: float) -> str:
    """An amount of speech: 42 s, 41.2 min or 13.0 h."""
    if seconds < 59.5:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.1f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"
