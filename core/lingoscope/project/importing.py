"""Bringing a label file into a project."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from lingoscope.annotations.formats import LabelFile, read_label_file
from lingoscope.annotations.mapping import Row, chosen_rows, one_tier_each, to_intervals
from lingoscope.annotations.tiers import AnnotationError, Tier, TierChoice, whole_word
from lingoscope.files import PathName
from lingoscope.project.consent import private_turns
from lingoscope.project.editing import LabelEditor
from lingoscope.project.label_files import Role
from lingoscope.project.names import MAX_NAME, checked_name, checked_text, language_code
from lingoscope.project.project import Project
from lingoscope.project.records import Label, Recording
from lingoscope.tiers import LANGUAGE, SPEAKER, TEXT, Coverage, Interval, TierKind, turns_of
from lingoscope.wording import listed

_ROUNDING_SECONDS = 0.1  # tools disagree a little on the length of compressed audio


class Imported(NamedTuple):
    """`labels` is the recording's language tier."""

    labels: list[Label]
    warnings: list[str]


def import_labels(
    project: Project, recording_id: int, path: PathName, choice: TierChoice | None = None
) -> Imported:
    """Import a TextGrid, EAF, RTTM or Audacity file. Without `choice`, the tiers' names decide."""
    recording = project.recordings.get(recording_id)
    file = read_label_file(Path(path), recording.path)
    return import_file(project, recording_id, file, choice or file.likely_choice(recording.name))


def import_file(project: Project, recording_id: int, file: LabelFile, choice: TierChoice) -> Imported:
    """Replace the tiers that `choice` names, as one step to undo. Withheld time stays withheld."""
    rows = chosen_rows(file.tiers, choice)
    with project.transaction():
        editor = LabelEditor(project, recording_id)
        if editor.recording.channels == 1:
            rows = [(number, row._replace(channel=None)) for number, row in rows]
        chosen, rows = rows, one_tier_each(rows) if file.original else rows
        intervals, overlapped = to_intervals(file.tiers, rows)
        warnings = _checked([file.tiers[number] for number, _ in rows], rows, editor.recording)
        warnings += ["Where labels overlap, the one that starts later was taken."] * overlapped
        if spare := [f"“{file.tiers[number].title}”" for number, row in chosen if (number, row) not in rows]:
            warnings.append(
                f"A speaker has one tier of each kind, so {listed(spare)} is only kept for export."
            )
        replaced = {row.kind for _, row in rows}
        if SPEAKER not in replaced:  # participants' tiers also say when they speak
            intervals += turns_of(intervals)
        ids = {name: _speaker(project, name) for name in dict.fromkeys(i.speaker for i in intervals) if name}
        new = [
            label for interval in intervals for label in _labels(interval, ids.get(interval.speaker or ""))
        ]
        if unknown := sum(label.suggested for label in new):
            warnings.append(f"Stretches in an unknown language (“und”) came in as suggestions ({unknown}).")

        tiers = replaced | {label.tier for label in new}
        old = [label for tier in tiers - replaced for label in editor.tiers[tier] if not label.suggested]
        theirs, shared = _withheld(editor, new, replaced)
        if shared:
            warnings.append(
                "The file has others speaking in the time of a speaker who withheld consent. That time stays "
                "withheld until you delete those turns."
            )
        suggested = editor.withheld_suggestions() if SPEAKER in tiers else []
        editor.replace_all([*old, *new, *theirs, *shared, *suggested], "Import labels", tiers)
        if file.original:
            project.label_files.keep(recording_id, file.original, _roles(project, file.tiers, rows))
        return Imported(editor.labels, warnings)


