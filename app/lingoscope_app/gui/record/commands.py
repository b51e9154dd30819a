"""What can be done with the recordings that are selected in the list, and the menus that offer it."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QPushButton

from lingoscope.project.records import Recording
from lingoscope_app.gui.actions import Action
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.project import recordings
from lingoscope_app.gui.project.commands import AS_TIER, EXPORTS
from lingoscope_app.gui.project.exports import export
from lingoscope_app.gui.record import importing
from lingoscope_app.gui.record.recording_list import RecordingList
from lingoscope_app.gui.widgets import dialogs
from lingoscope_app.gui.widgets.basics import menu_button, pop_up

_FOR_ONE = ("import_labels", "rename_recording", "export_tier", "identify_recording")
_FOR_ANY = ("suggest", "find_speakers", "delete_recordings", *(f"export_{kind}" for kind in EXPORTS))
_IN_MENU = (
    "suggest",
    "find_speakers",
    "import_labels",
    "identify_recording",
    "rename_recording",
    "delete_recordings",
)


class RecordingCommands:
    """`show` selects recordings by id, and `save` saves what is still being typed."""

    def __init__(
        self,
        context: AppContext,
        chosen: Callable[[], list[Recording]],
        show: Callable[[list[int]], object],
        save: Callable[[], object],
    ) -> None:
        self._context, self._chosen, self._show, self._save = context, chosen, show, save

    def rows(self) -> list[Action]:
        context, chosen, key = self._context, self._chosen, QKeySequence.StandardKey
        opening, one = partial(Action, section="open"), partial(Action, section="recording")
        return [
            opening("add_recordings", "File", "Add recordings…", partial(self._add, True), key.Open),
            opening("link_recordings", "File", "Link recordings without copying…", partial(self._add, False)),
            one("import_labels", "File", "Import labels…", self.import_labels, "Ctrl+I"),
            *(
                one(
                    f"export_{kind}",
                    "File/Export the selected recordings",
                    text,
                    partial(self._export, kind),
                    "Ctrl+E" if kind == "textgrid" else (),
                    sheet_text="Export a TextGrid",
                )
                for kind, text in {**EXPORTS, "tier": AS_TIER}.items()
            ),
            one("rename_recording", "Edit", "Rename the recording…", self._rename, "F2"),
            one(
                "delete_recordings",
                "Edit",
                "Delete the recording",
                lambda: recordings.delete(context, chosen()),
            ),
            one("identify_recording", "View", "Open in Identify", lambda: context.identify(chosen()[0].path)),
        ]

    def import_labels(self, path: Path | None = None) -> None:
        if len(chosen := self._chosen()) != 1:
            self._context.notify("Select the one recording that these labels belong to first.", "warning")
        elif path := path or dialogs.choose_file(self._context.window, "Import labels", importing.FILTER):
            importing.import_file(self._context, chosen[0], path)

    def set_speaker(self, speaker_id: int | None) -> None:
        ids = [recording.id for recording in self._chosen()]
        self._context.project.recordings.set_speaker(ids, speaker_id)
        self._context.project_edited.emit()

    def _add(self, copy: bool) -> None:
        if paths := dialogs.choose_files(self._context.window, "Add recordings to the project"):
            recordings.add(self._context, paths, self._show, copy=copy)

    def _rename(self) -> None:
        recordings.RenameDialog(self._context, self._chosen()[0]).open()

    def _export(self, kind: str) -> None:
        self._save()
        export(self._context, kind, self._chosen())


def follow_selection(commands: Mapping[str, QAction], count: int) -> None:
    for name in (*_FOR_ONE, *_FOR_ANY):
        commands[name].setEnabled(count == 1 if name in _FOR_ONE else count > 0)


def export_button(commands: Mapping[str, QAction]) -> QPushButton:
    made = menu_button("Export", "export", [commands[f"export_{kind}"] for kind in (*EXPORTS, "tier")])
    for first_of_group in ("export_textgrid_per_speaker", "export_clips", "export_tier"):
        made.menu().insertSeparator(commands[first_of_group])
    return made


def show_menu(listed: RecordingList, place: QPoint, commands: Mapping[str, QAction], digits: int) -> None:
    """Several recordings can also be labelled whole."""
    if listed.chosen:
        labelling = [f"digit_{n + 1}" for n in range(digits)] if len(listed.chosen) > 1 else []
        pop_up(listed.viewport(), place, [commands[name] for name in (*labelling, *_IN_MENU)])
