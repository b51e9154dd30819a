"""Labels, buttons and layouts, made the same way everywhere. Text is always shown as text."""

import html
from collections.abc import Callable, Iterable
from typing import TypeVar

from PySide6.QtCore import QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QAction, QColor, QIcon, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from lingoscope_app.gui.actions import plain_text
from lingoscope_app.gui.theme import theme

Box = TypeVar("Box", bound=QBoxLayout)
Item = QWidget | QLayout | int | None
Margins = int | tuple[int, int, int, int]


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """Roles: title, figure, heading, caption, muted, small, warning, danger, key."""
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setProperty("role", role)
    made.setWordWrap(wrap)
    return made


class ElidedLabel(QLabel):
    """One line that gives way with an ellipsis instead of widening its layout."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(text)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        line = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment().value | Qt.TextFlag.TextSingleLine.value, line)


def set_role(widget: QWidget, role: str) -> None:
    """Change how the stylesheet treats a widget that may be on screen."""
    widget.setProperty("role", role)
    widget.style().unpolish(widget)
    widget.style().polish(widget)


def tooltip(text: str) -> str:
    """Users' text, safe for a tooltip, which has no plain-text mode."""
    return f'<span style="white-space: pre-wrap">{html.escape(text)}</span>' if text else ""


def literal(text: str) -> str:
    """Users' text, safe for a button or menu, where `&` would mark a mnemonic."""
    return text.replace("&", "&&")


def button(
    text: str, run: Callable[[], object] | None = None, *, icon: str | None = None, kind: str = ""
) -> QPushButton:
    """Kinds: primary, danger, flat, and menu for one that is given a menu."""
    made = QPushButton(f" {text}" if icon else text)
    made.setAccessibleName(text.replace("&&", "&").removesuffix("…"))
    made.setProperty("kind", kind)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if icon:
        theme().set_icon(made, icon, {"primary": "on_accent", "danger": "danger"}.get(kind, "muted"))
    if run:
        made.clicked.connect(lambda: run())
    return made


def menu_button(text: str, icon: str, actions: Iterable[QAction]) -> QPushButton:
    made = button(text, icon=icon, kind="menu")
    made.setMenu(QMenu(made))
    made.menu().addActions(list(actions))
    return made


def pop_up(widget: QWidget, place: QPoint, actions: Iterable[QAction]) -> None:
    menu = QMenu(widget)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.addActions(list(actions))
    menu.popup(widget.mapToGlobal(place))


def reword(control: QPushButton, text: str, icon: str | None = None) -> None:
    """Change what a button with an icon says, to screen readers too."""
    control.setText(f" {text}")
    control.setAccessibleName(text.replace("&&", "&").removesuffix("…"))
    if icon:
        theme().set_icon(control, icon)


def enable(enabled: bool, *controls: QWidget | QAction) -> None:
    for control in controls:
        control.setEnabled(enabled)


def icon_button(icon: str, name: str, run: Callable[[], object] | None = None) -> QToolButton:
    made = QToolButton()
    made.setAccessibleName(name)
    made.setToolTip(tooltip(name))
    theme().set_icon(made, icon)
    if run:
        made.clicked.connect(lambda: run())
    return made


def action_button(action: QAction, *, text: bool = False) -> QToolButton:
    made = QToolButton()
    made.setDefaultAction(action)
    made.setAccessibleName(plain_text(action))
    if text:
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return made


def swatch(language: str | QColor) -> QIcon:
    """A dot in a language's colour, or in another."""
    picture = QPixmap(32, 32)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme().language_color(language) if isinstance(language, str) else language)
        painter.drawEllipse(QRectF(7, 7, 18, 18))
    icon = QIcon(picture)
    icon.addPixmap(picture, QIcon.Mode.Selected)
    return icon


def row(*items: Item, spacing: int = 8, margins: Margins = 0) -> QHBoxLayout:
    """Widgets and layouts side by side. A number is a gap, and None takes the spare room."""
    return fill(QHBoxLayout(), *items, spacing=spacing, margins=margins)


def column(*items: Item, spacing: int = 8, margins: Margins = 0) -> QVBoxLayout:
    """Like `row`, from the top down."""
    return fill(QVBoxLayout(), *items, spacing=spacing, margins=margins)


def fill(layout: Box, *items: Item, spacing: int = 8, margins: Margins = 0) -> Box:
    layout.setSpacing(spacing)
    layout.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else margins))
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, int):
            layout.addSpacing(item)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout


def centred(layout: QLayout, widest: int, margins: Margins = 0) -> QHBoxLayout:
    """`layout` in the middle, as wide as there is room for, up to `widest`."""
    middle = QWidget()
    middle.setLayout(layout)
    middle.setMaximumWidth(widest)
    across = row(None, None, margins=margins)
    across.insertWidget(1, middle, 100)
    return across
