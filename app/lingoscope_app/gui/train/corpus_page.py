"""The page that trains: a corpus and its checks, the methods, and the runs."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from lingoscope.corpus.corpus import EVERY_SPLIT
from lingoscope.corpus.respelling import respelled
from lingoscope.errors import Cancelled
from lingoscope.training.description import amount_text
from lingoscope.wording import counted
from lingoscope_app.gui.actions import Action
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.train.amounts import AmountsTree
from lingoscope_app.gui.train.catalog import Catalog
from lingoscope_app.gui.train.checks import ChecksCard
from lingoscope_app.gui.train.listing import open_clip, play_clip
from lingoscope_app.gui.train.methods import MethodsPanel
from lingoscope_app.gui.train.queue import RunQueue, TrainingRun
from lingoscope_app.gui.train.runs import RunsView
from lingoscope_app.gui.train.source import CorpusBar
from lingoscope_app.gui.widgets.basics import ElidedLabel, action_button, button, column, enable, reword, row
from lingoscope_app.gui.widgets.new_label import checked_labels
from lingoscope_app.gui.widgets.panels import EmptyState, Frame, JobProgress

_NOTHING_YET = (
    "Choose speech to train on",
    "Label some recordings in this project, or choose a corpus: a folder for each language, a manifest, "
    "or Common Voice, FLEURS, Kaldi or OGI data. You can also drop one here.",
)


class CorpusPage(QWidget):
    """`bar` belongs in the workspace's toolbar."""

    def __init__(self, context: AppContext, queue: RunQueue, catalog: Catalog) -> None:
        super().__init__()
        self._context, self._queue = context, queue
        self.bar = CorpusBar(context)
        self.tree, self.checks = AmountsTree(context), ChecksCard(context)
        self.methods, self.runs = MethodsPanel(context, catalog), RunsView(context, queue)
        self._actions = context.actions.add(
            [
                *self.bar.source.action_rows(),
                Action("train", "Model", "Train", self.train, "Ctrl+Return"),
                Action("play-clip", "Play", "Play the chosen clip", self._play, "Space", "play"),
                Action(
                    "open-clip", "Play", "Open the chosen clip in Identify", self._open_clip, icon="waveform"
                ),
            ],
            owner=self,
        )
        self.empty = EmptyState(
            "table",
            *_NOTHING_YET,
            button("Corpus folder…", self.bar.source.choose_folder, icon="folder", kind="primary"),
            button("Manifest…", self.bar.source.choose_manifest, icon="file"),
            button("Record", lambda: context.show_workspace("record"), icon="microphone"),
        )
        self._top = QStackedWidget()
        self._top.addWidget(self.empty)
        self._top.addWidget(self._corpus_cards())
        halves = QSplitter(Qt.Orientation.Vertical, handleWidth=12, childrenCollapsible=False)
        halves.addWidget(self._top)
        halves.addWidget(self.runs)
        halves.setSizes([3200, 2800])
        layout = row(column(halves, margins=12), self.methods, spacing=0)
        layout.setStretch(0, 3)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.bar.changed.connect(self._show_corpus)
        self.methods.changed.connect(self._enable)
        self.methods.train_button.clicked.connect(self.train)
        self.tree.currentItemChanged.connect(self._enable)
        queue.added.connect(self.runs.show)
        self._show_corpus()

    def train(self) -> None:
        """Queue a run for each ticked method."""
        chosen = self.bar.selection
        assert chosen
        corpus, labels = chosen.corpus, chosen.labels
        if chosen.target == "language" and corpus.layout != "project":
            try:
                meant = checked_labels(self, labels)
            except Cancelled:
                return
            corpus = respelled(corpus, {label: new for label, new in meant.items() if new != label})
            labels = tuple(sorted(set(meant.values())))
        common = {"split": EVERY_SPLIT, "target": chosen.target, "seed": self.methods.seed.value()}
        runs = []
        for method in self.methods.ticked:
            words = (method.method, method.variant, chosen.target if chosen.target != "language" else "")
            name = f"{' '.join(filter(None, words))} ({chosen.corpus.name})"
            runs.append(TrainingRun(name, corpus, labels, method.options() | common))
        for run in runs:
            self._queue.add_when_installed(run)

    def _corpus_cards(self) -> QWidget:
        self._name, self.summary = ElidedLabel(role="heading"), ElidedLabel(role="muted")
        progress = JobProgress()
        self.bar.started.connect(progress.follow)
        buttons = (action_button(self._actions[name]) for name in ("play-clip", "open-clip"))
        card = Frame("card")
        header = row(self._name, self.summary, None, progress, *buttons, margins=(6, 0, 0, 0))
        card.setLayout(column(header, self.tree, spacing=0, margins=8))
        cards = QWidget()
        cards.setLayout(both := row(card, self.checks, spacing=12))
        both.setStretch(0, 5)
        both.setStretch(1, 2)
        return cards

    def _show_corpus(self) -> None:
        chosen, problem = self.bar.selection, self.bar.problem
        filled = chosen is not None or self.bar.reading
        self._top.setCurrentIndex(filled)
        self.runs.setVisible(filled or bool(self._queue.runs))
        self.empty.set_text(*(("This corpus cannot be used", problem) if problem else _NOTHING_YET))
        self._name.setText(chosen.corpus.name if chosen else "")
        if chosen is None:
            self.summary.setText("")
        elif not chosen.labels:
            self.summary.setText(f"No clip has a {chosen.target}: add a “{chosen.target}” column.")
        else:
            report, clips = chosen.report, len(chosen.corpus.clips)
            amounts = amount_text(*report.total) if report else counted(clips, "clip")
            self.summary.setText(
                f"{counted(len(chosen.labels), chosen.target)}, {amounts} · {chosen.corpus.layout}"
            )
        self.tree.show_report(chosen.report if chosen else None, self.bar.target.currentData())
        self.checks.show_selection(chosen)
        self._enable()

    def _enable(self) -> None:
        count = len(self.methods.ticked)
        ready = bool(count and self.bar.selection and self.bar.selection.labels)
        reword(self.methods.train_button, f"Train {count} models" if count > 1 else "Train")
        enable(ready, self.methods.train_button, self._actions["train"])
        for name in ("play-clip", "open-clip"):
            self._actions[name].setEnabled(self.tree.clip is not None)

    def _play(self) -> None:
        if clip := self.tree.clip:
            play_clip(self._context, clip)

    def _open_clip(self) -> None:
        if clip := self.tree.clip:
            open_clip(self._context, clip)
