"""Exports of a project. They hold accepted labels only, and nothing of speakers who withheld consent."""

import shutil
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from lingoscope.annotations.formats import FORMATS, add_language_tier, render_segments, write_segments
from lingoscope.errors import AudioError, UsageError
from lingoscope.files import (
    PathName,
    cause,
    check_unused,
    safe_name,
    unused_path,
    write_csv,
)
from lingoscope.progress import Monitor
from lingoscope.project.cutting import Cut, cut_clips
from lingoscope.project.database import FILE_NAME, ProjectError
from lingoscope.project.intervals import filling
from lingoscope.project.project import Project
from lingoscope.project.records import Label, Recording, Speaker
from lingoscope.segments import Segment
from lingoscope.tables import csv_text

_COLUMNS = ("path", "language", "speaker", "gender", "start", "end", "channel")


@dataclass
class Exported:
    """`withheld` counts the labels that were left out for want of consent."""

    path: Path
    labels: int = 0
    withheld: int = 0
    warnings: list[str] = field(default_factory=list)


class _Shareable(NamedTuple):
    recording: Recording
    labels: list[tuple[Label, Speaker | None]]
    private: list[Label]

    def segments(self) -> list[Segment]:
        return [
            Segment(s.start, s.end, s.language, s.channel, None, speaker.name if speaker else None, s.note)
            for s, speaker in self.labels
        ]


def export_labels(project: Project, recording_id: int, path: PathName, format: str) -> Exported:
    """One recording's labels as a file in one of `FORMATS`, with its speakers and notes."""
    (shared,), done = _shareable(project, [recording_id], _unclaimed(project, path))
    recording = shared.recording
    write_segments(done.path, shared.segments(), format, duration=recording.seconds, media=recording.path)
    return done


def export_tier(project: Project, recording_id: int, existing: PathName, target: PathName) -> Exported:
    """Write an existing TextGrid or EAF to `target`, with the recording's languages as one more tier."""
    (shared,), done = _shareable(project, [recording_id], _unclaimed(project, target))
    monitor = Monitor(on_warning=done.warnings.append)
    add_language_tier(
        Path(existing), done.path, shared.segments(), media=shared.recording.path, monitor=monitor
    )
    return done


def export_label_files(
    project: Project,
    folder: PathName,
    format: str,
    ids: Collection[int] | None = None,
    monitor: Monitor | None = None,
) -> Exported:
    """A new folder with a label file for each of the recordings (by default, all) that has labels."""
    if format not in FORMATS:
        raise UsageError(f"“{format}” is not a label format: choose from {', '.join(FORMATS)}.")
    recordings, done = _shareable(project, ids, Path(folder))
    with _new_folder(done.path) as draft:
        for shared, stem in _in_turn(recordings, monitor or Monitor()):
            name, recording = f"{stem}{FORMATS[format].suffix}", shared.recording
            text = render_segments(
                shared.segments(),
                format,
                duration=recording.seconds,
                media=recording.path,
                target=done.path / name,
            )
            (draft / name).write_bytes(text.encode(errors="surrogateescape"))
    return done


def export_manifest(project: Project, path: PathName, ids: Collection[int] | None = None) -> Exported:
    """A corpus manifest that points into the recordings where they lie."""
    recordings, done = _shareable(project, ids, _unclaimed(project, path))
    base = done.path.resolve().parent
    rows: list[Sequence[object]] = []
    for recording, labels, _ in recordings:
        audio = recording.path.relative_to(base) if recording.path.is_relative_to(base) else recording.path
        rows += [
            (*_row(audio, label, speaker), round(label.start, 6), round(label.end, 6), label.channel)
            for label, speaker in labels
            if label.language
        ]
    write_csv(done.path, csv_text([_COLUMNS, *rows]))
    done.labels = len(rows)
    return done


