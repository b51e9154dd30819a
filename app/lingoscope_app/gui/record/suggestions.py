"""Asking a model for suggestions, and the queue of them, the least certain first."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QAbstractListModel, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QListView, QWidget

from lingoscope.errors import UsageError
from lingoscope.languages import match
from lingoscope.progress import Monitor
from lingoscope.project.editing import LabelEditor
from lingoscope.project.records import Label, Recording
from lingoscope.segments import Clip
from lingoscope.wording import clock, counted
from lingoscope_app.gui.project.recordings import named
from lingoscope_app.gui.record.label_lane import language_text
from lingoscope_app.gui.record.palette import Palette
from lingoscope_app.gui.record.session import Session
from lingoscope_app.gui.widgets.basics import button, column, label, row, swatch
from lingoscope_app.gui.widgets.choosers import ModelChooser
from lingoscope_app.gui.widgets.items import (
    ROOT,
    Index,
)

if TYPE_CHECKING:
    from lingoscope_app.gui.context import AppContext

_BEFORE = "Let a model propose the languages. Its suggestions count as labels only once you accept them."
_DURING = "The least certain come first. Enter accepts, a digit corrects, Delete rejects and U skips."


class _Queue(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.labels: list[Label] = []

    def show(self, labels: list[Label]) -> None:
        if labels != self.labels:
            self.beginResetModel()
            self.labels = labels
            self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.labels)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        suggestion = self.labels[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return f"{language_text(suggestion)}  at {clock(suggestion.start)}"
        return swatch(suggestion.language) if role == Qt.ItemDataRole.DecorationRole else None


class Suggestions(QWidget):
    def __init__(
        self, context: "AppContext", session: Session, palette: Palette, commands: Mapping[str, QAction]
    ) -> None:
        super().__init__()
        self._context, self._session, self._palette = context, session, palette
        self.model_chooser = ModelChooser(context.models, "Model that suggests")
        self.restrict = QCheckBox("Only the digits' languages")
        self.restrict.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._count, self._advice = label(role="small"), label(role="small", wrap=True)
        self.queue = _Queue()
        self.list = QListView(uniformItemSizes=True)
        self.list.setAccessibleName("Suggestions, the least certain first")
        self.list.setModel(self.queue)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # U walks it from anywhere
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.clicked.connect(lambda index: session.review(self.queue.labels[index.row()]))
        self._waiting = QWidget()
        decide = row(
            button("Accept all", commands["accept_all"].trigger),
            button("Reject all", commands["reject_all"].trigger),
        )
        self._waiting.setLayout(column(self.list, decide))
        ask = row(self.model_chooser, button("Suggest", commands["suggest"].trigger, icon="sparkle"))
        layout = column(
            row(label("Suggestions", "heading"), None, self._count), ask, self.restrict, self._advice
        )
        layout.addWidget(self._waiting, 1)
        layout.addStretch()
        self.setLayout(layout)
        session.edited.connect(self._fill)
        session.selected.connect(self._follow)
        self._fill()

    def suggest(self, recordings: Sequence[Recording]) -> None:
        context, project, key = self._context, self._context.project, self.model_chooser.key
        wanted = self._palette.languages if self.restrict.isChecked() else None

        def work(monitor: Monitor) -> tuple[int, list[str]]:
            from lingoscope.analysis.batch import identify_many

            model = context.models.load(key, monitor)
            if model.info.target != "language":
                raise UsageError(f"That model tells {model.info.target}s apart, not languages.")
            languages = wanted and [found for code in wanted if (found := match(code, model.labels))]
            if languages == []:
                raise UsageError("That model knows none of the digits' languages.")
            count, problems = 0, []
            results = identify_many(
                [Clip(r.path, "") for r in recordings], model=model, languages=languages, monitor=monitor
            )
            for recording, result in zip(recordings, results, strict=True):
                if result.error:
                    problems.append(result.error)
                else:
                    count += len(LabelEditor(project, recording.id).suggest(result.segments))
            return count, problems

        def tell(outcome: tuple[int, list[str]]) -> None:
            count, problems = outcome
            session = self._session
            session.refresh()
            if (
                count
                and session.recording in recordings
                and not (session.axis.selection or session.transport.playing)
            ):
                session.review(next(iter(session.editor.suggestions()), None), play=False)
            if problems or not count or len(recordings) > 1:
                text = f"Made {counted(count, 'suggestion')} for {named(recordings)}."
                text = (
                    text
                    if count or problems
                    else f"The model found no unlabelled speech in {named(recordings)}."
                )
                context.notify(" ".join([text, *problems]), "warning" if problems else "info")

        context.when_installed(
            key,
            lambda: context.jobs.start(
                work, title="Suggesting", on_done=tell, on_finished=context.project_edited.emit
            ),
        )

    def _fill(self) -> None:
        waiting = self._session.editor.suggestions() if self._session.recording else []
        self.queue.show(waiting)
        self._count.setText(f"{len(waiting):,} to review" if waiting else "")
        self._advice.setText(_DURING if waiting else _BEFORE)
        self._waiting.setVisible(bool(waiting))
        self._follow()

    def _follow(self) -> None:
        chosen = self._session.chosen
        if len(chosen) == 1 and chosen[0] in self.queue.labels:
            self.list.setCurrentIndex(self.queue.index(self.queue.labels.index(chosen[0])))
        else:
            self.list.selectionModel().clear()
