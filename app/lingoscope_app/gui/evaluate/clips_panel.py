"""The right sidebar: the worst pairs, and the clips behind whatever was clicked."""

from collections.abc import Mapping
from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QStackedWidget

from lingoscope.evaluation.records import Outcome
from lingoscope.evaluation.study import ClipGroup
from lingoscope.evaluation.tables import ReportTable
from lingoscope.languages import display_name
from lingoscope.wording import counted
from lingoscope_app.gui.evaluate.clip_list import ClipList
from lingoscope_app.gui.evaluate.prepared import PreparedModel
from lingoscope_app.gui.evaluate.table_view import ROW_HEIGHT, TableView
from lingoscope_app.gui.widgets.basics import ElidedLabel, button, enable, label, reword, row, tooltip
from lingoscope_app.gui.widgets.choosers import Choice
from lingoscope_app.gui.widgets.languages import language_completer
from lingoscope_app.gui.widgets.panels import Panel

_PAIRS_IN_VIEW = 6
_HINT = "Click a cell, a row or a bar to list its clips. Then listen, look closer, or correct a label."


class ClipsPanel(Panel):
    """`correction_asked` gives the chosen clips' new language, as typed."""

    correction_asked = Signal(str)

    def __init__(self, actions: Mapping[str, QAction]) -> None:
        super().__init__("right")
        self.setMinimumWidth(250)
        self.setMaximumWidth(296)
        self._actions = actions
        self.pairs = TableView("Worst pairs")
        self.pairs.horizontalHeader().hide()
        self.pairs.horizontalHeader().setMinimumSectionSize(16)
        self._no_pairs = label("No clip was taken for anything else.", "muted", wrap=True)
        self.suspects_button = button("Likely wrong labels", icon="tag")
        self.suspects_button.setToolTip("Clips for which the model is at least 90% sure of another language")
        self.title, self.count = ElidedLabel("Clips", "heading"), label(role="small")
        self.list = ClipList()
        self._hint = label(_HINT, "muted", wrap=True)
        self._hint.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._pages = QStackedWidget()
        for page in (self._hint, self.list):
            self._pages.addWidget(page)
        self.play_button = button("Play", actions["play-clip"].trigger, icon="play")
        self.open_button = button("Open in Identify", actions["open-clip"].trigger, icon="waveform")
        self.language = Choice("The clip's true language")
        self.language.setEditable(True)
        self.language.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.language.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.language.fit_letters()
        self.language.setCompleter(language_completer(self))
        self.correct_button = button("Correct label", self._correct)
        heading, correcting = row(self.title, self.count), row(self.language, self.correct_button)
        heading.setStretch(0, 1)
        correcting.setStretch(0, 1)
        for widget in (label("Worst pairs", "heading"), self.pairs, self._no_pairs, self.suspects_button):
            self.body.addWidget(widget)
        self.body.addSpacing(4)
        self.body.addLayout(heading)
        self.body.addWidget(self._pages, 1)
        self.body.addLayout(row(self.play_button, self.open_button))
        self.body.addLayout(correcting)
        self.body.setSpacing(8)
        if typed := self.language.lineEdit():
            typed.returnPressed.connect(self._correct)
        self.list.selectionModel().selectionChanged.connect(self._follow_choice)
        self.list.activated.connect(lambda: actions["open-clip"].trigger())
        self.show_clips(None)

    @property
    def selection(self) -> ClipGroup | None:
        return self.list.clips.selection

    def show_page(self, page: PreparedModel) -> None:
        pairs: ReportTable = page.pairs
        rows = [[f"{truth} → {guess}", *numbers] for truth, guess, *numbers in pairs.rows]
        self.pairs.set_table(replace(pairs, headings=pairs.headings[1:], rows=rows))
        for column in (1, 2):
            self.pairs.setColumnWidth(column, self.pairs.sizeHintForColumn(column))
        self.pairs.setFixedHeight(ROW_HEIGHT * min(len(rows), _PAIRS_IN_VIEW) + 2)
        self.pairs.setVisible(bool(rows))
        self._no_pairs.setVisible(not rows)
        reword(self.suspects_button, f"Likely wrong labels ({len(page.suspects.clips):,})")
        self.suspects_button.setEnabled(bool(len(page.suspects.clips)))
        self.language.clear()
        self.language.addItems(sorted(map(display_name, page.evaluation.labels)))

    def show_clips(self, selection: ClipGroup | None, row: int = 0) -> None:
        count = len(selection.clips) if selection else 0
        self.list.clips.set_selection(selection, row)
        self.title.setText(selection.title if selection else "Clips")
        self.title.setToolTip(tooltip(self.title.text()))
        self.count.setText(counted(count, "clip") if selection else "")
        self._hint.setText("There are no clips here." if selection else _HINT)
        self._pages.setCurrentIndex(bool(count))
        self.list.setCurrentIndex(self.list.clips.index(min(row, count - 1)))
        self._follow_choice()

    def outcomes(self) -> list[Outcome]:
        return [self.list.clips.outcome(row) for row in self.list.rows()]

    def ask_for_language(self) -> None:
        self.language.setFocus()
        if typed := self.language.lineEdit():
            typed.selectAll()

    def _follow_choice(self) -> None:
        rows = self.list.rows()
        correctable = bool(rows and self.selection and self.selection.evaluation.target == "language")
        enable(
            bool(rows),
            self.play_button,
            self.open_button,
            self._actions["play-clip"],
            self._actions["open-clip"],
        )
        enable(correctable, self.language, self.correct_button, self._actions["correct-label"])
        truth, guess, _ = self.list.clips.answer(rows[0]) if correctable else ("", None, 0)
        self.language.setEditText(display_name(guess or truth))

    def _correct(self) -> None:
        typed = self.language.currentText()
        labels = self.selection.evaluation.labels if self.selection else ()
        self.correction_asked.emit(next((one for one in labels if display_name(one) == typed), typed))
        self.list.setFocus()
