"""Results as lines of CSV, JSON or plain text."""

import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from lingoscope.decision.result import Result
from lingoscope.files import (
    write_csv,
    write_file,
)
from lingoscope.languages import display_name
from lingoscope.tables import csv_line, printable
from lingoscope.wording import clock, confidence_text, percent

CSV_COLUMNS = (
    "path",
    "status",
    "language",
    "name",
    "confidence",
    "shares",
    "duration",
    "speech_seconds",
    "error",
)
_STATUS_WORDS = {"no_speech": "no speech", "error": "error"}


def shares_text(result: Result) -> str:
    """Such as `Spanish 80%, English 20%`."""
    return ", ".join(f"{display_name(label)} {percent(share)}" for label, share in result.shares.items())


def _csv(result: Result) -> str:
    record = result.to_json()
    record["name"] = result.language and display_name(result.language)
    record["shares"] = "; ".join(f"{label}:{share}" for label, share in record["shares"].items())
    return csv_line(record[column] for column in CSV_COLUMNS)


def _jsonl(result: Result) -> str:
    return json.dumps(result.to_json()) + "\n"


def _columns(language: str, confidence: str, length: str, rest: str) -> str:
    return f"{printable(language):<22}  {confidence:>10}  {length:>8}  {printable(rest)}\n"


def _table(result: Result) -> str:
    name = display_name(result.language) if result.language else _STATUS_WORDS[result.status]
    return _columns(
        f"{name} (unsure)" if result.status == "unsure" else name,
        "" if result.confidence is None else confidence_text(result.confidence),
        "" if result.duration is None else clock(result.duration),
        f"{result.path}  [{shares_text(result)}]" if len(result.shares) > 1 else result.path,
    )


FORMATS: dict[str, tuple[str, Callable[[Result], str]]] = {
    "table": (_columns("language", "confidence", "length", "file"), _table),
    "jsonl": ("", _jsonl),
    "csv": (csv_line(CSV_COLUMNS), _csv),
}


def lines(results: Iterable[Result], format: str) -> Iterator[str]:
    """The heading, if the format has one, and then a line as each result arrives."""
    heading, line = FORMATS[format]
    for result in results:
        yield heading + line(result)
        heading = ""
    yield heading


def write_results(results: Iterable[Result], format: str, path: Path) -> None:
    write = write_csv if format == "csv" else write_file
    write(path, "".join(lines(results, format)))
