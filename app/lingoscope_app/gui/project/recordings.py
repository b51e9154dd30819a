"""Adding, finding, renaming, labelling and deleting whole recordings."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QLineEdit

from lingoscope.audio.formats import audio_files
from lingoscope.errors import AudioError, UsageError
from lingoscope.languages import display_name
from lingoscope.progress import Monitor
from lingoscope.project.editing import label_whole
from lingoscope.project.records import Recording
from lingoscope.wording import counted
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.widgets.forms import FormDialog

_NAMED_PROBLEMS = 3


def named(recordings: Sequence[Recording]) -> str:
    return f"“{recordings[0].name}”" if len(recordings) == 1 else counted(len(recordings), "recording")


def add(
    context: AppContext, paths: Sequence[Path], then: Callable[[list[int]], object], *, copy: bool
) -> None:
    """`then` gets the ids of those that were added, also if the rest was cancelled."""
    project = context.project
    added: list[int] = []
    problems: list[str] = []

    def work(monitor: Monitor) -> None:
        files = [file for path in paths for file in (audio_files(path) if path.is_dir() else [path])]
        if not files:
            raise UsageError(f"{paths[0]} holds no audio files.")
        for index, file in enumerate(files):
            part = monitor.part(index / len(files), (index + 1) / len(files))
            try:
                added.append(project.recordings.add(file, copy=copy, monitor=part).id)
            except AudioError as error:
                problems.append(str(error))

    def finish() -> None:
        if problems:
            more = f" And {len(problems) - _NAMED_PROBLEMS} more." * (len(problems) > _NAMED_PROBLEMS)
            told = " ".join(problems[:_NAMED_PROBLEMS]) + more
            context.notify(f"Added {counted(len(added), 'recording')}. {told}", "warning")
        if project is context.project:
            context.project_edited.emit()
            then(added)

    context.jobs.start(work, title="Adding recordings", on_finished=finish)


def find_moved(context: AppContext, place: Path) -> None:
    """Every missing recording is looked for, so one search mends a moved folder."""
    recordings = context.project.recordings

    def work(monitor: Monitor) -> tuple[list[Recording], list[Recording]]:
        found = recordings.find_moved(place, monitor)
        if found and place.is_file():
            found += recordings.find_moved(place.parent, monitor)
        return found, recordings.missing() + recordings.changed()

    def tell(outcome: tuple[list[Recording], list[Recording]]) -> None:
        found, missing = outcome
        text = f"Found {named(found)}." if found else f"{place} has nothing with the same content."
        context.notify(
            text + f" Still missing: {named(missing)}." * bool(missing), "warning" if missing else "info"
        )

    context.jobs.start(work, title="Searching", on_done=tell, on_finished=context.project_edited.emit)


def keep_labels(context: AppContext, recording: Recording) -> None:
    """The user's word that a changed file still holds the speech that was labelled."""
    table = context.project.recordings
    context.jobs.start(
        lambda monitor: table.accept_contents(recording.id, monitor),
        title="Reading the recording",
        on_finished=context.project_edited.emit,
    )


def delete(context: AppContext, recordings: Sequence[Recording]) -> None:
    table, ids = context.project.recordings, [recording.id for recording in recordings]

    def restore() -> None:
        table.restore(*ids)
        context.project_edited.emit()

    table.delete(*ids)
    context.project_edited.emit()
    context.notify(f"Moved {named(recordings)} to the project's trash.", offer=("Undo", restore))


def label(context: AppContext, recordings: Sequence[Recording], language: str) -> None:
    project = context.project
    context.jobs.start(
        lambda _: label_whole(project, [recording.id for recording in recordings], language),
        cancellable=False,
        on_done=lambda _: context.notify(f"Labelled {named(recordings)} as {display_name(language)}."),
        on_finished=context.project_edited.emit,
    )


class RenameDialog(FormDialog):
    def __init__(self, context: AppContext, recording: Recording) -> None:
        super().__init__(
            context.window, "Rename", "Exports take this name. The audio file keeps its own.", "Rename"
        )
        self._context, self._id = context, recording.id
        self.name = QLineEdit(recording.name)
        self.name.setAccessibleName("Name")
        self.name.selectAll()
        self.form.addRow("Name", self.name)
        self.name.setFocus()

    def apply(self) -> None:
        self._context.project.recordings.rename(self._id, self.name.text())
        self._context.project_edited.emit()
