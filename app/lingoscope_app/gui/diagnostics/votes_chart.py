"""Measured and projected accuracy by the window's length."""

from lingoscope.methods.voting.projection import WindowCurve
from lingoscope_app.gui.theme import theme, zoomed
from lingoscope_app.gui.widgets.plot import ThemedPlot


class WindowChart(ThemedPlot):
    def __init__(self) -> None:
        super().__init__("Measured and projected accuracy by the window's length")
        self._shown: tuple[WindowCurve, float] | None = None
        self.getAxis("bottom").tickStrings = lambda values, *_: [f"{value:g} s" for value in values]
        self.getAxis("left").tickStrings = lambda values, *_: [f"{value:.0%}" for value in values]
        theme().changed.connect(self._draw)

    def show_curve(self, curve: WindowCurve, seconds: float) -> None:
        """With a dot at the window of `seconds`."""
        self._shown = (curve, seconds)
        self._draw()

    def _draw(self) -> None:
        if not self._shown:
            return
        (curve, seconds), colors = self._shown, theme().colors
        lengths = [point.seconds for point in curve.points]
        self.clear()
        self.setFixedHeight(zoomed(128))
        self.line(lengths, [p.projected for p in curve.points], colors.muted, width=zoomed(2), dashed=True)
        self.line(lengths, [p.worst for p in curve.points], colors.accent, width=zoomed(3))
        if point := curve.at(seconds):
            self.plot(
                [seconds], [point.worst], symbolSize=zoomed(11), symbolBrush=colors.accent, symbolPen=None
            )
        lowest = min(0.9, *(min(p.worst, p.projected) for p in curve.points))
        self.setRange(xRange=(0, lengths[-1]), yRange=(lowest, 1), padding=0.07)
