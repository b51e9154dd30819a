"""A project: one folder that can be moved or zipped, and that is also a corpus."""

import json
import os
from collections.abc import Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from lingoscope.errors import UsageError
from lingoscope.files import (
    PathName,
    make_folder,
    real_path,
    user_path,
)
from lingoscope.locations import data_folder
from lingoscope.project.clips import clip_intervals
from lingoscope.project.database import FILE_NAME, Database, ProjectError
from lingoscope.project.drafts import erase_stray_drafts
from lingoscope.project.geometry import erased
from lingoscope.project.label_files import LabelFiles
from lingoscope.project.labels import Change, Labels
from lingoscope.project.library import Models, SavedResults
from lingoscope.project.names import language_code
from lingoscope.project.recordings import Recordings
from lingoscope.project.records import Recording, Speaker, as_intervals
from lingoscope.project.speakers import Speakers
from lingoscope.segments import Clip, Segment
from lingoscope.tiers import Interval, to_segments


class Project:
    """Use it from any thread, and from several processes. Each change is saved before its call returns."""

    def __init__(self, folder: Path) -> None:
        """Use `open`, `create` or `default`, which check the folder."""
        self.folder = folder
        self._database = Database(folder)
        self.speakers = Speakers(self._database)
        self.recordings = Recordings(self._database)
        self.labels = Labels(self._database)
        self.label_files = LabelFiles(self._database)
        self.models = Models(self._database)
        self.results = SavedResults(self._database)

    @staticmethod
    def is_project(path: PathName) -> bool:
        """Whether this is a project's folder, or its database."""
        return os.path.isfile(_folder(path) / FILE_NAME)  # noqa: PTH113 - unlike Path.is_file, it never raises

    @classmethod
    def open(cls, path: PathName) -> "Project":
        if not cls.is_project(path):
            raise ProjectError(f"{path} is not a Lingoscope project: it has no {FILE_NAME}.")
        project = cls(_folder(path))
        project._database.open()
        erase_stray_drafts(project.recordings.folder)
        return project

    @classmethod
    def create(cls, folder: PathName) -> "Project":
        """Start a project in a new or existing folder. Files that are there stay as they are."""
        if cls.is_project(folder):
            raise ProjectError(f"{folder} is already a project: open it instead.")
        return cls._made(_folder(folder))

    @classmethod
    def default(cls) -> "Project":
        """The project in the user's data folder, made on first use."""
        folder = _folder(data_folder() / "Default project")
        ready = cls.is_project(folder) and (folder / FILE_NAME).stat().st_size
        return cls.open(folder) if ready else cls._made(folder)

    @classmethod
    def _made(cls, folder: Path) -> "Project":
        make_folder(folder, parents=True)
        Database(folder).create()
        return cls.open(folder)

    @property
    def name(self) -> str:
        return self.folder.name

    def transaction(self) -> AbstractContextManager[object]:
        """Save all changes in the block together, or none. Others wait meanwhile, so keep it short."""
        return self._database.writing()

    def snapshot(self) -> AbstractContextManager[object]:
        """Read one state of the project throughout the block."""
        return self._database.reading()

    def setting(self, name: str, default: Any = None) -> Any:
        """A choice that travels with the project."""
        stored = self._database.value("SELECT value FROM settings WHERE name = ?", name)
        return default if stored is None else json.loads(stored)

    def set_setting(self, name: str, value: Any) -> None:
        self._database.run("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, json.dumps(value))

    def intervals(self, recording_id: int) -> list[Interval]:
        """A recording's tiers. Suggestions count only once they are accepted."""
        with self.snapshot():
            return as_intervals(self.labels.of(recording_id, None), self.speakers.by_id())

    def segments(self, recording_id: int) -> list[Segment]:
        """Who speaks which language when in a recording."""
        with self.snapshot():
            usual = self.recordings.get(recording_id).speaker_id
            return to_segments(self.intervals(recording_id), self.speakers.get(usual).name if usual else None)

    def clips(self) -> list[Clip]:
        """A clip for each stretch of one speaker in one language. Changed recordings are left out."""
        changed = {recording.id for recording in self.recordings.changed()}
        with self.snapshot():
            speakers = self.speakers.by_id()
            genders = {speaker.name: speaker.gender for speaker in speakers.values()}
            return [
                Clip(
                    r.path, i.value, i.speaker, genders.get(i.speaker or ""), None, *_bounds(i, r), i.channel
                )
                for r in self.recordings.all()
                if r.id not in changed
                for i in self._clip_intervals(r, speakers)
            ]

    def relabel(self, clip: Clip, language: str) -> None:
        """Give one of `clips()` another language, as an edit that can be undone."""
        language = language_code(language)
        with self.transaction():
            recording, speakers = self.recordings.at(clip.path), self.speakers.by_id()
            same = [
                i
                for i in (self._clip_intervals(recording, speakers) if recording else [])
                if recording and (*_bounds(i, recording), i.channel) == (clip.start, clip.end, clip.channel)
            ]
            if not recording or not same:
                raise UsageError(
                    f"That clip of {clip.path.name} has since been changed or deleted in the project."
                )
            start, end, _, channel, _, name = next((i for i in same if i.speaker == clip.speaker), same[0])
            holders = [
                s
                for s in self.labels.of(recording.id)
                if s.start <= start < end <= s.end and s.shares_channel(channel) and not s.suggested
                if s.speaker_id is None or speakers[s.speaker_id].name == name
            ]
            old = max(holders, key=lambda label: label.speaker_id or 0)
            new = old._replace(start=start, end=end, value=language, channel=channel, id=0)
            left = erased([old], start, end, channel, recording.channels)
            self.labels.save("Relabel", {recording.id: Change([old], [*left, new])})

    def _clip_intervals(self, recording: Recording, speakers: Mapping[int, Speaker]) -> list[Interval]:
        usual = speakers[recording.speaker_id].name if recording.speaker_id else None
        return clip_intervals(as_intervals(self.labels.of(recording.id, None), speakers), usual)

    def empty_trash(self) -> None:
        """Erase deleted recordings, models and results for good. Linked originals are never touched."""
        for table in (self.recordings, self.models, self.results):
            table.erase_deleted()
        erase_stray_drafts(self.recordings.folder)


def _folder(path: PathName) -> Path:
    place = real_path(user_path(path))
    return place.parent if place.name == FILE_NAME else place


def _bounds(label: Interval, recording: Recording) -> tuple[float | None, float | None]:
    whole = label.start == 0 and label.end >= recording.seconds
    return (None, None) if whole else (label.start, label.end)
