"""Asking for suggestions of languages or of speakers, in the background."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from lingoscope.diarization import SpeakerCount
from lingoscope.errors import AudioError, UsageError
from lingoscope.languages import display_name, match
from lingoscope.methods.neural.installation import missing_encoders
from lingoscope.progress import Monitor
from lingoscope.project.editing import LabelEditor
from lingoscope.project.records import Label, Recording
from lingoscope.segments import Segment
from lingoscope.tiers import LANGUAGE, SPEAKER, TierKind
from lingoscope.wording import counted, listed
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.project.recordings import named
from lingoscope_app.gui.record.session import Session

_NAMED_PROBLEMS = 3


class _UntaughtError(UsageError):
    """The model would give a language that it lacks another's name, and be sure of it."""


class Request(NamedTuple):
    """`model` is a key of the model library. `languages` are on the digits, and `only` keeps to them."""

    model: str
    languages: Sequence[str]
    only: bool


def suggest_languages(
    context: AppContext, session: Session, recordings: Sequence[Recording], request: Request
) -> None:
    project = context.project

    def offer(editor: LabelEditor, monitor: Monitor) -> list[Label]:
        return editor.suggest(_timeline(context, editor.recording, editor.labels, request, monitor))

    def anyway() -> None:
        if context.project is project:
            suggest_languages(context, session, recordings, Request(request.model, (), only=False))

    context.when_installed(
        request.model, lambda: _start(context, session, recordings, LANGUAGE, offer, anyway)
    )


def suggest_speakers(
    context: AppContext, session: Session, recordings: Sequence[Recording], speakers: SpeakerCount
) -> None:
    def offer(editor: LabelEditor, monitor: Monitor) -> list[Label]:
        from lingoscope.diarization.turns import find_speakers

        turns = find_speakers(editor.recording.path, speakers, monitor=monitor)
        # Not "Speaker 1", which may be the pseudonym of somebody else.
        voices = {name: f"Voice {n}" for n, name in enumerate(dict.fromkeys(t.value for t in turns), 1)}
        return editor.suggest_turns(turn._replace(value=voices[turn.value]) for turn in turns)

    _start(context, session, recordings, SPEAKER, offer)


def revise(context: AppContext, session: Session, request: Request) -> None:
    """Learn from a correction, and renew the suggestions that remain while the user goes on."""
    editor = session.editor
    recording, labels = editor.recording, editor.labels

    def apply(segments: Sequence[Segment]) -> None:
        if not session.recording or session.editor is not editor:
            return
        with editor.project.transaction():
            editor.refresh()
            if editor.project.labels.next_title(recording.id, redo=True):  # the correction may be undone
                return
            editor.revise(segments, keep=session.chosen_ids)
        session.restart_review()
        session.show_again()

    request = request if request.only else request._replace(languages=())
    if editor.suggestions() and not missing_encoders(request.model):
        context.jobs.start(
            lambda monitor: _timeline(context, recording, labels, request, replace(monitor, on_warning=None)),
            key=editor,
            owner=session,
            on_done=apply,
            on_error=lambda _: None,  # the suggestions stay as they are, and Suggest gives the cause
        )


def _timeline(
    context: AppContext, recording: Recording, labels: Sequence[Label], request: Request, monitor: Monitor
) -> Sequence[Segment]:
    from lingoscope.analysis import suggestions

    model = context.models.load(request.model, monitor)
    taught = [Segment(*label[:4]) for label in labels if not label.suggested]
    known = {segment.language for segment in taught}
    if lacking := [
        display_name(c) for c in request.languages if c not in known and not match(c, model.labels)
    ]:
        raise _UntaughtError(
            f"The model does not know {listed(lacking)}. Label about half a minute of "
            f"{'each' if lacking[1:] else 'it'} in “{recording.name}”, and Suggest will learn from that."
        )
    wanted = request.languages if request.only else None
    return suggestions.suggest_languages(
        recording.path, taught, model=model, languages=wanted, monitor=monitor
    )


def _start(
    context: AppContext,
    session: Session,
    recordings: Sequence[Recording],
    tier: TierKind,
    offer: Callable[[LabelEditor, Monitor], list[Label]],
    anyway: Callable[[], None] | None = None,
) -> None:
    project = context.project
    problems: list[object] = []

    def work(monitor: Monitor) -> int:
        made = 0
        for number, recording in enumerate(recordings):
            part = monitor.part(number / len(recordings), (number + 1) / len(recordings))
            try:
                made += len(
                    offer(LabelEditor(project, recording.id), replace(part, on_warning=problems.append))
                )
            except (AudioError, UsageError) as error:
                problems.append(error)
        return made

    def tell(made: int) -> None:
        session.refresh()
        shown = project is context.project and session.recording in recordings
        if (
            made
            and shown
            and not (session.transport.playing or (session.axis.selection and not session.chosen))
        ):
            session.set_tier(tier)
            session.review(next(iter(session.waiting()), None), play=False)
        told = list(dict.fromkeys(map(str, problems)))[:_NAMED_PROBLEMS]
        if not made and not told:
            told = [f"No unlabelled speech was found in {named(recordings)}."]
        elif made and len(recordings) > 1:
            told.insert(0, f"Made {counted(made, 'suggestion')} for {named(recordings)}.")
        if told:
            untaught = any(isinstance(problem, _UntaughtError) for problem in problems)
            button = ("Suggest without it", anyway) if anyway and untaught else None
            context.notify(" ".join(told), "warning" if problems else "info", button)

    context.jobs.start(work, title="Suggesting", on_done=tell, on_finished=context.project_edited.emit)
