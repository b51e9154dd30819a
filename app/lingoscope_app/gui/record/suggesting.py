"""Asking for suggestions of languages or of speakers, in the background."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from lingoscope.diarization import SpeakerCount
from lingoscope.errors import AudioError, UsageError
from lingoscope.languages import display_name, match
from lingoscope.progress import Monitor
from lingoscope.project.editing import LabelEditor
from lingoscope.project.records import Recording
from lingoscope.segments import Clip
from lingoscope.tiers import LANGUAGE, SPEAKER, TierKind
from lingoscope.wording import counted
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.project.recordings import named
from lingoscope_app.gui.record.session import Session


class _Outcome(NamedTuple):
    made: int
    problems: list[str]


def suggest_languages(
    context: AppContext, session: Session, recordings: Sequence[Recording], key: str, wanted: list[str] | None
) -> None:
    project = context.project

    def work(monitor: Monitor) -> _Outcome:
        from lingoscope.analysis.batch import identify_many

        model = context.models.load(key, monitor)
        if model.info.target != "language":
            raise UsageError(f"That model tells {model.info.target}s apart, not languages.")
        if lacking := [display_name(code) for code in wanted or () if not match(code, model.labels)]:
            raise UsageError(f"That model does not know {', '.join(lacking)}.")
        count, problems = 0, []
        results = identify_many(
            [Clip(r.path, "") for r in recordings], model=model, languages=wanted, monitor=monitor
        )
        for recording, result in zip(recordings, results, strict=True):
            if result.error:
                problems.append(result.error)
            else:
                count += len(LabelEditor(project, recording.id).suggest(result.segments))
        return _Outcome(count, problems)

    context.when_installed(key, lambda: _start(context, session, recordings, LANGUAGE, work))


def suggest_speakers(
    context: AppContext, session: Session, recordings: Sequence[Recording], speakers: SpeakerCount
) -> None:
    project = context.project

    def work(monitor: Monitor) -> _Outcome:
        from lingoscope.diarization.turns import find_speakers

        made, problems = 0, []
        for number, recording in enumerate(recordings):
            part = monitor.part(number / len(recordings), (number + 1) / len(recordings))
            try:
                turns = find_speakers(recording.path, speakers, monitor=part)
            except AudioError as error:
                problems.append(str(error))
                continue
            # Not "Speaker 1", which may be the pseudonym of somebody else.
            voices = {name: f"Voice {n}" for n, name in enumerate(dict.fromkeys(t.value for t in turns), 1)}
            offered = [turn._replace(value=voices[turn.value]) for turn in turns]
            made += len(LabelEditor(project, recording.id).suggest_turns(offered))
        return _Outcome(made, problems)

    _start(context, session, recordings, SPEAKER, work)


def _start(
    context: AppContext,
    session: Session,
    recordings: Sequence[Recording],
    tier: TierKind,
    work: Callable[[Monitor], _Outcome],
) -> None:
    def tell(outcome: _Outcome) -> None:
        count, problems = outcome
        session.refresh()
        if (
            count
            and session.recording in recordings
            and not (session.axis.selection or session.transport.playing)
        ):
            session.set_tier(tier)
            session.review(next(iter(session.waiting()), None), play=False)
        if count and len(recordings) == 1 and not problems:
            return
        text = f"Made {counted(count, 'suggestion')} for {named(recordings)}."
        text = text if count or problems else f"No unlabelled speech was found in {named(recordings)}."
        context.notify(" ".join([text, *problems]), "warning" if problems else "info")

    context.jobs.start(work, title="Suggesting", on_done=tell, on_finished=context.project_edited.emit)
