"""A guided session: timed takes by one speaker, each with a language and a prompt."""

import json
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Literal

from lingoscope.errors import UsageError
from lingoscope.files import make_folder, write_file
from lingoscope.languages import canonical, display_name
from lingoscope.project.project import Project
from lingoscope.project.records import Recording
from lingoscope.recording.prompts import Prompt, prompts_for
from lingoscope.recording.take import Take
from lingoscope.recording.wav import SoundFormat

TAKES, TAKE_SECONDS = 4, 12.5
SHORTEST_SECONDS, LONGEST_SECONDS = 1.0, 600.0
MOST_TAKES = 200
OVERTIME_SECONDS = 20.0

Style = Literal["both", "passages", "questions"]


@dataclass(frozen=True)
class Step:
    """One take. With no prompt, the speaker talks freely."""

    speaker_id: int
    language: str
    number: int
    seconds: float
    prompt: Prompt | None

    def begin(self, project: Project, sound: SoundFormat) -> Take:
        """The take, labelled in advance. Its name leaves the speaker out, as file names get shared."""
        return Take.begin(
            project,
            sound,
            name=f"{display_name(self.language)} {self.number}",
            speaker_id=self.speaker_id,
            language=self.language,
            note=self.prompt.text if self.prompt else "",
        )


@dataclass(frozen=True)
class SessionSettings:
    """`takes` counts for each language. With `finish_sentence` a take goes on until the speaker pauses."""

    languages: tuple[str, ...]
    takes: int = TAKES
    seconds: float = TAKE_SECONDS
    style: Style = "both"
    finish_sentence: bool = True

    @property
    def overtime(self) -> float:
        return OVERTIME_SECONDS if self.finish_sentence else 0.0


class GuidedSession:
    """The steps of a session and how far it has come, which the project remembers until the last take.

    The languages take turns, so that a tiring voice or a moved microphone is not learnt as a difference
    between them. A speaker who returns for another session gets the next prompts.
    """

    def __init__(
        self,
        project: Project,
        speaker_id: int | None,
        settings: SessionSettings,
        earlier: Mapping[str, int] | None = None,
    ) -> None:
        labels = tuple(dict.fromkeys(canonical(name) for name in settings.languages if name.strip()))
        if speaker_id is None or not labels:
            needs = {"a speaker": speaker_id is None, "one or more languages": not labels}
            raise UsageError(f"Choose {' and '.join(need for need, unmet in needs.items() if unmet)}.")
        takes, seconds = settings.takes, settings.seconds
        if not 1 <= takes <= MOST_TAKES:
            raise UsageError(f"A session has 1 to {MOST_TAKES} takes for each language, not {takes}.")
        if not SHORTEST_SECONDS <= seconds <= LONGEST_SECONDS:
            raise UsageError(
                f"A take lasts {SHORTEST_SECONDS:g} to {LONGEST_SECONDS:g} s, not {seconds:g} s."
            )
        self.project, self.speaker_id = project, speaker_id
        self.settings = replace(settings, languages=labels)
        self.position = 0
        self.recorded: dict[int, Recording] = {}
        self._earlier = _takes_so_far(project, speaker_id) if earlier is None else Counter(earlier)
        prompts = {label: _of_style(prompts_for(label, project.folder), settings.style) for label in labels}
        self.steps = [
            Step(speaker_id, label, index + 1, seconds, own[index % len(own)] if own else None)
            for turn in range(takes)
            for label, own in prompts.items()
            for index in [self._earlier[label] + turn]
        ]

    @classmethod
    def resumed(cls, project: Project, speaker_id: int) -> "GuidedSession | None":
        """The speaker's unfinished session. If its file is damaged there is none: the takes are safe."""
        with suppress(OSError, ValueError, KeyError, TypeError, AttributeError, UsageError):
            stored = json.loads(_progress_file(project, speaker_id).read_bytes())
            session = cls(project, speaker_id, SessionSettings(**stored["settings"]), stored["earlier"])
            own = {each.id: each for each in project.recordings.all() if each.speaker_id == speaker_id}
            session.position = range(len(session.steps)).index(stored["position"])
            session.recorded = {int(step): own[take] for step, take in stored["takes"] if take in own}
            return session
        return None

    @property
    def step(self) -> Step | None:
        """None once the session is complete."""
        return self.steps[self.position] if self.position < len(self.steps) else None

    @property
    def last_take(self) -> Recording | None:
        return self.recorded[max(self.recorded)] if self.recorded else None

    def advance(self, take: Recording | None = None) -> None:
        """Go to the next step, having recorded or skipped this one."""
        if take:
            self.recorded[self.position] = take
        self.position += 1
        self._save()

    def redo(self) -> None:
        """Move the last take to the project's trash, and go back to its prompt."""
        self.position = max(self.recorded)
        self.project.recordings.delete(self.recorded.pop(self.position).id)
        self._save()

    def forget(self) -> None:
        """The session will not be resumed. Its takes stay."""
        _progress_file(self.project, self.speaker_id).unlink(missing_ok=True)

    def _save(self) -> None:
        if self.step is None:
            self.forget()
            return
        path = _progress_file(self.project, self.speaker_id)
        takes = [(step, take.id) for step, take in self.recorded.items()]
        stored = {"settings": asdict(self.settings), "earlier": self._earlier, "takes": takes}
        make_folder(path.parent)
        write_file(path, json.dumps(stored | {"position": self.position}))


def interrupted_speaker(project: Project) -> int | None:
    """The id of the speaker whose unfinished session is the most recent."""
    files = {speaker.id: _progress_file(project, speaker.id) for speaker in project.speakers.all()}
    times = {number: path.stat().st_mtime for number, path in files.items() if path.is_file()}
    return max(times, key=times.__getitem__, default=None)


def _progress_file(project: Project, speaker_id: int) -> Path:
    return project.folder / "sessions" / f"{speaker_id}.json"


def _takes_so_far(project: Project, speaker_id: int) -> Counter[str]:
    """The speaker's recordings that are all in one language."""
    summaries = project.labels.summaries()
    own = [r.id for r in project.recordings.all() if r.speaker_id == speaker_id and r.id in summaries]
    return Counter(
        next(iter(summaries[number].seconds)) for number in own if len(summaries[number].seconds) == 1
    )


def _of_style(prompts: list[Prompt], style: Style) -> list[Prompt]:
    wanted = [p for p in prompts if style == "both" or p.is_question == (style == "questions")]
    return wanted or prompts
