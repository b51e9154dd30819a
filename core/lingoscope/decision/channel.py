"""One channel's speech with the evidence on it: what the decoder is fed."""

from collections.abc import Sequence
from dataclasses import dataclass

from lingoscope.audio.utterance import SpeechMap
from lingoscope.evidence import Evidence


@dataclass(frozen=True)
class Channel:
    """The evidence is in the recording's time, and for every label that the model scores."""

    index: int
    speech: SpeechMap
    evidence: Evidence

    @classmethod
    def join(cls, pieces: Sequence["Channel"]) -> "Channel":
        """Consecutive pieces of one channel as one."""
        speech = SpeechMap.join([piece.speech for piece in pieces])
        return cls(pieces[0].index, speech, Evidence.join([piece.evidence for piece in pieces]))
