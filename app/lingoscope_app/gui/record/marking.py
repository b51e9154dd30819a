"""Labelling by ear: a digit during playback starts a label that grows until the next digit."""

from bisect import bisect_right
from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal

from lingoscope.project.editing import LabelEditor
from lingoscope.project.geometry import SHORTEST_SECONDS
from lingoscope.project.records import Label

_REACTION_SECONDS = 1.0  # a key comes this long after the switch that it answers, at most
_SAVE_EVERY_SECONDS = 1.0


def heard_switch(pauses: Sequence[float], played_from: float, now: float) -> float:
    """Where the switch was that a key pressed `now` answers."""
    index = bisect_right(pauses, now)
    start = max([played_from, *pauses[max(index - 1, 0) : index]])
    return start if 0 <= now - start <= _REACTION_SECONDS else now


class Marker(QObject):
    """The growing label is saved every second, and is still one step to undo."""

    saved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.label: Label | None = None
        self._editor: LabelEditor | None = None
        self._saved_revision: int | None = None
        self._saved_until = 0.0

    def begin(self, editor: LabelEditor, label: Label) -> None:
        self.label, self._editor = label, editor
        self._saved_revision, self._saved_until = None, label.start

    def follow(self, seconds: float) -> None:
        if self.label and seconds < self.label.end:  # a loop began again
            self.end()
        elif self.label:
            label, self.label = self.label._replace(end=seconds), None  # stays so if saving fails
            if seconds - self._saved_until >= _SAVE_EVERY_SECONDS:
                self._save(label)
            self.label = label

    def end(self, seconds: float | None = None) -> None:
        label, self.label = self.label, None
        if label:
            self._save(label if seconds is None else label._replace(end=seconds))

    def _save(self, label: Label) -> None:
        editor = self._editor
        assert editor
        with editor.project.transaction():
            editor.refresh()
            if editor.revision == self._saved_revision:  # the latest step is this label's own, and shorter
                editor.undo()
            before = editor.revision
            if label.end - label.start >= SHORTEST_SECONDS:
                editor.paint(label)
        self._saved_revision = editor.revision if editor.revision != before else None
        self._saved_until = label.end
        self.saved.emit()
