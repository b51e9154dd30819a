"""What the main window expects of its four workspaces."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from lingoscope_app.gui.actions import Action
from lingoscope_app.gui.context import AppContext

FIRST_FRAME_MS = 30
"""Slow work at the start waits this long, so that the window is on screen first."""

State = dict[str, Any]
"""What a workspace wants back at the next start. It is kept as JSON."""


class Workspace(QWidget):
    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self.context = context

    def add_actions(self, rows: Iterable[Action]) -> dict[str, QAction]:
        """Add rows to the action table. They are available while this workspace is shown."""
        return self.context.actions.add(rows, owner=self)

    def open_paths(self, paths: Sequence[Path]) -> bool:
        """Take files or folders that were dropped on the window. If not, they go to Identify."""
        return False

    def warm_up(self) -> None:
        """The window has just come on screen with this workspace: get ready for what usually follows."""

    def saved_state(self) -> State:
        return {}

    def restore_state(self, state: State) -> None:
        """Return to what `saved_state` gave. This comes before the first frame, so it must be quick."""

    def can_close(self) -> bool:
        """Whether the window or the project may close now. It may ask the user."""
        return True

    def shut_down(self) -> None:
        """Save what should persist and let go of devices. Jobs are cancelled after this."""
