"""The statistics of a project or a label file."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from lingoscope.annotations.formats import read_intervals
from lingoscope.audio.formats import is_audio_name
from lingoscope.errors import AudioError, UsageError
from lingoscope.files import PathName, user_path
from lingoscope.languages import tidy
from lingoscope.parallel import ordered_map
from lingoscope.progress import Monitor
from lingoscope.project.consent import shareable
from lingoscope.project.pauses import speech_spans
from lingoscope.project.project import Project
from lingoscope.project.records import Recording, Speaker
from lingoscope.spans import Span
from lingoscope.statistics.passages import Origin, Passage, passages_of
from lingoscope.statistics.summary import Statistics
from lingoscope.wording import counted

_LISTED_NAMES = 12


class _Reading(NamedTuple):
    passages: list[Passage]
    withheld: int = 0
    suggestions: int = 0
    unheard: bool = False


def stats(
    source: PathName | Project,
    *,
    recording: str | None = None,
    speaker: str | None = None,
    audio: PathName | None = None,
    monitor: Monitor | None = None,
) -> Statistics:
    """Speaking time, switches and code-switching measures of a project or a label file.

    `recording` and `speaker` are names. Speakers who withheld their consent are left out. A label file's
    pauses are found in `audio`, or else in the recording of the same name beside it.
    """
    monitor = monitor or Monitor()
    if not isinstance(source, Project) and not Project.is_project(source):
        if recording is not None:
            raise UsageError("A label file has one recording: only a project's can be chosen by name.")
        return _of_label_file(user_path(source), speaker, user_path(audio) if audio else None, monitor)
    if audio is not None:
        raise UsageError("A project knows its recordings: only a label file needs its audio named.")
    project = source if isinstance(source, Project) else Project.open(source)
    recordings = project.recordings.all()
    if recording is not None:
        name = _named(recording, [each.name for each in recordings], "recording")
        recordings = [each for each in recordings if each.name == name]
    if speaker is not None:
        speaker = _named(speaker, [each.name for each in project.speakers.all()], "speaker")
    return project_statistics(project, recordings, speaker=speaker, monitor=monitor)


def project_statistics(
    project: Project,
    recordings: Sequence[Recording],
    *,
    speaker: str | None = None,
    with_withheld: bool = False,
    monitor: Monitor,
) -> Statistics:
    """`with_withheld` is for the project's own screen, and never for what is passed on."""
    speakers, halt = project.speakers.by_id(), monitor.child(progress=len(recordings) == 1)
    readings = []
    for reading in ordered_map(
        lambda each: _read(project, each, speakers, with_withheld, halt), recordings, on_exit=halt.cancel
    ):
        readings.append(reading)
        monitor.report(len(readings) / len(recordings), "Finding pauses")
    notes = []
    if count := sum(reading.withheld for reading in readings):
        notes.append(f"Left out, because consent was withheld: {counted(count, 'label')}.")
    if count := sum(reading.suggestions for reading in readings):
        notes.append(f"Not counted until accepted: {counted(count, 'suggestion')}.")
    if count := sum(reading.unheard for reading in readings):
        which = f"{counted(count, 'recording')} whose file has changed or cannot be read"
        notes.append(f"Pauses inside labels count as speech in {which}.")
    return Statistics.of([passage for reading in readings for passage in reading.passages], speaker, notes)


def _read(
    project: Project,
    recording: Recording,
    speakers: Mapping[int, Speaker],
    with_withheld: bool,
    monitor: Monitor,
) -> _Reading:
    monitor.check()
    origin = Origin(recording.name, recording.path, recording.id)
    suggestions = sum(label.suggested for label in project.labels.of(recording.id, None))
    if with_withheld:
        usual = speakers[recording.speaker_id].name if recording.speaker_id else None
        intervals, withheld, hidden = project.intervals(recording.id), 0, []
    else:
        shared = shareable(project, recording, speakers)
        intervals, usual, withheld = shared.intervals, shared.usual_speaker, shared.withheld
        # With no language, withheld time keeps the speech on its two sides from making a switch.
        hidden = [Passage(origin, start, end, 0.0, "", None) for start, end in shared.private.on(None)]
    if not intervals:
        return _Reading([], withheld, suggestions)
    speech = (
        None if project.recordings.changed([recording.id]) else _speech_if_readable(recording.path, monitor)
    )
    passages = sorted(passages_of(origin, intervals, usual, speech) + hidden, key=lambda p: p.start)
    return _Reading(passages, withheld, suggestions, speech is None)


def _of_label_file(path: Path, speaker: str | None, audio: Path | None, monitor: Monitor) -> Statistics:
    if path.is_dir() or is_audio_name(path.name):
        raise UsageError(
            f"{path} is neither a project nor a label file. `segment -o` makes labels from audio."
        )
    intervals = read_intervals(path)
    if speaker is not None:
        speaker = _named(speaker, (interval.speaker for interval in intervals if interval.speaker), "speaker")
    if audio:
        speech: dict[int, list[Span]] | None = speech_spans(audio, monitor)
    else:
        beside = (other for other in sorted(path.parent.iterdir()) if other.stem == path.stem)
        audio = next((other for other in beside if is_audio_name(other.name)), None)
        speech = _speech_if_readable(audio, monitor) if audio else None
    note = "With no readable audio, pauses inside labels count as speech."
    if audio and speech is not None:
        note = f"Pauses were found in {audio.name}."
    return Statistics.of(passages_of(Origin(path.stem, audio), intervals, None, speech), speaker, [note])


def _speech_if_readable(path: Path, monitor: Monitor) -> dict[int, list[Span]] | None:
    try:
        return speech_spans(path, monitor)
    except AudioError:
        return None


def _named(wanted: str, names: Iterable[str], noun: str) -> str:
    known = list(dict.fromkeys(names))
    if found := [name for name in known if name == wanted] or [n for n in known if tidy(n) == tidy(wanted)]:
        return found[0]
    listed = f" Choose from {', '.join(known)}." if 0 < len(known) <= _LISTED_NAMES else ""
    raise UsageError(f"There is no {noun} called “{wanted}”.{listed}")
