"""Colours, type and icons, in light and dark."""

import weakref
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cache
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QColor, QFont, QFontDatabase, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QAbstractButton, QApplication
from shiboken6 import isValid

from lingoscope_resources import RESOURCES

MODES = ("system", "light", "dark")
ICONS = RESOURCES / "icons"


@dataclass(frozen=True)
class Colors:
    """`window` lies behind panels, `surface` behind content, and `raised` behind controls."""

    window: QColor
    surface: QColor
    raised: QColor
    border: QColor
    grid: QColor
    text: QColor
    muted: QColor
    faint: QColor
    accent: QColor
    on_accent: QColor
    danger: QColor
    warning: QColor
    success: QColor


_LIGHT = "f5f6f8 ffffff ffffff dcdfe6 eceef2 1a1f2b 5c6577 9aa2b1 4353d9 ffffff c9302c 9a6200 15804f"
_DARK = "191c23 111318 252932 2e333e 20242c e8eaf0 9aa3b5 636c7e 8d9bff 0e1020 ff7b72 f0b654 4fc98f"

# Okabe and Ito's colours, then Paul Tol's, as (on light, on dark); all chosen for colour-blind readers.
_LANGUAGE_COLORS = (
    ("#0072b2", "#3d9be0"),
    ("#e69f00", "#f0ad26"),
    ("#009e73", "#1fbb8d"),
    ("#cc79a7", "#dd8fba"),
    ("#d55e00", "#ea6f24"),
    ("#56b4e9", "#9adcff"),
    ("#332288", "#8070e8"),
    ("#b5a900", "#f0e442"),
    ("#882255", "#c04a7c"),
    ("#6b7280", "#c4c9d2"),
    ("#117733", "#5f9440"),
    ("#8c5a2b", "#b08a62"),
)
_USUAL_SLOTS = {
    code: slot for slot, code in enumerate(("en", "es", "fr", "it", "ru", "de", "zh", "ja", "fa", "ta", "vi"))
}


def faded(color: QColor, opacity: float) -> QColor:
    return QColor(color.red(), color.green(), color.blue(), round(255 * opacity))


def mixed(base: QColor, other: QColor, amount: float) -> QColor:
    """An opaque colour, `amount` of the way from `base` to `other`."""
    pairs = ((base.red(), other.red()), (base.green(), other.green()), (base.blue(), other.blue()))
    red, green, blue = (round(a + (b - a) * amount) for a, b in pairs)
    return QColor(red, green, blue)


def font(pixels: int = 13, weight: int = 400) -> QFont:
    """The window's typeface, for painting."""
    chosen = QApplication.font()
    chosen.setPixelSize(pixels)
    chosen.setWeight(QFont.Weight(weight))
    chosen.setFeature(QFont.Tag("tnum"), 1)
    return chosen


