"""The choice of model and candidates."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from lingoscope.methods.neural.encoders import missing_encoders
from lingoscope.methods.registry import model_path
from lingoscope_app.gui.settings import stored_list, stored_text
from lingoscope_app.gui.widgets.basics import column, label, row
from lingoscope_app.gui.widgets.choosers import ModelChooser
from lingoscope_app.gui.widgets.languages import LanguageChooser

if TYPE_CHECKING:
    from lingoscope_app.gui.context import AppContext


@dataclass(frozen=True)
class Listener:
    """A model, as far as its file's header tells, and the languages that it may answer."""

    key: str
    method: str = ""
    candidates: tuple[str, ...] = ()
    needs_install: bool = False
    problem: str = ""

    @property
    def ready(self) -> bool:
        return not (self.needs_install or self.problem)


class ListenerChoice(QWidget):
    """`listener` is None while a newly chosen model is being looked at. It is remembered under `name`."""

    changed = Signal()

    def __init__(self, context: "AppContext", name: str = "identify", *, stacked: bool = False) -> None:
        super().__init__()
        self._context, self._name = context, name
        self.listener: Listener | None = None
        self._found: Listener | None = None
        self.models, self.languages = ModelChooser(context), LanguageChooser()
        self.languages.setMinimumWidth(130)
        items = (label("Model", "small"), self.models, 4, label("Among", "small"), self.languages)
        self.setLayout(column(*items, spacing=4) if stacked else row(*items))
        self.models.set_key(stored_text(f"{name}/model", "fast"))
        self.languages.set_chosen(stored_list(f"{name}/languages"))
        self.models.changed.connect(self.look_again)
        context.encoder_installed.connect(self.look_again)
        self.languages.changed.connect(self._note_candidates)
        self.look_again()

    def look_again(self) -> None:
        key = self.models.key
        self._context.settings.setValue(f"{self._name}/model", key)
        self._announce(None)
        self._context.jobs.start(
            lambda _: _looked_at(key),
            key=self,
            owner=self,
            on_done=self._announce,
            on_error=lambda text: self._announce(Listener(key, problem=text)),
        )

    def _note_candidates(self) -> None:
        self._context.settings.setValue(f"{self._name}/languages", list(self.languages.chosen or ()))
        self._announce(self._found)

    def _announce(self, found: Listener | None) -> None:
        self._found = found
        if found:
            self.languages.set_available(found.candidates)
        self.listener = found and replace(found, candidates=self.languages.chosen or found.candidates)
        self.changed.emit()


def _looked_at(key: str) -> Listener:
    from lingoscope.methods.model_file import read_info

    info = read_info(model_path(key))
    return Listener(key, info.method, info.labels, bool(missing_encoders(key)))
