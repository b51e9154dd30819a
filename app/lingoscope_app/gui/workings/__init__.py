"""What a method shows of its inside in Identify: lanes, and a panel under the verdict."""

from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

if TYPE_CHECKING:
    from lingoscope.analysis.pipeline import Analysis
    from lingoscope.methods.model import Model
    from lingoscope_app.gui.context import AppContext
    from lingoscope_app.gui.lanes.axis import TimeAxis
    from lingoscope_app.gui.lanes.lane import Lane

# By method, as "module:Class" in this package.
VIEWS: dict[str, str] = {
    **dict.fromkeys(("hmm", "gmm", "trigram", "hmm+trigram", "gmm+trigram"), "states:StatesView"),
    "vote": "votes:VotesView",
    "recurrent": "votes:VotesView",
}


class Workings(QObject):
    """Made once. Fill `lanes` and set `panel` when it is made; they show while its method is chosen."""

    def __init__(self, context: "AppContext", axis: "TimeAxis") -> None:
        super().__init__()
        self.context, self.axis = context, axis
        self.lanes: list[Lane] = []
        self.panel: QWidget | None = None

    def show_analysis(self, model: "Model", analysis: "Analysis | None") -> None:
        """Show a whole recording's analysis, or nothing while there is none. Long work goes in a job."""
        raise NotImplementedError


def view_class(method: str) -> type[Workings] | None:
    if method not in VIEWS:
        return None
    module, _, name = VIEWS[method].partition(":")
    found: type[Workings] = getattr(import_module(f"{__name__}.{module}"), name)
    return found
