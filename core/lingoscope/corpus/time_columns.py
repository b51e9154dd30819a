"""Which columns of a table give each clip's start and end, and in what unit."""

import re
from contextlib import suppress
from itertools import islice, pairwise
from typing import NamedTuple

from lingoscope.corpus.corpus import BadRow, Caution, CorpusError, is_empty
from lingoscope.corpus.sheets import HeadedTable
from lingoscope.corpus.times import decimal_mark, parse_seconds
from lingoscope.languages import tidy

_ROLES = {
    **dict.fromkeys(["start", "begin", "beg", "beginning", "onset", "tmin", "xmin", "tstart"], "start"),
    **dict.fromkeys(["anfang", "beginn", "début", "debut", "inicio", "início", "inizio"], "start"),
    **dict.fromkeys(["end", "stop", "finish", "tmax", "xmax", "tend", "ende", "fin", "fim", "fine"], "end"),
    **dict.fromkeys(["duration", "dur", "length"], "duration"),
    "offset": "offset",
}
# Words that mean a time only as a pair over rising numbers: a call also has a "from" and a "to".
_PAIRS = (("from", "to"), ("in", "out"), ("t0", "t1"), ("t1", "t2"), ("von", "bis"))
# Seconds in each unit. ELAN's "ss.msec" and "hh:mm:ss.ms" count seconds.
_UNITS = {
    **dict.fromkeys(["", "s", "sec", "secs", "second", "seconds", "ss msec", "ss ms"], 1.0),
    **dict.fromkeys(["ms", "msec", "msecs", "millis", "millisecond", "milliseconds"], 0.001),
    **dict.fromkeys(["min", "mins", "minute", "minutes"], 60.0),
}
_CLOCK_UNIT = re.compile(r"(hh? )?mm? ss?( (ms|msec|s+|f{3}|0+))?")
_FILLERS = frozenset(
    ["time", "timestamp", "t", "in", "at", "of", "segment", "seg", "clip", "utterance", "utt"]
)
_TIME_WORDS = frozenset(["time", "times", "timecode", "tc", "position"])
_DAY = 86_400
_SAMPLED_ROWS = 200


class _Column(NamedTuple):
    number: int
    unit: float


