"""Suggesting languages for the unlabelled speech of a recording, with what its labels teach."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lingoscope import cache
from lingoscope.analysis.pipeline import ModelChoice, analyse
from lingoscope.audio.utterance import SpeechMap
from lingoscope.decision.adaptation import adapted, untaught_text
from lingoscope.decision.channel import Channel
from lingoscope.decision.decoder import Decoder
from lingoscope.errors import UsageError
from lingoscope.evidence import Evidence
from lingoscope.files import PathName
from lingoscope.languages import choose, match
from lingoscope.methods.model import Model
from lingoscope.methods.registry import load_model
from lingoscope.progress import Monitor
from lingoscope.segments import Segment

_SHORTEST_LESSON_SECONDS = 2.0
_ROWS, _SPEECH = ("start", "end", "weight", "scores"), ("frames", "pause")


def suggest_languages(
    recording: PathName,
    labels: Sequence[Segment] = (),
    *,
    model: ModelChoice = "fast",
    languages: Sequence[str] | None = None,
    monitor: Monitor | None = None,
) -> tuple[Segment, ...]:
    """A timeline of the whole recording that learns from its `labels`, in any language.

    The recording is heard once and kept in the cache, so asking again after a correction is quick.
    """
    watcher = monitor or Monitor()
    loaded, wanted = load_model(model, watcher), list(languages or ())
    if loaded.info.target != "language":
        raise UsageError(f"That model tells {loaded.info.target}s apart, not languages.")
    lacking = [code for code in wanted if not match(code, loaded.labels)]
    lengths = {code: sum(s.end - s.start for s in labels if s.language == code) for code in lacking}
    if untaught := [code for code in lacking if lengths[code] < _SHORTEST_LESSON_SECONDS]:
        raise UsageError(untaught_text(untaught))  # before the long wait
    candidates = choose([code for code in wanted if code not in lacking] or None, loaded.labels)
    if not (channels := _heard(Path(recording), loaded, watcher)):
        return ()
    return adapted(
        channels, Decoder(loaded.info.calibration, candidates, channels).result(), labels, wanted
    ).segments


def _heard(path: Path, model: Model, monitor: Monitor) -> Sequence[Channel]:
    key = cache.file_key(path, "close evidence", model.fingerprint)
    if (stored := cache.get_arrays(key)) is not None:
        labels = tuple(stored["labels"].tobytes().decode().split("\0"))
        return [
            Channel(
                index,
                SpeechMap(stored[f"{index}.frames"], stored[f"{index}.pause"]),
                Evidence(labels, *(stored[f"{index}.{name}"] for name in _ROWS)),  # type: ignore[arg-type]
            )
            for index in stored["channels"].tolist()
        ]
    channels = [
        c for c in analyse(path, model=model, closely=True, monitor=monitor).channels if len(c.evidence)
    ]
    if channels:
        arrays = {f"{c.index}.{name}": getattr(c.evidence, name) for c in channels for name in _ROWS}
        arrays |= {f"{c.index}.{name}": getattr(c.speech, name) for c in channels for name in _SPEECH}
        names = np.frombuffer("\0".join(channels[0].evidence.labels).encode(), np.uint8)
        cache.put_arrays(key, arrays | {"labels": names, "channels": np.array([c.index for c in channels])})
    return channels
