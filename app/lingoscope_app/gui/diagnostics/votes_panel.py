"""What listening for longer buys: accuracy on held-out speech, measured and in theory."""

from PySide6.QtWidgets import QWidget

from lingoscope.methods.voting.projection import TARGET_ACCURACY, WindowCurve
from lingoscope_app.gui.diagnostics.votes_chart import WindowChart
from lingoscope_app.gui.widgets.basics import column, label, row


class WindowPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.chart = WindowChart()
        self._curve: WindowCurve | None = None
        self.seconds = 0.0
        self.measured, self.projected = label(role="figure"), label(role="figure")
        self._at, self.need = label(role="heading", wrap=True), label(wrap=True)
        self._source = label(role="small", wrap=True)
        figures = row(
            column(self.measured, label("measured (solid)", "small"), spacing=0),
            column(self.projected, label("in theory (dashed)", "small"), spacing=0),
        )
        self.setLayout(column(self._at, figures, self.chart, self.need, self._source, spacing=6, margins=4))

    def set_curve(self, curve: WindowCurve, target: str) -> None:
        self._curve = curve
        self._source.setText(
            f"For the hardest {target}, on speech kept out of training. Theory treats each vote as a fresh "
            "coin toss, but neighbouring votes hear the same sounds and repeat each other's mistakes."
        )
        goal, measured, projected = (
            f"{TARGET_ACCURACY:.1%}",
            curve.measured_seconds(),
            curve.projected_seconds(),
        )
        found = (
            f"Being right {goal} of the time took {measured:.3g} s of speech."
            if measured
            else f"Even {curve.points[-1].seconds:.3g} s of speech did not make it right {goal} of the time."
        )
        theory = f"{projected:.3g} s would do" if projected else "two minutes would not be enough"
        self.need.setText(f"{found} In theory, {theory}.")

    def set_window(self, seconds: float) -> None:
        self.seconds = seconds
        if curve := self._curve:
            point = curve.at(seconds) or curve.points[-1]
            limit = ", the longest window measured" if point.seconds < seconds - 1e-6 else ""
            self._at.setText(f"Right answers from {point.seconds:.3g} s of speech{limit}")
            self.measured.setText(_share(point.worst))
            self.projected.setText(_share(point.projected))
            self.chart.show_curve(curve, point.seconds)


def _share(fraction: float) -> str:
    return ">99.9%" if fraction > 0.999 else f"{fraction:.1%}"
