"""The Archive page of Identify."""

import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QLineEdit, QProgressBar, QStackedWidget, QWidget

from lingoscope.archive.filters import parse_filter
from lingoscope.errors import UsageError
from lingoscope.tables import printable
from lingoscope.wording import counted
from lingoscope_app.gui.actions import Action
from lingoscope_app.gui.archive.commands import ArchiveCommands
from lingoscope_app.gui.archive.rows import COLUMNS, ArchiveRows, Row
from lingoscope_app.gui.archive.run import ArchiveRun, Identifier
from lingoscope_app.gui.archive.summary import Summary
from lingoscope_app.gui.archive.table import ArchiveTable
from lingoscope_app.gui.theme import theme
from lingoscope_app.gui.time_left import seconds_left, time_left_text
from lingoscope_app.gui.widgets import dialogs
from lingoscope_app.gui.widgets.basics import ElidedLabel, action_button, button, column, literal, reword, row
from lingoscope_app.gui.widgets.choosers import Segmented
from lingoscope_app.gui.widgets.panels import Banner, EmptyState, Frame, Panel

if TYPE_CHECKING:
    from lingoscope_app.gui.context import AppContext

_REFRESH_MS = 400
_COMMANDS = {
    "archive-add": ("add", "Add {:,} to project"),
    "archive-copy": ("copy", "Copy {:,} by language…"),
    "archive-export": ("export", "Export {:,}…"),
}
_INVITATION = "Drop a folder here. Each recording in it gets a row to sort, filter, export or copy."


