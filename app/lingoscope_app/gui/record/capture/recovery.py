"""Offering the takes that a crash, a power cut or a full disk interrupted."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer

from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.lanes.axis import length_text
from lingoscope_app.gui.widgets.basics import button
from lingoscope_app.gui.widgets.panels import Banner

if TYPE_CHECKING:
    from lingoscope.project.project import Project
    from lingoscope.recording.take import Take


class RecoveryBanner(Banner):
    """Shows one take at a time. One that gets no answer is offered again at the next start."""

    def __init__(self, context: AppContext) -> None:
        self.keep_button = button("Keep it", lambda: self._decide(keep=True), kind="primary")
        self.discard_button = button("Move to trash", lambda: self._decide(keep=False))
        super().__init__(self.keep_button, self.discard_button)
        self.setProperty("strip", True)
        self._context = context
        self._takes: list[Take] = []
        context.project_changed.connect(self.look)
        QTimer.singleShot(0, self, self.look)

    def look(self) -> None:
        """Search the open project, if there is one yet."""
        for take in self._takes:
            take.release()
        self._offer([])
        if project := self._context.project_if_any():
            self._context.jobs.start(
                lambda _: _interrupted(project), key=self, owner=self, on_done=self._offer
            )

    def _offer(self, takes: list["Take"]) -> None:
        self._takes = takes
        if not takes:
            self.say(None)
            return
        length = length_text(takes[0].seconds)
        more = f" It is the first of {len(takes)}." * (len(takes) > 1)
        self.say(
            f"“{takes[0].recording.name}” was interrupted after {length}. Its sound is safe.{more}", "warning"
        )

    def _decide(self, *, keep: bool) -> None:
        take, *rest = self._takes
        self._offer(rest)

        def done(_: object) -> None:
            place = "among the project's recordings" if keep else "in the project's trash"
            self._context.project_edited.emit()
            self._context.notify(f"“{take.recording.name}” is now {place}.")

        def fail(message: str) -> None:
            self._context.notify(message, "danger")
            self.look()

        self._context.jobs.start(
            lambda _: take.keep() if keep else take.discard(),
            title="Saving the take",
            cancellable=False,
            on_done=done,
            on_error=fail,
        )


def _interrupted(project: "Project") -> list["Take"]:
    if not project.recordings.unfinished_takes():
        return []  # the usual case, in which start-up need not wait for numpy
    from lingoscope.recording.take import interrupted_takes

    return interrupted_takes(project)
