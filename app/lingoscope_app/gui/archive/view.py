"""The Archive page of Identify."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QAction, QHideEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QStackedWidget, QWidget

from lingoscope.archive.entry import ModelSetup
from lingoscope.archive.filters import Filter, parse_filter
from lingoscope.errors import LingoscopeError, UsageError
from lingoscope_app.gui.actions import Action
from lingoscope_app.gui.archive.advice import Advice
from lingoscope_app.gui.archive.columns import COLUMNS
from lingoscope_app.gui.archive.commands import ArchiveCommands
from lingoscope_app.gui.archive.review import Review
from lingoscope_app.gui.archive.review_panel import ReviewPanel
from lingoscope_app.gui.archive.rows import ArchiveRow, ArchiveRows
from lingoscope_app.gui.archive.run import ArchiveRun
from lingoscope_app.gui.archive.setup_bar import SetupBar
from lingoscope_app.gui.archive.sidebar import ArchiveChooser, Sidebar
from lingoscope_app.gui.archive.table import ArchiveTable
from lingoscope_app.gui.context import AppContext, ClipRequest
from lingoscope_app.gui.theme import theme
from lingoscope_app.gui.widgets import dialogs
from lingoscope_app.gui.widgets.basics import button, column, menu_button, reword, row
from lingoscope_app.gui.widgets.choosers import Segmented
from lingoscope_app.gui.widgets.panels import EmptyState, Frame

_REFRESH_MS = 400
_INVITATION = (
    "Drop a folder here. Each recording in it gets a row to review, filter and export, "
    "and the archive is kept for your return."
)
_MANAGING = ("new", "folder", "scan", "locate", "rename", "close", "delete")
_AGAIN = ("accurate-unsure", "accurate", "again", "teach")
_USING = ("add", "copy", "tags", "remove")


class ArchiveView(QStackedWidget):
    """`setup_bar` belongs in the workspace's toolbar."""

    opened = Signal(object)
    """A `ClipRequest` for a row that should be shown in the lanes."""

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context = context
        self.rows = ArchiveRows()
        self.run = ArchiveRun(context, self.rows)
        self.review = Review(context, self.run, self.rows)
        self.table, self.setup_bar = ArchiveTable(self.rows), SetupBar(context)
        self.filter = QLineEdit(
            placeholderText="Filter: contains Russian, unsure, wrong tag, or part of a name"
        )
        self.scope = Segmented("Rows to act on", {"shown": "Shown", "selected": "Selected"})
        self._commands = ArchiveCommands(context, self, self.run, self.rows, self.rows_in_scope)
        self._wanted: Filter | None = None
        self._read: object = None
        self._filter_problem, self._selected, self._visited = "", 0, False
        self._actions = context.actions.add(self._action_rows(), owner=self)
        self._build_empty_page()
        self._build_table_page()
        self._refreshing = QTimer(self, interval=_REFRESH_MS, singleShot=True)
        self._refreshing.timeout.connect(self._refresh)
        self.run.changed.connect(self._follow_run)
        self.run.switched.connect(self._follow_archive)
        self.run.filled.connect(self._refresh_soon)
        self.setup_bar.changed.connect(self._keep_setup)
        self._commands.taught.connect(self.setup_bar.selection.set_model)
        self.filter.textChanged.connect(self._apply_filter)
        self.filter.returnPressed.connect(self.table.setFocus)
        self.sidebar.counts.chosen.connect(self.filter.setText)
        self.sidebar.counts.clicked.connect(lambda: self.table.setFocus())
        self.table.opened.connect(self._open_row)
        self.table.selectionModel().selectionChanged.connect(self._follow_selection)
        self.table.selectionModel().currentChanged.connect(self._follow_selection)
        self.table.placed.connect(self._follow_selection)
        self.scope.changed.connect(self._follow_selection)
        self.review.answered.connect(partial(self.table.move_by, 1))
        self.review.revisited.connect(self._revisit)
        self.review.saved.connect(self._show_counts)
        self.panel.typed.connect(self.table.setFocus)
        theme().changed.connect(self._refresh)
        self._follow_run()

    def visit(self, setup: ModelSetup) -> None:
        """At the first visit, go on with the archive that was open last, or else offer `setup`."""
        if not self._visited:
            self._visited = True
            self.setup_bar.show_setup(setup)
            self.run.open_last(setup)

    def add_paths(self, paths: Sequence[Path], setup: ModelSetup | None = None) -> None:
        """If they begin a new archive, it has `setup`, or else what the toolbar shows."""
        self._visited = True
        self.run.drop(paths, setup or self.setup_bar.setup)

    def step(self, by: int) -> None:
        if self.table.move_by(by if self.table.selected_count() else 0):
            self.table.open_current()

    def shut_down(self) -> None:
        self._refreshing.stop()
        self.run.shut_down()

    def rows_in_scope(self) -> list[ArchiveRow]:
        return self.table.selected_rows() if self.scope.value == "selected" else self.rows.shown

    def hideEvent(self, event: QHideEvent) -> None:
        self.review.listener.stop()

    def _action_rows(self) -> list[Action]:
        key, on_file = QKeySequence.StandardKey, partial(Action, menu="File", section="archive")
        return [
            Action(
                "archive-new",
                "File/Archive",
                "New archive from a folder…",
                self._choose_folder,
                section="archive",
            ),
            on_file("archive-run", text="Stop or resume", run=self._stop_or_resume, keys="Ctrl+R"),
            *self._commands.action_rows(),
            Action("archive-filter", "View", "Filter", self.filter.setFocus, key.Find, section="archive"),
            *(
                Action(
                    f"sort-{n}", "View/Sort by", each.title, partial(self.table.sort_by, n), section="archive"
                )
                for n, each in enumerate(COLUMNS)
            ),
        ]

    def _named(self, names: Sequence[str]) -> list[QAction]:
        return [self._actions[f"archive-{name}"] for name in names]

    def _build_empty_page(self) -> None:
        self._choose = button("Open a folder…", self._choose_folder, icon="folder", kind="primary")
        self.kept = ArchiveChooser(self.run, "Go on with an archive…")
        self._cancel = button("Cancel", self.run.stop)
        self.empty = EmptyState("table", "", "", self._choose, self.kept, self._cancel)
        self.addWidget(self.empty)

    def _build_table_page(self) -> None:
        self.sidebar = Sidebar(self.run, self.rows, self._actions["archive-run"], self._named(_MANAGING))
        self.panel = ReviewPanel(self._context, self.review, self._under_review, self._labels)
        self.advice = Advice(self._context, self.run, self.rows, self._commands)
        self.filter.setAccessibleName("Filter")
        self.filter.setClearButtonEnabled(True)
        lens = self.filter.addAction(theme().icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        theme().set_icon(lens, "search")
        self.no_match = EmptyState(
            "search", "No recording matches", "", button("Show all", self.filter.clear)
        )
        self._results = QStackedWidget()
        self._results.addWidget(self.table)
        self._results.addWidget(self.no_match)
        self.export_button = button("Export…", self._actions["archive-export"].trigger, icon="export")
        menus = (
            menu_button("Improve", "sparkle", self._named(_AGAIN)),
            menu_button("Files", "copy", self._named(_USING)),
        )
        searching = row(self.filter, self.scope, *menus, self.export_button)
        searching.setStretch(0, 1)
        middle = Frame("surface")
        parts = column(
            column(searching, self.advice, margins=(12, 10, 12, 4)), self._results, self.panel, spacing=0
        )
        parts.setStretch(1, 1)
        middle.setLayout(parts)
        self._page = QWidget()
        self._page.setLayout(row(self.sidebar, middle, spacing=0))
        self.addWidget(self._page)

    def _choose_folder(self) -> None:
        if folder := dialogs.choose_folder(self, "Open a folder of recordings"):
            self._context.paths_requested.emit([folder])

    def _stop_or_resume(self) -> None:
        (self.run.stop if self.run.running else self.run.resume)()

    def _under_review(self) -> list[ArchiveRow]:
        return self.table.selected_rows() or list(filter(None, [self.table.current_row()]))

    def _labels(self) -> list[str]:
        return list(dict.fromkeys([*self.setup_bar.selection.labels, *self.rows.languages]))

    def _open_row(self, chosen: ArchiveRow) -> None:
        entry = chosen.entry
        setup = entry.setup if entry.identified else self.setup_bar.setup
        question = self.review.question if self.review.row is chosen else None
        track = question.track if question and entry.result and len(entry.result.tracks) > 1 else None
        self.opened.emit(
            ClipRequest(Path(entry.path), model=setup.model, languages=setup.languages, track=track)
        )

    def _follow_archive(self) -> None:
        self.review.listener.stop()
        self.filter.clear()
        if self.run.archive:
            self.setup_bar.show_setup(self.run.archive.setup)

    def _keep_setup(self) -> None:
        """The table keeps its results: trying another model must not restart hours of work."""
        if (archive := self.run.archive) and archive.setup != self.setup_bar.setup:
            try:
                archive.configure(setup=self.setup_bar.setup)
            except LingoscopeError as error:
                self._context.notify(str(error), "danger")
            self.advice.refresh(self._wanted)

    def _follow_run(self) -> None:
        run = self.run
        if run.listing:
            self.empty.set_text("Listing the recordings…", "The table fills in as they are identified.")
        else:
            self.empty.set_text("Catalogue a whole archive by language", run.error or _INVITATION)
        self._choose.setVisible(not run.listing)
        self._cancel.setVisible(run.listing)
        self.kept.setVisible(bool(run.kept) and not run.listing)
        page = self._page if run.archive else self.empty
        if page is not self.currentWidget():
            self.setCurrentWidget(page)
            self.table.setFocus()
        self._read_filter()
        self._refresh()

    def _apply_filter(self) -> None:
        self.rows.pinned.clear()
        self._read_filter()
        self._refresh()
        if self.table.selected_count() <= 1:
            self.table.start_over()

    def _read_filter(self) -> None:
        typed = self.filter.text().strip()
        if self._read == (read := (typed, typed and set(self._labels()))):
            return
        self._read, self._filter_problem, self._wanted = read, "", None
        try:
            passes = self._wanted = parse_filter(typed, self._labels())
            self.rows.wanted = (lambda each: passes(each.entry)) if typed else None
        except UsageError as error:
            self._filter_problem = f"No file's name holds that. {error}"
            part = typed.casefold()
            self.rows.wanted = lambda each: part in each.name.casefold()
        self.review.sought = self._wanted.sought if self._wanted else frozenset()

    def _refresh_soon(self) -> None:
        if not self._refreshing.isActive():
            self._refreshing.start()

    def _refresh(self) -> None:
        rows = self.rows
        rows.arrange()
        self.table.fit_columns()
        self._show_counts()
        self.advice.refresh(self._wanted)
        self._results.setCurrentWidget(self.table if rows.shown else self.no_match)
        so_far = " so far" if self.sidebar.unfinished else ""
        self.no_match.set_text(f"No recording matches{so_far}", self._filter_problem or "Try another filter.")
        self._follow_selection()

    def _show_counts(self) -> None:
        """All that a decision needs, and nothing that grows with the archive."""
        self.table.viewport().update()
        self.sidebar.refresh(self.filter.text())
        states, has_rows = self.rows.states, bool(self.rows.shown)
        needs = {
            "new": True,
            "run": self.sidebar.unfinished,
            "accurate-unsure": states["unsure"],
            "teach": states["reviewed"],
            **dict.fromkeys(("export", "accurate", "again", *_USING), has_rows),
        }
        for name, action in self._actions.items():
            action.setEnabled(bool(needs.get(name.removeprefix("archive-"), self.run.archive)))
        self.export_button.setEnabled(has_rows)
        self._commands.word_actions(self._actions, self._in_scope())

    def _revisit(self, changed: ArchiveRow) -> None:
        if changed not in self.rows.shown:
            self.rows.pinned.add(changed)
            self._refresh()
        self.table.go_to(self.rows.shown.index(changed))

    def _in_scope(self) -> int:
        return self._selected if self.scope.value == "selected" else len(self.rows.shown)

    def _follow_selection(self) -> None:
        """One selected row is usually just the one under review, so it does not narrow the scope."""
        count, shown = self.table.selected_count(), len(self.rows.shown)
        self.scope.buttons["shown"].setText(f"{shown:,} shown")
        self.scope.buttons["selected"].setText(f"{count:,} selected")
        self.scope.buttons["selected"].setEnabled(count > 0)
        if count != self._selected:
            self._selected = count
            self.scope.set_value("selected" if count > 1 else "shown")
        reword(self.export_button, f"Export {self._in_scope():,}…")
        self._commands.word_actions(self._actions, self._in_scope())
        self.panel.set_place(self.table.currentIndex().row(), shown, count)
        self.review.show(self.table.current_row())
