"""A recording as vectors from a speech encoder, for clustering, search or a classifier of one's own."""

import os
from dataclasses import dataclass

import numpy as np

from lingoscope.arrays import Floats, Ints
from lingoscope.audio.decode import AudioFile
from lingoscope.audio.source import Source
from lingoscope.audio.speech import SpeechReader
from lingoscope.audio.utterance import Utterance
from lingoscope.errors import AudioError, UsageError
from lingoscope.files import PathName
from lingoscope.methods.neural.embedding import embedding
from lingoscope.methods.neural.encoders import ENCODERS
from lingoscope.methods.neural.installation import install
from lingoscope.parallel import ordered_map
from lingoscope.progress import Monitor

_LONGEST_UTTERANCE_SECONDS = 12.0


@dataclass(frozen=True, repr=False)
class SpeechEmbeddings:
    """`vectors` is (utterances, dimensions), and the other arrays are (utterances,), in order of `start`.

    Times are seconds into the recording. `speech_seconds` leaves out the pauses within an utterance.
    """

    encoder: str
    vectors: Floats
    start: Floats
    end: Floats
    channel: Ints
    speech_seconds: Floats

    def __repr__(self) -> str:
        return f"<SpeechEmbeddings from {self.encoder}: {' × '.join(map(str, self.vectors.shape))}>"

    def mean(self) -> Floats:
        """(dimensions,): one vector for the recording, in which each second of speech counts equally."""
        if not len(self.vectors):
            raise AudioError("The recording has no speech, so it has no embedding.")
        return np.average(self.vectors, axis=0, weights=self.speech_seconds).astype(np.float32)


def embed(
    recording: PathName | Source,
    *,
    encoder: str = "whisper-base",
    track: int | None = None,
    monitor: Monitor | None = None,
) -> SpeechEmbeddings:
    """A vector for each utterance of up to 12 s of speech: the means of some of the encoder's layers."""
    if encoder not in ENCODERS:
        raise UsageError(f"“{encoder}” is not an encoder: choose from {', '.join(ENCODERS)}.")
    watcher = monitor or Monitor()
    source = AudioFile(recording, track) if isinstance(recording, str | os.PathLike) else recording
    install(encoder, watcher)

    def encode(utterance: Utterance) -> tuple[float, float, int, float, Floats]:
        spans, vector = utterance.speech.spans(), embedding(encoder, utterance.samples).features[0]
        return spans[0, 0], spans[-1, 1], utterance.channel, utterance.seconds, vector

    utterances = SpeechReader(source, longest=_LONGEST_UTTERANCE_SECONDS, monitor=watcher)
    rows = sorted(ordered_map(encode, utterances), key=lambda row: row[:3])
    start, end, channel, seconds, vectors = (np.array([row[field] for row in rows]) for field in range(5))
    vectors = vectors.reshape(len(rows), ENCODERS[encoder].feature_count)
    return SpeechEmbeddings(encoder, vectors, start, end, channel.astype(int), seconds)
