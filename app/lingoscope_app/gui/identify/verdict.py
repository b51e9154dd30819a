"""The card that states a verdict."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from lingoscope.decision.result import Result
from lingoscope.wording import duration_text
from lingoscope_app.gui.identify.wording import explanation, headline, mostly_unknown
from lingoscope_app.gui.lanes.axis import length_text
from lingoscope_app.gui.theme import theme
from lingoscope_app.gui.widgets.bars import Ranking, Shares
from lingoscope_app.gui.widgets.basics import column, label, row, set_role
from lingoscope_app.gui.widgets.panels import Card, JobProgress


class VerdictCard(Card):
    """`result` is the final result shown, if there is one. A `brief` card leaves out the details."""

    def __init__(self, caption: str, *, brief: bool = False) -> None:
        self.result: Result | None = None
        self._brief = brief
        self.amount = label(role="small")
        self.headline, self.explanation = label(role="title", wrap=True), label(role="muted", wrap=True)
        for text in (self.headline, self.explanation):
            text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Minimum)
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.progress = JobProgress()
        self.ranking = Ranking("Ranked languages", 3 if brief else 5)
        self.shares = Shares("Shares of speaking time", 3 if brief else 6)
        self._ranking_title = label(role="caption")
        self._shares_part, self._ranking_part = QWidget(), QWidget()
        self._shares_part.setLayout(column(4, label("Speaking time", "caption"), self.shares, spacing=6))
        self._ranking_part.setLayout(column(4, self._ranking_title, self.ranking, spacing=6))
        words = column(
            row(label(caption, "caption"), None, self.amount), self.headline, self.explanation, spacing=4
        )
        super().__init__("", words, self.progress, self._shares_part, self._ranking_part)
        self.setAccessibleName(f"Verdict: {caption}")
        self.say("", "")

    def say(self, title: str, text: str = "", role: str = "muted") -> None:
        """Words in place of a verdict."""
        self.result = None
        self._set_words(title, text, role)
        self.amount.clear()
        self._shares_part.hide()
        self._ranking_part.hide()

    def show_result(self, result: Result, *, final: bool = True) -> None:
        theme().show_together([*result.shares, *(code for code, p in result.scores.items() if p >= 0.1)])
        self.result = result if final else None
        mixed = len(result.shares) > 1
        if final:
            plain = self._brief and result.status == "ok"
            self._set_words(
                headline(result),
                "" if plain else explanation(result),
                "warning" if result.reason else "muted",
            )
        else:
            text = "So far. The rest is still being heard."
            if result.partial:
                text = f"From {duration_text(result.heard_seconds or 0)} spread over the recording."
            self._set_words(f"{headline(result)}…", text, "muted")
        self.amount.setText(
            f"{length_text(result.speech_seconds)} of speech"
            if result.speech_seconds and not result.partial
            else ""
        )
        self.shares.set_values(result.shares)
        self.ranking.set_values(dict(list(result.scores.items())[: 3 if mixed else None]))
        self._ranking_title.setText("Confidence in the main language" if mixed else "Confidence")
        self._ranking_title.setVisible(not self._brief)
        self._shares_part.setVisible(mixed)
        ranked = bool(result.scores) and not mostly_unknown(result)
        self._ranking_part.setVisible(ranked and not (mixed and self._brief))

    def _set_words(self, title: str, text: str, role: str) -> None:
        self.headline.setText(title)
        self.headline.setVisible(bool(title))
        self.explanation.setText(text)
        self.explanation.setVisible(bool(text))
        set_role(self.explanation, role)
