"""What was deleted from the project, until it is erased for good."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QAbstractItemView, QDialogButtonBox, QTreeWidgetItem

from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.widgets import dialogs
from lingoscope_app.gui.widgets.basics import button, row
from lingoscope_app.gui.widgets.forms import Sheet
from lingoscope_app.gui.widgets.items import (
    boxed_table,
)


class TrashDialog(Sheet):
    def __init__(self, context: AppContext) -> None:
        super().__init__(
            context.window, "Trash", "What you delete stays in the project until you empty this."
        )
        self._context = context
        self._restorers: list[Callable[[], None]] = []
        self.table = boxed_table("Deleted items", "Name", "Kind")
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.restore_button = button("Restore", self._restore, icon="undo")
        self.empty_button = button("Empty the trash…", self._empty, kind="danger")
        self.body.addWidget(self.table)
        self.body.addLayout(row(self.restore_button, self.empty_button, None, self.buttons))
        self.buttons.addButton(QDialogButtonBox.StandardButton.Close)
        self._fill()

    def _fill(self) -> None:
        project = self._context.project
        self.table.clear()
        self._restorers.clear()
        for kind, rows in (
            ("Recording", project.recordings),
            ("Model", project.models),
            ("Result", project.results),
            ("Speaker", project.speakers),
        ):
            for deleted in rows.deleted():
                QTreeWidgetItem(self.table, [deleted.name, kind])
                self._restorers.append(partial(rows.restore, deleted.id))
        self.table.setCurrentIndex(self.table.model().index(0, 0))
        self.restore_button.setEnabled(bool(self._restorers))
        self.empty_button.setEnabled(len(self._restorers) > len(project.speakers.deleted()))

    def _restore(self) -> None:
        with self._context.project.transaction():
            for index in self.table.selectionModel().selectedRows():
                self._restorers[index.row()]()
        self._changed()

    def _empty(self) -> None:
        question = (
            "Erase the deleted recordings, their labels, and the deleted models and results for good? "
            "Originals outside the project are not touched."
        )
        if dialogs.confirm(self, question, "Erase"):
            project = self._context.project
            self._context.jobs.start(
                lambda _: project.empty_trash(), owner=self, cancellable=False, on_finished=self._changed
            )

    def _changed(self) -> None:
        self._fill()
        self._context.project_edited.emit()
        self._context.models.changed.emit()