def _withheld(
    editor: LabelEditor, new: Sequence[Label], replaced: Collection[TierKind]
) -> tuple[list[Label], list[Label]]:
    """What must outlast an import, since exports leave it out: the labels of withheld time, and as turns
    the parts of that time that the file gives to others."""
    speakers = editor.project.speakers.by_id()
    labels = [label for tier in editor.tiers.values() for label in tier]
    turns = private_turns(editor.recording, labels, speakers)
    private, withheld = Coverage(turns), {turn.speaker_id for turn in turns}
    theirs = []
    for tier in replaced:
        imported = Coverage(label for label in new if label.tier == tier)
        own = {who: Coverage(s for s in new if (s.tier, s.row) == (tier, who)) for who in withheld}
        for label in (label for label in editor.tiers[tier] if not label.suggested):
            if label.speaker_id in withheld:
                theirs += [] if tier == TEXT and own[label.speaker_id].inside(label) else [label]
            elif tier == TEXT:
                theirs += [label] if private.inside(label) and not imported.inside(label) else []
            else:
                theirs += [p._replace(id=0) for part in private.inside(label) for p in imported.outside(part)]
    others = Coverage(s for s in new if s.speaker_id and speakers[s.speaker_id].consent == "unknown")
    anybody = Coverage(s for s in new if s.speaker_id and s.speaker_id not in withheld)
    shared = [part for turn in turns for part in anybody.inside(turn)]
    return (theirs, shared) if any(map(others.inside, turns)) else ([*theirs, *shared], [])


def _checked(tiers: Sequence[Tier], rows: Sequence[tuple[int, Row]], recording: Recording) -> list[str]:
    """Refuses labels that cannot be this recording's, and says what will not arrive as it is."""
    intervals = [interval for tier in tiers for interval in tier.intervals]
    if not any(max(start, 0) < min(end, recording.seconds) for start, end, _ in intervals):
        raise AnnotationError(
            f"The chosen tiers label no stretch within the {recording.seconds:.1f} s of {recording.name}."
        )
    if (highest := max(row.channel or 0 for _, row in rows)) >= recording.channels:
        raise AnnotationError(
            f"The labels are for channel {highest + 1}, but {recording.name} has {recording.channels}."
        )
    warnings = []
    if late := sum(end > recording.seconds + _ROUNDING_SECONDS for _, end, _ in intervals):
        warnings.append(f"Labels that run past the end of {recording.name} were cut or left out ({late}).")
    if points := sum(start == end for start, end, _ in intervals):
        warnings.append(f"Labels that mark a point and not a stretch were left out ({points}).")
    return warnings


def _roles(project: Project, tiers: Sequence[Tier], rows: Sequence[tuple[int, Row]]) -> list[Role]:
    """A participant's tier that only lent its times to the turns keeps its own text."""
    held: dict[Row, int] = {}
    for number, row in rows:
        if (
            row.kind != SPEAKER
            or row.speaker is None
            or {i.text for i in tiers[number].intervals} == {row.speaker}
        ):
            held.setdefault(row, number)
    places, whose = (
        {number: row for row, number in held.items()},
        {n: row.speaker for n, row in rows if row.speaker},
    )
    roles = []
    for number, tier in enumerate(tiers):
        named = (name for name in whose.values() if re.search(whole_word(name), tier.name))
        name = whose.get(number) or tier.speaker or next(named, None)
        kind, name, channel = places.get(number) or (None, name, tier.channel)
        speaker = project.speakers.named(name[:MAX_NAME]) if name else None
        roles.append(Role(kind, speaker.id if speaker else None, channel, name))
    return roles


def _speaker(project: Project, written: str) -> int:
    name = checked_name(written[:MAX_NAME], "speaker")
    return (project.speakers.named(name) or project.speakers.add(name)).id


def _labels(interval: Interval, speaker_id: int | None) -> list[Label]:
    """A language is one short line. One that is more than that is also kept whole, as text."""
    label = Label(*interval[:4], speaker_id, interval.tier)
    if label.tier == SPEAKER:
        return [label._replace(value="")]
    text = label._replace(value=checked_text(label.value), tier=TEXT)
    if label.tier != LANGUAGE:
        return [text]
    written = label.value.strip()
    label = label._replace(value=language_code(written[:MAX_NAME]))
    label = label._replace(suggested=label.undetermined)
    return [label, text] if len(written) > MAX_NAME or len(written.splitlines()) > 1 else [label]
