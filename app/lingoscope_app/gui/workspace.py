"""What the main window expects of its four workspaces."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from lingoscope_app.gui.actions import Action
from lingoscope_app.gui.context import AppContext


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

    def can_close(self) -> bool:
        """Whether the window or the project may close now. It may ask the user."""
        return True

    def shut_down(self) -> None:
        """Save what should persist and let go of devices. Jobs are cancelled after this."""
