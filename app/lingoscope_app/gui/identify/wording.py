"""A result in plain words."""

from lingoscope.decision.result import Result
from lingoscope.languages import UNDETERMINED, display_name
from lingoscope.wording import confidence_text, listed

_MOSTLY = 0.7
_MOST_NAMED = 3


def mostly_unknown(result: Result) -> bool:
    return bool(result.sounds_like) and next(iter(result.shares)) == UNDETERMINED


def headline(result: Result) -> str:
    if result.language is None:
        return "No speech"
    if mostly_unknown(result):
        other = "another language" if result.left_out else "an unknown language"
        return f"Mostly {other}" if len(result.shares) > 1 else other.capitalize()
    if result.status == "unsure":
        close = [display_name(code) for code in result.shortlist]
        return (
            listed(close, "or")
            if 1 < len(close) <= _MOST_NAMED
            else f"Perhaps {display_name(result.language)}"
        )
    names = _spoken(result)
    if len(names) < 2:
        return names[0]
    if result.shares[result.language] >= _MOSTLY:
        return f"Mostly {names[0]}"
    return listed(names) if len(names) == 2 else f"{len(names)} languages"


def explanation(result: Result) -> str:
    if result.language is None or result.confidence is None:
        return "Only silence, noise, tones or music were heard."
    if result.reason:
        return result.reason
    name, *others = _spoken(result)
    sure = confidence_text(result.confidence).replace(">", "over ")
    if len(result.scores) == 1 and not others:
        return f"{name} is the only candidate."
    if not others:
        return f"{name} is spoken throughout, with {sure} confidence."
    if len(others) > _MOST_NAMED:
        others[_MOST_NAMED - 1 :] = [f"{len(others) - _MOST_NAMED + 1} others"]
    rest = f"{listed(others)} {'are' if others[1:] else 'is'} also heard."
    return f"{name} is spoken most, with {sure} confidence. {rest[0].upper()}{rest[1:]}"


def _spoken(result: Result) -> list[str]:
    return ["another language" if code == UNDETERMINED else display_name(code) for code in result.shares]
