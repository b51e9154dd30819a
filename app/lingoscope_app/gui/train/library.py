"""The model library: what each model knows and was trained on; rename, delete, export and import."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem, QWidget

from lingoscope.files import safe_name, write_file
from lingoscope.methods.model_file import SUFFIX
from lingoscope.methods.registry import BUILT_IN
from lingoscope.training.description import data_text, held_out_accuracy
from lingoscope.training.targets import label_names
from lingoscope.wording import counted
from lingoscope_app.gui.actions import Action
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.train.catalog import Catalog, CatalogModel
from lingoscope_app.gui.train.model_details import ModelDetails
from lingoscope_app.gui.widgets import dialogs
from lingoscope_app.gui.widgets.basics import action_button, button, column, label, row, tooltip
from lingoscope_app.gui.widgets.items import (
    RIGHT,
    set_up_table,
)
from lingoscope_app.gui.widgets.panels import Frame

if TYPE_CHECKING:
    from lingoscope.project.records import LibraryModel


_COLUMNS = {"Name": 0, "Method": 104, "Tells apart": 118, "Training data": 0, "Held out": 76}
_SCORE = 4


class LibraryPage(QWidget):
    """`bar` belongs in the workspace's toolbar."""

    use_requested = Signal(str)
    evaluate_requested = Signal(str)

    def __init__(self, context: AppContext, catalog: Catalog) -> None:
        super().__init__()
        self._context, self._catalog = context, catalog
        self._shown: list[CatalogModel] = []
        self.list = set_up_table(QTreeWidget(), "Models", _COLUMNS, right=(_SCORE,))
        self.list.setEditTriggers(self.list.EditTrigger.NoEditTriggers)
        self._actions = context.actions.add(
            [
                Action("import-model", "Model", "Import…", self._choose_files, "Ctrl+O", "download"),
                Action("export-model", "Model", "Export…", self._export, "Ctrl+E", "export"),
                Action("rename-model", "Model", "Rename", self._edit_name, "F2", "edit"),
                Action("delete-model", "Model", "Delete", self._delete, "Del", "trash"),
            ],
            owner=self,
        )
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.list.addActions(list(self._actions.values())[1:])
        self.bar = QWidget()
        self.bar.setLayout(row(*(action_button(action, text=True) for action in self._actions.values())))
        self.use_button = button("Use in Identify", self._use, icon="waveform", kind="primary")
        self.evaluate_button = button(
            "Evaluate", lambda: self.evaluate_requested.emit(self.entry.key), icon="matrix"
        )
        self.details = ModelDetails(self.use_button, self.evaluate_button)
        self._hint = label("Models that you train, teach or import are kept here, in the project.", "muted")
        card = Frame("card")
        card.setLayout(column(self.list, row(None, self._hint, None), margins=8))
        layout = row(column(card, margins=12), self.details, spacing=0)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.list.currentItemChanged.connect(self._show_current)
        self.list.itemDoubleClicked.connect(lambda: self.use_button.click())
        self.list.itemChanged.connect(self._rename)
        catalog.changed.connect(self._fill)
        self._fill()

    @property
    def entry(self) -> CatalogModel:
        return self._shown[self.list.currentIndex().row()]

    def import_files(self, paths: Sequence[Path]) -> None:
        project = self._context.project
        for path in paths:
            self._context.jobs.start(
                lambda _, path=path: project.models.add(path, path.stem),  # type: ignore[misc]
                title=f"Importing {path.name}",
                cancellable=False,
                on_done=self._imported,
            )

    def _imported(self, record: "LibraryModel") -> None:
        self._context.models.changed.emit()
        self._context.notify(f"Imported “{record.name}”.")

    def _fill(self) -> None:
        """A model that is new is chosen, and otherwise the choice stays."""
        known, position = {entry.key for entry in self._shown}, max(self.list.currentIndex().row(), 0)
        chosen = self.entry.key if self._shown else None
        self.list.clear()
        self._shown = self._catalog.entries
        self.list.addTopLevelItems([_item(entry) for entry in self._shown])
        keys = [entry.key for entry in self._shown]
        wanted = [key for key in keys if key not in known] + [key for key in keys if key == chosen]
        position = keys.index(wanted[0]) if wanted else min(position, len(keys) - 1)
        if item := self.list.topLevelItem(position):
            self.list.setCurrentItem(item)
        self._hint.setVisible(not any(entry.record for entry in self._shown))
        self._show_current()

    def _show_current(self) -> None:
        entry = self.entry if self.list.currentItem() else None
        self.details.show_entry(entry)
        for control in (self.use_button, self.evaluate_button, self._actions["export-model"]):
            control.setEnabled(bool(entry and entry.info))
        for name in ("rename-model", "delete-model"):
            self._actions[name].setEnabled(bool(entry and entry.record))

    def _use(self) -> None:
        self.use_requested.emit(self.entry.key)

    def _choose_files(self) -> None:
        if paths := dialogs.choose_files(self, "Import models", dialogs.MODEL_FILTER):
            self.import_files(paths)

    def _export(self) -> None:
        entry = self.entry
        if path := dialogs.choose_save_path(
            self, "Export the model", safe_name(entry.name) + SUFFIX, dialogs.MODEL_FILTER
        ):
            self._context.jobs.start(
                lambda _: write_file(path, entry.path.read_bytes()),
                title=f"Exporting {entry.name}",
                cancellable=False,
                on_done=lambda _: self._context.notify(f"Exported “{entry.name}” to {path}."),
            )

    def _edit_name(self) -> None:
        self.list.edit(self.list.currentIndex().siblingAtColumn(0))

    def _rename(self, item: QTreeWidgetItem) -> None:
        record = self._shown[self.list.indexOfTopLevelItem(item)].record
        assert record
        models, name = self._context.project.models, item.text(0)
        self._change(lambda: models.rename(record.id, name))

    def _delete(self) -> None:
        record, models = self.entry.record, self._context.project.models
        assert record
        undo = ("Undo", lambda: self._change(lambda: models.restore(record.id)))
        moved = f"Moved “{record.name}” to the project's trash."
        self._change(lambda: models.delete(record.id), lambda _: self._context.notify(moved, offer=undo))

    def _change(self, change: Callable[[], None], then: Callable[[None], None] | None = None) -> None:
        """In a job, because another window may hold the project for a while."""
        self._context.jobs.start(
            lambda _: change(), cancellable=False, on_done=then, on_finished=self._context.models.changed.emit
        )


def _item(entry: CatalogModel) -> QTreeWidgetItem:
    cells = [entry.name, "", "", entry.problem if entry.record else f"Built in: {BUILT_IN[entry.key]}", ""]
    if info := entry.info:
        accuracy = held_out_accuracy(info)
        labels = (
            label_names(info.labels, info.target)
            if len(info.labels) <= 3
            else counted(len(info.labels), info.target)
        )
        data = data_text(info) if entry.record else cells[3]
        cells[1:] = info.method, labels, data, "–" if accuracy is None else f"{accuracy:.0%}"
    item = QTreeWidgetItem(cells)
    item.setSizeHint(0, QSize(0, 34))
    item.setTextAlignment(_SCORE, RIGHT)
    for number, text in enumerate(cells):
        item.setToolTip(number, tooltip(text))
    if entry.record:
        item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
    return item
