"""One recording through one model: blocks, speech, evidence, result."""

import math
import os
import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from lingoscope.analysis.quick import sampled
from lingoscope.analysis.tracks import on_track
from lingoscope.audio.decode import AudioFile
from lingoscope.audio.source import Source
from lingoscope.audio.speech import SpeechReader
from lingoscope.audio.utterance import Utterance
from lingoscope.decision.calibration import Calibration
from lingoscope.decision.candidates import listens_closely
from lingoscope.decision.channel import Channel
from lingoscope.decision.decoder import Decoder
from lingoscope.decision.result import Result
from lingoscope.errors import UsageError
from lingoscope.languages import choose
from lingoscope.methods.model import Model
from lingoscope.methods.registry import load_model
from lingoscope.parallel import CORES, ordered_map
from lingoscope.progress import Monitor

ModelChoice = str | os.PathLike[str] | Model
Languages = str | Iterable[str] | None

# Files run side by side and so do their utterances; this bounds the memory of scoring to one per core.
_scoring = threading.BoundedSemaphore(CORES)


@dataclass(frozen=True)
class Analysis:
    """A result with the evidence behind it."""

    result: Result
    channels: tuple[Channel, ...]
    calibration: Calibration
    candidates: tuple[str, ...]


def analyse(
    recording: str | os.PathLike[str] | Source,
    *,
    model: ModelChoice = "fast",
    languages: Languages = None,
    start: float | None = None,
    end: float | None = None,
    channel: int | None = None,
    track: int | None = None,
    quick: bool = False,
    closely: bool = False,
    diagnostics: bool = True,
    on_evidence: Callable[[Channel], None] | None = None,
    monitor: Monitor | None = None,
) -> Analysis:
    """Analyse one sound track, or a stretch of it from that stretch's own audio.

    Unless a `track` is named, it is the first that is not silent. With `quick`, a long recording is
    heard only in stretches, until its main language is settled. With `closely`, or among two or three
    languages, the model takes longer and shows shorter switches.
    `on_evidence` gets each utterance's evidence as it is computed. Without `diagnostics` the evidence is
    not kept, which keeps memory flat.
    """
    if not 0 <= (start or 0) < (math.inf if end is None else end):
        raise UsageError(
            f"A stretch cannot run from {start or 0:g} s to {'the end' if end is None else end}."
        )
    if not isinstance(recording, str | os.PathLike) and not hasattr(recording, "blocks"):
        raise UsageError("Give one path, or `Samples(array, rate)`. `identify_many` takes several paths.")
    end = None if end == math.inf else end
    monitor = monitor or Monitor()
    source = AudioFile(recording, track) if isinstance(recording, str | os.PathLike) else recording
    loaded = load_model(model, monitor)
    candidates = choose(languages, loaded.labels)
    reader = SpeechReader(
        source, start=start, end=end, channel=channel, longest=loaded.utterance_seconds, monitor=monitor
    )

    def score(utterance: Utterance) -> Channel:
        with _scoring:
            monitor.check()
            return scored(loaded, utterance, closely=closely or listens_closely(candidates))

    def decoder(heard: Sequence[Channel] = ()) -> Decoder:
        return Decoder(loaded.info.calibration, candidates, heard)

    def judge(heard: Sequence[Channel], seconds: float) -> Result:
        return decoder(heard).result(source.name, seconds, start or 0.0)

    pieces: list[Channel] = []
    if quick and (found := sampled(source, score, judge, start or 0.0, end, channel, monitor)):
        result, pieces = found
    else:
        running = decoder()
        for piece in ordered_map(score, reader):
            running.add(piece)
            if diagnostics:
                pieces.append(piece)
            if on_evidence:
                on_evidence(piece)
        result = replace(
            running.result(source.name, reader.seconds_read, start or 0.0), warning=source.warning
        )
    result = on_track(replace(result, model=loaded.name), source)
    return Analysis(result, by_channel(pieces), loaded.info.calibration, candidates)


def scored(model: Model, utterance: Utterance, *, closely: bool) -> Channel:
    """An utterance's evidence, in the recording's time."""
    evidence, speech = model.score_closely(utterance) if closely else model.score(utterance), utterance.speech
    return Channel(utterance.channel, speech, evidence.retimed(speech.file_starts, speech.file_ends))


def by_channel(pieces: Sequence[Channel]) -> tuple[Channel, ...]:
    indices = sorted({piece.index for piece in pieces})
    return tuple(Channel.join([piece for piece in pieces if piece.index == index]) for index in indices)
