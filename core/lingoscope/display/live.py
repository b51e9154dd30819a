"""Live verdicts over time, in the forms that the lanes draw."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from lingoscope.display.likelihoods import Curves, leaders
from lingoscope.recording.live import STEP_SECONDS, LiveUpdate
from lingoscope.segments import Segment


def live_turns(updates: Sequence[LiveUpdate]) -> list[Segment]:
    """The stretches in which someone spoke and one verdict was sure."""
    turns, start = [], updates[0].time - STEP_SECONDS if updates else 0.0
    for language, group in groupby(updates, lambda u: u.language if u.speaking and u.sure else None):
        *_, last = group
        if language:
            turns.append(Segment(start, last.time, language))
        start = last.time
    return turns


def live_curves(updates: Sequence[LiveUpdate]) -> Curves | None:
    """The leading languages' probabilities, from the first speech on."""
    heard = [update for update in updates if update.language]
    if not heard:
        return None
    labels, times = heard[0].labels, np.array([update.time for update in heard])
    values = np.array([update.probabilities for update in heard])
    shown = leaders(values, labels, ())
    return Curves(shown, times, values[:, [labels.index(label) for label in shown]].T, times[:1], times[-1:])
