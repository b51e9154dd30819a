"""What a model has found in a recording so far, ready to draw."""

import os
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from lingoscope.analysis.gathering import join_pieces
from lingoscope.analysis.pipeline import Analysis, analyse
from lingoscope.arrays import Floats
from lingoscope.decision.verdict import Channel, decide
from lingoscope.display.likelihoods import CurveSet, curve_set
from lingoscope.methods.model import Model
from lingoscope.progress import Monitor

_SHORTEST_INTERVAL = 0.25
_INTERVAL_PER_COST = 20  # so that interim findings take a twentieth of the time at most


@dataclass(frozen=True)
class Findings:
    """`speech` has spans (spans, 2) by channel, or under None where the channels are as one."""

    analysis: Analysis
    speech: dict[int | None, Floats]
    curves: CurveSet

    @classmethod
    def of(cls, analysis: Analysis, wanted: Sequence[str] = ()) -> "Findings":
        """`wanted` languages get a curve even if they do not lead."""
        channels = analysis.channels
        speech = {c.index if len(channels) > 1 else None: c.speech.spans() for c in channels}
        return cls(analysis, speech, curve_set(channels, analysis.calibration, analysis.candidates, wanted))

    def among(self, candidates: tuple[str, ...], wanted: Sequence[str] = ()) -> "Findings":
        """The findings for other candidates, without listening again."""
        old, result = self.analysis, self.analysis.result
        decided = decide(result.path, result.duration or 0, old.channels, old.calibration, candidates)
        return self.of(
            replace(old, result=replace(decided, warning=result.warning), candidates=candidates), wanted
        )


def find(
    path: str | os.PathLike[str],
    model: Model,
    candidates: tuple[str, ...],
    wanted: Sequence[str],
    on_interim: Callable[[Findings], None],
    monitor: Monitor,
) -> Findings:
    """Analyse a recording, and meanwhile give `on_interim` the findings on what has been heard."""
    pieces: dict[int, list[Channel]] = defaultdict(list)
    due = 0.0

    def note(piece: Channel) -> None:
        nonlocal due
        pieces[piece.index].append(piece)
        if (started := time.monotonic()) >= due:
            channels = tuple(join_pieces(pieces[index]) for index in sorted(pieces))
            heard = max(float(channel.speech.spans()[-1, 1]) for channel in channels)
            calibration = model.info.calibration
            result = decide(os.fspath(path), heard, channels, calibration, candidates)
            on_interim(Findings.of(Analysis(result, channels, calibration, candidates), wanted))
            due = started + max(_SHORTEST_INTERVAL, _INTERVAL_PER_COST * (time.monotonic() - started))

    analysis = analyse(path, model=model, languages=candidates, on_evidence=note, monitor=monitor)
    pieces.clear()
    return Findings.of(analysis, wanted)
