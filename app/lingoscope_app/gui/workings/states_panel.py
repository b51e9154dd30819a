"""One state's portrait: its spectrum, how long it lasts, and where it leads."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QScrollArea, QToolButton, QWidget

from lingoscope.arrays import Floats
from lingoscope.methods.markov.states import HERTZ, State
from lingoscope_app.gui.lanes.drawing import draw_band, draw_curve
from lingoscope_app.gui.theme import faded, font, theme
from lingoscope_app.gui.widgets.basics import ElidedLabel, column, label, percent, row

_TRANSITIONS = 3
_DECIBELS = 25


class StatePanel(QWidget):
    followed = Signal(int)
    """The number of a state that the shown one leads to."""

    def __init__(self) -> None:
        super().__init__()
        self._next: list[int] = []
        self.title, self.facts = ElidedLabel(role="caption"), label(role="small", wrap=True)
        self.spectrum = _Spectrum()
        self._leads = label("Leads to", "small")
        self.transitions = [QToolButton() for _ in range(_TRANSITIONS)]
        for rank, link in enumerate(self.transitions):
            link.setToolTip("Show and play this state")
            link.clicked.connect(partial(self._follow, rank))
        links = row(self._leads, None, *self.transitions, spacing=0)
        self.setLayout(column(self.title, self.spectrum, self.facts, links, spacing=5, margins=(4, 6, 4, 0)))

    def set_state(self, state: State | None, name: str, stretches: int) -> None:
        self.spectrum.set_spectra(state.spectra if state else None)
        self.spectrum.setVisible(state is not None)
        self.title.setText(name)
        following = state.following if state else {}
        self._next = list(following)[:_TRANSITIONS]
        self._leads.setVisible(bool(following))
        for rank, link in enumerate(self.transitions):
            link.setVisible(rank < len(self._next))
        for link, number in zip(self.transitions, self._next, strict=False):
            link.setText(f"{number + 1} ({percent(following[number])})")
            link.setAccessibleName(f"Leads to state {number + 1}, {percent(following[number])}")
        self.facts.setText(_facts(state, stretches) if state else "")

    def reveal(self) -> None:
        parent = self.parentWidget()
        while parent and not isinstance(parent, QScrollArea):
            parent = parent.parentWidget()
        if parent:
            parent.ensureWidgetVisible(self, 0, 12)

    def _follow(self, rank: int, checked: bool = False) -> None:
        self.followed.emit(self._next[rank])


def _facts(state: State, stretches: int) -> str:
    stay = f", about {1000 * seconds:.0f} ms at a time" if (seconds := state.mean_seconds) else ""
    here = "1 stretch" if stretches == 1 else f"{stretches:,} stretches"
    return f"{percent(state.share)} of the training speech{stay}. {here} here."


class _Spectrum(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.spectra: tuple[Floats, Floats] | None = None
        self.setAccessibleName("The state's spectrum")
        self.setToolTip("The state's mean spectrum in training, over the mean of all states in grey")
        self.setFixedHeight(104)

    def set_spectra(self, spectra: tuple[Floats, Floats] | None) -> None:
        self.spectra = spectra
        self.setAccessibleDescription(f"Highest at {HERTZ[spectra[0].argmax()]:.0f} Hz" if spectra else "")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.spectra:
            return
        colors, plot = theme().colors, QRectF(self.rect()).adjusted(34, 7, -2, -18)
        own, mean = (np.clip(decibels / (2 * _DECIBELS) + 0.5, 0, 1) for decibels in self.spectra)
        across = plot.left() + plot.width() * HERTZ / HERTZ[-1]
        with QPainter(self) as painter:
            painter.setFont(font(10))
            painter.setPen(colors.muted)
            for step, text in enumerate((f"+{_DECIBELS}", "0 dB", f"−{_DECIBELS}")):
                y = round(plot.top() + plot.height() * step / 2)
                painter.fillRect(QRectF(plot.left(), y, plot.width(), 1), colors.border)
                painter.drawText(QRectF(0, y - 7, 29, 14), Qt.AlignmentFlag.AlignRight, text)
            scale = QRectF(plot.left(), plot.bottom() + 4, plot.width(), 14)
            painter.drawText(scale, Qt.AlignmentFlag.AlignLeft, "0")
            painter.drawText(scale, Qt.AlignmentFlag.AlignHCenter, "2")
            painter.drawText(scale, Qt.AlignmentFlag.AlignRight, "4 kHz")
            draw_band(painter, plot, 0, own, faded(colors.accent, 0.14))
            draw_curve(painter, across, plot.bottom() - plot.height() * mean, colors.faint, 1.2)
            draw_curve(painter, across, plot.bottom() - plot.height() * own, colors.accent)
