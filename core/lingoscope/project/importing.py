"""Bringing a label file into a project."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from lingoscope.annotations.formats import read_tiers
from lingoscope.annotations.tiers import (
    KINDS,
    AnnotationError,
    Tier,
    TierChoice,
    flattened,
    likely_choice,
    to_segments,
    to_tiers,
)
from lingoscope.files import PathName
from lingoscope.project.editing import LabelEditor
from lingoscope.project.names import MAX_NAME, checked_name, checked_note, language_code
from lingoscope.project.project import Project
from lingoscope.project.records import Label, Recording
from lingoscope.segments import Segment

_ROUNDING_SECONDS = 0.1  # tools disagree a little on the length of compressed audio


class Imported(NamedTuple):
    labels: list[Label]
    warnings: list[str]


def import_labels(
    project: Project, recording_id: int, path: PathName, choice: TierChoice | None = None
) -> Imported:
    """Import a TextGrid, EAF, RTTM or Audacity file. Without `choice`, the tiers' names decide."""
    recording = project.recordings.get(recording_id)
    tiers = read_tiers(Path(path), recording.path)
    choice = choice or likely_choice(tiers, recording.name)
    if not any(choice):
        names = _names(tiers)
        raise AnnotationError(
            f"Choose which tier of {path} holds the languages: {names}."
            if names
            else f"{path} has no labels."
        )
    return import_tiers(project, recording_id, tiers, choice)


def import_tiers(project: Project, recording_id: int, tiers: Sequence[Tier], choice: TierChoice) -> Imported:
    """Replace the languages, speakers or notes that `choice` names a tier for, as one step to undo.

    The other kinds stay, so importing languages never loses the record of who is speaking.
    """
    if unknown := set(choice) - {None, *(tier.name for tier in tiers)}:
        raise AnnotationError(f"There is no tier “{unknown.pop()}”. The file has {_names(tiers) or 'none'}.")
    with project.transaction():
        editor = LabelEditor(project, recording_id)
        recording = editor.recording
        chosen = [tier for tier in tiers if tier.name in choice]
        if recording.channels == 1:
            chosen = [tier._replace(channel=None) for tier in chosen]
        warnings = _checked(chosen, recording)
        kept = to_tiers(_as_segments(project, editor.labels))
        by_kind = [
            tier._replace(name=kind)
            for kind, name in zip(KINDS, choice, strict=True)
            for tier in (kept if name is None else chosen)
            if tier.name == (kind if name is None else name)
        ]
        segments = to_segments(by_kind, TierChoice(*KINDS))
        speakers = {
            name: _speaker(project, name) for name in dict.fromkeys(s.speaker for s in segments) if name
        }
        labels = [_label(segment, speakers.get(segment.speaker or "")) for segment in segments]
        # An export leaves out those who withheld consent, so reading it back must not erase their marks.
        private = {s.id for s in project.speakers.by_id().values() if s.consent == "withheld"}
        labels += [label for label in editor.labels if (label.speaker_id or recording.speaker_id) in private]
        editor.replace_all(labels, "Import labels")
        return Imported(editor.labels, warnings)


def _names(tiers: Sequence[Tier]) -> str:
    return ", ".join(dict.fromkeys(f"“{tier.name}”" for tier in tiers if tier.intervals))


def _checked(tiers: Sequence[Tier], recording: Recording) -> list[str]:
    """Refuses labels that cannot be this recording's, and says what will not arrive as it is."""
    intervals = [interval for tier in tiers for interval in tier.intervals]
    if not any(max(start, 0) < min(end, recording.seconds) for start, end, _ in intervals):
        raise AnnotationError(
            f"The chosen tiers label no stretch within the {recording.seconds:.1f} s of {recording.name}."
        )
    if (highest := max(tier.channel or 0 for tier in tiers)) >= recording.channels:
        raise AnnotationError(
            f"The labels are for channel {highest + 1}, but {recording.name} has {recording.channels}."
        )
    warnings = []
    if late := sum(end > recording.seconds + _ROUNDING_SECONDS for _, end, _ in intervals):
        warnings.append(f"Labels that run past the end of {recording.name} were cut or left out ({late}).")
    if points := sum(start == end for start, end, _ in intervals):
        warnings.append(f"Labels that mark a point and not a stretch were left out ({points}).")
    if any(set(flattened(t.intervals)) != {i for i in t.intervals if i.end > i.start} for t in tiers):
        warnings.append("Where labels overlap, the one that starts later was taken.")
    return warnings


def _as_segments(project: Project, labels: Sequence[Label]) -> list[Segment]:
    names = {number: speaker.name for number, speaker in project.speakers.by_id().items()}
    return [
        Segment(
            s.start,
            s.end,
            "" if s.suggested else s.language,
            s.channel,
            None,
            names.get(s.speaker_id or 0),
            s.note,
        )
        for s in labels
    ]


def _speaker(project: Project, written: str) -> int:
    name = checked_name(written[:MAX_NAME], "speaker")
    return (project.speakers.named(name) or project.speakers.add(name)).id


def _label(segment: Segment, speaker_id: int | None) -> Label:
    """A language is one short line. Text that is more than that is also kept whole, as the note."""
    text = segment.language.strip()
    whole = segment.language if len(text) > MAX_NAME or len(text.splitlines()) > 1 else ""
    note = checked_note("\n".join(filter(None, [whole, segment.note])))
    language = language_code(text[:MAX_NAME]) if text else ""
    return Label(segment.start, segment.end, language, segment.channel, speaker_id, note)
