"""What a window's length buys: accuracy on held-out speech, measured and projected."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QGridLayout, QWidget

from lingoscope.methods.voting.projection import TARGET_ACCURACY, WindowCurve
from lingoscope_app.gui.theme import faded, font, theme
from lingoscope_app.gui.widgets.basics import column, label


class WindowPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.chart = _Chart()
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
        self.setLayout(
            column(label("Accuracy by window", "caption"), self.chart, grid, self._caption, spacing=6)
        )

    def set_curve(self, curve: WindowCurve, target: str) -> None:
        self.chart.curve = curve
        self._caption.setText(
            f"The hardest {target}, on speech held out in training. The projection takes votes to be "
            "independent, which neighbours are not."
        )
        measured, projected = curve.measured_seconds(), curve.projected_seconds()
        self.measured_need.setText(f"{measured:g} s" if measured else f"over {curve.points[-1].seconds:g} s")
        self.projected_need.setText(f"{projected:g} s" if projected else "too long")

    def set_window(self, seconds: float) -> None:
        point = self.chart.curve.at(seconds) if self.chart.curve else None
        self._at.setText(f"At {seconds:g} s")
        self.measured.setText(_share(point.worst) if point else "–")
        self.projected.setText(_share(point.projected) if point else "–")
        self.chart.seconds = seconds
        self.chart.update()


def _share(fraction: float) -> str:
    return ">99.9%" if fraction > 0.999 else f"{fraction:.1%}"


class _Chart(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.curve: WindowCurve | None = None
        self.seconds = 0.0
        self.setAccessibleName("Measured and projected accuracy by the window's length")
        self.setFixedHeight(128)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.curve:
            return
        colors, points = theme().colors, self.curve.points
        plot = QRectF(self.rect()).adjusted(34, 7, -8, -18)
        longest = max(float(np.ceil(points[-1].seconds / 2)) * 2, 2)
        lowest = min(np.floor(10 * min(min(p.worst, p.projected) for p in points)) / 10, 0.9)

        def place(seconds: float, accuracy: float) -> QPointF:
            up = (accuracy - lowest) / (1 - lowest)
            return QPointF(plot.left() + plot.width() * seconds / longest, plot.bottom() - plot.height() * up)

        with QPainter(self) as painter:
            painter.setFont(font(10))
            painter.setPen(colors.muted)
            for accuracy in np.linspace(lowest, 1, 3):
                y = round(place(0, accuracy).y())
                painter.fillRect(QRectF(plot.left(), y, plot.width(), 1), colors.border)
                painter.drawText(QRectF(0, y - 7, 29, 14), Qt.AlignmentFlag.AlignRight, f"{accuracy:.0%}")
            for seconds in np.linspace(0, longest, 3):
                box = QRectF(min(place(seconds, 0).x() - 14, self.width() - 26), plot.bottom() + 4, 28, 14)
                painter.drawText(box, Qt.AlignmentFlag.AlignHCenter, f"{seconds:g} s")
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            lines = (
                ("Projected", QPen(colors.muted, 1.4, Qt.PenStyle.DashLine), [p.projected for p in points]),
                ("Measured", QPen(colors.accent, 2), [p.worst for p in points]),
            )
            for number, (name, pen, values) in enumerate(lines):
                key = QPointF(plot.right() - 74, plot.bottom() - 10 - 13 * number)
                painter.setPen(pen)
                painter.drawPolyline(
                    QPolygonF([place(p.seconds, v) for p, v in zip(points, values, strict=True)])
                )
                painter.drawLine(QLineF(key, key + QPointF(16, 0)))
                painter.drawText(key + QPointF(22, 3.5), name)
            if point := self.curve.at(self.seconds):
                painter.setPen(faded(colors.accent, 0.35))
                painter.drawLine(QLineF(place(point.seconds, lowest), place(point.seconds, 1)))
                painter.setPen(QPen(colors.window, 1.5))
                painter.setBrush(colors.accent)
                painter.drawEllipse(place(point.seconds, point.worst), 4, 4)
