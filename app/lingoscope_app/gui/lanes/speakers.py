"""Who speaks which language when: a row for each speaker, in the languages' colours."""

from collections.abc import Hashable

from lingoscope.languages import display_name
from lingoscope.segments import Segment
from lingoscope_app.gui.lanes.axis import TimeAxis
from lingoscope_app.gui.lanes.items import Block
from lingoscope_app.gui.lanes.timeline import TimelineLane
from lingoscope_app.gui.theme import theme

_TICK_LETTERS = 7


class SpeakersLane(TimelineLane):
    """Rows are in the order of first speaking. A segment's language may be empty."""

    tallest = 156

    def __init__(self, axis: TimeAxis, title: str = "Speakers") -> None:
        super().__init__(axis, "speakers", title)

    def row_keys(self) -> list[Hashable]:
        return list(dict.fromkeys(map(self.row_of, self.segments)))

    def row_of(self, segment: Segment) -> Hashable:
        return segment.speaker, segment.channel

    def ticks(self) -> list[tuple[float, str]]:
        rows = list(self.rows.values())
        return [(1 - (n + 0.5) / len(rows), _brief(row[0].speaker or "")) for n, row in enumerate(rows)]

    def block(self, segment: Segment, area: tuple[float, float]) -> Block:
        fill = segment.language or theme().colors.unlabelled
        return Block(segment.start, segment.end, *area, fill, self.describe(segment), segment.speaker or "")

    def describe(self, segment: Segment) -> str:
        return "  ·  ".join(filter(None, [segment.speaker, display_name(segment.language)]))


def _brief(name: str) -> str:
    """Short enough for the gutter: `Speaker 2` becomes `S2`."""
    if len(name) <= _TICK_LETTERS:
        return name
    first, *others = name.split()
    return f"{first[0]}{others[-1]}"[:_TICK_LETTERS] if others else f"{name[: _TICK_LETTERS - 1]}…"
