"""The models to tick, and for cross-validation the methods too."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QPoint, Signal
from PySide6.QtWidgets import QCheckBox, QSizePolicy, QWidget

from lingoscope.evaluation.contenders import Recipe
from lingoscope.methods.registry import BUILT_IN, METHODS
from lingoscope.project.names import unused
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.widgets import dialogs
from lingoscope_app.gui.widgets.basics import column, label, tooltip

_METHOD = "method "


class _WrappingBox(QCheckBox):
    """Qt's own cuts a long name off."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        words = label(name, wrap=True)
        words.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setLayout(column(words, margins=(24, 0, 0, 0)))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def hitButton(self, point: QPoint) -> bool:
        return self.rect().contains(point)


class ModelList(QWidget):
    """A key is a model's, or “method ” and a method's name. `after` precedes it in the Tab order."""

    changed = Signal()

    def __init__(self, context: AppContext, after: QWidget) -> None:
        super().__init__()
        self._context, self._after = context, after
        self.ticked = {"fast"}
        self._with_methods = False
        self.boxes: dict[str, QCheckBox] = {}
        self._rows = column(spacing=10)
        self.setLayout(column(self._rows, None, margins=(0, 4, 0, 0)))
        context.models.changed.connect(self._fill)

    @property
    def chosen(self) -> dict[str, str | Recipe]:
        """By name. The built-in models are spelled as the command spells them."""
        chosen: dict[str, str | Recipe] = {}
        for key, box in self.boxes.items():
            if box.isChecked():
                method = key.removeprefix(_METHOD)
                chosen[key if key in BUILT_IN else box.accessibleName()] = (
                    key if method == key else Recipe(method)
                )
        return chosen

    def tick(self, keys: Iterable[str]) -> None:
        self.ticked = set(keys)
        for key in self.ticked:
            self._context.models.add_file(key)
        self._fill()

    def add_file(self) -> None:
        if path := dialogs.choose_file(self, "Choose a model", dialogs.MODEL_FILTER):
            self.tick([*self.ticked, str(path)])

    def offer_methods(self, offered: bool) -> None:
        self._with_methods = offered
        self._fill()

    def _fill(self) -> None:
        choices = [(choice.key, choice.name, choice.summary) for choice in self._context.models.choices()]
        if self._with_methods:
            choices += [(_METHOD + name, f"New {name}", method.summary) for name, method in METHODS.items()]
        for box in self.boxes.values():
            box.hide()
            box.deleteLater()
        self.boxes, previous = {}, self._after
        names = set(BUILT_IN)
        for key, name, summary in choices:
            names.add(name := unused(name, names.__contains__))
            box = self.boxes[key] = _WrappingBox(name)
            box.setToolTip(tooltip(f"{name}\n{summary}"))
            box.setChecked(key in self.ticked)
            box.toggled.connect(partial(self._note_tick, key))
            self._rows.addWidget(box)
            QWidget.setTabOrder(previous, box)
            previous = box
        self.changed.emit()

    def _note_tick(self, key: str, ticked: bool) -> None:
        (self.ticked.add if ticked else self.ticked.discard)(key)
        self.changed.emit()
