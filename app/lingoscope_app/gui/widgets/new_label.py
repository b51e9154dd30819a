"""Asking before a slip of the finger becomes a label of its own."""

from collections.abc import Collection, Iterable

from PySide6.QtWidgets import QMessageBox, QWidget

from lingoscope.corpus.respelling import question
from lingoscope.errors import Cancelled
from lingoscope.languages import canonical, display_name, near_miss
from lingoscope_app.gui.widgets.basics import literal
from lingoscope_app.gui.widgets.dialogs import message_box


def checked_label(parent: QWidget, typed: str, in_use: Collection[str] = ()) -> str | None:
    """The label that the user means by `typed`, or None if they go back to it."""
    label = canonical(typed)
    if (meant := near_miss(typed, in_use)) is None:
        return label
    box = message_box(parent, question(label, meant))
    use = box.addButton(literal(f"Use {display_name(meant)}"), QMessageBox.ButtonRole.YesRole)
    keep = box.addButton(literal(f"Keep “{display_name(label)}”"), QMessageBox.ButtonRole.NoRole)
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(use)
    box.exec()
    clicked = box.clickedButton()
    box.deleteLater()
    return meant if clicked is use else label if clicked is keep else None


def checked_labels(parent: QWidget, typed: Iterable[str], in_use: Collection[str] = ()) -> dict[str, str]:
    """The same for several, by what was typed. Raises `Cancelled`, which leaves a form open."""
    labels = {}
    for each in dict.fromkeys(typed):
        if (label := checked_label(parent, each, in_use)) is None:
            raise Cancelled
        labels[each] = label
    return labels
