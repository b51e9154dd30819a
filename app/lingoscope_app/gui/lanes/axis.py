"""The time axis that lanes share: what is in view, the selection, the cursor and the pointer."""

from PySide6.QtCore import QObject, Signal

from lingoscope.wording import clock

SHORTEST_SPAN = 0.01


def length_text(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds < 59.95 else clock(seconds)


class TimeAxis(QObject):
    view_changed = Signal()
    selection_changed = Signal()
    selection_settled = Signal()
    """The selection is made: unlike `selection_changed`, not in mid-drag."""

    cursor_changed = Signal()
    sought = Signal()
    """The cursor was moved by the user, not by playback."""

    pointer_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.duration = self.start = self.cursor = 0.0
        self.end = 1.0
        self.selection: tuple[float, float] | None = None
        self.selected_channel: int | None = None
        self.pointer: float | None = None

    @property
    def span(self) -> float:
        return self.end - self.start

    def reset(self, duration: float) -> None:
        self.duration = duration
        self.clear_selection()
        self.move_cursor(0.0)
        self.fit()

    def set_duration(self, duration: float) -> None:
        """A view of the whole stays one."""
        whole = self.span >= self.duration - 1e-9
        self.duration = duration
        self.show(*((0, duration) if whole else (self.start, self.end)))

    def show(self, start: float, end: float) -> None:
        span = max(min(end - start, self.duration), SHORTEST_SPAN)
        self.start = max(min(start, self.duration - span), 0.0)
        self.end = self.start + span
        self.view_changed.emit()

    def fit(self) -> None:
        self.show(0, self.duration)

    def zoom(self, factor: float, around: float | None = None) -> None:
        """Magnify about a time; by default about the cursor if it is in view."""
        if around is None:
            around = self.cursor if self.start <= self.cursor <= self.end else (self.start + self.end) / 2
        factor = min(factor, self.span / SHORTEST_SPAN)
        self.show(around - (around - self.start) / factor, around + (self.end - around) / factor)

    def zoom_to_selection(self) -> None:
        if self.selection:
            start, end = self.selection
            self.show(start - 0.1 * (end - start), end + 0.1 * (end - start))

    def scroll(self, seconds: float) -> None:
        self.show(self.start + seconds, self.end + seconds)

    def reveal(self, seconds: float) -> None:
        if not self.start <= seconds <= self.end:
            self.scroll(seconds - self.start - 0.05 * self.span)

    def select(self, start: float, end: float, *, settled: bool = True, channel: int | None = None) -> None:
        """Name the `channel` where the stretch is a segment that belongs to one."""
        self.selected_channel = channel
        start, end = sorted((self._inside(start), self._inside(end)))
        self.selection = (start, end) if end > start else None
        self.selection_changed.emit()
        if settled:
            self.selection_settled.emit()

    def clear_selection(self) -> None:
        if self.selection:
            self.select(0, 0)

    def seek(self, seconds: float) -> None:
        self.move_cursor(seconds)
        self.sought.emit()

    def move_cursor(self, seconds: float) -> None:
        self.cursor = self._inside(seconds)
        self.cursor_changed.emit()

    def point(self, seconds: float | None) -> None:
        self.pointer = seconds
        self.pointer_changed.emit()

    def _inside(self, seconds: float) -> float:
        return min(max(float(seconds), 0.0), self.duration)
