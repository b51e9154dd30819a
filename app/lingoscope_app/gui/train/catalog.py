"""What is known of the built-in models and those of the open project."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from lingoscope.errors import LingoscopeError
from lingoscope.methods.registry import BUILT_IN, model_path
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.widgets.choosers import Choice

if TYPE_CHECKING:
    from lingoscope.methods.model_file import ModelInfo
    from lingoscope.project.project import Project
    from lingoscope.project.records import LibraryModel


@dataclass(frozen=True)
class CatalogModel:
    """`key` is what `load_model` takes. A built-in model has no `record`, and a damaged one no `info`."""

    key: str
    name: str
    path: Path
    record: "LibraryModel | None"
    info: "ModelInfo | None"
    problem: str = ""


class Catalog(QObject):
    changed = Signal()

    def __init__(self, context: AppContext, parent: QObject) -> None:
        super().__init__(parent)
        self._context = context
        self.entries: list[CatalogModel] = []
        context.models.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        project = self._context.project_if_any()
        self._context.jobs.start(lambda _: _entries(project), key=self, owner=self, on_done=self._take)

    def find(self, key: str | None) -> CatalogModel | None:
        return next((entry for entry in self.entries if entry.key == key), None)

    def _take(self, entries: list[CatalogModel]) -> None:
        self.entries = entries
        self.changed.emit()


class BaseChoice(Choice):
    """The built-in models and their extensions. `nothing` names the choice of none."""

    def __init__(self, catalog: Catalog, nothing: str = "") -> None:
        super().__init__("Model to extend")
        self._catalog, self._nothing = catalog, nothing
        self.fit_letters(20)
        catalog.changed.connect(self._fill)
        self._fill()

    def _fill(self) -> None:
        chosen = self.currentData()
        self.clear()
        if self._nothing:
            self.addItem(self._nothing, None)
        for entry in self._catalog.entries:
            if entry.info and (entry.record is None or "extends" in entry.info.details):
                self.addItem(entry.name, entry.key)
        self.show_value(chosen)


def _entries(project: "Project | None") -> list[CatalogModel]:
    kept = reversed(project.models.all()) if project else ()
    return [
        *(_entry(str(record.path), record.name, record.path, record) for record in kept),
        *(_entry(key, key.title(), model_path(key), None) for key in BUILT_IN),
    ]


def _entry(key: str, name: str, path: Path, record: "LibraryModel | None") -> CatalogModel:
    from lingoscope.methods.model_file import read_info

    try:
        return CatalogModel(key, name, path, record, read_info(path))
    except LingoscopeError as error:
        return CatalogModel(key, name, path, record, None, str(error))
