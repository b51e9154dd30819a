"""The numbers behind each plot. The window draws them with pyqtgraph, and `pictures` with matplotlib."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from lingoscope.arrays import Floats
from lingoscope.evaluation.study import ClipGroup, Study
from lingoscope.evaluation.tables import band_name
from lingoscope.metrics.calibration import bin_numbers, reliability
from lingoscope.tables import printable
from lingoscope.wording import counted

_PERCENTS = {share: f"{share:.0%}" for share in (0, 0.25, 0.5, 0.75, 1)}
_DET_TICKS = (0.001, 0.01, 0.05, 0.2, 0.5, 0.8)
_MOST_POINTS = 300
_MOST_BARS = 120
_MOST_NAMED_BARS = 6
_WIDEST_BAR = 0.16
_FEWEST_ON_LINE = 5  # a bin with fewer clips is a dot, but would only jerk the line about


class Mark(NamedTuple):
    """A dot of `size` pixels, or a bar as wide as `size`, for the model with this number."""

    model: int
    x: float
    y: float
    size: float
    group: ClipGroup

    @property
    def tip(self) -> str:
        title, evaluation, clips = self.group
        return f"{title}: {evaluation.model} gets {self.y:.0%} of {counted(len(clips), 'clip')} right"


@dataclass(frozen=True)
class Plot:
    """Both axes run from 0 to 1. `lines` has (points, 2) for each model's number."""

    title: str
    caption: str
    x_title: str
    y_title: str
    x_ticks: Mapping[float, str]
    y_ticks: Mapping[float, str] = field(default_factory=_PERCENTS.copy)
    lines: Mapping[int, Floats] = field(default_factory=dict)
    dots: Sequence[Mark] = ()
    bars: Sequence[Mark] = ()
    legend: Sequence[str] = ()
    diagonal: bool = False
    why_empty: str = ""


def shortened(text: str, letters: int) -> str:
    text = printable(text)
    return text if len(text) <= letters else f"{text[: letters - 1]}…"


def study_plots(study: Study) -> dict[str, Plot]:
    return {"det": det_plot(study), "calibration": calibration_plot(study), "lengths": length_plot(study)}


def det_plot(study: Study) -> Plot:
    lines = {}
    for number, evaluation in enumerate(study.evaluations):
        if found := evaluation.detection:
            # Steps, since each threshold holds until the next target trial.
            rates = np.c_[np.repeat(found.false_alarms, 2)[:-1], np.repeat(found.misses, 2)[1:]]
            points = np.c_[_deviates(np.r_[1, rates[:, 0]]), _deviates(np.r_[0, rates[:, 1]])]
            inside = np.flatnonzero((points < 1).all(axis=1))
            points = points[max(inside[0] - 1, 0) : inside[-1] + 2] if len(inside) else points
            _, kept = np.unique(
                (points * _MOST_POINTS).astype(int) @ (1, 2 * _MOST_POINTS), return_index=True
            )
            lines[number] = points[np.sort(kept)]
    ticks = {float(_deviates(np.array(rate))): f"{100 * rate:g}%" for rate in _DET_TICKS}
    return Plot(
        "Detection error trade-off",
        "Lower left is better. The dashes mark equal error rates.",
        "False alarms",
        "Misses",
        ticks,
        ticks,
        lines,
        legend=_legend(study),
        diagonal=True,
        why_empty="" if lines else "Needs clips in two languages",
    )


def calibration_plot(study: Study) -> Plot:
    dots, lines = [], {}
    for number, evaluation in enumerate(study.evaluations):
        guessed = np.flatnonzero(evaluation.guess >= 0)
        confidence = evaluation.confidence[guessed]
        bins = bin_numbers(confidence)
        stated, found, _ = reliability(confidence, evaluation.right[guessed])
        members = [guessed[bins == each] for each in np.unique(bins)]
        for x, y, clips in zip(stated.tolist(), found.tolist(), members, strict=True):
            size = 4 + 12 * (len(clips) / len(evaluation.outcomes)) ** 0.5
            dots.append(Mark(number, x, y, size, ClipGroup(f"About {x:.0%} confident", evaluation, clips)))
        lines[number] = np.c_[stated, found][[len(clips) >= _FEWEST_ON_LINE for clips in members]]
    return Plot(
        "Calibration",
        "Points below the dashes are overconfident. Larger ones hold more clips.",
        "Confidence",
        "Accuracy",
        _PERCENTS,
        lines=lines,
        dots=dots,
        legend=_legend(study),
        diagonal=True,
    )


def length_plot(study: Study) -> Plot:
    bands = sorted({band for evaluation in study.evaluations for band in evaluation.by_length})
    middles = {band: (place + 0.5) / len(bands) for place, band in enumerate(bands)}
    sizes = {band: len(clips) for one in study.evaluations for band, clips in one.by_length.items()}
    models = len(study.evaluations)
    width = min(0.72 / len(bands) / models, _WIDEST_BAR)
    return Plot(
        "Accuracy by clip length",
        "Length is the seconds of speech, without long pauses.",
        "Seconds of speech (clips)",
        "Accuracy",
        {middles[band]: f"{band_name(band).removesuffix(' s')}\n({sizes[band]:,})" for band in bands},
        bars=[
            _bar(
                number,
                middles[band] + (number + 0.5 - models / 2) * width,
                0.9 * width,
                ClipGroup(f"{band_name(band)} of speech", evaluation, clips),
            )
            for number, evaluation in enumerate(study.evaluations)
            for band, clips in evaluation.by_length.items()
        ],
        legend=_legend(study),
    )


def speaker_plot(study: Study, number: int) -> Plot:
    """Of the model with this number. Among very many speakers, neighbours in rank share a bar."""
    evaluation = study.evaluations[number]
    names, bars = list(evaluation.by_speaker), []
    count = min(len(names), _MOST_BARS)
    for place, part in enumerate(np.array_split(np.arange(len(names)), count) if names else ()):
        clips = np.concatenate([evaluation.by_speaker[names[index]] for index in part])
        ranks = f"Speakers ranked {part[0] + 1} to {part[-1] + 1}"
        group = ClipGroup(f"Speaker {names[part[0]]}" if len(part) == 1 else ranks, evaluation, clips)
        width = min((0.76 if count < 50 else 1.1) / count, _WIDEST_BAR)
        bars.append(_bar(number, (place + 0.5) / count, width, group))
    named = zip(bars, names, strict=True) if count <= _MOST_NAMED_BARS else ()
    return Plot(
        "Accuracy by speaker" + f": {evaluation.model}" * (len(study.evaluations) > 1),
        "Speakers with very few clips tend to sit at either end.",
        f"{counted(len(names), 'speaker')}, worst first",
        "Accuracy",
        {bar.x: shortened(name, 36 // count) for bar, name in named},
        bars=bars,
        why_empty="" if bars else "The corpus names no speakers",
    )


def _bar(model: int, x: float, width: float, group: ClipGroup) -> Mark:
    return Mark(model, x, group.evaluation.accuracy_of(group.clips) or 0, width, group)


def _legend(study: Study) -> list[str]:
    return study.names if len(study.names) > 1 else []


def _deviates(rates: Floats) -> Floats:
    """Places on a normal deviate axis, on which Gaussian scores give a straight line."""
    normal, places = NormalDist(), np.linspace(0, 1, _MOST_POINTS)
    low, high = normal.inv_cdf(_DET_TICKS[0]), normal.inv_cdf(_DET_TICKS[-1])
    found: Floats = np.interp(rates, [normal.cdf(low + place * (high - low)) for place in places], places)
    return found
