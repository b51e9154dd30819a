"""The ways to record. Each is also its own part of the sidebar."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from lingoscope.project.records import Recording
from lingoscope.recording.take import Take
from lingoscope.recording.wav import SoundFormat
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.project.speakers import SpeakerBox
from lingoscope_app.gui.record.capture.control import Capture, Run


class Mode(QWidget):
    """A free take, which the other modes build on."""

    changed = Signal()

    def __init__(self, context: AppContext, capture: Capture, speaker: SpeakerBox) -> None:
        super().__init__()
        self.context, self.capture, self.speaker = context, capture, speaker

    @property
    def invitation(self) -> tuple[str, str]:
        """A title, and what to do next, for the empty view."""
        return (
            "Ready to record",
            "Press R to start. While you record, a digit labels the language from then on.",
        )

    @property
    def verb(self) -> str:
        return "Record"

    @property
    def busy(self) -> bool:
        """Whether the mode and the speaker must stay as they are."""
        return self.capture.run is not None

    @property
    def takes_digits(self) -> bool:
        return True

    @property
    def can_start(self) -> bool:
        return True

    @property
    def can_retake(self) -> bool:
        return self.capture.take is not None

    def start(self, language: str | None) -> None:
        """Start a run, in a language if a digit has already named one."""
        self.capture.start(Run(self.free_take(language)))

    def retake(self) -> None:
        self.capture.retake()

    def took(self, recording: Recording, *, cut_short: bool) -> bool:
        """A take was saved. Returns whether to open it for labelling."""
        return True

    def free_take(self, language: str | None) -> Callable[[SoundFormat], Take]:
        return partial(
            Take.begin, self.context.project, speaker_id=self.speaker.speaker_id(), language=language
        )
