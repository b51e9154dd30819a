"""The figures for some recordings: for everybody, for each speaker and for each recording."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from lingoscope.statistics import records
from lingoscope.statistics.measures import Measures, grouped
from lingoscope.statistics.passages import (
    Origin,
    Passage,
    Switch,
    conversation_links,
    own_links,
    switches_of,
)


@dataclass(frozen=True)
class Statistics:
    """`speakers` has None for speech with no speaker. `notes` say what was left out or could not be."""

    overall: Measures
    speakers: dict[str | None, Measures]
    recordings: dict[Origin, Measures]
    notes: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, passages: Sequence[Passage], speaker: str | None = None, notes: Iterable[str] = ()
    ) -> "Statistics":
        """From passages in order within each recording. With `speaker`, that person's part alone."""
        links = {
            recording: list(conversation_links(passage for passage in own if not passage.sliver))
            for recording, own in grouped(passages, lambda passage: passage.recording).items()
        }
        switches = switches_of(link for own in links.values() for link in own)
        made_by = grouped(switches, lambda switch: switch.after.speaker)
        said_by = grouped((p for p in passages if speaker in (None, p.speaker)), lambda p: p.speaker)
        # Time between turns that is all pause, or that was withheld, is nobody's row.
        speakers = {
            name: _one_speaker(own, made_by.get(name, []))
            for name, own in sorted(said_by.items(), key=lambda item: (item[0] is None, item[0] or ""))
            if name or any(passage.seconds and not passage.sliver for passage in own)
        }
        if speaker is None:
            overall = Measures(passages, switches, [link for own in links.values() for link in own])
        else:
            overall = speakers.get(speaker) or Measures([], [], [])
        own_switches = grouped(overall.switches, lambda switch: switch.after.recording)
        own_chain = grouped(overall.links, lambda link: link[1].recording)
        recordings = {
            recording: Measures(own, own_switches.get(recording, []), own_chain.get(recording, []))
            for recording, own in grouped(overall.passages, lambda passage: passage.recording).items()
        }
        return cls(overall, speakers, recordings, tuple(notes))

    def __repr__(self) -> str:
        return f"Statistics({self.overall}, speakers={list(self.speakers)})"

    def to_json(self) -> dict[str, Any]:
        """The record of `stats --format json`."""
        return {
            "overall": records.figures(self.overall),
            "speakers": [{"speaker": name} | records.figures(own) for name, own in self.speakers.items()],
            "recordings": [
                {"recording": r.name} | records.figures(own) for r, own in self.recordings.items()
            ],
            "stretches": [records.stretch(each) for each in self.overall.stretches],
            "switches": [records.switch(each) for each in self.overall.switches],
            "notes": list(self.notes),
        }

    def rows(self) -> list[dict[str, object]]:
        """The rows of `stats --format csv`, as `pandas.DataFrame` takes them."""
        scopes = [
            ("overall", "", self.overall),
            *(("speaker", name or "", own) for name, own in self.speakers.items()),
            *(("recording", recording.name, own) for recording, own in self.recordings.items()),
        ]
        return [row for scope in scopes for row in records.rows(*scope)]


def _one_speaker(passages: Sequence[Passage], switches: Sequence[Switch]) -> Measures:
    by_recording = grouped((p for p in passages if not p.sliver), lambda passage: passage.recording)
    return Measures(passages, switches, [link for own in by_recording.values() for link in own_links(own)])
