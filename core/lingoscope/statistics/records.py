"""Measures as plain records, for JSON and CSV."""

from collections.abc import Iterator
from typing import Any

from lingoscope.languages import display_name
from lingoscope.statistics.measures import Measures
from lingoscope.statistics.passages import SWITCH_KINDS, Passage, Switch

COLUMNS = ("scope", "name", "measure", "language", "to_language", "value")


def rows(scope: str, name: str, measures: Measures) -> Iterator[dict[str, object]]:
    """One figure to a row."""
    record = figures(measures)
    parts = [("", "", record)]
    parts += [(part.pop("language"), "", part) for part in record.pop("languages")]
    parts += [(part.pop("from"), part.pop("to"), part) for part in record.pop("directions")]
    for language, to_language, part in parts:
        part.pop("name", None)
        for measure, value in part.items():
            yield dict(zip(COLUMNS, (scope, name, measure, language, to_language, value), strict=True))


def switch(made: Switch) -> dict[str, Any]:
    before, after = made
    return {
        "recording": after.recording.name,
        "time": round(after.start, 3),
        "kind": made.kind,
        "from": before.language,
        "to": after.language,
        "from_speaker": before.speaker,
        "speaker": after.speaker,
    }


def figures(measures: Measures) -> dict[str, Any]:
    languages = [
        {"language": code, "name": display_name(code), "seconds": _rounded(seconds)}
        | {"share": _rounded(seconds / measures.seconds) if measures.seconds else None}
        | _lengths(measures, code)
        for code, seconds in measures.languages.items()
    ]
    directions = [
        {"from": before, "to": after} | _switching(measures, [each.kind for each in switches])
        for (before, after), switches in measures.directions.items()
    ]
    return (
        {"seconds": _rounded(measures.seconds), "unlabelled_seconds": _rounded(measures.unlabelled_seconds)}
        | _switching(measures, [each.kind for each in measures.switches])
        | _lengths(measures, None)
        | {name: _rounded(getattr(measures, name)) for name in ("m_index", "i_index", "burstiness")}
        | {"languages": languages, "directions": directions}
    )


def _switching(measures: Measures, kinds: list[str]) -> dict[str, Any]:
    counts = {"switches": len(kinds)} | {f"switches_{kind}": kinds.count(kind) for kind in SWITCH_KINDS}
    return counts | {f"{name}_per_minute": _rounded(measures.per_minute(n)) for name, n in counts.items()}


def _lengths(measures: Measures, language: str | None) -> dict[str, Any]:
    count = sum(language in (None, each.language) for each in measures.stretches)
    return {"stretches": count} | {f"{k}_stretch": _rounded(v) for k, v in measures.lengths(language).items()}


def stretch(passage: Passage) -> dict[str, Any]:
    times = {name: round(getattr(passage, name), 3) for name in ("start", "end", "seconds")}
    return {
        "recording": passage.recording.name,
        **times,
        "language": passage.language,
        "speaker": passage.speaker,
    }


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 4)
