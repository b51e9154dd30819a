"""Corrected labels. A project's own labels change; another corpus's files never do."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from lingoscope.corpus.corpus import Corpus
from lingoscope.errors import UsageError
from lingoscope.evaluation.records import Basis, Outcome
from lingoscope.evaluation.study import Study
from lingoscope.files import write_csv
from lingoscope.languages import canonical
from lingoscope.project.consent import shareable
from lingoscope.project.names import language_code
from lingoscope.project.project import Project
from lingoscope.segments import Clip
from lingoscope.spans import outside
from lingoscope.tables import csv_text

_SETTING = "corrections.v1"
_MANIFEST_COLUMNS = ("language", "speaker", "gender", "split", "start", "end", "channel")
Place = tuple[str, float | None, float | None, int | None]


class Corrections:
    """What a project holds of corrections to other corpora.

    A correction lapses once its corpus no longer gives the clip the label that was corrected.
    """

    def __init__(self, project: Project) -> None:
        self._folder, self._languages = project.folder, _stored(project)
        self._labels = {key[-1] for key in self._languages}

    def language_of(self, clip: Clip, given: str) -> str:
        return self._languages.get(_key(clip, given), given) if canonical(given) in self._labels else given

    def applied(self, corpus: Corpus) -> Corpus:
        """The same clips in the same order, with their corrected labels."""
        if not self._languages or corpus.path == self._folder:
            return corpus
        clips = (
            clip
            if (language := self.language_of(clip, clip.language)) == clip.language
            else replace(clip, language=language)
            for clip in corpus.clips
        )
        return replace(corpus, clips=tuple(clips))

    def write_manifest(self, corpus: Corpus, path: Path) -> None:
        """Every clip of a corpus with its corrected label, as a manifest that works from any folder."""
        if path.exists():
            raise UsageError(f"{path} exists, and a manifest is never overwritten: choose a new name.")
        clips = self.applied(corpus).clips
        rows = [
            [str(clip.path.absolute()), *(getattr(clip, column) for column in _MANIFEST_COLUMNS)]
            for clip in (_shared(Project.open(corpus.path), clips) if corpus.layout == "project" else clips)
        ]
        write_csv(path, csv_text([("path", *_MANIFEST_COLUMNS), *rows]))


def _shared(project: Project, clips: Iterable[Clip]) -> Iterator[Clip]:
    """Without the speakers who withheld consent, and without their time in anybody else's clips."""
    speakers = project.speakers.by_id()
    withheld = {speaker.name for speaker in speakers.values() if speaker.consent == "withheld"}
    recordings = {each.path: shareable(project, each, speakers) for each in project.recordings.all()}
    for clip in (clip for clip in clips if clip.speaker not in withheld):
        shared = recordings[clip.path]
        whole = clip.start or 0.0, clip.end or shared.recording.seconds
        for start, end in outside(shared.private.on(None), *whole):
            yield clip if (start, end) == whole else replace(clip, start=start, end=end)


def is_own(project: Project, basis: Basis) -> bool:
    """Whether the corpus is this very project."""
    return basis.corpus == project.folder


def correct(project: Project, basis: Basis, languages: Iterable[tuple[Outcome, str]]) -> None:
    """Give clips other languages, all or none. `up_to_date` then shows them in any study of those clips."""
    changes = [(outcome, language_code(language)) for outcome, language in languages]
    with project.transaction():
        if is_own(project, basis):
            for outcome, language in changes:
                project.relabel(outcome.clip, language)
            return
        kept = _stored(project) | {_key(outcome.clip, outcome.given): new for outcome, new in changes}
        project.set_setting(_SETTING, [[*key, new] for key, new in kept.items() if new != key[-1]])


def up_to_date(project: Project, study: Study) -> Study:
    """A study with the labels that its clips have now."""
    return study.relabelled(_current_labels(project, study))


def _current_labels(project: Project, study: Study) -> Callable[[Outcome], str]:
    if not is_own(project, study.basis):
        corrections = Corrections(project)
        return lambda outcome: corrections.language_of(outcome.clip, outcome.given)
    labels = {_place(clip, clip.path): canonical(clip.language) for clip in project.clips()}
    return lambda outcome: labels.get(_place(outcome.clip, outcome.clip.path), outcome.clip.language)


def _place(clip: Clip, path: Path | str) -> Place:
    return str(path), clip.start, clip.end, clip.channel


def _key(clip: Clip, given: str) -> tuple[object, ...]:
    return *_place(clip, os.path.realpath(clip.path)), canonical(given)


def _stored(project: Project) -> dict[tuple[object, ...], str]:
    return {
        (*place, canonical(given)): canonical(new) for *place, given, new in project.setting(_SETTING, [])
    }
