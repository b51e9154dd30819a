"""What would make a result on a corpus misleading, and what was found in order."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from lingoscope.segments import Clip
from lingoscope.wording import counted
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.train.listing import show_listing
from lingoscope_app.gui.train.source import TrainingData
from lingoscope_app.gui.widgets.basics import column, icon_button, label, row
from lingoscope_app.gui.widgets.panels import Card, Glyph, scrolling

# What to say when there is no finding of any of these kinds.
_IN_ORDER = {
    ("one speaker", "no speakers"): "Each {target} has several speakers.",
    ("rate", "codec"): "Rates and codecs are comparable.",
    ("duplicate",): "No audio was found twice.",
    ("little", "lopsided"): "There is enough of each {target}.",
}


class ChecksCard(Card):
    def __init__(self, context: AppContext) -> None:
        self._area = scrolling(QWidget())
        super().__init__("What could mislead", self._area)
        self._context = context
        self.warnings: list[str] = []
        self.setMinimumWidth(190)
        self.setMaximumWidth(290)

    def show_selection(self, selection: TrainingData | None) -> None:
        self.warnings = []
        lines = []
        if selection and (report := selection.report):
            if skipped := [*selection.corpus.problems, *report.unreadable.values()]:
                lines.append(self._warning(f"{counted(len(skipped), 'row')} cannot be used.", skipped))
            lines += [self._warning(finding.message, finding.clips) for finding in report.findings]
            found = {finding.kind for finding in report.findings}
            if selection.target == "speaker":
                found.add("one speaker")
            passed = [text for kinds, text in _IN_ORDER.items() if found.isdisjoint(kinds) and report.labels]
            lines += [
                _line(Glyph("check", "success"), text.format(target=selection.target), "muted")
                for text in passed
            ]
        self.title.setText("What could mislead" + (f" ({len(self.warnings)})" if self.warnings else ""))
        content = QWidget()
        content.setLayout(column(*lines, None, spacing=10))
        self._area.setWidget(content)

    def _warning(self, text: str, rows: Sequence[Clip | str]) -> QWidget:
        self.warnings.append(text)
        show = (
            [
                icon_button(
                    "search",
                    "List them",
                    lambda: show_listing(self._context, "What could mislead", text, rows),
                )
            ]
            if rows
            else []
        )
        return _line(Glyph("warning", "warning"), text, "", *show)


def _line(glyph: Glyph, text: str, role: str, *buttons: QWidget) -> QWidget:
    for each in buttons:
        each.setFixedSize(22, 20)
    words = label(text, role, wrap=True)
    words.setMinimumWidth(60)  # a long file name must not widen the card
    layout = row(column(glyph, None), column(words, None), column(*buttons, None))
    layout.setStretch(1, 1)
    line = QWidget()
    line.setLayout(layout)
    return line
