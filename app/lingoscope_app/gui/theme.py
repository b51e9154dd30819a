"""Colours, type and icons, in light and dark."""

import re
import weakref
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from functools import cache
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QBrush,
    QColor,
    QFont,
    QFontDatabase,
    QIcon,
    QLinearGradient,
    QPainter,
    QPalette,
    QPixmap,
)
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QAbstractButton, QApplication
from shiboken6 import isValid

from lingoscope.languages import UNDETERMINED
from lingoscope_app.gui.language_colors import PALETTE, LanguageColors
from lingoscope_resources import RESOURCES

_SPEAKER_SLOTS = (9, 14, 13, 12, 11, 6, 15, 8, 10, 7, 5, 3)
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

    @property
    def unlabelled(self) -> QColor:
        """For sound that has no language yet."""
        return mixed(self.surface, self.accent, 0.9 if self.surface.lightness() < 128 else 0.62)


_LIGHT = "f5f6f8 ffffff ffffff dcdfe6 eceef2 1a1f2b 5c6577 9aa2b1 4353d9 ffffff c9302c 9a6200 15804f"
_DARK = "191c23 111318 252932 2e333e 20242c e8eaf0 9aa3b5 636c7e 8d9bff 0e1020 ff7b72 f0b654 4fc98f"

_STRIPE = 5  # points from one stripe of a hatching to the next, across and down


def faded(color: QColor, opacity: float) -> QColor:
    return QColor(color.red(), color.green(), color.blue(), round(255 * opacity))


def mixed(base: QColor, other: QColor, amount: float) -> QColor:
    """An opaque colour, `amount` of the way from `base` to `other`."""
    pairs = ((base.red(), other.red()), (base.green(), other.green()), (base.blue(), other.blue()))
    red, green, blue = (round(a + (b - a) * amount) for a, b in pairs)
    return QColor(red, green, blue)


def zoomed(points: float) -> int:
    """A length that goes with the size of text, which presentation mode enlarges."""
    return round(points * theme().zoom)


def font(pixels: int = 13, weight: int = 400) -> QFont:
    """The window's typeface, for painting."""
    chosen = QApplication.font()
    chosen.setPixelSize(zoomed(pixels))
    chosen.setWeight(QFont.Weight(weight))
    chosen.setFeature(QFont.Tag("tnum"), 1)
    return chosen


class Theme(QObject):
    changed = Signal()
    recolored = Signal()
    """Some language has another colour."""

    def __init__(self) -> None:
        super().__init__()
        self.mode, self.zoom, self.printing = "system", 1.0, False
        self.dark = self._system_is_dark()
        self.colors: Colors
        self.languages = LanguageColors()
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

    def set_zoom(self, zoom: float) -> None:
        """Enlarge painted text. Widgets follow where they wear `zoomed_text_sheet`."""
        self.zoom = zoom
        self.changed.emit()

    def zoomed_text_sheet(self) -> str:
        sized = re.findall(r"^(.+?) \{.*font-size: (\d+)px", _style_template(), re.MULTILINE)
        return "".join(
            f"{rule} {{ font-size: {zoomed(int(size))}px; }}" for rule, size in [("*", 13), *sized]
        )

    @contextmanager
    def on_paper(self) -> Iterator[None]:
        """Light colours and ordinary text for what is painted within the block. No widget is told."""
        before = self.dark, self.colors, self.zoom, self.printing
        self.dark, self.colors, self.zoom, self.printing = False, _colors(_LIGHT), 1.0, True
        try:
            yield
        finally:
            self.dark, self.colors, self.zoom, self.printing = before

    def language_color(self, label: str) -> QColor:
        return QColor(self.languages.color(label, self.dark))

    def speaker_color(self, number: int) -> QColor:
        """For a recording's speakers, from 0. The first have colours that few languages start with."""
        return QColor(PALETTE[_SPEAKER_SLOTS[number % len(_SPEAKER_SLOTS)]][self.dark])

    def language_brush(self, label: str) -> QBrush:
        """For filling an area: the language's colour, which for an unknown language is hatched."""
        color = self.language_color(label)
        if label != UNDETERMINED:
            return QBrush(color)
        pale, strong = (mixed(self.colors.surface, color, amount) for amount in (0.2, 0.65))
        stripes = QLinearGradient(0, 0, _STRIPE, _STRIPE)
        stripes.setSpread(QLinearGradient.Spread.RepeatSpread)
        stripes.setStops([(0, pale), (0.55, pale), (0.6, strong), (0.95, strong), (1, pale)])
        return QBrush(stripes)

    def show_together(self, labels: Iterable[str]) -> None:
        """Give these languages different colours. Leave out unlikely runners-up: a move is for good."""
        if self.languages.keep_apart(labels):
            self.recolored.emit()
            for window in QApplication.topLevelWidgets():
                window.update()

    @staticmethod
    def ink_on(background: QColor) -> QColor:
        """Black or white, whichever reads better."""
        brightness = 0.299 * background.red() + 0.587 * background.green() + 0.114 * background.blue()
        return QColor("#10131a" if brightness > 120 else "#ffffff")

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

    @staticmethod
    def _system_is_dark() -> bool:
        return QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark

    def _follow_system(self) -> None:
        dark = self._system_is_dark() if self.mode == "system" else self.mode == "dark"
        if dark != self.dark:
            self.dark = dark
            self._apply()

    def _apply(self) -> None:
        colors = self.colors = _colors(_DARK if self.dark else _LIGHT)
        values = {field.name: getattr(colors, field.name) for field in fields(colors)} | {
            "hover": mixed(colors.window, colors.text, 0.06),
            "pressed": mixed(colors.window, colors.text, 0.12),
            "chosen": mixed(colors.surface, colors.accent, 0.22 if self.dark else 0.12),
            "segment": mixed(colors.raised, colors.text, 0.08 if self.dark else 0),
            "accent_hover": mixed(colors.accent, colors.text, 0.18),
            "warning_fill": mixed(colors.surface, QColor("#f0a500"), 0.14),
            "danger_fill": mixed(colors.surface, colors.danger, 0.12),
        }
        sheet = Template(_style_template()).substitute(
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


def _colors(names: str) -> Colors:
    return Colors(*(QColor(f"#{name}") for name in names.split()))


def _style_template() -> str:
    return (RESOURCES / "style.qss").read_text(encoding="utf-8")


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
