"""Choosing methods, with a form for each that is built from its settings."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QSpinBox, QWidget

from lingoscope.methods.registry import METHODS
from lingoscope.training.settings import Setting, Value, describe, presets, resolve
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.settings import stored_list
from lingoscope_app.gui.train.catalog import BaseChoice, Catalog
from lingoscope_app.gui.widgets.basics import button, column, icon_button, label, row, tooltip
from lingoscope_app.gui.widgets.choosers import Choice
from lingoscope_app.gui.widgets.panels import Frame, scrolling

_LARGEST_INT = 2**31 - 1
_CONTROL_WIDTH = 128
_CUSTOM = "custom"
_FIRST = "neural"


class Description(NamedTuple):
    settings: list[Setting]
    presets: Mapping[str, Mapping[str, Value]]


class SettingsForm(QWidget):
    """The preset follows the values: it reads Custom once they match none."""

    changed = Signal()

    def __init__(self, method: str, description: Description, base: BaseChoice | None) -> None:
        super().__init__()
        self._presets = description.presets
        self.base = base
        names: dict[object, str] = {name: name.capitalize() for name in description.presets}
        self.preset = Choice(f"Preset for {method}", names)
        self.preset.setPlaceholderText(_CUSTOM.title())
        self.preset.activated.connect(self._apply_preset)
        self.controls = {setting.name: self._control(setting) for setting in description.settings}
        rows: list[tuple[str, QWidget, str]] = [("Add the languages to", base, "")] if base else []
        rows += [("Preset", self.preset, "")] if len(names) > 1 else []
        for setting in description.settings:
            words = re.split(r"[.;:] ", setting.help)[0].rstrip(".") or setting.name
            hint = f"{setting.help.rstrip('.')}.\n{setting.name}: {setting.allowed}"
            rows.append((words, self.controls[setting.name], hint))
        grid = QGridLayout(self)
        grid.setContentsMargins(23, 6, 0, 6)
        grid.setColumnStretch(0, 1)
        for number, (words, control, hint) in enumerate(rows):
            caption = label(words, "small", wrap=True)
            for column_number, widget in enumerate((caption, control)):
                widget.setToolTip(tooltip(hint))
                grid.addWidget(widget, number, column_number)
            control.setAccessibleName(f"{method}: {words}")
            control.setFixedWidth(_CONTROL_WIDTH)
            control.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            control.installEventFilter(self)
        self.preset.setCurrentIndex(0)
        self._apply_preset()

    @property
    def values(self) -> dict[str, object]:
        return {name: _value(control) for name, control in self.controls.items()}

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Scrolling the panel must not turn the controls that pass under the pointer."""
        if event.type() == QEvent.Type.Wheel and isinstance(watched, QWidget) and not watched.hasFocus():
            event.ignore()
            return True
        return False

    def _control(self, setting: Setting) -> QWidget:
        if setting.choices:
            choice = Choice(setting.name, {value: str(value) for value in setting.choices})
            choice.currentIndexChanged.connect(self._match_preset)
            return choice
        if isinstance(setting.default, bool):
            box = QCheckBox()
            box.toggled.connect(self._match_preset)
            return box
        if isinstance(setting.default, int):
            spin = QSpinBox()
            spin.setRange(int(setting.minimum or 0), int(setting.maximum or _LARGEST_INT))
            spin.valueChanged.connect(self._match_preset)
            return spin
        edit = QLineEdit()
        edit.textChanged.connect(self._match_preset)
        return edit

    def _apply_preset(self) -> None:
        index = self.preset.currentIndex()
        for name, value in self._presets[self.preset.currentData()].items():
            _set_value(self.controls[name], value)
        self.preset.setCurrentIndex(index)
        self.changed.emit()

    def _match_preset(self) -> None:
        shown = {name: str(value) for name, value in self.values.items()}
        same = [
            {name: str(value) for name, value in each.items()} == shown for each in self._presets.values()
        ]
        self.preset.setCurrentIndex(same.index(True) if any(same) else -1)
        self.changed.emit()


def _value(control: QWidget) -> object:
    """Through Qt's own name for what a control holds."""
    if isinstance(control, Choice):
        return control.currentData()
    return control.property(str(control.metaObject().userProperty().name()))


