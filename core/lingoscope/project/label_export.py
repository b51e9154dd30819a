"""One recording's shareable labels as the text of a label file."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from lingoscope.annotations import round_trip
from lingoscope.annotations.formats import TIERED, render_intervals, render_tiers
from lingoscope.annotations.mapping import Row
from lingoscope.annotations.tiers import NAMES, Annotation, Tier, flattened, whole_word
from lingoscope.languages import UNDETERMINED, canonical, tidy
from lingoscope.project.consent import Shareable
from lingoscope.project.label_files import Role
from lingoscope.project.project import Project
from lingoscope.tiers import LANGUAGE, TEXT, Coverage, Interval, by_speaker, turns_of
from lingoscope.wording import counted


def label_text(
    project: Project, shared: Shareable, format: str, target: Path, *, per_speaker: bool
) -> tuple[str, list[str]]:
    """With any warnings. A TextGrid or EAF also has the other tiers of the file that was imported."""
    recording, intervals = shared.recording, [*shared.intervals, *_usual_turns(shared)]
    intervals = by_speaker(intervals) if per_speaker else intervals
    seconds, media = recording.seconds, recording.path
    kept = project.label_files.latest(recording.id) if format in TIERED else None
    if kept is None:
        return render_intervals(intervals, format, duration=seconds, media=media, target=target), []

    original, roles = kept
    names = {speaker.id: name for name, speaker in shared.speakers.items()}
    as_read = original.tiers()
    old = [
        _renamed(tier, role, names.get(role.speaker_id or 0))
        for tier, role in zip(as_read, roles, strict=True)
    ]
    rows = {n: Row(r.kind, names.get(r.speaker_id or 0), r.channel) for n, r in enumerate(roles) if r.kind}
    intervals += _unknown_languages(old, rows, shared)
    new = round_trip.merged(old, rows, intervals)
    by_name = {tidy(name): speaker for name, speaker in shared.speakers.items()}
    owners = [
        by_name.get(tidy(names.get(r.speaker_id or 0) or t.speaker or ""))
        for t, r in zip(old, roles, strict=True)
    ]
    guarded = shared.private.on(None) or any(owner and owner.consent == "withheld" for owner in owners)
    tiers, unowned, warnings = [], 0, []
    for number, (tier, owner) in enumerate(zip(new.tiers, owners, strict=True)):
        if owner and owner.consent == "withheld":
            continue
        if number in rows or not guarded:
            tiers.append(tier)
        elif owner:
            tiers.append(_allowed(tier, owner.name, shared))
        else:
            unowned += 1
    if unowned:
        warnings.append(
            f"{target.name} lacks {counted(unowned, 'tier')} of the imported file that may belong to a "
            "speaker who withheld consent."
        )
    if format == original.format == "eaf":
        early = any(interval.start < original.origin for interval in intervals)
        if old == as_read and not guarded and not early:
            text, superseded = round_trip.updated_eaf(original, new)
            return text, [
                f"Other tiers depend on the imported times, so “{name}” keeps them." for name in superseded
            ]
        why = "labels come before its time origin" if early else "speakers were renamed or withheld consent"
        warnings.append(
            f"The tiers of {target.name} are written without their hierarchy and vocabularies: {why}."
        )
    return render_tiers([*tiers, *new.added], format, duration=seconds, media=media, target=target), warnings


def _usual_turns(shared: Shareable) -> list[Interval]:
    """A file has no usual speaker, so they get turns wherever something is labelled and nobody is marked."""
    if shared.usual_speaker is None:
        return []
    marked = Coverage(turns_of(shared.intervals))
    free = (part for interval in shared.intervals for part in marked.outside(interval))
    return turns_of(part._replace(speaker=shared.usual_speaker) for part in free)


def _renamed(tier: Tier, role: Role, name: str | None) -> Tier:
    """A pseudonym that was given since must replace the name in the file."""
    if name is None or tidy(name) == tidy(role.written or tier.speaker or ""):
        return tier
    if tier.speaker:
        return tier.given_to(name)
    renamed, found = re.subn(whole_word(role.written or ""), lambda _: name, tier.name)
    return (
        tier._replace(name=renamed)
        if found
        else tier._replace(name=NAMES[role.kind or TEXT][0]).given_to(name)
    )


def _unknown_languages(tiers: Sequence[Tier], rows: Mapping[int, Row], shared: Shareable) -> list[Interval]:
    """The file's own `und` annotations came in as suggestions, and go back where they are not corrected."""
    found = []
    for number, (kind, speaker, channel) in rows.items():
        if kind == LANGUAGE:
            known = Coverage(
                i
                for i in shared.intervals
                if i.tier == kind and (not speaker or i.speaker in (None, speaker))
            )
            unknown = [a for a in flattened(tiers[number].intervals) if canonical(a.text) == UNDETERMINED]
            for start, end, _ in unknown:
                found += known.outside(Interval(start, end, UNDETERMINED, channel, kind, speaker))
    return [part for interval in found for part in shared.allowed(interval)]


def _allowed(tier: Tier, speaker: str, shared: Shareable) -> Tier:
    def may_stay(annotation: Annotation) -> bool:
        end = max(annotation.end, annotation.start + 1e-6)  # a point
        return bool(shared.allowed(Interval(annotation.start, end, "", tier.channel, TEXT, speaker)))

    return tier._replace(
        intervals=list(filter(may_stay, tier.intervals)),
        points=tier.points and list(filter(may_stay, tier.points)),
    )
