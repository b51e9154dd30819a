"""Live verdicts over time, in the forms that the lanes draw."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from lingoscope.display.likelihoods import Curves, leaders
from lingoscope.languages import UNDETERMINED
from lingoscope.recording.live import STEP_SECONDS, LiveUpdate
from lingoscope.segments import Segment


def live_turns(updates: Sequence[LiveUpdate]) -> list[Segment]:
    """The stretches in which someone spoke and one verdict was sure, or `und`."""
    turns, start = [], updates[0].time - STEP_SECONDS if updates else 0.0
    for language, group in groupby(updates, _settled_language):
        *_, last = group
        if language:
            turns.append(Segment(start, last.time, language))
        start = last.time
    return turns


def _settled_language(update: LiveUpdate) -> str | None:
    return update.language if update.speaking and (update.sure or update.language == UNDETERMINED) else None


def live_curves(updates: Sequence[LiveUpdate]) -> Curves | None:
    """The leading languages' probabilities, from the first speech on."""
    heard = [update for update in updates if update.language]
    if not heard:
        return None
    labels, times = tuple(heard[0].result.scores), np.array([update.time for update in heard])
    values = np.array([[update.result.scores[label] for label in labels] for update in heard])
    shown = leaders(values, labels, ())
    return Curves(shown, times, values[:, [labels.index(label) for label in shown]].T, times[:1], times[-1:])
