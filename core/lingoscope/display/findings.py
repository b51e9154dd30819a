"""What a model has found in a recording so far, ready to draw."""

import os
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lingoscope.analysis.pipeline import Analysis, analyse
from lingoscope.analysis.tracks import like
from lingoscope.arrays import Floats, runs
from lingoscope.audio.decode import AudioFile
from lingoscope.decision.candidates import listens_closely
from lingoscope.decision.channel import Channel
from lingoscope.decision.decoder import Decoder
from lingoscope.display.likelihoods import CurveSet, curve_set
from lingoscope.evidence import Evidence
from lingoscope.methods.model import Model
from lingoscope.progress import Monitor

LONGEST_DETAILED_SECONDS = 5400
_POOLED_ROWS = 10_000
_SHORTEST_INTERVAL = 0.25
_INTERVAL_PER_COST = 20  # so that interim findings take a twentieth of the time at most


@dataclass(frozen=True)
class Findings:
    """`speech` has spans (spans, 2) by channel, or under None where the channels are as one.

    So that memory stays flat, a very long recording is not `detailed`: its result comes from all the
    evidence, but what is kept of that is pooled, good only for curves.
    """

    analysis: Analysis
    speech: dict[int | None, Floats]
    curves: CurveSet
    detailed: bool = True

    @classmethod
    def of(cls, analysis: Analysis, wanted: Sequence[str] = ()) -> "Findings":
        """`wanted` languages get a curve even if they do not lead."""
        channels = analysis.channels
        speech = {c.index if len(channels) > 1 else None: c.speech.spans() for c in channels}
        return cls(analysis, speech, curve_set(channels, analysis.calibration, analysis.candidates, wanted))

    def serves(self, candidates: tuple[str, ...]) -> bool:
        """Whether the evidence is what listening among `candidates` would give."""
        return self.detailed and listens_closely(candidates) == listens_closely(self.analysis.candidates)

    def among(self, candidates: tuple[str, ...], wanted: Sequence[str] = ()) -> "Findings":
        """Findings for other candidates that these serve, without listening again."""
        old, result = self.analysis, self.analysis.result
        decided = Decoder(old.calibration, candidates, old.channels).result(result.path, result.duration)
        described = like(replace(decided, warning=result.warning, model=result.model), result)
        return self.of(replace(old, result=described, candidates=candidates), wanted)


def find(
    path: str | os.PathLike[str],
    model: Model,
    candidates: tuple[str, ...],
    wanted: Sequence[str],
    on_interim: Callable[[Findings], None],
    monitor: Monitor,
    track: int | None = None,
) -> Findings:
    """Analyse a recording, and meanwhile give `on_interim` the findings on what has been heard."""
    file = AudioFile(path, track)
    seconds, calibration = file.expected_seconds or 0, model.info.calibration
    detailed = seconds <= LONGEST_DETAILED_SECONDS
    pieces: dict[int, list[Channel]] = defaultdict(list)
    decoder, due = Decoder(calibration, candidates), 0.0

    def channels() -> tuple[Channel, ...]:
        for own in pieces.values():
            own[:] = [Channel.join(own)]
        return tuple(pieces[index][0] for index in sorted(pieces))

    def note(piece: Channel) -> None:
        nonlocal due
        kept = piece if detailed else replace(piece, evidence=pooled(piece.evidence, seconds / _POOLED_ROWS))
        pieces[piece.index].append(kept)
        decoder.add(piece)
        if (started := time.monotonic()) >= due:
            heard = channels()
            until = max(float(channel.speech.spans()[-1, 1]) for channel in heard)
            result = decoder.result(file.name, until)
            on_interim(Findings.of(Analysis(result, heard, calibration, candidates), wanted))
            due = started + max(_SHORTEST_INTERVAL, _INTERVAL_PER_COST * (time.monotonic() - started))

    whole = analyse(
        file, model=model, languages=candidates, diagnostics=False, on_evidence=note, monitor=monitor
    )
    return replace(Findings.of(replace(whole, channels=channels()), wanted), detailed=detailed)


def pooled(evidence: Evidence, seconds: float) -> Evidence:
    """The same totals in rows of about `seconds` of speech, without tracks."""
    if not len(evidence):
        return evidence.rows(slice(None))
    first, end = runs((np.cumsum(evidence.weight) - evidence.weight) // seconds)
    weights = np.add.reduceat(evidence.weight, first)
    totals = np.add.reduceat(evidence.weight[:, None] * evidence.scores, first)
    scores = (totals / np.maximum(weights, 1e-9)[:, None]).astype(np.float32)
    parts = {name: pooled(part, seconds) for name, part in evidence.parts.items()}
    return Evidence(evidence.labels, evidence.start[first], evidence.end[end - 1], weights, scores, parts)
