"""From a recording to its speaker turns."""

import functools
import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
import safetensors.numpy

from lingoscope import cache
from lingoscope.arrays import Floats, Ints, runs
from lingoscope.audio.decode import AudioFile
from lingoscope.audio.source import Source
from lingoscope.audio.speech import SpeechReader
from lingoscope.decision.timeline import stretches
from lingoscope.diarization import SpeakerCount, speaker_count
from lingoscope.diarization.clustering import ClusteringSettings, cluster
from lingoscope.diarization.embeddings import ENCODER_FILE, voice_features
from lingoscope.diarization.voices import Voices, cells_of, embed, from_arrays, to_arrays
from lingoscope.files import PathName
from lingoscope.progress import Monitor
from lingoscope.tiers import Interval, in_order

PARAMETERS_FILE = ENCODER_FILE.with_name("clustering.safetensors")
_LATE_FRAMES = 2  # the encoder remembers the last voice, so a change is found this much too late


@dataclass(frozen=True)
class _Parameters:
    centre: Floats
    projection: Floats
    settings: ClusteringSettings
    fingerprint: str

    def vectors(self, samples: Floats) -> Floats:
        return ((voice_features(samples) - self.centre) @ self.projection).astype(np.float16)


def find_speakers(
    recording: PathName | Source,
    speakers: SpeakerCount = "auto",
    *,
    track: int | None = None,
    monitor: Monitor | None = None,
) -> list[Interval]:
    """Who speaks when: turns of `Speaker 1`, `Speaker 2` and so on, in the order of first speaking.

    `speakers` is their number, or "auto" to estimate it. A file's voice vectors are cached, so asking
    again with another number is quick. Unless a `track` is named, it is the first that is not silent.
    """
    wanted = speaker_count(speakers)
    monitor = monitor or Monitor()
    source = AudioFile(recording, track) if isinstance(recording, str | os.PathLike) else recording
    channels, seconds = _voices(source, monitor.part(0, 0.9))
    if not channels:
        return []
    monitor.report(0.9, "Telling voices apart")
    count = None if wanted == "auto" else wanted
    return _turns(channels, cluster(cells_of(channels), count, _parameters().settings, monitor), seconds)


@functools.cache
def _parameters() -> _Parameters:
    stored = PARAMETERS_FILE.read_bytes()
    arrays = safetensors.numpy.load(stored)
    settings = ClusteringSettings(*(arrays[field.name].item() for field in fields(ClusteringSettings)))
    return _Parameters(arrays["centre"], arrays["projection"], settings, hashlib.sha256(stored).hexdigest())


def _voices(source: Source, monitor: Monitor) -> tuple[list[Voices], float]:
    """The channels that have speech, and the recording's length."""
    parameters, key = _parameters(), None
    if isinstance(source, AudioFile):
        key = cache.file_key(source.path, "voices", parameters.fingerprint, source.track)
    if stored := cache.get_arrays(key):
        return from_arrays(stored), stored["seconds"].item()
    reader = SpeechReader(source, monitor=monitor)
    channels = embed(reader, parameters.vectors)
    cache.put_arrays(key, to_arrays(channels) | {"seconds": np.array([reader.seconds_read])})
    return channels, reader.seconds_read


def _turns(channels: Sequence[Voices], labels: Ints, seconds: float) -> list[Interval]:
    turns = []
    by_channel = np.split(labels, np.cumsum([len(each.first) for each in channels[:-1]], dtype=int))
    for each, own in zip(channels, by_channel, strict=True):
        first, _ = runs(own)
        bounds = np.maximum.accumulate(np.r_[0, each.boundaries(_LATE_FRAMES)[first[1:]]])
        channel = each.channel if len(channels) > 1 else None
        turns += [
            Interval.turn(start, min(end, seconds), str(own[first[run]]), channel)
            for run, start, end in stretches(bounds, each.speech)
        ]
    turns.sort(key=in_order)
    names = {label: f"Speaker {n}" for n, label in enumerate(dict.fromkeys(t.value for t in turns), 1)}
    return [Interval.turn(turn.start, turn.end, names[turn.value], turn.channel) for turn in turns]
