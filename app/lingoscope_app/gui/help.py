"""The shortcut sheet and the About box."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from lingoscope.locations import cache_folder, data_folder
from lingoscope.version import __version__
from lingoscope_app.gui.actions import MENUS, ActionTable, key_text, plain_text
from lingoscope_app.gui.theme import ICONS
from lingoscope_app.gui.widgets.basics import Item, column, label, row
from lingoscope_app.gui.widgets.panels import scrolling

_POINTER = (
    ("Select a stretch", "Drag"),
    ("Move the cursor", "Click"),
    ("Zoom at the pointer", "Ctrl+wheel"),
    ("Scroll", "Wheel"),
)
_CREDITS = (
    "The built-in models stand on OpenAI's Whisper (MIT) and were fitted on Mozilla Common Voice (CC0) and "
    "Google FLEURS (CC BY 4.0). Speech is found by Silero VAD (MIT). The samples are Asterisk's prompts "
    "(CC BY and CC BY-SA 3.0). The window uses Qt through PySide6 (LGPL 3) and the typeface Inter (OFL 1.1)."
)


def show_shortcuts(window: QWidget, actions: ActionTable) -> None:
    groups: dict[str, list[tuple[str, str]]] = {menu: [] for menu in MENUS}
    for entry, action in actions.available():
        if key_text(action):
            groups[entry.menu.partition("/")[0]].append((plain_text(action), key_text(action)))
    groups["In the lanes"] = list(_POINTER)
    columns: list[list[Item]] = [[], [], []]
    for title, keys in groups.items():
        if keys:
            lines = [row(label(text), 12, None, label(key, "key")) for text, key in keys]
            min(columns, key=len).extend([label(title, "caption"), *lines, 12])
    sheet = QWidget()
    sheet.setLayout(
        row(*(column(*items, None, spacing=5) for items in columns), spacing=36, margins=(0, 0, 12, 0))
    )
    area = scrolling(sheet)
    area.setMinimumSize(sheet.sizeHint().width() + 12, min(sheet.sizeHint().height(), 520))
    _show(window, "Keyboard shortcuts", label("Keyboard shortcuts", "title"), area)


def show_about(window: QWidget) -> None:
    logo = label()
    logo.setPixmap(QIcon(str(ICONS / "lingoscope.svg")).pixmap(56, 56))
    name = column(label("Lingoscope", "title"), label(f"Version {__version__}", "muted"), spacing=2)
    credit = label(_CREDITS, "small", wrap=True)
    credit.setMinimumWidth(440)
    folders = label(f"Your work: {data_folder()}\nCache: {cache_folder()}", "small", wrap=True)
    folders.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    purpose = label("Tells which language is spoken in a recording, and shows why.")
    _show(window, "About Lingoscope", row(logo, name, None, spacing=14), purpose, credit, folders)


def _show(window: QWidget, title: str, *items: Item) -> None:
    dialog = QDialog(window)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    dialog.setLayout(column(*items, buttons, spacing=14, margins=24))
    dialog.open()