class TimeColumns:
    """Raises `CorpusError` where ignoring a column would give clips the wrong stretch of their recording."""

    def __init__(self, sheet: HeadedTable) -> None:
        self._sheet = sheet
        self._sample = [row for _, row in islice(sheet.rows(), _SAMPLED_ROWS)]
        taken = sheet.columns.values()
        self._words = {n: _words(heading) for n, heading in enumerate(sheet.headings) if n not in taken}
        self._clocks = {n for n, words in self._words.items() if {"mm", "m"} & {*words}}
        self._columns = self._find()
        self._mark = self._decimal_mark()
        self.cautions = self._check_the_rest()

    def span(self, row: list[str]) -> tuple[float | None, float | None]:
        """Start and end in seconds. Raises `BadRow`."""
        if not self._columns:
            return None, None
        start, end = self._seconds(row, "start"), self._seconds(row, "end")
        if end is None and start is not None and (duration := self._seconds(row, "duration")) is not None:
            end = round(start + duration, 6)
        return start, end

    def _seconds(self, row: list[str], role: str) -> float | None:
        if not (column := self._columns.get(role)) or not (cell := _cell(row, column.number)):
            return None
        if column.number in self._clocks and re.fullmatch(r"0*[1-9]\d*[.,]\d\d", cell):
            raise BadRow(f"has “{cell}” for minutes and seconds: write it with a colon, as in 1:30")
        return parse_seconds(cell, self._mark, column.unit)

    def _find(self) -> dict[str, _Column]:
        found: dict[str, _Column] = {}
        for number, words in self._words.items():
            role = next((word for word in words if word in _ROLES), "")
            if role and (unit := _unit(words, role)):
                earlier = found.setdefault(_ROLES[role], _Column(number, unit)).number
                if earlier != number and self._words[earlier] == words and _ROLES[role] != "duration":
                    raise CorpusError(f"{self._sheet.path} has two “{role}” columns: delete or rename one.")
                if _ROLES[role] != "duration" and (unit == _UNITS["min"]) != (
                    found[_ROLES[role]].unit == _UNITS["min"]
                ):
                    raise CorpusError(
                        f"{self._sheet.path} has “{role}” in minutes and in another column: "
                        "put each time in one column, as in 1:30."
                    )
        if offset := found.pop("offset", None):
            # To phoneticians the offset is the end. To NeMo, which has no onset, it is the start.
            if "start" not in found:
                found["start"] = offset
            elif "onset" in self._words[found["start"].number]:
                found.setdefault("end", offset)
        if "start" in found or "end" in found:
            return found
        for pair in _PAIRS:
            first, last = (self._headed(word) for word in pair)
            if first and last and self._rises(first.number, last.number, _DAY / last.unit):
                return {"start": first, "end": last}
        return {}

    def _headed(self, word: str) -> _Column | None:
        units = ((number, _unit(words, word)) for number, words in self._words.items() if word in words)
        return next((_Column(number, unit) for number, unit in units if unit), None)

    def _decimal_mark(self) -> str | None:
        if not self._columns or not self._sheet.separator:  # typed cells say nothing of how text was written
            return None
        numbers = [column.number for column in self._columns.values()]
        times = [row[number] for _, row in self._sheet.rows() for number in numbers if number < len(row)]
        # Spreadsheets separate with semicolons where the comma is the decimal mark.
        continental = self._sheet.separator == ";" and not any("." in time for time in times)
        return decimal_mark(times) or ("," if continental else None)

    def _check_the_rest(self) -> list[Caution]:
        roles, used = set(self._columns), {column.number for column in self._columns.values()}
        if "start" in roles and roles & {"end", "duration"}:
            return []
        others = [number for number in self._words if number not in used and self._numbers(number)]
        paths = [_cell(row, self._sheet.columns["path"]) for row in self._sample]
        several_clips_a_file = len(set(paths)) < len(paths)
        cautions = []
        paired = {n for pair in pairwise(others) if self._rises(*pair, float("inf")) for n in pair}
        for number in others:
            words, heading = self._words[number], self._sheet.headings[number]
            named = {_ROLES.get(word) for word in words}
            if "duration" in named and not roles:
                continue  # the length of the whole recording
            advice = "Head the times “start” and “end”, with “(ms)” for milliseconds"
            if named & {"start", "end", "offset", "duration"} - roles:
                raise CorpusError(
                    f"{self._sheet.path} has a column “{heading}” that looks like a time, but its meaning or "
                    f"unit is not known. {advice}, and rename any column that is not one."
                )
            clock = any(":" in _cell(row, number) for row in self._sample)
            if clock or _TIME_WORDS.intersection(words) or (several_clips_a_file and number in paired):
                name = self._sheet.path.name
                cautions.append(
                    Caution(
                        f"{name} has a column “{heading}” that may be a time, and was not used. {advice}."
                    )
                )
        return cautions

    def _numbers(self, column: int) -> list[float]:
        """The column's first values, if most of them could be times. ELAN also counts video frames."""
        cells = [cell for row in self._sample if (cell := _cell(row, column))]
        values = []
        for cell in cells:
            with suppress(BadRow):
                values.append(parse_seconds(re.sub(r"^(\d+:\d+:\d+)[:;]", r"\1.", cell)))
        return values if 2 * len(values) >= len(cells) else []

    def _rises(self, first: int, last: int, limit: float) -> bool:
        starts, ends = self._numbers(first), self._numbers(last)
        return 0 < len(starts) == len(ends) and all(
            0 <= a < b < limit for a, b in zip(starts, ends, strict=True)
        )


def _cell(row: list[str], number: int) -> str:
    cell = row[number] if number < len(row) else ""
    return "" if is_empty(cell) or cell.lower() == "nan" else cell


def _words(heading: str) -> list[str]:
    spaced = tidy(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading))
    spaced = re.sub(r"\b(start|begin|end|stop)(?=time|sec|ms)", r"\1 ", spaced)
    return re.findall(r"[^\W_]+", spaced)


def _unit(words: list[str], role: str) -> float | None:
    unit = " ".join(word for word in words if word != role and word not in _FILLERS)
    return 1.0 if _CLOCK_UNIT.fullmatch(unit) else _UNITS.get(unit)
