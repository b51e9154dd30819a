"""Opening whatever users may call a corpus."""

import os
from collections.abc import Iterable
from pathlib import Path

from lingoscope.corpus.corpus import Corpus
from lingoscope.corpus.layouts import read_corpus
from lingoscope.files import (
    user_path,
)
from lingoscope.progress import Monitor
from lingoscope.project.project import Project
from lingoscope.segments import Clip

CorpusLike = str | os.PathLike[str] | Project | Corpus | Iterable[Clip]


def open_corpus(source: CorpusLike, monitor: Monitor | None = None) -> Corpus:
    """A project, a manifest or a corpus folder by its path; or clips that are already at hand."""
    if isinstance(source, Corpus):
        return source
    if isinstance(source, Project):
        problems = tuple(recording.change_notice for recording in source.recordings.changed())
        return Corpus(source.folder, "project", tuple(source.clips()), problems)
    if not isinstance(source, str | os.PathLike):
        return Corpus(Path(), "clips", tuple(source))
    path = user_path(source)
    if Project.is_project(path):
        return open_corpus(Project.open(path))
    return read_corpus(path, monitor or Monitor())
