"""Who is about to be recorded."""

from PySide6.QtCore import Signal

from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.project.speakers import SpeakerBox


class SpeakerChoice(SpeakerBox):
    changed = Signal()

    def __init__(self, context: AppContext) -> None:
        super().__init__(context, "Speaker of the take")
        self.speaker_id: int | None = None
        self.chosen.connect(self.choose)
        context.project_changed.connect(lambda: self.choose(None))  # the same id is someone else there
        context.project_edited.connect(self._forget_deleted)

    def choose(self, speaker_id: int | None) -> None:
        self.speaker_id = speaker_id
        self.show_speakers({speaker_id})
        self.changed.emit()

    def _forget_deleted(self) -> None:
        if self.currentIndex() < 0:
            self.choose(None)
