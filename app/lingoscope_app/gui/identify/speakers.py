"""The card that finds a recording's speakers, and takes their names."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QWidget

from lingoscope.diarization import SpeakerCount
from lingoscope.progress import Monitor
from lingoscope.segments import Segment
from lingoscope.tiers import Interval, from_segments, to_segments
from lingoscope.wording import clock
from lingoscope_app.gui.jobs import JobRunner
from lingoscope_app.gui.lanes.speakers import SpeakersLane
from lingoscope_app.gui.lanes.stack import FileStack
from lingoscope_app.gui.widgets.basics import button, column, label, row, set_role
from lingoscope_app.gui.widgets.panels import Card, JobProgress
from lingoscope_app.gui.widgets.speaker_count import SpeakerCountChoice

_LONGEST_NAME = 100


class SpeakersCard(Card):
    """It adds its lane to `stack`. `turns` is None until speakers have been found."""

    def __init__(self, stack: FileStack, jobs: JobRunner) -> None:
        self.number, self.find_button = SpeakerCountChoice(), button("Find", self.find_speakers)
        self.find_button.setAccessibleName("Find speakers")
        self.progress, self.message = JobProgress(), label(role="small", wrap=True)
        self._people = QWidget()
        controls = row(self.number, self.find_button, spacing=6)
        controls.setStretch(0, 1)
        super().__init__(
            "", label("Speakers", "caption"), controls, self.progress, self._people, self.message
        )
        self._stack, self._jobs = stack, jobs
        self.lane = SpeakersLane(stack.axis)
        self.fields: list[QLineEdit] = []
        self._languages: Sequence[Segment] = ()
        self._path: Path | None = None
        self._track: int | None = None
        stack.add_lane(self.lane, after="timeline")
        self.number.activated.connect(lambda: self.find_speakers() if self.lane.segments else None)
        self.open(None)

    @property
    def turns(self) -> tuple[Interval, ...] | None:
        """Under the names that were typed."""
        if self._found is None:
            return None
        names = self._names
        return tuple(
            Interval.turn(t.start, t.end, names.get(t.value) or t.value, t.channel) for t in self._found
        )

    def open(self, path: Path | None, track: int | None = None) -> None:
        self._jobs.drop(self)
        self._path, self._track = path, track
        self.number.show_value("auto")
        self._show(None)

    def show_languages(self, segments: Sequence[Segment]) -> None:
        self._languages = segments
        self._draw()

    def find_speakers(self) -> None:
        if self._path:
            job = self._jobs.start(
                partial(_find, self._path, self.number.count_chosen, self._track),
                title="Finding speakers",
                key=self,
                owner=self,
                on_done=self._show,
                on_error=partial(self._say, role="danger"),
            )
            self.progress.follow(job)

    def _show(self, turns: list[Interval] | None) -> None:
        self._found = turns
        self._names: dict[str, str] = {}
        seconds: dict[str, float] = defaultdict(float)
        for turn in turns or ():
            seconds[turn.value] += turn.end - turn.start
        self.fields = [self._name_field(name) for name in seconds]
        lines = [
            row(f, None, label(clock(s), "muted")) for f, s in zip(self.fields, seconds.values(), strict=True)
        ]
        old, self._people = self._people, QWidget()
        self._people.setLayout(column(*lines, spacing=4))
        self.body.replaceWidget(old, self._people)
        old.hide()
        old.deleteLater()
        self._people.setVisible(bool(turns))
        self._say(
            "" if turns is None else "Type a name for all of a voice's turns." if turns else "Nobody speaks."
        )
        self._draw()

    def _name_field(self, speaker: str) -> QLineEdit:
        field = QLineEdit(placeholderText=speaker, maxLength=_LONGEST_NAME)
        field.setFixedWidth(180)
        field.setAccessibleName(f"Name of {speaker}")
        field.textChanged.connect(partial(self._rename, speaker))
        return field

    def _rename(self, speaker: str, name: str) -> None:
        self._names[speaker] = " ".join(name.split())
        self._draw()

    def _draw(self) -> None:
        turns = self.turns
        pieces = to_segments([*from_segments(self._languages), *turns]) if turns else []
        self.lane.set_segments([piece for piece in pieces if piece.speaker])
        if bool(turns) != (self.lane in self._stack.shown):
            self._stack.set_available(self.lane, bool(turns))

    def _say(self, text: str, role: str = "small") -> None:
        self.message.setText(text)
        self.message.setVisible(bool(text))
        set_role(self.message, role)


def _find(path: Path, count: SpeakerCount, track: int | None, monitor: Monitor) -> list[Interval]:
    from lingoscope.diarization.turns import find_speakers

    return find_speakers(path, count, track=track, monitor=monitor)