def export_clips(
    project: Project, folder: PathName, ids: Collection[int] | None = None, monitor: Monitor | None = None
) -> Exported:
    """A new folder with a WAV file for each label, in a folder for each language, and a manifest."""
    monitor = monitor or Monitor()
    recordings, done = _shareable(project, ids, Path(folder))
    rows: list[Sequence[object]] = []
    with _new_folder(done.path) as draft:
        for shared, stem in _in_turn(recordings, monitor):
            # A microphone also picks up the other channel's speaker, so their time is cut from every channel.
            private = [label._replace(channel=None) for label in _joined(shared.private)]
            speakers = {label.speaker_id: speaker for label, speaker in shared.labels}
            pieces = filling(private, (s for s, _ in shared.labels if s.language), shared.recording.seconds)
            names = [Path(safe_name(s.language), f"{stem}-{n:04}.wav") for n, s in enumerate(pieces, 1)]
            cuts = [
                Cut(s.start, s.end, s.channel, draft / name) for s, name in zip(pieces, names, strict=True)
            ]
            try:
                cut_clips(shared.recording.path, cuts, monitor)
            except AudioError as error:
                done.warnings.append(str(error))
            rows += [
                _row(name, piece, speakers[piece.speaker_id])
                for piece, name in zip(pieces, names, strict=True)
                if (draft / name).exists()
            ]
        if not rows:
            raise UsageError(done.warnings[0] if done.warnings else "There are no labelled clips to export.")
        write_csv(draft / "manifest.csv", csv_text([_COLUMNS[:4], *rows]))
    done.labels = len(rows)
    return done


def _shareable(
    project: Project, ids: Collection[int] | None, path: Path
) -> tuple[list[_Shareable], Exported]:
    found, done = [], Exported(path)
    changed = {recording.id: recording.change_notice for recording in project.recordings.changed(ids)}
    done.warnings += changed.values()
    with project.snapshot():
        speakers = project.speakers.by_id()
        for recording in project.recordings.all() if ids is None else map(project.recordings.get, ids):
            if recording.id in changed:
                continue
            shared = _Shareable(recording, [], [])
            for label in project.labels.of(recording.id):
                speaker = speakers.get(label.speaker_id or recording.speaker_id or 0)
                if speaker and speaker.consent == "withheld":
                    shared.private.append(label)
                elif not label.suggested:
                    shared.labels.append((label, speaker))
            done.labels += len(shared.labels)
            done.withheld += sum(not label.suggested for label in shared.private)
            if shared.labels:
                found.append(shared)
    if not found and changed:
        raise UsageError(done.warnings[0])
    if not found:
        raise UsageError(
            "There is nothing to export: all that is labelled is by speakers who withheld consent."
            if done.withheld
            else "There is nothing to export yet: label some speech, or accept suggestions, first."
        )
    return found, done


def _joined(labels: Sequence[Label]) -> list[Label]:
    """Labels in order of time, with those that overlap made one."""
    joined: list[Label] = []
    for label in labels:
        if joined and label.start < joined[-1].end:
            joined[-1] = joined[-1]._replace(end=max(label.end, joined[-1].end))
        else:
            joined.append(label)
    return joined


def _row(audio: Path, label: Label, speaker: Speaker | None) -> tuple[object, ...]:
    return audio.as_posix(), label.language, *((speaker.name, speaker.gender) if speaker else ("", ""))


def _in_turn(recordings: Sequence[_Shareable], monitor: Monitor) -> Iterator[tuple[_Shareable, str]]:
    """Each with a file name of its own, also where case makes no difference."""
    counts: Counter[str] = Counter()
    for index, shared in enumerate(recordings):
        monitor.report(index / len(recordings), "Exporting")
        stem = wanted = safe_name(shared.recording.name)
        while counts[stem.casefold()]:
            counts[wanted.casefold()] += 1
            stem = f"{wanted} {counts[wanted.casefold()]}"
        counts[stem.casefold()] = 1
        yield shared, stem


def _unclaimed(project: Project, path: PathName) -> Path:
    target = Path(path)
    if target.resolve() == project.folder / FILE_NAME or project.recordings.at(target):
        raise UsageError(f"{target} is part of the project: choose another name for the export.")
    return target


@contextmanager
def _new_folder(folder: Path) -> Iterator[Path]:
    """The folder appears whole or not at all. An old export is never mixed in: consent may have changed.

    The draft is in plain sight, so that a killed export leaves no audio that nobody knows of.
    """
    draft = unused_path(folder.absolute().parent / f"{folder.absolute().name} unfinished")
    check_unused(folder)
    try:
        draft.mkdir(parents=True)
        yield draft
        if folder.exists():
            folder.rmdir()
        draft.replace(folder)
    except OSError as error:
        raise ProjectError(f"{folder} cannot be written: {cause(error)}.") from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)
