"""One recording's shareable labels as the text of a label file."""

from pathlib import Path

from lingoscope.annotations import round_trip
from lingoscope.annotations.formats import TIERED, render_intervals, render_tiers
from lingoscope.annotations.mapping import Row
from lingoscope.annotations.tiers import NAMES, Annotation, Tier
from lingoscope.languages import tidy
from lingoscope.project.consent import Shareable
from lingoscope.project.label_files import Role
from lingoscope.project.project import Project
from lingoscope.tiers import TEXT, Coverage, Interval, by_speaker, turns_of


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
    new = round_trip.merged(old, rows, intervals)
    withheld = {tidy(name) for name, speaker in shared.speakers.items() if speaker.consent == "withheld"}
    tiers = [
        tier if number in rows else _allowed(tier, shared)
        for number, tier in enumerate(new.tiers)
        if tidy(tier.speaker or "") not in withheld
    ]
    warnings = []
    if format == original.format == "eaf":
        early = any(interval.start < original.origin for interval in intervals)
        if old == as_read and tiers == new.tiers and not shared.private.on(None) and not early:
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
    if name is None or tidy(name) == tidy(tier.speaker or ""):
        return tier
    # A tier without a participant was named after them.
    return (tier if tier.speaker else tier._replace(name=NAMES[role.kind or TEXT][0])).given_to(name)


def _allowed(tier: Tier, shared: Shareable) -> Tier:
    def may_stay(annotation: Annotation) -> bool:
        end = max(annotation.end, annotation.start + 1e-6)  # a point
        return bool(shared.allowed(Interval(annotation.start, end, "", tier.channel, TEXT, tier.speaker)))

    return tier._replace(
        intervals=list(filter(may_stay, tier.intervals)),
        points=tier.points and list(filter(may_stay, tier.points)),
    )
