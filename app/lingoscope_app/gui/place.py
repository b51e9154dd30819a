"""The user's place in a recording: what is in view, the cursor and the selection."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt

from lingoscope_app.gui.lanes.stack import FileStack


def place_in(stack: FileStack) -> list[float]:
    axis = stack.axis
    return [axis.start, axis.end, axis.cursor, *(axis.selection or (0.0, 0.0))]


def return_to(place: Sequence[float], stack: FileStack, still_wanted: Callable[[], bool]) -> None:
    """Once the stack has opened its next recording, unless that is no longer the wanted one."""
    start, end, cursor, selection_start, selection_end = place

    def go() -> None:
        if still_wanted():
            stack.axis.show(start, end)
            stack.axis.select(selection_start, selection_end)
            stack.axis.move_cursor(cursor)

    stack.opened.connect(go, Qt.ConnectionType.SingleShotConnection)
