"""Filters as people type them: `contains Russian`, `unsure`, `mixed`, `de`, `contains ru, not unsure`."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from lingoscope.archive.decisions import tracks_of
from lingoscope.archive.entry import Entry
from lingoscope.archive.tags import check_track
from lingoscope.decision.result import Result
from lingoscope.errors import UsageError
from lingoscope.languages import UNDETERMINED, choose, tidy

Test = Callable[[Entry, Result], bool]

STATES: dict[str, Test] = {
    "ok": lambda _, result: result.status == "ok",
    "unsure": lambda _, result: result.status == "unsure",
    "no speech": lambda _, result: result.status == "no_speech",
    "error": lambda _, result: result.status == "error",
    "mixed": lambda _, result: len(result.shares) > 1,
    "reviewed": lambda entry, _: bool(entry.in_force),
    "sampled": lambda _, result: result.partial,
    "no tag": lambda _, result: any(t.language and t.tag is None for t in tracks_of(result)),
    "wrong tag": lambda _, result: any(
        t.tag and check_track(result, t) == "disagrees" for t in result.tracks
    ),
    "missing": lambda entry, _: entry.missing,
}


class Filter(NamedTuple):
    """`sought` are the languages that it asks for. `needs_all` says that a sample cannot answer it."""

    tests: tuple[Test, ...]
    sought: frozenset[str] = frozenset()
    needs_all: bool = False

    def __call__(self, entry: Entry) -> bool:
        if (result := entry.result) is None:
            return not self.tests
        for test in self.tests:  # noqa: SIM110 - twice as quick as `all`
            if not test(entry, result):
                return False
        return True


def parse_filter(text: str, labels: Sequence[str]) -> Filter:
    """A filter that passes when all the comma-separated terms do. `labels` are those that may occur."""
    terms = [
        _term(tidy(term), list(dict.fromkeys([*labels, UNDETERMINED])))
        for term in text.split(",")
        if term.strip()
    ]
    return Filter(
        tuple(test for term in terms for test in term.tests),
        frozenset(label for term in terms for label in term.sought),
        any(term.needs_all for term in terms),
    )


def _term(term: str, labels: Sequence[str]) -> Filter:
    if (state := term.replace("_", " ")) in STATES:
        return Filter((STATES[state],), needs_all=state == "mixed")
    word, _, rest = term.partition(" ")
    if word == "not" and rest:
        (opposite,), _, needs_all = _term(rest, labels)
        # That a sample lacks a language does not show that the file does.
        return Filter(
            (lambda e, r: not opposite(e, r) and not (needs_all and r.partial),), needs_all=needs_all
        )
    contains = word == "contains" and bool(rest)
    try:
        wanted = frozenset(choose(re.split(" or ", rest if contains else term), labels))
    except UsageError as error:
        raise UsageError(
            f"{error} A filter is a language, “contains” and one, or {', '.join(STATES)}."
        ) from None
    if contains:
        return Filter((lambda _, r: r.language in wanted or not wanted.isdisjoint(r.shares),), wanted, True)
    return Filter((lambda _, result: result.language in wanted,), wanted)
