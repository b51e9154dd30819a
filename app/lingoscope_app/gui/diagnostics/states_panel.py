"""One state's portrait: its spectrum, how long it lasts, and where it leads."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QScrollArea, QToolButton, QWidget

from lingoscope.methods.markov.states import State
from lingoscope.wording import confidence_text
from lingoscope_app.gui.diagnostics.states_spectrum import SpectrumPlot
from lingoscope_app.gui.widgets.basics import ElidedLabel, column, label, row

_TRANSITIONS = 3


class StatePanel(QWidget):
    followed = Signal(int)
    """The number of a state that the shown one leads to."""

    def __init__(self) -> None:
        super().__init__()
        self._next: list[int] = []
        self.title, self.facts = ElidedLabel(role="caption"), label(role="small", wrap=True)
        self.spectrum = SpectrumPlot()
        self._leads = label("Leads to", "small")
        self.transitions = [QToolButton() for _ in range(_TRANSITIONS)]
        for rank, link in enumerate(self.transitions):
            link.setToolTip("Show and play this state")
            link.clicked.connect(partial(self._follow, rank))
        links = row(self._leads, None, *self.transitions, spacing=0)
        self.setLayout(column(self.title, self.spectrum, self.facts, links, spacing=5, margins=(4, 6, 4, 0)))

    def set_state(self, state: State | None, name: str, stretches: int) -> None:
        self.spectrum.set_spectra(state.spectra if state else None)
        self.title.setText(name)
        following = state.following if state else {}
        self._next = list(following)[:_TRANSITIONS]
        self._leads.setVisible(bool(following))
        for rank, link in enumerate(self.transitions):
            link.setVisible(rank < len(self._next))
        for link, number in zip(self.transitions, self._next, strict=False):
            link.setText(f"{number + 1} ({confidence_text(following[number])})")
            link.setAccessibleName(f"Leads to state {number + 1}, {confidence_text(following[number])}")
        self.facts.setText(_facts(state, stretches) if state else "")

    def reveal(self) -> None:
        parent = self.parentWidget()
        while parent and not isinstance(parent, QScrollArea):
            parent = parent.parentWidget()
        if isinstance(parent, QScrollArea):
            parent.ensureWidgetVisible(self, 0, 12)

    def _follow(self, rank: int, checked: bool = False) -> None:
        self.followed.emit(self._next[rank])


def _facts(state: State, stretches: int) -> str:
    stay = f", about {1000 * seconds:.0f} ms at a time" if (seconds := state.mean_seconds) else ""
    here = "1 stretch" if stretches == 1 else f"{stretches:,} stretches"
    return f"{confidence_text(state.share)} of the training speech{stay}. {here} here."
