"""A study of a project as it may be passed on: without the speakers who withheld consent."""

from dataclasses import replace
from pathlib import Path

from lingoscope.evaluation.evaluation import Evaluation
from lingoscope.evaluation.records import Outcome
from lingoscope.evaluation.study import Study
from lingoscope.languages import tidy
from lingoscope.project.project import Project


def masked(study: Study) -> Study:
    """The same figures, with numbers for those speakers' names and for their recordings' names.

    Consent is looked up now, as it may have been withdrawn since the study was made.
    """
    if not Project.is_project(study.basis.corpus):
        return study
    mask = _Mask(Project.open(study.basis.corpus), study)
    return Study(tuple(map(mask.evaluation, study.evaluations))) if mask.names else study


class _Mask:
    def __init__(self, project: Project, study: Study) -> None:
        consent = {tidy(speaker.name): speaker.consent for speaker in project.speakers.by_id().values()}
        parts = [part for test in study.evaluations for part in (test, test.training) if part]
        clips = list(dict.fromkeys(outcome.clip for part in parts for outcome in part.outcomes))
        named = dict.fromkeys([*(tidy(clip.speaker) for clip in clips if clip.speaker), *consent])
        # A name that the project no longer has was changed since, and whose it was cannot be told.
        hidden = [name for name in named if consent.get(name, "withheld") == "withheld"]
        self.names = {name: f"withheld {number}" for number, name in enumerate(hidden, 1)}
        theirs = [
            *(clip.path for clip in clips + project.clips() if tidy(clip.speaker or "") in self.names),
            *(r.path for r in project.recordings.all() if any(name in tidy(r.path.stem) for name in hidden)),
        ]
        self._paths: dict[Path, Path] = {
            path: project.folder / f"withheld recording {number}"
            for number, path in enumerate(dict.fromkeys(theirs), 1)
        }

    def evaluation(self, old: Evaluation) -> Evaluation:
        skipped = tuple(
            "A recording of a speaker who withheld consent was left out."
            if any(path.name in message for path in self._paths)
            else message
            for message in old.basis.skipped
        )
        # These sentences list labels, which for such a model are people.
        left_out = tuple(
            message
            for message in old.basis.left_out
            if old.target != "speaker" or "never tested" not in message
        )
        return replace(
            old,
            basis=replace(old.basis, skipped=skipped, left_out=left_out),
            candidates=tuple(self._label(label, old.target) for label in old.candidates),
            outcomes=tuple(self._outcome(outcome, old.target) for outcome in old.outcomes),
            training=old.training and self.evaluation(old.training),
        )

    def _outcome(self, old: Outcome, target: str) -> Outcome:
        clip = replace(old.clip, path=self._paths.get(old.clip.path, old.clip.path))
        if name := self.names.get(tidy(clip.speaker or "")):
            clip = replace(clip, speaker=name)
        timeline = old.timeline and tuple(
            replace(segment, language=self._label(segment.language, target)) for segment in old.timeline
        )
        shortlist = tuple(self._label(label, target) for label in old.shortlist)
        guess = old.guess and self._label(old.guess, target)
        return old._replace(clip=clip, guess=guess, timeline=timeline, shortlist=shortlist)

    def _label(self, label: str, target: str) -> str:
        return self.names.get(label, label) if target == "speaker" else label
