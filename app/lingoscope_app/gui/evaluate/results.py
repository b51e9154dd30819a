"""The middle of the workspace: the headline figures, and a tab for each way of looking at a study."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QGridLayout, QHeaderView, QSizePolicy, QTabWidget, QWidget

from lingoscope.evaluation.matrix import Cell, Matrix, difference_matrix
from lingoscope.evaluation.notes import Note
from lingoscope.evaluation.study import ClipGroup
from lingoscope.evaluation.tables import shown, span, statistic
from lingoscope_app.gui.evaluate.chart_view import ChartView, legend_html
from lingoscope_app.gui.evaluate.matrix_page import MatrixPage
from lingoscope_app.gui.evaluate.prepared import PreparedModel, PreparedStudy
from lingoscope_app.gui.evaluate.table_view import ROW_HEIGHT, ShareBars, TableView
from lingoscope_app.gui.jobs import JobRunner
from lingoscope_app.gui.theme import theme
from lingoscope_app.gui.widgets.basics import ElidedLabel, Item, button, column, label, row
from lingoscope_app.gui.widgets.choosers import Choice
from lingoscope_app.gui.widgets.panels import Banner, EmptyState, Frame, scrolling

_HEADLINES = {
    "Right if sure": "How often the answers that the model was sure of were right",
    "Balanced": "The mean of each language's recall",
    "Cavg": "NIST's average detection cost: 0 is perfect, and 0.5 is chance",
    "Cllr": "The cost of the scores in bits: 0 is perfect, and 1 is what saying nothing costs",
}


class ResultsView(Frame):
    page_changed = Signal()
    cell_picked = Signal(object, object)
    clips_picked = Signal(object)

    def __init__(self, jobs: JobRunner) -> None:
        super().__init__("surface")
        self._jobs = jobs
        self.prepared: PreparedStudy | None = None
        self._pair = 0
        self.model = Choice("Model shown")
        self.model.fit_letters(11)
        self._model_row = _holder(row(label("Model", "small"), self.model), margins=0)
        self.model.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.accuracy, self._interval = label(role="figure"), ElidedLabel(role="small")
        self._headlines = {name: label(role="heading") for name in _HEADLINES}
        self._more = button("All notes", lambda: self.tabs.setCurrentWidget(self._notes_tab), kind="flat")
        self.warning = Banner(self._more)
        self.matrix, self.difference = (
            MatrixPage("Confusion matrix"),
            MatrixPage("Difference of two matrices"),
        )
        self.figures = TableView("Figures", number_width=132)
        self.labels, self.speakers = (
            TableView("Languages", sortable=True),
            TableView("Speakers", sortable=True),
        )
        self.differences, self._skipped = (
            TableView("Differences", number_width=72),
            TableView("Skipped rows"),
        )
        self.charts = [ChartView() for _ in range(4)]
        self._legend = label(role="small", wrap=True)
        self._legend.setTextFormat(Qt.TextFormat.RichText)
        self._legend.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        theme().changed.connect(self._show_legend)
        self._notes = column()
        self.figures.horizontalHeader().setMinimumSectionSize(132)
        self.differences.setWordWrap(True)
        self.differences.verticalHeader().setDefaultSectionSize(ROW_HEIGHT + 14)
        self._skipped.setMinimumHeight(240)
        for table in (self.labels, self.speakers):
            table.setItemDelegate(ShareBars(table))
        self._notes_tab = scrolling(_holder(self._notes, self._skipped, None))
        self._alone = EmptyState(
            "merge", "Nothing to compare yet", "Tick two or more models on the left, and evaluate again."
        )
        self._comparison = _holder(
            column(self.differences, margins=(12, 4, 12, 0)), self.difference, margins=0
        )
        self.compare_tab = _holder(self._comparison, self._alone, margins=0)
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Views of the result")
        self._lay_out()
        self.model.activated.connect(self._show_page)
        self.differences.picked.connect(self._pick_pair)
        for table in (self.labels, self.speakers):
            table.picked.connect(lambda number, table=table: self._pick_row(table, number))
        for chart in self.charts:
            chart.picked.connect(self.clips_picked)
        self.matrix.view.picked.connect(self.cell_picked)
        self.difference.view.picked.connect(self._pick_difference)

    @property
    def page(self) -> PreparedModel:
        assert self.prepared
        return self.prepared.pages[self.model.currentIndex()]

    @property
    def shown_matrix(self) -> MatrixPage:
        comparing = self.tabs.currentWidget() is self.compare_tab and self.difference.view.matrices
        return self.difference if comparing else self.matrix

    def show_study(self, prepared: PreparedStudy) -> None:
        same = self.prepared is not None and self.prepared.study.names == prepared.study.names
        number, self._pair = (self.model.currentIndex(), self._pair) if same else (0, 0)
        self.prepared, pairs = prepared, len(prepared.differences.rows)
        self.model.clear()
        self.model.addItems(prepared.study.names)
        self.model.setCurrentIndex(number)
        self._model_row.setVisible(bool(pairs))
        self.figures.set_table(prepared.figures)
        self.figures.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self._skipped.set_table(prepared.skipped)
        self.differences.set_table(prepared.differences)
        self._skipped.setVisible(bool(prepared.skipped.rows))
        self.differences.setColumnWidth(2, 138)
        self.differences.horizontalHeader().setSectionResizeMode(4, QHeaderView.ResizeMode.ResizeToContents)
        if pairs > 1:
            with QSignalBlocker(self.differences):
                self.differences.selectRow(self._pair)
        self.differences.setFixedHeight((ROW_HEIGHT + 14) * min(pairs, 3) + 36)
        self._comparison.setVisible(bool(pairs))
        self._alone.setVisible(not pairs)
        for chart, plot in zip(self.charts, prepared.plots, strict=False):
            chart.set_plot(plot)
        self._show_legend()
        self._show_page()
        self._show_difference()

    def _lay_out(self) -> None:
        headline = row(
            self.accuracy,
            column(label("Accuracy", "small"), self._interval, spacing=0),
            None,
            spacing=12,
        )
        for name, value in self._headlines.items():
            value.setToolTip(_HEADLINES[name])
            headline.addLayout(column(label(name, "small"), value, spacing=0))
        grid = QGridLayout()
        grid.setSpacing(12)
        for number, chart in enumerate(self.charts):
            grid.addWidget(chart, *divmod(number, 2))
            grid.setRowStretch(number // 2, 1)
            grid.setColumnStretch(number % 2, 1)
        for title, tab in (
            ("Matrix", self.matrix),
            ("Figures", _holder(self.figures)),
            ("Languages", _holder(self.labels)),
            ("Speakers", _holder(self.speakers)),
            ("Plots", _holder(self._legend, grid)),
            ("Compare", self.compare_tab),
            ("Notes", self._notes_tab),
        ):
            self.tabs.addTab(tab, title)
        self.setLayout(
            column(
                column(self._model_row, headline, self.warning, margins=(16, 10, 16, 4)), self.tabs, spacing=0
            )
        )

    def _show_page(self) -> None:
        page, evaluation = self.page, self.page.evaluation
        self.accuracy.setText(shown(statistic(evaluation.accuracy)))
        self._interval.setText(span(evaluation.interval))
        self._interval.setToolTip(f"The 95% interval, from resampling {evaluation.unit}s")
        cllr = evaluation.detection.cllr if evaluation.detection else None
        shares = evaluation.accuracy_of(evaluation.sure), evaluation.balanced_accuracy
        values = *map(statistic, shares), statistic(evaluation.cavg, ".3f"), statistic(cllr, ".3f")
        for headline, value in zip(self._headlines.values(), values, strict=True):
            headline.setText(shown(value))
        self.matrix.set_matrices(page.matrices)
        self.labels.set_table(page.labels)
        self.speakers.set_table(page.speakers)
        self.tabs.setTabText(2, f"{evaluation.target.title()}s")
        self.tabs.setTabVisible(3, bool(page.speakers.rows) and evaluation.target != "speaker")
        self.charts[-1].set_plot(page.speaker_plot)
        self._show_notes(page.notes)
        self.page_changed.emit()

    def _show_legend(self) -> None:
        names = self.prepared.plots[0].legend if self.prepared else ()
        self._legend.setText(legend_html(names))
        self._legend.setVisible(bool(names))

    def _show_notes(self, notes: list[Note]) -> None:
        self.warning.say(notes[0].text if notes and notes[0].kind == "warning" else None, "warning")
        self._more.setVisible(len(notes) > 1)
        self.tabs.setTabText(self.tabs.count() - 1, f"Notes ({len(notes)})" if notes else "Notes")
        while item := self._notes.takeAt(0):
            if old := item.widget():
                old.hide()
                old.deleteLater()
        for note in notes or [
            Note("info", "No cautions", "Nothing was found that would make these figures mislead.")
        ]:
            banner = Banner(*self._note_buttons(note))
            self._notes.addWidget(banner)
            banner.say(f"{note.title}. {note.text}", note.kind)

    def _note_buttons(self, note: Note) -> list[QWidget]:
        if note.clips is None:
            return []
        selection = ClipGroup(note.title, self.page.evaluation, note.clips)
        return [button("Show clips", lambda: self.clips_picked.emit(selection), kind="flat")]

    def _show_difference(self) -> None:
        self._jobs.drop(self)
        self.difference.set_matrices([])
        if self.prepared and self.prepared.study.differences:
            pair = self.prepared.study.differences[self._pair]
            order = self.prepared.order
            self._jobs.start(
                lambda _: [difference_matrix(pair.first, pair.second, order)],
                key=self,
                owner=self,
                on_done=self.difference.set_matrices,
            )

    def _pick_pair(self, number: int) -> None:
        assert self.prepared
        self._pair, pair = number, self.prepared.study.differences[number]
        self._show_difference()
        self.clips_picked.emit(ClipGroup("Right for only one", pair.second, pair.clips))

    def _pick_difference(self, matrix: Matrix, cell: Cell) -> None:
        self.clips_picked.emit(
            ClipGroup(f"Changed: {matrix.heading(cell)}", matrix.evaluation, matrix.clips(cell))
        )

    def _pick_row(self, view: TableView, number: int) -> None:
        evaluation = self.page.evaluation
        self.clips_picked.emit(
            ClipGroup(str(view.table.rows[number][0]), evaluation, view.table.clips[number])
        )


def _holder(*items: Item, margins: int | tuple[int, int, int, int] = 12) -> QWidget:
    holder = QWidget()
    holder.setLayout(column(*items, margins=margins))
    return holder
