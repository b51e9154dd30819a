"""Statistics as text for people, and as JSON and CSV for programs."""

import json
from collections.abc import Iterator
from typing import Any

from lingoscope.languages import display_name
from lingoscope.statistics.measures import Measures, Statistics
from lingoscope.statistics.passages import SWITCH_KINDS, Passage
from lingoscope.statistics.tables import TABLES
from lingoscope.tables import csv_text, text_table

COLUMNS = ("scope", "name", "measure", "language", "to_language", "value")


def render(statistics: Statistics, format: str) -> str:
    if format == "json":
        return json.dumps(to_json(statistics), ensure_ascii=False, indent=2) + "\n"
    if format == "csv":
        return csv_text([COLUMNS, *rows(statistics)])
    tables = [table(statistics) for table in TABLES.values()]
    blocks = [
        text_table([t.header, *([cell.text for cell in row] for row in t.rows)]) for t in tables if t.rows
    ]
    return "\n\n".join(blocks) + "\n" if blocks else ""


def to_json(statistics: Statistics) -> dict[str, Any]:
    overall = statistics.overall
    return {
        "overall": _summary(overall),
        "speakers": [{"speaker": name} | _summary(own) for name, own in statistics.speakers.items()],
        "recordings": [{"recording": r.name} | _summary(own) for r, own in statistics.recordings.items()],
        "stretches": [_passage(stretch) for stretch in overall.stretches],
        "switches": [
            {
                "recording": switch.after.recording.name,
                "time": round(switch.after.start, 3),
                "kind": switch.kind,
                "from": switch.before.language,
                "to": switch.after.language,
                "from_speaker": switch.before.speaker,
                "speaker": switch.after.speaker,
            }
            for switch in overall.switches
        ],
        "notes": list(statistics.notes),
    }


def rows(statistics: Statistics) -> Iterator[tuple[object, ...]]:
    """One figure to a row, under `COLUMNS`."""
    scopes = [
        ("overall", "", statistics.overall),
        *(("speaker", name or "", own) for name, own in statistics.speakers.items()),
        *(("recording", recording.name, own) for recording, own in statistics.recordings.items()),
    ]
    for scope, name, measures in scopes:
        summary = _summary(measures)
        parts = [("", "", summary)]
        parts += [(part.pop("language"), "", part) for part in summary.pop("languages")]
        parts += [(part.pop("from"), part.pop("to"), part) for part in summary.pop("directions")]
        for language, to_language, figures in parts:
            figures.pop("name", None)
            yield from ((scope, name, key, language, to_language, value) for key, value in figures.items())


def _summary(measures: Measures) -> dict[str, Any]:
    languages = [
        {"language": code, "name": display_name(code), "seconds": _rounded(seconds)}
        | {"share": _rounded(seconds / measures.seconds) if measures.seconds else None}
        | _lengths(measures, code)
        for code, seconds in measures.languages.items()
    ]
    directions = [
        {"from": before, "to": after} | _switching(measures, [switch.kind for switch in switches])
        for (before, after), switches in measures.directions.items()
    ]
    return (
        {"seconds": _rounded(measures.seconds), "unlabelled_seconds": _rounded(measures.unlabelled_seconds)}
        | _switching(measures, [switch.kind for switch in measures.switches])
        | _lengths(measures, None)
        | {name: _rounded(getattr(measures, name)) for name in ("m_index", "i_index", "burstiness")}
        | {"languages": languages, "directions": directions}
    )


def _switching(measures: Measures, kinds: list[str]) -> dict[str, Any]:
    counts = {"switches": len(kinds)} | {f"switches_{kind}": kinds.count(kind) for kind in SWITCH_KINDS}
    return counts | {f"{name}_per_minute": _rounded(measures.per_minute(n)) for name, n in counts.items()}


def _lengths(measures: Measures, language: str | None) -> dict[str, Any]:
    count = sum(language in (None, stretch.language) for stretch in measures.stretches)
    return {"stretches": count} | {f"{k}_stretch": _rounded(v) for k, v in measures.lengths(language).items()}


def _passage(passage: Passage) -> dict[str, Any]:
    times = {name: round(getattr(passage, name), 3) for name in ("start", "end", "seconds")}
    return {
        "recording": passage.recording.name,
        **times,
        "language": passage.language,
        "speaker": passage.speaker,
    }


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 4)
