"""The language timeline: a row of coloured turns for each channel."""

from collections.abc import Hashable, Sequence

import numpy as np

from lingoscope.decision.calibration import Calibration
from lingoscope.display.columns import stretch_at
from lingoscope.languages import UNDETERMINED, display_name
from lingoscope.segments import Segment
from lingoscope.wording import clock, confidence_text
from lingoscope_app.gui.lanes.axis import TimeAxis
from lingoscope_app.gui.lanes.items import Block, Blocks, Grid
from lingoscope_app.gui.lanes.lane import Lane, channel_ticks, row_area, row_at
from lingoscope_app.gui.lanes.plot import Mouse
from lingoscope_app.gui.theme import theme

_ROW = 26


class TimelineLane(Lane):
    """Double-clicking a turn selects it."""

    tallest = 104

    def __init__(self, axis: TimeAxis, key: str = "timeline", title: str = "Language timeline") -> None:
        super().__init__(axis, key, title, height=_ROW, fixed=True)
        self.set_segments(())

    def set_segments(self, segments: Sequence[Segment]) -> None:
        self.segments = tuple(segments)
        self.rows: dict[Hashable, list[Segment]] = {key: [] for key in self.row_keys()}
        for segment in segments:
            self.rows[self.row_of(segment)].append(segment)
        self._bounds = [np.array([(s.start, s.end) for s in row]).T for row in self.rows.values()]
        self.set_plot_height(min(_ROW * max(len(self.rows), 1), self.tallest))
        self.redraw()

    def row_keys(self) -> list[Hashable]:
        """From the top."""
        return [*sorted({segment.channel for segment in self.segments}, key=lambda channel: channel or 0)]

    def row_of(self, segment: Segment) -> Hashable:
        return segment.channel

    def ticks(self) -> list[tuple[float, str]]:
        return channel_ticks([channel for channel in self.rows if isinstance(channel, int)])

    def block(self, segment: Segment, area: tuple[float, float]) -> Block:
        language = segment.language
        doubtful = language != UNDETERMINED and (segment.confidence or 1) < Calibration.sure
        text = display_name(language) + "?" * doubtful
        return Block(segment.start, segment.end, *area, language, text, tentative=doubtful)

    def describe(self, segment: Segment) -> str:
        sure = "" if segment.confidence is None else f" {confidence_text(segment.confidence)}"
        return f"{display_name(segment.language)}{sure}"

    def draw(self, grid: Grid) -> None:
        blocks = []
        for number, (row, bounds) in enumerate(zip(self.rows.values(), self._bounds, strict=True)):
            seen = np.unique(stretch_at(bounds[0], bounds[1], grid.times))
            blocks += [self.block(row[index], row_area(number, len(self.rows))) for index in seen[seen >= 0]]
        self.plot.box.setBackgroundColor(theme().colors.window)
        self.plot.item(Blocks).set_blocks(grid, blocks)
        self.plot.set_ticks(self.ticks())

    def readout(self, seconds: float, y: float) -> str:
        if not (segment := self.segment_at(seconds, y)):
            return ""
        return f"{self.describe(segment)}  ·  {clock(segment.start, 1)} to {clock(segment.end, 1)}"

    def click(self, mouse: Mouse) -> None:
        if mouse.double and (segment := self.segment_at(mouse.seconds, mouse.y)):
            self.axis.select(segment.start, segment.end, channel=segment.channel)
            self.axis.seek(segment.start)
        else:
            super().click(mouse)

    def segment_at(self, seconds: float, y: float) -> Segment | None:
        if not self.rows:
            return None
        number = row_at(y, len(self.rows))
        starts, ends = self._bounds[number]
        index = int(stretch_at(starts, ends, np.array([seconds]))[0])
        return list(self.rows.values())[number][index] if index >= 0 else None
