"""What a window's length buys: accuracy on held-out speech, measured and projected."""

from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from lingoscope.methods.voting.projection import TARGET_ACCURACY, WindowCurve
from lingoscope_app.gui.jobs import JobRunner
from lingoscope_app.gui.widgets.basics import column, label

if TYPE_CHECKING:
    from lingoscope_app.gui.workings.votes_chart import WindowChart


class WindowPanel(QWidget):
    def __init__(self, jobs: JobRunner) -> None:
        super().__init__()
        self.chart: WindowChart | None = None
        self._curve: WindowCurve | None = None
        self.seconds = 0.0
        self._caption, self._at = label(role="small", wrap=True), label(role="small")
        self.measured, self.projected, self.measured_need, self.projected_need = (label() for _ in range(4))
        table = [
            [label(), label("Measured", "small"), label("Projected", "small")],
            [self._at, self.measured, self.projected],
            [label(f"{TARGET_ACCURACY:.1%} takes", "small"), self.measured_need, self.projected_need],
        ]
        grid = QGridLayout()
        grid.setVerticalSpacing(3)
        for line, cells in enumerate(table):
            for place, cell in enumerate(cells):
                grid.addWidget(
                    cell, line, place, Qt.AlignmentFlag.AlignRight if place else Qt.AlignmentFlag.AlignLeft
                )
        self._body = column(label("Accuracy by window", "caption"), grid, self._caption, spacing=6)
        self.setLayout(self._body)
        jobs.start(lambda _: import_module("pyqtgraph"), owner=self, on_done=lambda _: self._add_chart())

    def set_curve(self, curve: WindowCurve, target: str) -> None:
        self._curve = curve
        self._caption.setText(
            f"The hardest {target}, on speech held out in training. The projection takes votes to be "
            "independent, which neighbours are not."
        )
        measured, projected = curve.measured_seconds(), curve.projected_seconds()
        self.measured_need.setText(f"{measured:g} s" if measured else f"over {curve.points[-1].seconds:g} s")
        self.projected_need.setText(f"{projected:g} s" if projected else "too long")

    def set_window(self, seconds: float) -> None:
        point = self._curve.at(seconds) if self._curve else None
        self._at.setText(f"At {seconds:g} s")
        self.measured.setText(_share(point.worst) if point else "–")
        self.projected.setText(_share(point.projected) if point else "–")
        self.seconds = seconds
        if self.chart and self._curve:
            self.chart.show_curve(self._curve, seconds)

    def _add_chart(self) -> None:
        from lingoscope_app.gui.workings.votes_chart import WindowChart

        self.chart = WindowChart()
        self._body.insertWidget(1, self.chart)
        self.set_window(self.seconds)


def _share(fraction: float) -> str:
    return ">99.9%" if fraction > 0.999 else f"{fraction:.1%}"
