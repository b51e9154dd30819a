"""A pyqtgraph plot that wears the theme. Importing pyqtgraph is slow, so start-up never imports this."""

import html
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QFrame

from lingoscope_app.gui.theme import faded, font, theme


class ThemedPlot(pg.PlotWidget):
    """Quiet axes, a light grid and no mouse handling. Redraw your own items on `theme().changed`."""

    def __init__(self, name: str, x_label: str = "", y_label: str = "") -> None:
        super().__init__(background=None, enableMenu=False)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAntialiasing(True)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.showGrid(x=False, y=True, alpha=1.0)
        self.set_axis_labels(x_label, y_label)
        theme().changed.connect(self._wear_theme)

    def set_axis_labels(self, x_label: str, y_label: str) -> None:
        self._axis_labels = {"bottom": x_label, "left": y_label}
        self._wear_theme()

    def line(self, x: Any, y: Any, color: QColor, *, width: float = 2.0, dashed: bool = False) -> Any:
        """Add a curve, and return its item."""
        style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        return self.plot(x, y, pen=pg.mkPen(color, width=width, style=style), antialias=True)

    def _wear_theme(self) -> None:
        colors = theme().colors
        self.setBackground(colors.surface)
        for side, text in self._axis_labels.items():
            axis = self.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setStyle(tickFont=font(11), tickLength=0, tickTextOffset=6, maxTickLevel=1, maxTextLevel=1)
            axis.setTickDensity(0.6)
            axis.setPen(colors.border if side == "bottom" else faded(colors.border, 0))
            axis.setTickPen(colors.grid)
            axis.setTextPen(colors.muted)
            axis.setZValue(-1000)
            axis.setLabel(html.escape(text) or None, **{"color": colors.muted.name(), "font-size": "11px"})
