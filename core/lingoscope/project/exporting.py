"""Exports of a project. They hold accepted labels only, and nothing of speakers who withheld consent."""

import shutil
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from lingoscope.annotations.formats import FORMATS, add_language_tier
from lingoscope.errors import AudioError, UsageError
from lingoscope.files import PathName, cause, check_unused, safe_name, unused_path, write_csv, write_file
from lingoscope.progress import Monitor
from lingoscope.project.clips import clip_intervals
from lingoscope.project.consent import Shareable, label_count, shareable
from lingoscope.project.cutting import Cut, cut_clips
from lingoscope.project.database import FILE_NAME, ProjectError
from lingoscope.project.geometry import SHORTEST_SECONDS
from lingoscope.project.label_export import label_text
from lingoscope.project.project import Project
from lingoscope.segments import Segment
from lingoscope.spans import outside
from lingoscope.tables import csv_text
from lingoscope.tiers import LANGUAGE, Interval

_COLUMNS = ("path", "language", "speaker", "gender", "start", "end", "channel")


@dataclass
class Exported:
    """`withheld` counts the labels that were left out for want of consent."""

    path: Path
    labels: int = 0
    withheld: int = 0
    warnings: list[str] = field(default_factory=list)


def export_labels(
    project: Project, recording_id: int, path: PathName, format: str, *, per_speaker: bool = False
) -> Exported:
    """One recording's tiers as a file in one of `FORMATS`.

    With `per_speaker`, languages and text are shared out among the speakers' own tiers.
    """
    (shared,), done = _shareable(project, [recording_id], _unclaimed(project, path))
    text, done.warnings = label_text(project, shared, format, done.path, per_speaker=per_speaker)
    write_file(done.path, text)
    return done


def export_tier(project: Project, recording_id: int, existing: PathName, target: PathName) -> Exported:
    """Write an existing TextGrid or EAF to `target`, with the recording's languages as one more tier."""
    (shared,), done = _shareable(project, [recording_id], _unclaimed(project, target))
    languages = [Segment(*i[:4], speaker=i.speaker) for i in shared.intervals if i.tier == LANGUAGE]
    monitor = Monitor(on_warning=done.warnings.append)
    add_language_tier(Path(existing), done.path, languages, media=shared.recording.path, monitor=monitor)
    return done


def export_label_files(
    project: Project,
    folder: PathName,
    format: str,
    ids: Collection[int] | None = None,
    monitor: Monitor | None = None,
    *,
    per_speaker: bool = False,
) -> Exported:
    """A new folder with a label file for each of the recordings (by default, all) that has labels."""
    if format not in FORMATS:
        raise UsageError(f"“{format}” is not a label format: choose from {', '.join(FORMATS)}.")
    recordings, done = _shareable(project, ids, Path(folder))
    with _new_folder(done.path) as draft:
        for shared, stem in _in_turn(recordings, monitor or Monitor()):
            name = f"{stem}{FORMATS[format].suffix}"
            text, warnings = label_text(project, shared, format, done.path / name, per_speaker=per_speaker)
            (draft / name).write_bytes(text.encode(errors="surrogateescape"))
            done.warnings += warnings
    return done


def export_manifest(project: Project, path: PathName, ids: Collection[int] | None = None) -> Exported:
    """A corpus manifest that points into the recordings where they lie."""
    recordings, done = _shareable(project, ids, _unclaimed(project, path))
    base = done.path.resolve().parent
    rows: list[Sequence[object]] = []
    for shared in recordings:
        audio = shared.recording.path
        audio = audio.relative_to(base) if audio.is_relative_to(base) else audio
        rows += [
            (*_row(audio, clip, shared), round(clip.start, 6), round(clip.end, 6), clip.channel)
            for clip in _clips(shared)
        ]
    write_csv(done.path, csv_text([_COLUMNS, *rows]))
    done.labels = len(rows)
    return done


def export_clips(
    project: Project, folder: PathName, ids: Collection[int] | None = None, monitor: Monitor | None = None
) -> Exported:
    """A new folder with a WAV file for each clip, in a folder for each language, and a manifest."""
    monitor = monitor or Monitor()
    recordings, done = _shareable(project, ids, Path(folder))
    rows: list[Sequence[object]] = []
    with _new_folder(done.path) as draft:
        for shared, stem in _in_turn(recordings, monitor):
            clips = {
                Path(safe_name(c.value), f"{stem}-{n:04}.wav"): c for n, c in enumerate(_clips(shared), 1)
            }
            cuts = [Cut(clip.start, clip.end, clip.channel, draft / name) for name, clip in clips.items()]
            try:
                cut_clips(shared.recording.path, cuts, monitor)
            except AudioError as error:
                done.warnings.append(str(error))
            rows += [_row(name, clip, shared) for name, clip in clips.items() if (draft / name).exists()]
        if not rows:
            raise UsageError(done.warnings[0] if done.warnings else "There are no labelled clips to export.")
        write_csv(draft / "manifest.csv", csv_text([_COLUMNS[:4], *rows]))
    done.labels = len(rows)
    return done


def _shareable(project: Project, ids: Collection[int] | None, path: Path) -> tuple[list[Shareable], Exported]:
    changed = {recording.id: recording.change_notice for recording in project.recordings.changed(ids)}
    with project.snapshot():
        speakers = project.speakers.by_id()
        recordings = project.recordings.all() if ids is None else map(project.recordings.get, ids)
        every = [shareable(project, r, speakers) for r in recordings if r.id not in changed]
    found = [shared for shared in every if shared.intervals]
    labels, withheld = sum(label_count(s.intervals) for s in found), sum(s.withheld for s in every)
    if not found:
        raise UsageError(
            next(iter(changed.values()))
            if changed
            else "There is nothing to export: all that is labelled is by speakers who withheld consent."
            if withheld
            else "There is nothing to export yet: label some speech, or accept suggestions, first."
        )
    return found, Exported(path, labels, withheld, list(changed.values()))


def _clips(shared: Shareable) -> list[Interval]:
    """A microphone also picks up the others, so withheld time is cut from every speaker and channel."""
    return [
        clip._replace(start=start, end=end)
        for clip in clip_intervals(shared.intervals, shared.usual_speaker)
        for start, end in outside(shared.private.on(None), clip.start, clip.end)
        if end - start >= SHORTEST_SECONDS
    ]


def _row(audio: Path, clip: Interval, shared: Shareable) -> tuple[object, ...]:
    speaker = shared.speakers.get(clip.speaker or "")
    return audio.as_posix(), clip.value, *((speaker.name, speaker.gender) if speaker else ("", ""))


def _in_turn(recordings: Sequence[Shareable], monitor: Monitor) -> Iterator[tuple[Shareable, str]]:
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