class Theme(QObject):
    changed = Signal()
    recolored = Signal()
    """Some language has another colour."""

    def __init__(self) -> None:
        super().__init__()
        self.mode = "system"
        self.dark = self._system_is_dark()
        self._slots = dict(_USUAL_SLOTS)
        self._lately: list[str] = []
        self._icons: dict[tuple[str, str], QIcon] = {}
        self._wearers: weakref.WeakKeyDictionary[QAction | QAbstractButton, tuple[str, str]] = (
            weakref.WeakKeyDictionary()
        )
        QApplication.setStyle("Fusion")
        for path in (RESOURCES / "fonts").glob("*.otf"):
            QFontDatabase.addApplicationFont(str(path))
        typeface = QFont(["Inter", QApplication.font().family()])
        typeface.setPixelSize(13)
        typeface.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
        QApplication.setFont(typeface)
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        self._apply()

    def set_mode(self, mode: str) -> None:
        self.mode = mode if mode in MODES else "system"
        schemes = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
        QApplication.styleHints().setColorScheme(schemes.get(mode, Qt.ColorScheme.Unknown))
        self._follow_system()

    def language_color(self, label: str) -> QColor:
        return QColor(_LANGUAGE_COLORS[self._slot(label)][self.dark])

    def show_together(self, labels: Iterable[str]) -> None:
        """Give the first twelve of `labels` different colours, also from those shown lately if there is room.

        In a clash, a language keeps its usual colour, or else the colour that it was last seen in.
        """
        shown = list(dict.fromkeys([*labels, *self._lately]))[: len(_LANGUAGE_COLORS)]
        order = sorted(
            shown, key=lambda each: (_USUAL_SLOTS.get(each) != self._slot(each), each not in self._lately)
        )
        slots = [self._slot(label) for label in order]
        free = [slot for slot in reversed(range(len(_LANGUAGE_COLORS))) if slot not in slots]
        clashing = [label for index, label in enumerate(order) if slots[index] in slots[:index]]
        self._slots.update(zip(clashing, free, strict=False))
        self._lately = shown
        if clashing:
            self.recolored.emit()
            for window in QApplication.topLevelWidgets():
                window.update()

    @staticmethod
    def ink_on(background: QColor) -> QColor:
        """Black or white, whichever reads better."""
        brightness = 0.299 * background.red() + 0.587 * background.green() + 0.114 * background.blue()
        return QColor("#10131a" if brightness > 128 else "#ffffff")

    def icon(self, name: str, color: str = "muted") -> QIcon:
        """An icon of icons.tsv, in one of the theme's colours. `set_icon` also follows theme changes."""
        if (name, color) not in self._icons:
            icon = self._icons[name, color] = QIcon()
            for size in (16, 32, 64):
                icon.addPixmap(_drawn(name, getattr(self.colors, color), size))
                icon.addPixmap(_drawn(name, self.colors.faint, size), QIcon.Mode.Disabled)
        return self._icons[name, color]

    def set_icon(self, wearer: QAction | QAbstractButton, name: str, color: str = "muted") -> None:
        self._wearers[wearer] = (name, color)
        wearer.setIcon(self.icon(name, color))

    def _slot(self, label: str) -> int:
        return self._slots.get(label, zlib.crc32(ascii(label).encode()) % len(_LANGUAGE_COLORS))

    @staticmethod
    def _system_is_dark() -> bool:
        return QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark

    def _follow_system(self) -> None:
        dark = self._system_is_dark() if self.mode == "system" else self.mode == "dark"
        if dark != self.dark:
            self.dark = dark
            self._apply()

    def _apply(self) -> None:
        colors = self.colors = Colors(*(QColor(f"#{c}") for c in (_DARK if self.dark else _LIGHT).split()))
        values = {field.name: getattr(colors, field.name) for field in fields(colors)} | {
            "hover": mixed(colors.window, colors.text, 0.06),
            "pressed": mixed(colors.window, colors.text, 0.12),
            "chosen": mixed(colors.surface, colors.accent, 0.22 if self.dark else 0.12),
            "segment": mixed(colors.raised, colors.text, 0.08 if self.dark else 0),
            "accent_hover": mixed(colors.accent, colors.text, 0.18),
            "warning_fill": mixed(colors.surface, QColor("#f0a500"), 0.14),
            "danger_fill": mixed(colors.surface, colors.danger, 0.12),
        }
        sheet = Template((RESOURCES / "style.qss").read_text(encoding="utf-8")).substitute(
            {name: color.name() for name, color in values.items()},
            icons=ICONS.as_posix(),
            mode="dark" if self.dark else "light",
        )
        QApplication.setPalette(_palette(colors, values["chosen"]))
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.setStyleSheet(sheet)
        self._icons.clear()
        for wearer, (name, color) in list(self._wearers.items()):
            if isValid(wearer):
                wearer.setIcon(self.icon(name, color))
        self.changed.emit()


@cache
def theme() -> Theme:
    """The one theme. The first call styles the application."""
    return Theme()


def _palette(colors: Colors, chosen: QColor) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(colors.raised, colors.window)
    for roles, color in (
        ((role.Base, role.ToolTipBase), colors.surface),
        ((role.AlternateBase,), colors.window),
        ((role.Text, role.WindowText, role.ButtonText, role.ToolTipText, role.HighlightedText), colors.text),
        ((role.PlaceholderText,), colors.muted),
        ((role.Highlight,), chosen),
        ((role.Accent, role.Link), colors.accent),
        ((role.Mid, role.Dark), colors.border),
    ):
        for each in roles:
            palette.setColor(each, color)
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, colors.faint)
    return palette


@cache
def _icon_shapes() -> dict[str, str]:
    lines = (ICONS / "icons.tsv").read_text(encoding="utf-8").splitlines()
    return dict(line.split("\t") for line in lines if line)


def _drawn(name: str, color: QColor, size: int) -> QPixmap:
    drawing = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" fill="none" stroke="INK" '
        f'stroke-width="1.9" stroke-linecap="round" stroke-linejoin="round">{_icon_shapes()[name]}</svg>'
    )
    picture = QPixmap(size, size)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        QSvgRenderer(drawing.replace("INK", color.name()).encode()).render(painter)
    return picture
