"""The panel that asks for suggestions and lists those to review."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractListModel, QSignalBlocker, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QListView, QWidget

from lingoscope.project.database import ProjectError
from lingoscope.project.records import Label, Recording
from lingoscope.tiers import LANGUAGE, SPEAKER
from lingoscope.wording import clock
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.models import DEFAULT_MODEL
from lingoscope_app.gui.record import suggesting
from lingoscope_app.gui.record.cast import Cast
from lingoscope_app.gui.record.palette import Palette
from lingoscope_app.gui.record.session import Session
from lingoscope_app.gui.widgets.basics import button, column, label, row, swatch
from lingoscope_app.gui.widgets.choosers import ModelChooser
from lingoscope_app.gui.widgets.items import ROOT, Index
from lingoscope_app.gui.widgets.speaker_count import SpeakerCountChoice

_MOST_LISTED = 100  # the list is laid out again after each decision
_SETTING = "suggestions"
_ADVICE = {
    (
        LANGUAGE,
        False,
    ): "Suggest learns from your labels, so mark about half a minute of each language first.",
    (
        LANGUAGE,
        True,
    ): "The least certain come first. Enter accepts, a digit corrects, Delete rejects and U skips.",
    (SPEAKER, False): "Let Lingoscope tell the voices apart. You then say once for each who it is.",
    (SPEAKER, True): "U plays the next. A digit says who it is, and names all the turns of that voice.",
}


class _Queue(QAbstractListModel):
    def __init__(self, cast: Cast) -> None:
        super().__init__()
        self._cast = cast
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
            return f"{self._cast.title(suggestion)}  at {clock(suggestion.start)}"
        return swatch(self._cast.fill(suggestion)) if role == Qt.ItemDataRole.DecorationRole else None


class Suggestions(QWidget):
    """The model, and whether it keeps to the digits' languages, are saved with the project."""

    def __init__(
        self,
        context: AppContext,
        session: Session,
        cast: Cast,
        palette: Palette,
        commands: Mapping[str, QAction],
    ) -> None:
        super().__init__()
        self._context, self._session, self._palette = context, session, palette
        self.model_chooser = ModelChooser(context.models, "Model that suggests")
        self.restrict = QCheckBox("Only the languages on keys 1–9")
        self.restrict.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._count, self._advice = label(role="small"), label(role="small", wrap=True)
        self.queue = _Queue(cast)
        self.list = QListView(uniformItemSizes=True)
        self.list.setAccessibleName("Suggestions, the least certain first")
        self.list.setModel(self.queue)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # U walks it from anywhere
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.clicked.connect(lambda index: session.review(self.queue.labels[index.row()]))
        self.speaker_count = SpeakerCountChoice()
        self._waiting, self._for_languages, self._for_speakers = QWidget(), QWidget(), QWidget()
        decide = row(
            button("Accept all", commands["accept_all"].trigger),
            button("Reject all", commands["reject_all"].trigger),
        )
        self._waiting.setLayout(column(self.list, decide))
        ask = row(self.model_chooser, button("Suggest", commands["suggest"].trigger, icon="sparkle"))
        self._for_languages.setLayout(column(ask, self.restrict))
        find = button("Find", commands["find_speakers"].trigger)
        finding = row(self.speaker_count, find)
        finding.setStretch(0, 1)
        self._for_speakers.setLayout(finding)
        layout = column(
            row(label("Suggestions", "heading"), None, self._count),
            self._for_languages,
            self._for_speakers,
            self._advice,
        )
        layout.addWidget(self._waiting, 1)
        layout.addStretch()
        self.setLayout(layout)
        for signal in (session.edited, session.tier_changed):
            signal.connect(self._fill)
        session.selected.connect(self._follow)
        session.corrected.connect(lambda: suggesting.revise(context, session, self._request()))
        self.model_chooser.activated.connect(self._remember)
        self.restrict.clicked.connect(self._remember)
        context.project_changed.connect(self._recall)
        self._recall()
        self._fill()

    def suggest(self, recordings: Sequence[Recording]) -> None:
        self._remember()
        suggesting.suggest_languages(self._context, self._session, recordings, self._request())

    def find_speakers(self, recordings: Sequence[Recording]) -> None:
        suggesting.suggest_speakers(self._context, self._session, recordings, self.speaker_count.count_chosen)

    def _request(self) -> suggesting.Request:
        only = self.restrict.isChecked()
        languages = self._palette.languages if only else self._palette.chosen
        return suggesting.Request(self.model_chooser.key, languages, only)

    def _remember(self) -> None:
        project, key = self._context.project, self.model_chooser.key
        inside = Path(key).is_relative_to(project.folder)  # then it moves with the project
        model = Path(key).relative_to(project.folder).as_posix() if inside else key
        with suppress(ProjectError):
            project.set_setting(_SETTING, {"model": model, "only_digits": self.restrict.isChecked()})

    def _recall(self) -> None:
        project = self._context.project
        stored = project.setting(_SETTING, {})
        key = stored.get("model", DEFAULT_MODEL)
        with QSignalBlocker(self.model_chooser):
            self.model_chooser.set_key(key if self._context.models.offers(key) else str(project.folder / key))
        self.restrict.setChecked(stored.get("only_digits", False))

    def _fill(self) -> None:
        waiting = self._session.waiting()
        self.queue.show(waiting[:_MOST_LISTED])
        self._count.setText(f"{len(waiting):,} to review" if waiting else "")
        self._advice.setText(_ADVICE[self._session.digit_tier, bool(waiting)])
        self._for_languages.setVisible(self._session.tier != SPEAKER)
        self._for_speakers.setVisible(self._session.tier == SPEAKER)
        self._waiting.setVisible(bool(waiting))
        self._follow()

    def _follow(self) -> None:
        chosen = self._session.chosen
        if len(chosen) == 1 and chosen[0] in self.queue.labels:
            self.list.setCurrentIndex(self.queue.index(self.queue.labels.index(chosen[0])))
        else:
            self.list.selectionModel().clear()
