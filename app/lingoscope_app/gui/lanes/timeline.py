"""The language timeline: a row of coloured turns for each channel."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QMouseEvent, QPainter

from lingoscope.decision.verdict import LOWEST_SURE_CONFIDENCE
from lingoscope.languages import display_name
from lingoscope.segments import Segment
from lingoscope.wording import clock, confidence_text
from lingoscope_app.gui.lanes.axis import TimeAxis
from lingoscope_app.gui.lanes.drawing import column_times, draw_block, draw_columns, stretch_at
from lingoscope_app.gui.lanes.lane import Lane, View
from lingoscope_app.gui.theme import theme

_ROW = 26
_TALLEST = 104
_NARROWEST_BLOCK = 14


class TimelineLane(Lane):
    """Double-clicking a turn selects it."""

    def __init__(self, axis: TimeAxis, key: str = "timeline", title: str = "Language timeline") -> None:
        super().__init__(axis, key, title, height=_ROW, fixed=True)
        self.set_segments(())

    def set_segments(self, segments: Sequence[Segment]) -> None:
        self.segments = tuple(segments)
        channels = sorted({segment.channel for segment in segments}, key=lambda channel: channel or 0)
        self.rows = {channel: [s for s in segments if s.channel == channel] for channel in channels}
        self._bounds = [np.array([(s.start, s.end) for s in row]).T for row in self.rows.values()]
        self.set_canvas_height(min(_ROW * max(len(channels), 1), _TALLEST))
        self.redraw()

    def paint(self, painter: QPainter, view: View) -> None:
        height = view.height / max(len(self.rows), 1)
        painter.fillRect(view.rect, theme().colors.window)
        for number, (row, (starts, ends)) in enumerate(zip(self.rows.values(), self._bounds, strict=True)):
            rect = QRectF(0, number * height, view.width, height)
            seen, columns = np.unique(stretch_at(starts, ends, column_times(view)), return_inverse=True)
            wide = (seen >= 0) & (view.x(ends[seen]) - view.x(starts[seen]) >= _NARROWEST_BLOCK)
            narrow = [
                row[n].language if n >= 0 and not own else None for n, own in zip(seen, wide, strict=True)
            ]
            languages = list(dict.fromkeys(narrow))
            colors = [theme().language_color(each) if each else QColor(0, 0, 0, 0) for each in languages]
            draw_columns(
                painter, rect, np.array([languages.index(each) for each in narrow])[columns][None], colors
            )
            for segment in (row[index] for index in seen[wide]):
                rect.setCoords(view.x(segment.start), rect.top(), view.x(segment.end), rect.bottom())
                doubtful = (segment.confidence or 1) < LOWEST_SURE_CONFIDENCE
                draw_block(
                    painter, rect, segment.language, display_name(segment.language) + "?" * doubtful, doubtful
                )

    def ticks(self, view: View) -> list[tuple[float, str]]:
        height = view.height / max(len(self.rows), 1)
        return [((n + 0.5) * height, f"Ch {key + 1}") for n, key in enumerate(self.rows) if key is not None]

    def readout(self, view: View, seconds: float, y: float) -> str:
        if not (segment := self._segment_at(view, seconds, y)):
            return ""
        sure = "" if segment.confidence is None else f" {confidence_text(segment.confidence)}"
        return (
            f"{display_name(segment.language)}{sure}  ·  {clock(segment.start, 1)} to {clock(segment.end, 1)}"
        )

    def double_click(self, view: View, event: QMouseEvent) -> None:
        if segment := self._segment_at(view, view.seconds(event.position().x()), event.position().y()):
            self.axis.select(segment.start, segment.end)
            self.axis.seek(segment.start)

    def _segment_at(self, view: View, seconds: float, y: float) -> Segment | None:
        if not self.rows:
            return None
        number = min(int(y / view.height * len(self.rows)), len(self.rows) - 1)
        starts, ends = self._bounds[number]
        index = int(stretch_at(starts, ends, np.array([seconds]))[0])
        return list(self.rows.values())[number][index] if index >= 0 else None
