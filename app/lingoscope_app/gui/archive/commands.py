"""The archive's commands: managing it, identifying rows again, teaching, and taking rows elsewhere."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QLineEdit, QWidget

from lingoscope.archive.archive import Archive
from lingoscope.archive.teaching import reviewed_clips
from lingoscope.progress import Monitor
from lingoscope.project.names import checked_name
from lingoscope.wording import counted
from lingoscope_app.gui.actions import Action
from lingoscope_app.gui.archive.exports import ArchiveExports
from lingoscope_app.gui.archive.rows import ArchiveRow, ArchiveRows
from lingoscope_app.gui.archive.run import ArchiveRun
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.widgets import dialogs
from lingoscope_app.gui.widgets.forms import FormDialog

_THOROUGH = "accurate"
_IN_SCOPE = {
    "accurate": "Run Accurate on {}",
    "again": "Identify {} again",
    "add": "Add {} to the project",
    "copy": "Copy {} by language…",
    "tags": "Write corrected tags into copies of {}…",
    "remove": "Remove {} from the archive…",
}


class ArchiveCommands(QObject):
    taught = Signal(str)
    """The user wants this new model for the archive."""

    def __init__(
        self,
        context: AppContext,
        parent: QWidget,
        run: ArchiveRun,
        rows: ArchiveRows,
        scope: Callable[[], Sequence[ArchiveRow]],
    ) -> None:
        super().__init__(parent)
        self._context, self._parent, self._run, self._rows, self._scope = context, parent, run, rows, scope
        self._exports = ArchiveExports(context, parent)

    @property
    def _archive(self) -> Archive:
        assert self._run.archive
        return self._run.archive

    def action_rows(self) -> list[Action]:
        run, scope, exports = self._run, self._scope, self._exports

        def row(menu: str, name: str, text: str, work: Callable[[], object], **more: Any) -> Action:
            return Action(
                f"archive-{name}",
                menu,
                text or _IN_SCOPE[name].format("the rows"),
                work,
                section="archive",
                **more,
            )

        managing, on_file, on_model = (partial(row, menu) for menu in ("File/Archive", "File", "Model"))
        return [
            managing("folder", "Add a folder to this archive…", self._add_folder),
            managing("scan", "Look for new and changed files", run.add, keys="Ctrl+Shift+R"),
            managing("locate", "Locate its folder…", self.locate),
            managing("rename", "Rename…", lambda: _RenameDialog(self._parent, run).open()),
            managing("close", "Close the archive", run.close, keys=QKeySequence.StandardKey.Close),
            managing("delete", "Delete the archive…", self._delete),
            on_file(
                "export",
                "Export the catalogue…",
                lambda: exports.catalogue(scope(), self._archive),
                keys="Ctrl+E",
            ),
            on_file("add", "", lambda: exports.add_to_project(scope()), keys="Ctrl+D"),
            on_file("copy", "", lambda: exports.copy(scope())),
            on_file("tags", "", lambda: exports.write_tags(scope())),
            on_file("remove", "", self._remove),
            on_model(
                "accurate-unsure",
                "Run Accurate on the unsure recordings",
                lambda: self._thoroughly(self._having("unsure")),
            ),
            on_model("accurate", "", lambda: self._thoroughly(scope())),
            on_model("again", "", lambda: run.identify_again(scope(), self._archive.setup)),
            on_model("teach", "Teach the model what you reviewed", self._teach),
        ]

    def word_actions(self, actions: Mapping[str, QAction], in_scope: int) -> None:
        for name, text in _IN_SCOPE.items():
            actions[f"archive-{name}"].setText(text.format(counted(in_scope, "recording")))
        unsure = counted(self._rows.states["unsure"], "unsure recording")
        actions["archive-accurate-unsure"].setText(f"Run Accurate on the {unsure}")

    def locate(self) -> None:
        if folder := dialogs.choose_folder(self._parent, "Choose where the archive's folder is now"):
            self._run.relocate(folder)

    def identify_all_again(self) -> None:
        self._run.identify_again(list(self._rows.rows.values()), self._archive.setup)

    def hear_in_full(self) -> None:
        self._run.identify_again(self._having("sampled"), self._archive.setup._replace(quick=False))

    def _having(self, state: str) -> list[ArchiveRow]:
        return [row for row in self._rows.rows.values() if state in row.states]

    def _thoroughly(self, rows: Sequence[ArchiveRow]) -> None:
        self._run.identify_again(rows, self._archive.setup._replace(model=_THOROUGH))

    def _add_folder(self) -> None:
        if folder := dialogs.choose_folder(self._parent, "Add a folder to this archive"):
            self._run.add([folder])

    def _delete(self) -> None:
        lost = _decisions_lost(self._having("reviewed"))
        question = f"Delete the archive “{self._archive.title}”?{lost} The recordings stay where they are."
        if dialogs.confirm(self._parent, question, "Delete"):
            self._run.close(delete=True)

    def _remove(self) -> None:
        rows = list(self._scope())
        question = (
            f"Remove {counted(len(rows), 'recording')} from the archive?{_decisions_lost(rows)} No file is "
            "deleted, and those still in the archive's folders come back when it next looks for new files."
        )
        if dialogs.confirm(self._parent, question, "Remove"):
            self._run.remove(rows)

    def _teach(self) -> None:
        context, archive = self._context, self._archive
        project, key = context.project, archive.setup.model
        name = f"{context.models.name(key)} + {archive.title}"[:200]

        def work(monitor: Monitor) -> tuple[str, str]:
            from lingoscope.training.train import train

            clips = reviewed_clips(archive.all_entries())
            model = train(clips, extend=context.models.load(key, monitor), monitor=monitor)
            saved = project.models.add(model, name)
            files = counted(len({clip.path for clip in clips}), "reviewed recording")
            return str(
                saved.path
            ), f"“{saved.name}” has learned from {files}, and is in the project's library."

        def done(outcome: tuple[str, str]) -> None:
            context.models.changed.emit()
            context.notify(outcome[1], offer=("Use it here", lambda: self.taught.emit(outcome[0])))

        context.when_installed(
            key, lambda: context.jobs.start(work, title="Teaching", key=self, on_done=done)
        )


def _decisions_lost(rows: Sequence[ArchiveRow]) -> str:
    count = sum(bool(row.entry.decisions) for row in rows)
    return f" What you decided about {counted(count, 'recording')} will be lost." if count else ""


class _RenameDialog(FormDialog):
    def __init__(self, parent: QWidget, run: ArchiveRun) -> None:
        super().__init__(parent, "Rename the archive", "", "Rename")
        assert run.archive
        self._run, self._archive, self.name = run, run.archive, QLineEdit(run.archive.title)
        self.name.setAccessibleName("Name")
        self.name.selectAll()
        self.form.addRow("Name", self.name)

    def apply(self) -> None:
        self._archive.configure(title=checked_name(self.name.text(), "catalogue"))
        self._run.changed.emit()
