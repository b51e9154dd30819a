"""What to do next about a verdict that leaves doubt, each in one click."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QWidget

from lingoscope.decision.result import Result
from lingoscope.languages import UNDETERMINED, display_name
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.model_selection import ChosenModel
from lingoscope_app.gui.widgets.basics import button, column, literal

_ALL_OF_IT = 0.9


class FollowUp(QWidget):
    """Another model or another candidate holds for this recording only."""

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context = context
        self._shown: tuple[Result, ChosenModel] | None = None
        self.second_opinion = button("Ask the accurate model", self._ask_accurate, icon="sparkle")
        self.second_opinion.setToolTip("A second opinion, from a larger and slower model")
        self.allow = button("", self._allow, icon="add")
        self.teach = button("Teach this language…", self._teach, icon="add")
        self.setLayout(column(self.second_opinion, self.allow, self.teach, spacing=6))
        self.hide()

    def offer(self, result: Result | None, chosen: ChosenModel | None) -> None:
        self._shown = (result, chosen) if result and chosen else None
        if not (result and chosen):
            self.hide()
            return
        missing = result.left_out
        offers = {
            self.second_opinion: result.status == "unsure" and chosen.key == "fast",
            self.allow: missing in chosen.labels,
            self.teach: UNDETERMINED in result.shares
            and missing not in chosen.labels
            and chosen.method == "neural",
        }
        self.allow.setText(literal(f"Allow {display_name(missing or UNDETERMINED)} too"))
        for each, offered in offers.items():
            each.setVisible(offered)
        self.setVisible(any(offers.values()))

    def _ask_accurate(self) -> None:
        assert self._shown
        result, chosen = self._shown
        limited = chosen.candidates if chosen.candidates != chosen.labels else ()
        self._context.when_installed("accurate", lambda: self._again(result, "accurate", limited))

    def _allow(self) -> None:
        assert self._shown
        result, chosen = self._shown
        self._again(result, chosen.key, (*chosen.candidates, result.left_out or ""))

    def _again(self, result: Result, model: str, languages: Sequence[str]) -> None:
        if self._shown and self._shown[0] is result:
            self._context.choice_lent.emit(model, tuple(languages))

    def _teach(self) -> None:
        assert self._shown
        result = self._shown[0]
        self._context.teach([Path(result.path)] if result.shares[UNDETERMINED] >= _ALL_OF_IT else [])
