"""Keeps the list of clips in step with what was clicked, also after a label is corrected."""

from collections.abc import Callable

from PySide6.QtCore import QObject

from lingoscope.evaluation.matrix import Cell, Matrix
from lingoscope.evaluation.study import ClipGroup
from lingoscope_app.gui.evaluate.clips_panel import ClipsPanel
from lingoscope_app.gui.evaluate.prepared import PreparedStudy
from lingoscope_app.gui.evaluate.results import ResultsView

_Finder = Callable[[], ClipGroup | None]


class ClipFollower(QObject):
    def __init__(self, results: ResultsView, panel: ClipsPanel) -> None:
        super().__init__(results)
        self._results, self._panel = results, panel
        self._find: _Finder | None = None
        results.page_changed.connect(self._follow_page)
        results.cell_picked.connect(self._list_cell)
        results.clips_picked.connect(self._list_clips)
        panel.pairs.picked.connect(self._list_pair)
        panel.suspects_button.clicked.connect(lambda: self._list_other(lambda: results.page.suspects))

    def show_study(self, prepared: PreparedStudy) -> None:
        if not self._results.prepared or self._results.prepared.result_id != prepared.result_id:
            self._find = None
        self._results.show_study(prepared)

    def _follow_page(self) -> None:
        self._panel.show_page(self._results.page)
        row = max(self._panel.list.currentIndex().row(), 0)
        self._panel.show_clips(self._find() if self._find else None, row)

    def _list(self, find: _Finder) -> None:
        self._find = find
        self._panel.show_clips(find())

    def _list_other(self, find: _Finder) -> None:
        self._results.matrix.view.choose(None)
        self._panel.pairs.clearSelection()
        self._list(find)

    def _list_pair(self, number: int) -> None:
        matrix = self._results.page.matrices[0]
        self._results.tabs.setCurrentWidget(self._results.matrix)
        self._list(self._cell_finder(matrix, matrix.worst_pairs[number]))

    def _list_cell(self, matrix: Matrix, cell: Cell) -> None:
        self._panel.pairs.clearSelection()
        self._list(self._cell_finder(matrix, cell))

    def _cell_finder(self, matrix: Matrix, cell: Cell) -> _Finder:
        title, truth, guess = matrix.title, matrix.rows[cell[0]], matrix.columns[cell[1]]

        def find() -> ClipGroup | None:
            self._results.matrix.mark(title, truth, guess)
            for now in self._results.page.matrices:
                if now.title == title and (found := now.find(truth, guess)):
                    suffix = "" if now is self._results.page.matrices[0] else " (training)"
                    return ClipGroup(now.heading(found) + suffix, now.evaluation, now.clips(found))
            return None

        return find

    def _list_clips(self, selection: ClipGroup) -> None:
        """These stay the same clips, whatever becomes of their labels."""

        def find() -> ClipGroup:
            assert self._results.prepared
            study = self._results.prepared.study
            now = study.evaluations[study.names.index(selection.evaluation.model)]
            return selection._replace(evaluation=now)

        model = selection.evaluation.model
        if model != self._results.page.evaluation.model:
            selection = selection._replace(title=f"{selection.title} ({model})")
        self._list_other(find)