def _set_value(control: QWidget, value: Value) -> None:
    if isinstance(control, Choice):
        control.setCurrentIndex(control.findData(value))
    else:
        control.setProperty(str(control.metaObject().userProperty().name()), value)


class MethodRow(QWidget):
    def __init__(self, method: str, context: AppContext, catalog: Catalog) -> None:
        super().__init__()
        self.method, self._context, self._catalog = method, context, catalog
        self.form: SettingsForm | None = None
        self.box = QCheckBox(method)
        self.box.setAccessibleName(f"Train {method}")
        self.box.setStyleSheet("font-weight: 600")
        self._preset = label(role="small")
        self.settings_button = icon_button("settings", f"Settings of {method}", self._toggle_form)
        self.settings_button.setCheckable(True)
        summary = label(METHODS[method].summary, "small", wrap=True)
        summary.setContentsMargins(23, 0, 0, 0)
        self._body = column(row(self.box, None, self._preset, self.settings_button), summary, spacing=0)
        self.setLayout(self._body)

    @property
    def variant(self) -> str:
        """The preset's name, unless it is the default."""
        name = (self.form.preset.currentData() or _CUSTOM) if self.form else "default"
        return "" if name == "default" else str(name)

    def options(self) -> dict[str, Any]:
        """Keywords for `train`. Raises `UsageError` for a value that is not allowed."""
        if self.form is None:
            return {"method": self.method}
        base = self.form.base.currentData() if self.form.base else None
        return {"method": self.method, "settings": resolve(self.method, self.form.values), "extend": base}

    def _toggle_form(self) -> None:
        if self.form:
            self.form.setVisible(self.settings_button.isChecked())
        else:  # describing a method imports it, which is slow
            method = self.method
            self._context.jobs.start(
                lambda _: _described(method), key=self, owner=self, on_done=self._add_form
            )

    def _add_form(self, description: Description) -> None:
        base = BaseChoice(self._catalog, "No model") if self.method == "neural" else None
        self.form = SettingsForm(self.method, description, base)
        self.form.changed.connect(self._note_change)
        self._body.addWidget(self.form)
        previous: QWidget = self.settings_button
        for control in filter(None, (base, self.form.preset, *self.form.controls.values())):
            if control.parent():
                QWidget.setTabOrder(previous, control)
                previous = control
        self._toggle_form()

    def _note_change(self) -> None:
        self._preset.setText(self.variant)
        self.box.setChecked(True)


def _described(method: str) -> Description:
    names = ("default", *presets(method))
    return Description(describe(method), {name: resolve(method, preset=name) for name in names})


class MethodsPanel(Frame):
    changed = Signal()

    def __init__(self, context: AppContext, catalog: Catalog) -> None:
        super().__init__("right")
        self._context = context
        self.setMinimumWidth(280)
        self.setMaximumWidth(330)
        order = sorted(METHODS, key=lambda method: method != _FIRST)
        self.rows = {method: MethodRow(method, context, catalog) for method in order}
        ticked = stored_list("train/methods") or [_FIRST]
        for method, each in self.rows.items():
            each.box.setChecked(method in ticked)
            each.box.toggled.connect(self._note_ticks)
        self.seed = QSpinBox(maximum=_LARGEST_INT)
        self.seed.setAccessibleName("Seed")
        self.seed.setToolTip("The same seed, corpus and settings give the same model.")
        self.seed.setFixedWidth(72)
        self.train_button = button("Train", icon="train", kind="primary")
        content = QWidget()
        content.setLayout(
            column(label("Methods", "heading"), *self.rows.values(), None, spacing=7, margins=14)
        )
        self.area = scrolling(content)
        buttons = row(label("Seed", "muted"), self.seed, 8, self.train_button, margins=(14, 10, 14, 12))
        buttons.setStretch(3, 1)
        footer = Frame("footer")
        footer.setLayout(buttons)
        self.setLayout(column(self.area, footer, spacing=0))

    @property
    def ticked(self) -> list[MethodRow]:
        return [each for each in self.rows.values() if each.box.isChecked()]

    def _note_ticks(self) -> None:
        self._context.settings.setValue("train/methods", [each.method for each in self.ticked])
        self.changed.emit()
