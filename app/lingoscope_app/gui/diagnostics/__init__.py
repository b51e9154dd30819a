"""What a method shows of its reasoning in Identify: lanes, and a panel under the verdict."""

from importlib import import_module

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from lingoscope.analysis.pipeline import Analysis
from lingoscope.methods.model import Model
from lingoscope_app.gui.devices.playback import Player
from lingoscope_app.gui.jobs import JobRunner
from lingoscope_app.gui.lanes.axis import TimeAxis
from lingoscope_app.gui.lanes.lane import Lane

# By method, as "module:Class" in this package.
VIEWS: dict[str, str] = {
    **dict.fromkeys(("hmm", "gmm", "trigram", "hmm+trigram", "gmm+trigram"), "states:StatesView"),
    "vote": "votes:VotesView",
    "recurrent": "votes:VotesView",
}


class Diagnostics(QObject):
    """Made once. Fill `lanes` and set `panel` when it is made; they show while its method is chosen."""

    def __init__(self, axis: TimeAxis, jobs: JobRunner, player: Player) -> None:
        super().__init__()
        self.axis, self.jobs, self.player = axis, jobs, player
        self.lanes: list[Lane] = []
        self.panel: QWidget | None = None

    def show_analysis(self, model: Model, analysis: Analysis | None) -> None:
        """Show a whole recording's analysis, or nothing while there is none. Long work goes in a job."""
        raise NotImplementedError


def view_class(method: str) -> type[Diagnostics] | None:
    if method not in VIEWS:
        return None
    module, _, name = VIEWS[method].partition(":")
    found: type[Diagnostics] = getattr(import_module(f"{__name__}.{module}"), name)
    return found
