"""The page for several recordings at once."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from lingoscope.project.records import Recording
from lingoscope.wording import clock, counted
from lingoscope_app.gui.actions import Action
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.project.speakers import SpeakerBox
from lingoscope_app.gui.record.palette import Palette, PaletteBar
from lingoscope_app.gui.widgets.basics import button, centred, column, label, row
from lingoscope_app.gui.widgets.panels import Card, Frame


class ManyPage(Frame):
    def __init__(
        self,
        context: AppContext,
        palette: Palette,
        shared: Mapping[str, QAction],
        export: QWidget,
        chosen: Callable[[], list[Recording]],
    ) -> None:
        super().__init__("surface")
        self._context, self._chosen = context, chosen
        key = QKeySequence.StandardKey
        rows = [
            Action("undo", "Edit", "Undo", partial(self._undo_or_redo, False), key.Undo, section="undo"),
            Action(
                "redo",
                "Edit",
                "Redo",
                partial(self._undo_or_redo, True),
                (key.Redo, "Ctrl+Y"),
                section="undo",
            ),
        ]
        undo = context.actions.add(rows, self)["undo"]
        self.title, self._length = label(role="title"), label(role="muted")
        self.keys = PaletteBar(palette)
        self.speaker = SpeakerBox(context, "Speaker of the recordings")
        advice = label("Press a digit to put each of them in one language from start to end.", "muted")
        suggest = button("Suggest languages", shared["suggest"].trigger, icon="sparkle")
        delete = button("Delete", shared["delete_recordings"].trigger, icon="trash", kind="danger")
        middle = column(
            column(self.title, self._length, spacing=2),
            Card(
                "Language",
                advice,
                row(self.keys, None, button("Undo", undo.trigger, icon="undo", kind="flat")),
            ),
            Card("Speaker", row(self.speaker, None)),
            row(suggest, export, None, delete),
            spacing=14,
        )
        self.setLayout(column(None, centred(middle, 720), None, margins=24))

    def describe(self) -> None:
        chosen = self._chosen()
        self.title.setText(f"{counted(len(chosen), 'recording')} selected")
        self._length.setText(f"{clock(sum(recording.seconds for recording in chosen))} in all")
        self.speaker.show_speakers({recording.speaker_id for recording in chosen})

    def _undo_or_redo(self, redo: bool) -> None:
        labels, ids = self._context.project.labels, [recording.id for recording in self._chosen()]
        self._context.jobs.start(
            lambda _: labels.undo_or_redo_among(ids, redo=redo),
            cancellable=False,
            on_finished=self._context.project_edited.emit,
        )
