"""What of a recording may be passed on, given who withheld their consent."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lingoscope.project.project import Project
from lingoscope.project.records import Label, Recording, Speaker, as_intervals
from lingoscope.spans import gaps
from lingoscope.tiers import LANGUAGE, SPEAKER, TEXT, Coverage, Interval, shared_out


class Shareable(NamedTuple):
    """`usual_speaker` speaks where nobody's turn is marked. `withheld` counts the labels left out or cut."""

    recording: Recording
    intervals: list[Interval]
    usual_speaker: str | None
    private: Coverage
    speakers: Mapping[str, Speaker]
    withheld: int

    def allowed(self, interval: Interval) -> list[Interval]:
        """The parts of an interval that may be shared.

        In withheld time that is only what belongs to somebody who gave consent: any other speaker may be
        the same person under another name. Text cannot be cut, so it goes whole.
        """
        speaker = self.speakers.get(interval.speaker or "")
        if speaker and speaker.consent != "unknown":
            return [interval] if speaker.consent == "given" else []
        parts = self.private.outside(interval)
        return parts if interval.tier != TEXT or parts == [interval] else []


def shareable(
    project: Project, recording: Recording, speakers: Mapping[int, Speaker] | None = None
) -> Shareable:
    """Accepted labels only. Pass `speakers.by_id()` to save reading it for each recording."""
    with project.snapshot():
        speakers = project.speakers.by_id() if speakers is None else speakers
        labels = project.labels.of(recording.id, None)
    usual = speakers.get(recording.speaker_id or 0)
    everything = as_intervals(labels, speakers)
    found = Shareable(
        recording,
        everything,
        usual.name if usual and usual.consent != "withheld" else None,
        Coverage(private_turns(recording, labels, speakers)),
        {speaker.name: speaker for speaker in speakers.values()},
        0,
    )
    parts = [found.allowed(interval) for interval in everything]
    return found._replace(
        intervals=[part for own in parts for part in own],
        withheld=label_count([i for i, own in zip(everything, parts, strict=True) if own != [i]]),
    )


def private_turns(
    recording: Recording, labels: Sequence[Label], speakers: Mapping[int, Speaker]
) -> list[Label]:
    """The time of speakers who withheld consent, also where it is only suggested or theirs by default."""
    withheld = {number for number, speaker in speakers.items() if speaker.consent == "withheld"}
    spans = [(s.start, s.end, s.channel, s.speaker_id) for s in labels if s.speaker_id in withheld]
    if (usual := recording.speaker_id) in withheld:
        intervals = as_intervals(labels, speakers)
        marked = [i for i in intervals if i.speaker]
        channels = range(recording.channels) if any(i.channel is not None for i in marked) else [None]
        others = Coverage(marked)
        spans += [(*gap, n, usual) for n in channels for gap in gaps(others.on(n), 0, recording.seconds)]
        pieces = (piece for _, pieces in shared_out(intervals) for piece in pieces)
        spans += [(p.start, p.end, p.channel, usual) for p in pieces if p.speaker is None]
    return [Label(start, end, "", channel, who, SPEAKER) for start, end, channel, who in spans]


def label_count(intervals: Sequence[Interval]) -> int:
    """As users count them: the languages, if there are any."""
    return sum(interval.tier == LANGUAGE for interval in intervals) or len(intervals)
