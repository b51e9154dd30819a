"""The Help menu: the shortcut sheet, the cache and the About box."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QDialogButtonBox, QWidget

from lingoscope.locations import cache_folder, data_folder
from lingoscope.version import __version__
from lingoscope_app.gui.actions import MENUS, ActionTable, key_text, plain_text
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.theme import ICONS
from lingoscope_app.gui.widgets.basics import Item, column, label, row
from lingoscope_app.gui.widgets.forms import Sheet
from lingoscope_app.gui.widgets.panels import scrolling

_POINTER = (
    ("Select a stretch", "Drag"),
    ("Move the cursor", "Click"),
    ("Zoom at the pointer", "Ctrl+wheel"),
    ("Scroll", "Wheel"),
)
_CREDITS = (
    "The built-in models stand on OpenAI's Whisper (MIT) and were fitted on Mozilla Common Voice (CC0) and "
    "Google FLEURS (CC BY 4.0). Speech is found by Silero VAD (MIT), and voices are told apart by "
    "Resemblyzer's encoder (Apache 2.0). The samples are Asterisk's prompts "
    "(CC BY and CC BY-SA 3.0). The window uses Qt through PySide6 (LGPL 3) and the typeface Inter (OFL 1.1)."
)


def show_shortcuts(window: QWidget, actions: ActionTable) -> None:
    groups: dict[str, list[tuple[str, str]]] = {menu: [] for menu in MENUS}
    for entry, action in actions.available():
        if key_text(action) and entry.sheet_text != "":
            text = entry.sheet_text or plain_text(action)
            groups[entry.menu.partition("/")[0]].append((text, key_text(action)))
    groups = {title: keys for title, keys in groups.items() if keys} | {"In the lanes": list(_POINTER)}
    shares: list[list[str]] = [[], [], []]
    for title in sorted(groups, key=lambda title: -len(groups[title])):  # the longest first, for even columns
        min(shares, key=lambda share: sum(len(groups[each]) + 2 for each in share)).append(title)
    columns: list[list[Item]] = []
    for share in sorted(shares, key=lambda share: min(map(list(groups).index, share))):
        columns.append([])
        for title in (title for title in groups if title in share):
            lines = [row(label(text), 12, None, label(key, "key")) for text, key in groups[title]]
            columns[-1] += [label(title, "caption"), *lines, 12]
    sheet = QWidget()
    sheet.setLayout(
        row(*(column(*items, None, spacing=5) for items in columns), spacing=36, margins=(0, 0, 12, 0))
    )
    area = scrolling(sheet)
    area.setMinimumSize(sheet.sizeHint().width() + 12, min(sheet.sizeHint().height(), 520))
    _show(window, "Keyboard shortcuts", area)


def empty_cache(context: AppContext) -> None:
    def work(_: object) -> float:
        from lingoscope import cache

        before = cache.size()
        cache.clear()
        return max(before - cache.size(), 0) / 2**20

    def tell(megabytes: float) -> None:
        context.notify(f"Freed {megabytes:,.1f} MB. Projects, models and the download are not touched.")

    context.jobs.start(work, title="Emptying the cache", cancellable=False, on_done=tell)


def show_about(window: QWidget) -> None:
    logo = label()
    logo.setPixmap(QIcon(str(ICONS / "lingoscope.svg")).pixmap(56, 56))
    purpose = label("Tells which language is spoken in a recording, and shows why.")
    name = column(None, purpose, label(f"Version {__version__}", "muted"), None, spacing=2)
    credit = label(_CREDITS, "small", wrap=True)
    credit.setMinimumWidth(440)
    folders = label(f"Your work: {data_folder()}\nCache: {cache_folder()}", "small", wrap=True)
    folders.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    _show(window, "About Lingoscope", row(logo, name, None, spacing=14), credit, folders)


def _show(window: QWidget, title: str, *items: Item) -> None:
    dialog = Sheet(window, title)
    dialog.body.addLayout(column(*items, spacing=14))
    dialog.buttons.addButton(QDialogButtonBox.StandardButton.Close)
    dialog.open()
