"""Choosing a model, or one of a few options."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QComboBox,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QStylePainter,
)

from lingoscope_app.gui.models import DEFAULT_MODEL, ModelLibrary
from lingoscope_app.gui.settings import stored_text, user_settings
from lingoscope_app.gui.widgets import dialogs
from lingoscope_app.gui.widgets.basics import button, row, tooltip
from lingoscope_app.gui.widgets.panels import Frame

_CHOICE_PADDING = 44  # the margins and the arrow
_WIDEST_NAME, _NEVER_SQUEEZED = 360, 200


class Choice(QComboBox):
    """A drop-down list of `{value: text}`."""

    def __init__(self, name: str, options: Mapping[Any, str] | None = None) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setItemDelegate(QStyledItemDelegate(self))  # the default one ignores the stylesheet
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMaxVisibleItems(16)
        for value, text in (options or {}).items():
            self.addItem(text, value)

    def fit_letters(self, letters: int = 0) -> None:
        """Ask for the room of so many letters, however long the texts are."""
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(letters)

    def show_value(self, value: object) -> None:
        """Or the first option, if none has this value."""
        self.setCurrentIndex(max(self.findData(value), 0))

    def paintEvent(self, event: QPaintEvent) -> None:
        """A text that does not fit loses its middle, since names tend to differ at their ends."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        room = self.style().subControlRect(
            QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField, self
        )
        text = self.currentText() or self.placeholderText()
        option.currentText = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, room.width())
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)
        super().showPopup()


class RememberedChoice(Choice):
    """A choice that is kept in the user's settings under its name."""

    def __init__(self, name: str, options: Mapping[str, str], default: str = "") -> None:
        super().__init__(name, options)
        self.setToolTip(name)
        key = f"choices/{name.lower().replace(' ', '_')}"
        self.show_value(stored_text(key, default))
        self.currentIndexChanged.connect(lambda: user_settings().setValue(key, self.currentData()))


class Segmented(Frame):
    """A few options side by side, one of them chosen."""

    changed = Signal(str)

    def __init__(self, name: str, options: Mapping[str, str], icons: Mapping[str, str] | None = None) -> None:
        super().__init__("segmented")
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.buttons = {key: button(text, icon=(icons or {}).get(key)) for key, text in options.items()}
        self._group = QButtonGroup(self)
        for option in self.buttons.values():
            option.setCheckable(True)
            self._group.addButton(option)
        self.setLayout(row(*self.buttons.values(), spacing=2, margins=2))
        self.set_value(next(iter(options)))
        self._group.buttonClicked.connect(lambda: self.changed.emit(self.value))

    @property
    def value(self) -> str:
        return next(key for key, option in self.buttons.items() if option.isChecked())

    def set_value(self, key: str) -> None:
        self.buttons[key].setChecked(True)


class ModelChooser(Choice):
    """The built-in models, the project's library, and any model file. `key` is what `load_model` takes."""

    changed = Signal(str)

    def __init__(self, models: ModelLibrary, name: str = "Model") -> None:
        super().__init__(name)
        self._models = models
        self.key = DEFAULT_MODEL
        self._fill()
        models.changed.connect(self._fill)
        self.activated.connect(self._picked)

    def set_key(self, key: str) -> None:
        """Choose a model, and signal if that is a change."""
        old, self.key = self.key, key
        self._models.add_file(key)
        self._fill()
        if old != self.key == key:
            self.changed.emit(key)

    def sizeHint(self) -> QSize:
        """Room for the chosen name, not for the longest."""
        text = min(self.fontMetrics().horizontalAdvance(self.currentText()), _WIDEST_NAME)
        return QSize(max(text + _CHOICE_PADDING, 96), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(QSize(_NEVER_SQUEEZED, 100))

    def showPopup(self) -> None:
        self._fill()
        super().showPopup()

    def _fill(self) -> None:
        self.clear()
        for choice in self._models.choices():
            self.addItem(choice.name, choice.key)
            self.setItemData(self.count() - 1, tooltip(choice.summary), Qt.ItemDataRole.ToolTipRole)
        self.addItem("Model file…", "")
        found = self.findData(self.key)
        self.setCurrentIndex(max(found, 0))
        self.setToolTip(tooltip(self.currentText()))
        self.updateGeometry()
        if found < 0:
            self.key = self.currentData()
            self.changed.emit(self.key)

    def _picked(self) -> None:
        chosen = self.currentData() or dialogs.choose_file(self, "Choose a model", dialogs.MODEL_FILTER)
        self.set_key(str(chosen or self.key))
