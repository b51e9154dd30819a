"""The lanes with no window and no display, for `lingoscope figure`."""

import sys
import tempfile
import time
from collections.abc import Collection, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QSettings
from PySide6.QtWidgets import QApplication

from lingoscope.display.figure_size import FigureSize
from lingoscope.display.findings import Findings
from lingoscope.display.sound import Sound
from lingoscope.errors import UsageError
from lingoscope.methods.model import Model
from lingoscope.progress import Monitor
from lingoscope_app.gui.devices.playback import Player
from lingoscope_app.gui.diagnostics.host import DiagnosticsHost
from lingoscope_app.gui.jobs import JobRunner
from lingoscope_app.gui.lanes.bands import BandsLane
from lingoscope_app.gui.lanes.figure import png_bytes
from lingoscope_app.gui.lanes.model_lanes import ModelLanes
from lingoscope_app.gui.lanes.stack import LaneStack


class Shown(NamedTuple):
    name: str
    model: Model
    findings: Findings


def draw_figure(
    sound: Sound,
    models: Sequence[Shown],
    stretch: tuple[float, float],
    lanes: Collection[str],
    size: FigureSize,
    suffix: str,
) -> bytes:
    """The content of a PNG, SVG or PDF file. The window's settings neither matter nor change."""
    # Qt's offscreen platform finds no system fonts on Windows, where a display is never missing.
    platform = [] if sys.platform == "win32" else ["-platform", "offscreen"]
    application = QApplication.instance() or QApplication(["lingoscope", *platform])
    with tempfile.TemporaryDirectory() as folder:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        jobs = JobRunner()
        stack = LaneStack("figure", jobs)
        try:
            _fill(stack, sound, models)
            while not jobs.idle:
                application.processEvents()
                time.sleep(0.002)
            for lane in stack.lanes:
                if lane.key.removeprefix("second_") not in lanes:
                    stack.set_available(lane, False)
            if not stack.shown:
                raise UsageError(f"{models[0].name} has no lane of {' or '.join(lanes)} for this recording.")
            stack.axis.show(*stretch)
            figure = stack.figure(size).prepare(Monitor())
            return png_bytes(figure.image()) if suffix == ".png" else figure.vector(suffix)
        finally:
            jobs.close()
            # Left to the interpreter's exit, widgets are destroyed in an order that can crash.
            stack.deleteLater()
            application.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def _fill(stack: LaneStack, sound: Sound, models: Sequence[Shown]) -> None:
    stack.add_lane(BandsLane(stack.axis, stack.jobs))
    stack.set_sound(sound)
    for number, shown in enumerate(models):
        own = ModelLanes(stack, second=number > 0)
        own.name_model(shown.name)
        own.show_findings(shown.findings)
    if (first := models[0]).findings.detailed:
        diagnostics = DiagnosticsHost(stack, Player(stack.jobs))
        diagnostics.setParent(stack)
        diagnostics.prepare(first.model.info.method)
        diagnostics.show_analysis(first.model, first.findings.analysis)
