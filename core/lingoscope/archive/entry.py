"""One recording in a catalogue, and the question that a reviewer is asked about it."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import NamedTuple

from lingoscope.archive.decisions import NO_SPEECH, Decision, decided, lead_track, tracks_of
from lingoscope.decision.result import Result
from lingoscope.languages import UNDETERMINED
from lingoscope.segments import Segment


class ModelSetup(NamedTuple):
    """How recordings are identified. `model` is what `load_model` takes, and no `languages` means all."""

    model: str = "fast"
    languages: tuple[str, ...] = ()
    quick: bool = False


class Question(NamedTuple):
    """Are these segments of a track in `language`? It is None for a track in which no speech was found."""

    track: int
    language: str | None
    segments: tuple[Segment, ...]
    main: bool

    def answer(self, language: str, *, sampled: bool = False) -> Decision:
        segments = tuple(replace(segment, language=language, confidence=None) for segment in self.segments)
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        return Decision(self.track, language, segments, self.main, sampled, now)


@dataclass(frozen=True, slots=True)
class Entry:
    """`identified` is the model's answer under `setup`, and `result` is that with the `decisions` applied.

    `queued` is how it is to be identified next, if it is waiting. `stamp` (size and time) and `digest` tell
    the version of the file that was identified. `decided_digest` tells the version that was reviewed.
    """

    path: str
    identified: Result | None = None
    setup: ModelSetup = field(default_factory=ModelSetup)
    queued: ModelSetup | None = None
    stamp: str = ""
    digest: str = ""
    missing: bool = False
    decisions: tuple[Decision, ...] = ()
    decided_digest: str = ""
    result: Result | None = field(init=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "result", self.identified and decided(self.identified, self.in_force))

    @classmethod
    def of(cls, result: Result, setup: ModelSetup | None = None) -> "Entry":
        """Without `setup`, the candidates are not known."""
        return cls(result.path, result, setup or ModelSetup(model=""))

    @property
    def in_force(self) -> tuple[Decision, ...]:
        """The decisions, unless the file now holds something else than was reviewed."""
        return self.decisions if self.digest == self.decided_digest else ()

    @property
    def reviewable(self) -> bool:
        return self.result is not None and not self.result.error

    @property
    def decided_by(self) -> str | None:
        """`person`, `model`, or `person and model` while some track's main language is the model's word."""
        if self.result is None or self.result.error:
            return None
        if not self.in_force:
            return "model"
        return (
            "person and model" if any(t.confidence is not None for t in tracks_of(self.result)) else "person"
        )

    def question(self, sought: Collection[str] = ()) -> Question:
        """About a `sought` language if the file has one, and else the first main language still undecided."""
        assert self.result
        tracks = [track for track in tracks_of(self.result) if track.status != "error"]
        found = [(t.shares[each], t.track, each) for t in tracks for each in sought if each in t.shares]
        if found:
            return self.question_about(*max(found)[1:])
        track = next((t for t in tracks if t.confidence is not None), lead_track(self.result))
        return self.question_about(track.track, track.language)

    def question_about(self, number: int, language: str | None, *, whole: bool = False) -> Question:
        """About a track's stretches in one language or, with `whole`, all of its speech."""
        assert self.result
        track = next(each for each in tracks_of(self.result) if each.track == number)
        main = whole or language == track.language
        # Where most speech fits no candidate, the track's language is only the best guess for that speech.
        unknown = main and next(iter(track.shares), None) == UNDETERMINED
        labels = track.shares if whole else {language, UNDETERMINED if unknown else language}
        segments = tuple(s for s in self.result.segments if s.track == number and s.language in labels)
        everything = Segment(0, self.result.duration or 0, language or NO_SPEECH, track=number)
        return Question(number, language, segments or (everything,), main)

    def alternatives(self, question: Question) -> list[tuple[str, float | None]]:
        """What a reviewer may pick, with the model's probability if it has one: the present answer first."""
        assert self.identified
        result, first = self.identified, question.language or NO_SPEECH
        if question.main and question.track == lead_track(result).track:
            likely = [label for label, score in result.scores.items() if score >= 0.01]
            labels = dict.fromkeys([first, *result.shortlist, *likely])
            return [(label, result.scores.get(label)) for label in labels]
        others = [track.tag for track in tracks_of(result) if track.track == question.track and track.tag]
        labels = dict.fromkeys([first, *others, *result.shares])
        confidence = max(segment.confidence or 0 for segment in question.segments) or None
        return [(label, confidence if label == first else None) for label in labels]
