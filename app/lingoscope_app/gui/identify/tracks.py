"""The card that lists a file's sound tracks, and lets the user choose one."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QButtonGroup, QRadioButton, QSizePolicy, QWidget

from lingoscope.analysis.batch import identify_many
from lingoscope.audio.tracks import Track
from lingoscope.decision.result import Result
from lingoscope.languages import display_name
from lingoscope_app.gui.identify.wording import headline
from lingoscope_app.gui.jobs import JobMonitor, JobRunner
from lingoscope_app.gui.model_selection import ChosenModel
from lingoscope_app.gui.models import ModelLibrary
from lingoscope_app.gui.widgets.basics import ElidedLabel, column, literal, tooltip
from lingoscope_app.gui.widgets.panels import Card

_INDENT = 24
_TITLE_WIDTH = 220


class TrackCard(Card):
    """It is hidden for a file with one track. `results` holds what was heard on each, by its number."""

    chosen = Signal(int)
    heard = Signal()
    """All the tracks have their results."""

    def __init__(self, jobs: JobRunner, models: ModelLibrary) -> None:
        super().__init__("Sound tracks")
        self._jobs, self._models = jobs, models
        self._asked: tuple[Path, ChosenModel] | None = None
        self.tracks: tuple[Track, ...] = ()
        self.results: dict[int, Result] = {}
        self.details: list[ElidedLabel] = []
        self.buttons = QButtonGroup(self)
        self.buttons.idClicked.connect(self.chosen)
        self._rows = QWidget(self)
        self.hide()

    def set_tracks(self, tracks: Sequence[Track], shown: int = 0) -> None:
        if tuple(tracks) != self.tracks:
            self.tracks = tuple(tracks)
            self._build()
        if button := self.buttons.button(shown):
            button.setChecked(True)
        self.setVisible(len(tracks) > 1)

    def listen(self, path: Path, chosen: ChosenModel) -> None:
        """Get a quick verdict on each track, unless that is done or under way."""
        if len(self.tracks) < 2 or self._asked == (path, chosen):
            return
        self._asked, numbers = (path, chosen), [track.track for track in self.tracks]
        self._show_results({})

        def work(monitor: JobMonitor) -> None:
            model = self._models.load(chosen.key, monitor)
            for number in numbers:
                (result,) = identify_many(
                    path, model=model, languages=chosen.candidates, track=number, quick=True, monitor=monitor
                )
                monitor.send((number, result))

        self._jobs.start(
            work,
            key=self,
            owner=self,
            on_partial=lambda found: self._show_results(dict(found) | self.results),
            on_done=lambda _: self.heard.emit(),
        )

    def note(self, result: Result) -> None:
        """A verdict on all of one track, which is better than the quick one."""
        self._show_results(self.results | {result.tracks[0].track: result})

    def clear(self) -> None:
        self._jobs.drop(self)
        self._asked = None
        self.set_tracks(())

    def _show_results(self, results: dict[int, Result]) -> None:
        self.results = results
        for track, detail in zip(self.tracks, self.details, strict=True):
            tagged = f"tagged {display_name(track.tag)}" if track.tag else "not tagged"
            result = results.get(track.track)
            heard = "" if result is None else "Unreadable" if result.error else headline(result)
            detail.setText(f"{heard}  ·  {tagged}" if heard else tagged)
            detail.setToolTip(tooltip((result and result.error) or detail.text()))

    def _build(self) -> None:
        for old in self.buttons.buttons():
            self.buttons.removeButton(old)
        self._rows.hide()
        self._rows.deleteLater()
        self._rows, layout = QWidget(), column(spacing=8)
        self.details = [ElidedLabel(role="small") for _ in self.tracks]
        for track, detail in zip(self.tracks, self.details, strict=True):
            name = f"Track {track.track + 1}" + (f": {track.title}" if track.title else "")
            button = QRadioButton(
                literal(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, _TITLE_WIDTH))
            )
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.setToolTip(tooltip(f"{name}\nIn commands: --track {track.track}"))
            self.buttons.addButton(button, track.track)
            layout.addLayout(column(button, column(detail, margins=(_INDENT, 0, 0, 0)), spacing=0))
        self._rows.setLayout(layout)
        self.body.addWidget(self._rows)
        self._show_results({})
