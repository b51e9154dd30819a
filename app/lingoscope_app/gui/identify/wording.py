"""A result in plain words."""

from lingoscope.decision.result import Result
from lingoscope.languages import display_name
from lingoscope.wording import confidence_text

_MOSTLY = 0.7
_MOST_NAMED = 3


def headline(result: Result) -> str:
    if result.language is None:
        return "No speech"
    names = [display_name(language) for language in result.shares]
    if result.status == "unsure":
        return f"Perhaps {display_name(result.language)}"
    if len(names) < 2:
        return display_name(result.language)
    if result.shares[result.language] >= _MOSTLY:
        return f"Mostly {names[0]}"
    return f"{names[0]} and {names[1]}" if len(names) == 2 else f"{len(names)} languages"


def explanation(result: Result) -> str:
    if result.language is None or result.confidence is None:
        return "Only silence, noise, tones or music were heard."
    if result.reason:
        return result.reason
    name, *others = map(display_name, result.shares)
    sure = confidence_text(result.confidence).replace(">", "over ")
    if len(result.scores) == 1:
        return f"{name} is the only candidate."
    if not others:
        return f"{name} is spoken throughout, with {sure} confidence."
    if len(others) > _MOST_NAMED:
        others[_MOST_NAMED - 1 :] = [f"{len(others) - _MOST_NAMED + 1} others"]
    rest = " and ".join(filter(None, [", ".join(others[:-1]), others[-1]]))
    return (
        f"{name} is spoken most, with {sure} confidence. {rest} {'are' if others[1:] else 'is'} also heard."
    )
