"""Results as lines of CSV, JSON or plain text, and a catalogue as a file."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from lingoscope.archive import catalogue
from lingoscope.archive.entry import Entry
from lingoscope.decision.result import Result
from lingoscope.errors import UsageError
from lingoscope.files import write_csv, write_file
from lingoscope.languages import display_name
from lingoscope.progress import Monitor
from lingoscope.tables import csv_line, csv_text, printable
from lingoscope.wording import clock, confidence_text, percent

CSV_COLUMNS = catalogue.COLUMNS[: catalogue.COLUMNS.index("error") + 1]
SUFFIXES = (".xlsx", ".csv", ".jsonl", ".txt")
_STATUS_WORDS = {"no_speech": "no speech", "error": "error"}


def shares_text(result: Result) -> str:
    """Such as `Spanish 80%, English 20%`."""
    return ", ".join(f"{display_name(label)} {percent(share)}" for label, share in result.shares.items())


def _csv(result: Result) -> str:
    record = result.to_json()
    record["name"] = result.language and display_name(result.language)
    record["shares"] = catalogue.shares_cell(record["shares"])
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


def check_catalogue_name(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise UsageError(f"{path} does not end in one of {', '.join(SUFFIXES)}.")


def write_catalogue(entries: Sequence[Entry], path: Path, root: str, monitor: Monitor | None = None) -> None:
    """Entries that have results, in the format of `path`'s suffix, with their paths relative to `root`."""
    check_catalogue_name(path)
    match path.suffix.lower():
        case ".xlsx":
            from lingoscope.archive.workbook import write_workbook

            write_workbook(entries, path, root, monitor or Monitor())
        case ".csv":
            rows = (catalogue.row(entry, root).values() for entry in entries)
            write_csv(path, csv_line(catalogue.COLUMNS) + csv_text(rows))
        case ".jsonl":
            write_file(path, "".join(json.dumps(catalogue.record(entry, root)) + "\n" for entry in entries))
        case _:
            results = (replace(e.result, path=catalogue.relative(e.path, root)) for e in entries if e.result)
            write_file(path, "".join(lines(results, "table")))
