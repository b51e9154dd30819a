"""Lists of clips and messages, and the ways from a clip to its audio."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QListWidget

from lingoscope.languages import display_name
from lingoscope.segments import Clip
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.widgets.basics import button, column, label, row
from lingoscope_app.gui.widgets.forms import Sheet

MOST_ROWS = 1000


def clip_name(clip: Clip) -> str:
    return clip.path.name + (f" from {clip.start:.1f} s" if clip.start else "")


def open_clip(context: AppContext, clip: Clip) -> None:
    context.identify(clip.path, start=clip.start, end=clip.end)


def play_clip(context: AppContext, clip: Clip) -> None:
    """Or stop what is playing."""
    if context.player.playing:
        context.player.stop()
    else:
        context.player.play(clip.path, clip.start, clip.end, channel=clip.channel)


def hint(text: str) -> QLabel:
    """What an empty area says."""
    made = label(text, "muted", wrap=True)
    made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return made


def show_listing(context: AppContext, title: str, heading: str, rows: Sequence[Clip | str]) -> None:
    dialog = Sheet(context.window, title, heading)
    dialog.resize(720, 420)
    listed = QListWidget()
    listed.setSpacing(2)
    listed.setAccessibleName(heading)
    listed.setObjectName("listing")
    listed.addItems([_text(each) for each in rows[:MOST_ROWS]])
    listed.setCurrentRow(0)

    def open_current() -> None:
        if isinstance(clip := rows[listed.currentRow()], Clip):
            dialog.accept()
            open_clip(context, clip)

    listed.itemActivated.connect(lambda: open_current())
    more = f"The first {MOST_ROWS:,} of {len(rows):,}" if len(rows) > MOST_ROWS else ""
    buttons = row(label(more, "small"), None, button("Close", dialog.reject))
    if isinstance(rows[0], Clip):
        buttons.addWidget(button("Open in Identify", open_current, kind="primary"))
    dialog.buttons.hide()
    dialog.body.addLayout(column(listed, buttons, spacing=12))
    dialog.open()


def _text(entry: Clip | str) -> str:
    if isinstance(entry, str):
        return entry
    facts = (
        clip_name(entry),
        display_name(entry.language),
        entry.speaker,
        entry.split,
        str(entry.path.parent),
    )
    return "  ·  ".join(filter(None, facts))