class ArchiveView(QStackedWidget):
    opened = Signal(object)
    """The `Path` of a row that should be shown in the lanes."""

    def __init__(self, context: "AppContext") -> None:
        super().__init__()
        self._context = context
        self.rows = ArchiveRows()
        self.run = ArchiveRun(context, self.rows)
        self.table, self.summary = ArchiveTable(self.rows), Summary()
        self.filter = QLineEdit(placeholderText="Filter: contains Russian, unsure, mixed, or part of a name")
        self.scope = Segmented("Rows to act on", {"shown": "Shown", "selected": "Selected"})
        self._commands = ArchiveCommands(context, self)
        self._history: list[tuple[float, float]] = []
        self._filter_problem, self._selected = "", 0
        self._actions = context.actions.add(self._action_rows(), owner=self)
        self._build_empty_page()
        self._build_table_page()
        self._refreshing = QTimer(self, interval=_REFRESH_MS, singleShot=True)
        self._refreshing.timeout.connect(self._refresh)
        self.run.changed.connect(self._follow_run)
        self.run.filled.connect(self._refresh_soon)
        self.filter.textChanged.connect(self._apply_filter)
        self.filter.returnPressed.connect(self.table.setFocus)
        self.summary.chosen.connect(self.filter.setText)
        self.table.opened.connect(lambda chosen: self.opened.emit(Path(chosen.path)))
        self.table.selectionModel().selectionChanged.connect(self._follow_selection)
        self.rows.modelReset.connect(self._follow_selection)
        self.scope.changed.connect(self._follow_selection)
        theme().changed.connect(self._refresh)
        self._follow_run()

    def set_model(self, key: str, languages: Sequence[str] | None) -> None:
        """The table keeps its results: trying a model on one recording must not restart hours of work."""
        self.run.choose(Identifier(key, tuple(languages) if languages else None))
        self.reopen_button.setEnabled(True)
        self._show_banner()

    def add_paths(self, paths: Sequence[Path]) -> None:
        self.run.add(paths)

    def step(self, by: int) -> None:
        self.table.step(by)

    def shut_down(self) -> None:
        self._refreshing.stop()
        self.run.stop()

    def rows_in_scope(self) -> list[Row]:
        return self.table.selected_rows() if self.scope.value == "selected" else self.rows.shown

    def _action_rows(self) -> list[Action]:
        commands, scope, key = self._commands, self.rows_in_scope, QKeySequence.StandardKey
        on_file = partial(Action, menu="File", section="archive")
        return [
            on_file("archive-run", text="Stop or resume", run=self._stop_or_resume, keys="Ctrl+R"),
            on_file(
                "archive-add",
                text="Add to project",
                run=lambda: commands.add_to_project(scope()),
                keys="Ctrl+D",
            ),
            on_file("archive-copy", text="Copy by language…", run=lambda: commands.copy(scope())),
            on_file("archive-export", text="Export table…", run=self._export, keys="Ctrl+E"),
            on_file("archive-close", text="Close the archive", run=self._close, keys=key.Close, icon="close"),
            Action("archive-filter", "View", "Filter", self.filter.setFocus, key.Find, section="archive"),
            *(
                Action(
                    f"sort-{n}", "View/Sort by", each.title, partial(self.table.sort_by, n), section="archive"
                )
                for n, each in enumerate(COLUMNS)
            ),
        ]

    def _build_empty_page(self) -> None:
        self._choose = button("Open a folder…", self._choose_folder, icon="folder", kind="primary")
        self.reopen_button = button("Go on with the last archive", self.run.reopen, icon="refresh")
        self.reopen_button.setEnabled(False)
        self._cancel = button("Cancel", self.run.stop)
        self.empty = EmptyState("table", "", "", self._choose, self.reopen_button, self._cancel)
        self.addWidget(self.empty)

    def _build_table_page(self) -> None:
        self._title, self.status = ElidedLabel(role="heading"), ElidedLabel(role="small")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Recordings identified")
        self.run_button = button("Stop", self._stop_or_resume, icon="stop")
        side = Panel("left", row(self._title, None, action_button(self._actions["archive-close"])))
        for part in (self.status, self._bar, self.run_button, self.summary):
            side.body.addWidget(part)
        side.setFixedWidth(250)

        self.filter.setAccessibleName("Filter")
        self.filter.setClearButtonEnabled(True)
        lens = self.filter.addAction(theme().icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        theme().set_icon(lens, "search")
        self.again_button = button("Identify again", self._identify_again, kind="flat")
        self.banner = Banner(self.again_button)
        self.no_match = EmptyState(
            "search", "No recording matches", "", button("Show all", self.filter.clear)
        )
        self._results = QStackedWidget()
        self._results.addWidget(self.table)
        self._results.addWidget(self.no_match)
        footer = Frame("footer")
        self._buttons = {
            name: button(self._actions[name].text(), self._actions[name].trigger, icon=icon)
            for name, (icon, _) in _COMMANDS.items()
        }
        footer.setLayout(row(self.scope, None, *self._buttons.values(), margins=(12, 8, 12, 8)))
        middle = Frame("surface")
        top = column(self.filter, self.banner, margins=(12, 10, 12, 4))
        middle.setLayout(column(top, self._results, footer, spacing=0))
        self._page = QWidget()
        self._page.setLayout(row(side, middle, spacing=0))
        self.addWidget(self._page)

    def _export(self) -> None:
        self._commands.export(self.rows_in_scope(), self.run.title)

    def _choose_folder(self) -> None:
        if folder := dialogs.choose_folder(self, "Open a folder of recordings"):
            self._context.paths_requested.emit([folder])

    def _identify_again(self) -> None:
        self.run.add([])

    def _stop_or_resume(self) -> None:
        (self.run.stop if self.run.running else self.run.resume)()

    def _close(self) -> None:
        self.run.clear()
        self.filter.clear()

    def _follow_run(self) -> None:
        self._history.clear()
        run, last = self.run, self.run.last_title
        if run.listing:
            self.empty.set_text("Listing the recordings…", "The table fills in as they are identified.")
        else:
            self.empty.set_text("Sort a whole archive by language", run.error or _INVITATION)
        self._choose.setVisible(not run.listing)
        self._cancel.setVisible(run.listing)
        self.reopen_button.setVisible(bool(last) and not run.listing)
        reword(self.reopen_button, f"Go on with {literal(printable(last))[:40]}")
        self._title.setText(printable(run.title))
        reword(self.run_button, *(("Stop", "stop") if run.running else ("Resume", "play")))
        page = self._page if self.rows.rows else self.empty
        if page is not self.currentWidget():
            self.setCurrentWidget(page)
            self.table.setFocus()
        self._show_banner()
        self._apply_filter()

    def _show_banner(self) -> None:
        run, used, chosen = self.run, self.run.used, self.run.chosen
        stale = chosen != used and not run.listing
        self.again_button.setVisible(stale)
        if run.error:
            self.banner.say(run.error, "danger")
        elif stale and used and chosen and chosen.model != used.model:
            names = [self._context.models.name(each.model) for each in (used, chosen)]
            self.banner.say(f"This table is from the model {names[0]}, and {names[1]} is chosen now.")
        else:
            self.banner.say(
                "The candidate languages have changed since this table was made." if stale else None
            )

    def _apply_filter(self) -> None:
        typed = self.filter.text().strip()
        self._filter_problem = ""
        try:
            passes = parse_filter(typed, self.run.labels)
            self.rows.wanted = (
                (lambda each: each.result is not None and passes(each.result)) if typed else None
            )
        except UsageError as error:
            self._filter_problem = f"No file's name holds that. {error}"
            part = typed.casefold()
            self.rows.wanted = lambda each: part in each.name.casefold()
        self._refresh()

    def _refresh_soon(self) -> None:
        if not self._refreshing.isActive():
            self._refreshing.start()

    def _refresh(self) -> None:
        rows, total = self.rows, len(self.rows.rows)
        rows.arrange()
        self.table.viewport().update()
        self.summary.show_counts(rows, self.filter.text())
        unfinished = self.run.running or rows.done < total
        self._bar.setRange(0, total)
        self._bar.setValue(rows.done)
        self._bar.setVisible(unfinished)
        self.run_button.setVisible(unfinished)
        self.status.setText(self._status() if unfinished else f"{counted(total, 'recording')}, all done")
        self._results.setCurrentWidget(self.table if rows.shown else self.no_match)
        so_far = " so far" if unfinished else ""
        self.no_match.set_text(f"No recording matches{so_far}", self._filter_problem or "Try another filter.")
        for name, action in self._actions.items():
            needs = {"archive-run": unfinished, **dict.fromkeys(self._buttons, rows.shown and rows.done)}
            action.setEnabled(bool(needs.get(name, total)))
        for name, each in self._buttons.items():
            each.setEnabled(self._actions[name].isEnabled())

    def _status(self) -> str:
        if self.run.listing:
            return "Listing the recordings…"
        done, total = self.rows.done, len(self.rows.rows)
        self._history.append((time.monotonic(), done / total))
        left = seconds_left(self._history)
        ending = ", stopped" if not self.run.running else "" if left is None else f", {time_left_text(left)}"
        return f"{done:,} of {total:,}{ending}"

    def _follow_selection(self) -> None:
        """One selected row is usually just the one that was last opened, so it does not narrow the scope."""
        count = len(self.table.selected_rows())
        self.scope.buttons["shown"].setText(f"{len(self.rows.shown):,} shown")
        self.scope.buttons["selected"].setText(f"{count:,} selected")
        self.scope.buttons["selected"].setEnabled(count > 0)
        if count != self._selected:
            self._selected = count
            self.scope.set_value("selected" if count > 1 else "shown")
        in_scope = count if self.scope.value == "selected" else len(self.rows.shown)
        for name, (_, text) in _COMMANDS.items():
            reword(self._buttons[name], text.format(in_scope))
