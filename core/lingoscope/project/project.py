"""A project: one folder that can be moved or zipped, and that is also a corpus."""

import json
import os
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
from lingoscope.project.database import FILE_NAME, Database, ProjectError
from lingoscope.project.drafts import erase_stray_drafts
from lingoscope.project.labels import Change, Labels
from lingoscope.project.library import Models, Results
from lingoscope.project.names import language_code
from lingoscope.project.recordings import Recordings
from lingoscope.project.records import Label, Recording
from lingoscope.project.speakers import Speakers
from lingoscope.segments import Clip


class Project:
    """Use it from any thread, and from several processes. Each change is saved before its call returns."""

    def __init__(self, folder: Path) -> None:
        """Use `open`, `create` or `default`, which check the folder."""
        self.folder = folder
        self._database = Database(folder)
        self.speakers = Speakers(self._database)
        self.recordings = Recordings(self._database)
        self.labels = Labels(self._database)
        self.models = Models(self._database)
        self.results = Results(self._database)

    @staticmethod
    def is_project(path: PathName) -> bool:
        """Whether this is a project's folder, or its database."""
        return os.path.isfile(_folder(path) / FILE_NAME)  # noqa: PTH113 - unlike Path.is_file, it never raises

    @classmethod
    def open(cls, path: PathName) -> "Project":
        if not cls.is_project(path):
            raise ProjectError(f"{path} is not a Lingoscope project: it has no {FILE_NAME}.")
        project = cls(_folder(path))
        project._database.check()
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

    def clips(self) -> list[Clip]:
        """A clip for each label with a language. Suggestions and changed recordings are left out."""
        clips, changed = [], {recording.id for recording in self.recordings.changed()}
        with self.snapshot():
            speakers = self.speakers.by_id()
            for recording in (r for r in self.recordings.all() if r.id not in changed):
                for label in self.labels.of(recording.id):
                    if label.language and not label.suggested:
                        speaker = speakers.get(label.speaker_id or recording.speaker_id or 0)
                        name, gender = (speaker.name, speaker.gender) if speaker else (None, None)
                        start, end = _bounds(label, recording)
                        clips.append(
                            Clip(
                                recording.path, label.language, name, gender, None, start, end, label.channel
                            )
                        )
        return clips

    def relabel(self, clip: Clip, language: str) -> None:
        """Give one of `clips()` another language, as an edit that can be undone."""
        language = language_code(language)
        with self.transaction():
            recording = self.recordings.at(clip.path)
            for label in self.labels.of(recording.id) if recording else []:
                assert recording
                if (*_bounds(label, recording), label.channel) == (clip.start, clip.end, clip.channel):
                    changed = label._replace(language=language, suggested=False, confidence=None)
                    self.labels.save("Relabel", {recording.id: Change([label], [changed])})
                    return
        raise UsageError(f"That clip of {clip.path.name} has since been changed or deleted in the project.")

    def empty_trash(self) -> None:
        """Erase deleted recordings, models and results for good. Linked originals are never touched."""
        for table in (self.recordings, self.models, self.results):
            table.erase_deleted()
        erase_stray_drafts(self.recordings.folder)


def _folder(path: PathName) -> Path:
    place = real_path(user_path(path))
    return place.parent if place.name == FILE_NAME else place


def _bounds(label: Label, recording: Recording) -> tuple[float | None, float | None]:
    whole = label.start == 0 and label.end >= recording.seconds
    return (None, None) if whole else (label.start, label.end)
