"""The user's place in a recording: what is in view, the cursor and the selection."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt

if TYPE_CHECKING:  # the lanes are slow to import
    from lingoscope_app.gui.lanes.stack import FileStack


def place_in(stack: "FileStack") -> list[float]:
    axis = stack.axis
    return [axis.start, axis.end, axis.cursor, *(axis.selection or (0.0, 0.0))]


def go_to(place: Sequence[float], stack: "FileStack") -> None:
    start, end, cursor, selection_start, selection_end = place
    stack.axis.show(start, end)
    stack.axis.select(selection_start, selection_end)
    stack.axis.move_cursor(cursor)


def return_to(place: Sequence[float], stack: "FileStack", still_wanted: Callable[[], bool]) -> None:
    """Once the stack has opened its next recording, unless that is no longer the wanted one."""
    stack.opened.connect(
        lambda: go_to(place, stack) if still_wanted() else None, Qt.ConnectionType.SingleShotConnection
    )
