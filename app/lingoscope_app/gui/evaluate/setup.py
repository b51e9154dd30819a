"""The left sidebar: what to evaluate, and on what."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QSpinBox

from lingoscope.corpus.corpus import EVERY_SPLIT, Corpus
from lingoscope.evaluation.contenders import Recipe, needs_cross_validation, shared_languages
from lingoscope.evaluation.cross_validation import MAX_FOLDS
from lingoscope.progress import Monitor
from lingoscope.training.corpora import open_corpus
from lingoscope.wording import counted
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.evaluate.model_list import ModelList
from lingoscope_app.gui.settings import stored_text
from lingoscope_app.gui.widgets.basics import button, column, icon_button, label, row, set_role
from lingoscope_app.gui.widgets.choosers import Choice, Segmented
from lingoscope_app.gui.widgets.corpus_chooser import CorpusChooser
from lingoscope_app.gui.widgets.languages import LanguageChooser
from lingoscope_app.gui.widgets.panels import JobProgress, Panel, scrolling
from lingoscope_app.gui.workspace import State

_SETTING = "evaluate/corpus"


class Request(NamedTuple):
    """No `corpus` means the open project."""

    corpus: Path | None
    models: dict[str, str | Recipe]
    languages: tuple[str, ...] | None
    split: str
    folds: int | None
    training: bool


class _Contents(NamedTuple):
    summary: str
    languages: tuple[str, ...]
    splits: Counter[str]
    heard: bool


class Setup(Panel):
    """`ready` says that `prepare` has made its choices."""

    ready = Signal()
    changed = Signal()

    def __init__(self, context: AppContext) -> None:
        self._context = context
        self.corpus = CorpusChooser()
        self.summary = label(role="small", wrap=True)
        self.plan = Segmented("How to test", {"split": "As trained", "folds": "Cross-validate"})
        self.plan.buttons["split"].setToolTip("Test the models as they are")
        self.plan.buttons["folds"].setToolTip(
            "Train each method afresh, holding out speakers, or else whole takes"
        )
        self.split = Choice("Rows of the corpus")
        self.split.fit_letters()
        self.split.setPlaceholderText("No clips")
        self.folds = QSpinBox(minimum=2, maximum=MAX_FOLDS, value=5, suffix=" folds")
        self.folds.setAccessibleName("Folds")
        self.folds.setFixedWidth(92)
        self.languages = LanguageChooser("Languages to test, and to choose among")
        self.shared_button = button("Shared", self.choose_shared_languages)
        self.shared_button.setToolTip("Only the corpus's languages that every ticked model knows")
        self.models = ModelList(context, after=self.shared_button)
        self.training = QCheckBox("Also score training clips")
        self.training.setAccessibleName(self.training.text())
        self.training.setChecked(True)
        self.run_button = button("Evaluate", icon="matrix", kind="primary")
        self.progress = JobProgress(stacked=True)
        rows, languages = (
            row(self.split, self.folds, spacing=6),
            row(self.languages, self.shared_button, spacing=6),
        )
        for layout in (rows, languages):
            layout.setStretch(0, 1)
        add = icon_button("add", "Add a model file", self.models.add_file)
        super().__init__(
            "left",
            column(label("Corpus", "heading"), self.corpus, self.summary, spacing=6),
            column(self.plan, rows, spacing=6),
            4,
            column(label("Languages", "heading"), languages, spacing=6),
            4,
            column(row(label("Models", "heading"), None, add), scrolling(self.models), spacing=2),
            self.training,
            self.run_button,
            self.progress,
        )
        self.setMinimumWidth(240)
        self.setMaximumWidth(264)
        self._path: Path | None = None
        self._contents: _Contents | None = None
        self._wanted_split: str | None = None
        self._to_suit: Sequence[str] = ()
        self.corpus.chosen.connect(self.set_corpus)
        self.plan.changed.connect(self._follow_plan)
        self.models.changed.connect(self.changed)
        self._follow_plan()
        last = stored_text(_SETTING)
        self.set_corpus(Path(last) if os.path.exists(last) else None)  # noqa: PTH110 - it never raises

    @property
    def request(self) -> Request | None:
        """None until there are clips and a model."""
        if not (models := self.models.chosen) or not self._contents:
            return None
        folds = self.folds.value() if self.plan.value == "folds" else None
        return Request(
            self._path,
            models,
            self.languages.chosen,
            self.split.currentData(),
            folds,
            self.training.isChecked(),
        )

    def saved_state(self) -> State:
        return {
            "models": sorted(self.models.ticked),
            "languages": self.languages.ticked,
            "plan": self.plan.value,
            "split": self.split.currentData(),
            "folds": self.folds.value(),
            "training": self.training.isChecked(),
        }

    def restore_state(self, state: State) -> None:
        self.models.tick(map(str, state["models"]))
        self.languages.set_chosen(map(str, state["languages"]))
        self.set_plan(state["plan"])
        self.folds.setValue(state["folds"])
        self.training.setChecked(state["training"])
        self._wanted_split = state["split"]

    def prepare(self, models: Sequence[str], path: Path | None) -> None:
        """Set up a fair test: of the languages that the models share, cross-validated if need be."""
        self.models.tick(models)
        self.set_corpus(path, models)

    def set_corpus(self, path: Path | None, to_suit: Sequence[str] = ()) -> None:
        self._path, self._contents = path, None
        self._wanted_split = None
        self._context.settings.setValue(_SETTING, str(path or ""))
        self.corpus.show_path(path)
        self.split.clear()
        self._say("Reading…")
        self._to_suit = to_suit
        self.read_corpus()

    def read_corpus(self) -> None:
        source = self._path or self._context.project_if_any() or ()
        models = self._to_suit

        def read(monitor: Monitor) -> _Contents:
            corpus = open_corpus(source, monitor)
            return _contents(corpus, needs_cross_validation(corpus, models, monitor))

        self._context.jobs.start(
            read,
            title="Reading the corpus",
            key=self,
            owner=self,
            on_done=self._show_contents,
            on_error=lambda text: self._say(text, "danger"),
        )

    def follow_project(self) -> None:
        if not self._path:
            self.read_corpus()

    def set_plan(self, plan: str) -> None:
        self.plan.set_value(plan)
        self._follow_plan()

    def choose_shared_languages(self) -> None:
        if (request := self.request) and self._contents:
            files = [model for model in request.models.values() if isinstance(model, str)]
            self.languages.set_chosen(shared_languages(self._contents.languages, files))

    def _say(self, text: str, role: str = "small") -> None:
        self.summary.setText(text)
        set_role(self.summary, role)
        self.changed.emit()

    def _show_contents(self, contents: _Contents) -> None:
        self._contents = contents if contents.languages else None
        self.corpus.remember()
        self.languages.set_available(contents.languages)
        self._fill_splits(self.split.currentData() or self._wanted_split)
        self._say(contents.summary)
        asked, self._to_suit = self._to_suit, ()
        if self._contents and asked:
            self.set_plan("folds" if contents.heard else "split")
            self.choose_shared_languages()
            self.ready.emit()

    def _follow_plan(self) -> None:
        self.folds.setVisible(self.plan.value == "folds")
        self._fill_splits(None)
        self.models.offer_methods(self.plan.value == "folds")

    def _fill_splits(self, wanted: str | None) -> None:
        self.split.clear()
        for name, clips in self._contents.splits.items() if self._contents else ():
            self.split.addItem(
                f"{'All rows' if name == EVERY_SPLIT else name.capitalize() + ' split'} ({clips:,})", name
            )
        self.split.show_value(wanted or ("train" if self.plan.value == "folds" else "test"))
        self.split.setEnabled(self.split.count() > 1)


def _contents(corpus: Corpus, heard: bool) -> _Contents:
    splits = Counter({EVERY_SPLIT: len(corpus.clips)}) + Counter(
        clip.split for clip in corpus.clips if clip.split
    )
    speakers = len({clip.speaker for clip in corpus.clips} - {None})
    amounts = [
        counted(len(corpus.languages), "language"),
        counted(speakers, "speaker") if speakers else "no speaker names",
    ]
    summary = (
        ", ".join(amounts)
        if corpus.clips
        else "Nothing is labelled yet. Label recordings, or choose a corpus."
    )
    return _Contents(summary, corpus.languages, splits, heard)
