"""The one table of actions, which feeds the menus, the keys and the shortcut sheet."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QAction, QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QMenu,
    QTabBar,
    QWidget,
)
from shiboken6 import isValid

from lingoscope_app.gui.theme import theme

Key = str | QKeySequence.StandardKey

MENUS = ("File", "Edit", "View", "Play", "Record", "Label", "Model", "Help")
_FIRST_SECTIONS, _LAST_SECTIONS = ("open", "workspaces", "undo"), ("theme", "quit")
_MOVING_KEYS = {getattr(Qt.Key, f"Key_{name}") for name in ("Left", "Right", "Up", "Down", "Home", "End")}


@dataclass(frozen=True)
class Action:
    """One row. `menu` is one of `MENUS`, or a submenu such as `View/Theme`; a line divides sections.

    A row with `checked` is a switch, and its `run` is given the new state.
    """

    name: str
    menu: str
    text: str
    run: Callable[..., object]
    keys: Key | tuple[Key, ...] = ()
    icon: str | None = None
    checked: bool | None = None
    section: str = ""
    sheet_text: str | None = None
    """For the shortcut sheet, where `text` makes no sense without its submenu. Empty leaves the row out."""


class ActionTable(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._rows: list[tuple[Action, QAction, QWidget]] = []
        self._focused_by_key = False
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow_focus)

    def add(self, rows: Iterable[Action], owner: QWidget) -> dict[str, QAction]:
        """Make the rows' actions. They are in the menus, and their keys work, while `owner` is visible."""
        made = {}
        for row in rows:
            action = made[row.name] = _made(row, owner)
            owner.addAction(action)
            self._rows.append((row, action, owner))
        owner.installEventFilter(self)
        self.changed.emit()
        return made

    def remove(self, actions: Iterable[QAction]) -> None:
        for action in list(actions):
            self._rows = [entry for entry in self._rows if entry[1] is not action]
            action.setShortcuts([])
            action.deleteLater()
        self.changed.emit()

    def __getitem__(self, name: str) -> QAction:
        """The available action of this name."""
        return {row.name: action for row, action in self.available()}[name]

    def available(self) -> list[tuple[Action, QAction]]:
        return [
            (row, action)
            for row, action, owner in self._rows
            if isValid(action) and (owner.isWindow() or owner.isVisible())
        ]

    def fill(self, menu: QMenu, title: str) -> None:
        """Put the available actions of the menu `title` in `menu`."""
        for old in menu.findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly):
            old.deleteLater()
        menu.clear()
        sections: dict[str, list[tuple[str, QAction]]] = {name: [] for name in _FIRST_SECTIONS}
        for row, action in self.available():
            top, _, submenu = row.menu.partition("/")
            if top == title:
                sections.setdefault(row.section, []).append((submenu, action))
        submenus = {"": menu}
        for name in sorted(sections, key=lambda name: name in _LAST_SECTIONS):
            if sections[name] and menu.actions():
                menu.addSeparator()
            for submenu, action in sections[name]:
                if submenu not in submenus:
                    submenus[submenu] = menu.addMenu(submenu)
                submenus[submenu].addAction(action)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind in (QEvent.Type.Show, QEvent.Type.Hide):
            if any(owner is watched for _, _, owner in self._rows):
                self.changed.emit()
        elif isinstance(event, QFocusEvent) and kind == QEvent.Type.FocusIn:
            self._focused_by_key = event.reason() != Qt.FocusReason.MouseFocusReason
        elif (
            isinstance(event, QKeyEvent)
            and kind == QEvent.Type.ShortcutOverride
            and self._keeps(watched, event)
        ):
            event.accept()
            return True
        return False

    def _keeps(self, control: QObject, event: QKeyEvent) -> bool:
        """Space and the arrows also steer playback, but a focused control must stay usable."""
        if event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier:
            return False
        if event.key() == Qt.Key.Key_Space:
            return self._focused_by_key and isinstance(control, QAbstractButton | QComboBox)
        movable = QAbstractItemView | QAbstractSlider | QComboBox | QTabBar
        return event.key() in _MOVING_KEYS and isinstance(control, movable)

    def _follow_focus(self, _: QWidget | None, focused: QWidget | None) -> None:
        if isinstance(focused, QAbstractButton | QAbstractItemView | QAbstractSlider | QComboBox | QTabBar):
            self._focused_by_key = focused.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
            focused.installEventFilter(self)


def key_text(action: QAction) -> str:
    return action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)


def plain_text(action: QAction) -> str:
    """An action's text without its mnemonic and ellipsis."""
    return action.text().replace("&&", "\0").replace("&", "").replace("\0", "&").removesuffix("…")


def _made(row: Action, owner: QWidget) -> QAction:
    action = QAction(row.text, owner)
    action.setObjectName(row.name)
    sequences = [
        sequence
        for key in (row.keys if isinstance(row.keys, tuple) else (row.keys,))
        for sequence in ([QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key))
    ]
    if QKeySequence("Del") in sequences:
        sequences.append(QKeySequence("Backspace"))  # what the key marked "delete" sends on a Mac
    action.setShortcuts(list({sequence.toString(): sequence for sequence in sequences}.values()))
    action.setToolTip(plain_text(action) + (f"  ({key_text(action)})" if sequences else ""))
    if row.icon:
        theme().set_icon(action, row.icon)
        action.setIconVisibleInMenu(False)
    if row.checked is None:
        action.triggered.connect(lambda: row.run())
    else:
        action.setCheckable(True)
        action.setChecked(row.checked)
        action.triggered.connect(lambda: row.run(action.isChecked()))
    return action
