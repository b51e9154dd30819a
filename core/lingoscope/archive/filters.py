"""Filters as people type them: `contains Russian`, `unsure`, `mixed`, `de`, `contains ru, not unsure`."""

import re
from collections.abc import Callable, Sequence

from lingoscope.decision.result import Result
from lingoscope.errors import UsageError
from lingoscope.languages import choose, tidy

Filter = Callable[[Result], bool]

STATES: dict[str, Filter] = {
    "ok": lambda result: result.status == "ok",
    "unsure": lambda result: result.status == "unsure",
    "no speech": lambda result: result.status == "no_speech",
    "error": lambda result: result.status == "error",
    "mixed": lambda result: len(result.shares) > 1,
}


def parse_filter(text: str, labels: Sequence[str]) -> Filter:
    """A test that passes when all the comma-separated terms do. `labels` are the model's."""
    tests = [_term(tidy(term), labels) for term in text.split(",") if term.strip()]
    return lambda result: all(test(result) for test in tests)


def _term(term: str, labels: Sequence[str]) -> Filter:
    if term.replace("_", " ") in STATES:
        return STATES[term.replace("_", " ")]
    word, _, rest = term.partition(" ")
    if word == "not" and rest:
        opposite = _term(rest, labels)
        return lambda result: not opposite(result)
    try:
        wanted = set(choose(re.split(" or ", rest if word == "contains" and rest else term), labels))
    except UsageError as error:
        raise UsageError(
            f"{error} A filter is a language, “contains” and one, or {', '.join(STATES)}."
        ) from None
    if word == "contains":
        return lambda result: not wanted.isdisjoint(result.shares)
    return lambda result: result.language in wanted
