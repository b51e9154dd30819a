"""The models that the window offers, loaded once and shared."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, Signal

from lingoscope.errors import LingoscopeError
from lingoscope.methods.registry import BUILT_IN, load_model, model_path
from lingoscope.progress import Monitor
from lingoscope_app.gui.settings import stored_list, user_settings

if TYPE_CHECKING:
    from lingoscope.methods.model import Model
    from lingoscope.project.project import Project

DEFAULT_MODEL = "fast"
_KEPT_LOADED = 3
_KEPT_FILES = 8


class ModelChoice(NamedTuple):
    """`key` is what `load_model` takes: a built-in model's name, or a path."""

    key: str
    name: str
    summary: str


class ModelLibrary(QObject):
    changed = Signal()
    """Emit this after changing the project's models."""

    encoder_installed = Signal()

    def __init__(self, open_project: Callable[[], "Project | None"]) -> None:
        super().__init__()
        self._open_project = open_project
        self._loaded: dict[tuple[Path, int], Model] = {}
        self._loading = threading.Lock()

    def choices(self) -> list[ModelChoice]:
        """The built-in models, the project's, and model files used lately."""
        kept = []
        if project := self._open_project():
            with suppress(LingoscopeError):  # with the project's disk unplugged, the others still work
                kept = [(str(model.path), model.name) for model in project.models.all()]
        files = [(path, Path(path).stem) for path in self._files() if path not in dict(kept)]
        return [ModelChoice(key, key.title(), summary) for key, summary in BUILT_IN.items()] + [
            ModelChoice(path, name, path) for path, name in kept + files
        ]

    def offers(self, key: str) -> bool:
        return key in BUILT_IN or any(choice.key == key for choice in self.choices())

    def name(self, key: str) -> str:
        return next((choice.name for choice in self.choices() if choice.key == key), Path(key).stem)

    def add_file(self, key: str) -> None:
        """Offer a model file from now on."""
        if not self.offers(key) and os.path.isfile(key):  # noqa: PTH113
            user_settings().setValue("model_files", [*self._files(), key][-_KEPT_FILES:])
            self.changed.emit()

    def load(self, key: str, monitor: Monitor) -> "Model":
        """Call this in a job, not on the window's thread."""
        path = model_path(key)
        version = (path, path.stat().st_mtime_ns)
        while not self._loading.acquire(timeout=0.1):
            monitor.check()
        try:
            model = self._loaded.pop(version, None) or load_model(key, monitor)
            self._loaded = dict([*self._loaded.items(), (version, model)][-_KEPT_LOADED:])
        finally:
            self._loading.release()
        return model

    def _files(self) -> list[str]:
        return [path for path in stored_list("model_files") if os.path.isfile(path)]  # noqa: PTH113
