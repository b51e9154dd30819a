"""A workspace's model and candidate languages, as plain state."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal

from lingoscope.methods.neural.installation import missing_encoders
from lingoscope.methods.registry import model_path
from lingoscope_app.gui.jobs import JobRunner
from lingoscope_app.gui.models import DEFAULT_MODEL, ModelLibrary
from lingoscope_app.gui.settings import stored_list, stored_text, user_settings


@dataclass(frozen=True)
class ChosenModel:
    """A model, as far as its file's header tells, and the languages that it may answer."""

    key: str
    method: str = ""
    candidates: tuple[str, ...] = ()
    needs_install: bool = False
    problem: str = ""
    labels: tuple[str, ...] = ()

    @property
    def ready(self) -> bool:
        return not (self.needs_install or self.problem)


class ModelSelection(QObject):
    """With a `name`, the choice is kept in the user's settings under it.

    A clip from another workspace brings its own choice, which is only borrowed and never kept.
    """

    changed = Signal()

    def __init__(self, models: ModelLibrary, jobs: JobRunner, name: str | None = None) -> None:
        super().__init__()
        self.models, self._jobs, self._name = models, jobs, name
        self.own_key = stored_text(f"{name}/model", DEFAULT_MODEL) if name else DEFAULT_MODEL
        self.own_languages = tuple(stored_list(f"{name}/languages") if name else ())
        self.key, self.languages = self.own_key, self.own_languages
        """What is in use. No languages means all, and those that the model lacks wait for one with them."""
        self._header: ChosenModel | None = None
        models.changed.connect(self._leave_lost_model)
        models.encoder_installed.connect(self.reload)
        self.reload()

    @property
    def chosen(self) -> ChosenModel | None:
        """None while a newly chosen model's header is being read."""
        return self._header and replace(self._header, candidates=self.limited_to or self.labels)

    @property
    def labels(self) -> tuple[str, ...]:
        return self._header.candidates if self._header else ()

    @property
    def limited_to(self) -> tuple[str, ...] | None:
        """The candidates, or None if they are all of the model's languages."""
        return tuple(label for label in self.labels if label in self.languages) or None

    def set_model(self, key: str) -> None:
        self.own_key = key
        self._store("model", key)
        self.borrow(key, self.languages)

    def set_languages(self, languages: Iterable[str] | None) -> None:
        self.own_languages = tuple(languages or ())
        self._store("languages", list(self.own_languages))
        self.borrow(self.key, self.own_languages)

    def borrow(self, key: str, languages: Iterable[str] | None) -> None:
        """Use these until `restore`."""
        old_key, old_languages = self.key, self.languages
        self.key, self.languages = key, tuple(languages or ())
        if key != old_key:
            self.reload()
        elif self.languages != old_languages:
            self.changed.emit()

    def restore(self) -> None:
        self.borrow(self.own_key, self.own_languages)

    def reload(self) -> None:
        self._header = None
        self.models.add_file(self.key)
        if not self.models.offers(self.key):
            self.own_key = self.own_key if self.models.offers(self.own_key) else DEFAULT_MODEL
            self.key = self.own_key
        key = self.key
        self._jobs.start(
            lambda _: _read_header(key),
            key=self,
            owner=self,
            on_done=self._take_header,
            on_error=lambda text: self._take_header(ChosenModel(key, problem=text)),
        )
        self.changed.emit()

    def _leave_lost_model(self) -> None:
        if not self.models.offers(self.key):
            self.reload()

    def _take_header(self, header: ChosenModel) -> None:
        self._header = header
        self.changed.emit()

    def _store(self, setting: str, value: object) -> None:
        if self._name:
            user_settings().setValue(f"{self._name}/{setting}", value)


def _read_header(key: str) -> ChosenModel:
    from lingoscope.methods.model_file import read_info

    info = read_info(model_path(key))
    return ChosenModel(key, info.method, info.labels, bool(missing_encoders(key)), labels=info.labels)
