"""The recordings that a language is taught from, and whether they are enough."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QAbstractItemView,
    QProgressBar,
    QStackedWidget,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from lingoscope.segments import Clip
from lingoscope.training.description import amount_text
from lingoscope.wording import duration_text
from lingoscope_app.gui.actions import Action
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.theme import theme
from lingoscope_app.gui.train.listing import MOST_ROWS, clip_name, hint, open_clip, play_clip
from lingoscope_app.gui.widgets.basics import action_button, column, label, row, tooltip
from lingoscope_app.gui.widgets.items import (
    RIGHT,
    set_up_table,
)

if TYPE_CHECKING:
    from lingoscope.training.teaching_set import TeachingSet


class TeachingSetView(QWidget):
    removed = Signal(list)

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._clips: list[Clip] = []
        self.list = set_up_table(
            QTreeWidget(),
            "Recordings",
            {"Recording": 0, "Speaker": 130, "Length": 70, "From": 190},
            right=(2,),
        )
        self.list.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.list.itemSelectionChanged.connect(self._enable)
        self.list.itemActivated.connect(
            lambda: open_clip(context, self._selected[0]) if self._selected else None
        )
        self._actions = context.actions.add(
            [
                Action(
                    "play-clip",
                    "Play",
                    "Play the chosen recording",
                    lambda: play_clip(context, self._selected[0]),
                    "Space",
                    "play",
                ),
                Action("leave-out", "Edit", "Leave out", self._leave_out, "Del", "remove"),
            ],
            owner=self,
        )
        self._pages = QStackedWidget()
        self._pages.setMinimumHeight(90)
        self._pages.addWidget(
            hint(
                "Drop recordings here, ideally of several people. In a folder, each subfolder is a speaker.\n"
                "What this project has labelled with the language counts too."
            )
        )
        self._pages.addWidget(self.list)
        self.amount, self.advice = label(role="heading"), label(role="small", wrap=True)
        self._meter = QProgressBar(maximum=1000, textVisible=False)
        self._meter.setAccessibleName("Share of a good amount of speech")
        self._footer = QWidget()
        words = column(self.amount, self.advice, spacing=2)
        summary = row(words, *map(action_button, self._actions.values()))
        summary.setStretch(0, 1)
        self._footer.setLayout(column(self._meter, summary))
        self._footer.hide()
        self.setLayout(column(self._pages, self._footer))
        self._enable()

    def show_set(self, teaching_set: "TeachingSet") -> None:
        unreadable = teaching_set.survey.unreadable
        self.list.clear()
        self._clips = [*unreadable, *teaching_set.corpus.clips][:MOST_ROWS]
        for clip in self._clips:
            length = "" if clip in unreadable else duration_text(teaching_set.survey.seconds(clip))
            origin = clip.path.parent.name if clip in teaching_set.given else "This project"
            cells = [
                clip_name(clip),
                clip.speaker or "–",
                length,
                "Cannot be read" if clip in unreadable else origin,
            ]
            item = QTreeWidgetItem(self.list, cells)
            item.setTextAlignment(2, RIGHT)
            for number in (0, 3):
                item.setToolTip(number, tooltip(unreadable.get(clip, str(clip.path))))
            if clip in unreadable:
                item.setIcon(3, theme().icon("warning", "warning"))
        self._pages.setCurrentIndex(bool(self._clips))
        self._footer.setVisible(bool(self._clips))
        self._meter.setValue(round(1000 * teaching_set.fullness))
        self.amount.setText(amount_text(*teaching_set.amount))
        self.advice.setText(teaching_set.advice)

    @property
    def _selected(self) -> list[Clip]:
        return [self._clips[index.row()] for index in self.list.selectionModel().selectedRows()]

    def _enable(self) -> None:
        self._actions["play-clip"].setEnabled(bool(self._selected))
        self._actions["leave-out"].setEnabled(bool(self._selected))

    def _leave_out(self) -> None:
        self.removed.emit([clip.path for clip in self._selected])
