"""The tables that the window and the terminal show. Each cell knows the speech behind its figure."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from lingoscope.languages import display_name
from lingoscope.statistics.measures import Measures, grouped
from lingoscope.statistics.passages import SWITCH_KINDS, Passage, Switch, SwitchKind
from lingoscope.statistics.summary import Statistics
from lingoscope.wording import clock, percent

NO_SPEAKER = "No speaker"
_KIND_TITLES = {"within": "Within a speaker", "between": "Between speakers", "unmarked": "Speaker unmarked"}
_NOTHING = "–"


class Cell(NamedTuple):
    text: str
    examples: Sequence[Passage | Switch] = ()


class FigureTable(NamedTuple):
    """`languages` has a code for each column that is about one, and is otherwise empty."""

    header: list[str]
    rows: list[list[Cell]]
    languages: Sequence[str] = ()


def language_table(statistics: Statistics) -> FigureTable:
    """Speaking time by speaker and language."""
    codes = [*statistics.overall.languages, *[""] * (statistics.overall.unlabelled_seconds >= 0.05)]
    rows = []
    for name, own in _people(statistics):
        whole = [passage for passage in own.passages if passage.seconds and not passage.sliver]
        by_language = grouped(whole, lambda passage: passage.language)
        cells = [Cell(_time(own, code), by_language.get(code, ())) for code in codes]
        rows.append([Cell(name), Cell(clock(own.seconds, 1), [p for p in whole if p.language]), *cells])
    titles = [display_name(code) or "No language" for code in codes]
    return FigureTable(["Speaker", "Speech", *titles], rows, ["", "", *codes])


def switching_table(statistics: Statistics) -> FigureTable:
    kinds = _kinds(statistics)
    rows = [
        [
            Cell(name),
            *_counts(own, own.switches, kinds),
            Cell(_number(own.m_index, 2)),
            Cell(_number(own.i_index, 3)),
            Cell(_number(own.burstiness, 2)),
        ]
        for name, own in _people(statistics)
    ]
    return FigureTable(
        [
            "Switches by",
            *map(_KIND_TITLES.__getitem__, kinds),
            "Per minute",
            "M-index",
            "I-index",
            "Burstiness",
        ],
        rows,
    )


def direction_table(statistics: Statistics) -> FigureTable:
    kinds, overall = _kinds(statistics), statistics.overall
    rows = [
        [Cell(f"{display_name(before)} → {display_name(after)}"), *_counts(overall, switches, kinds)]
        for (before, after), switches in overall.directions.items()
    ]
    return FigureTable(["Direction", *map(str.title, kinds), "Per minute"], rows)


def length_table(statistics: Statistics) -> FigureTable:
    overall, rows = statistics.overall, []
    for code, own in grouped(overall.stretches, lambda stretch: stretch.language).items():
        cells = [
            Cell(f"{seconds:.1f} s", sorted(own, key=_distance_from(seconds)))
            for seconds in overall.lengths(code).values()
        ]
        rows.append([Cell(display_name(code)), Cell(f"{len(own):,}", own), *cells])
    return FigureTable(["Stretches in", "Number", "Mean", "Median", "Shortest", "Longest"], rows)


TABLES = {
    "Speaking time": language_table,
    "Switches": switching_table,
    "Directions": direction_table,
    "Stretches": length_table,
}


def _people(statistics: Statistics) -> Iterator[tuple[str, Measures]]:
    yield from ((name or NO_SPEAKER, own) for name, own in statistics.speakers.items())
    if len(statistics.speakers) > 1:
        yield "Everybody", statistics.overall


def _kinds(statistics: Statistics) -> list[SwitchKind]:
    return [kind for kind in SWITCH_KINDS if kind != "unmarked" or statistics.overall.count(kind)]


def _counts(measures: Measures, switches: Sequence[Switch], kinds: Sequence[SwitchKind]) -> list[Cell]:
    by_kind = grouped(switches, lambda switch: switch.kind)
    cells = [Cell(f"{len(by_kind.get(kind, ())):,}", by_kind.get(kind, ())) for kind in kinds]
    return [*cells, Cell(_number(measures.per_minute(len(switches)), 1), switches)]


def _time(measures: Measures, language: str) -> str:
    seconds = measures.languages.get(language, 0) if language else measures.unlabelled_seconds
    if not seconds:
        return _NOTHING
    return f"{clock(seconds, 1)} ({percent(seconds / measures.seconds)})" if language else clock(seconds, 1)


def _number(value: float | None, decimals: int) -> str:
    return _NOTHING if value is None else f"{value:z.{decimals}f}"


def _distance_from(seconds: float) -> Callable[[Passage], float]:
    return lambda stretch: abs(stretch.seconds - seconds)
