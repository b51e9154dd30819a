"""The DET and calibration plots, and accuracy by clip length and by speaker."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from lingoscope.arrays import Floats
from lingoscope.evaluation.charts.canvas import Box, Canvas, Chart, Point, Selection, fitted, text_width
from lingoscope.evaluation.evaluation import Evaluation
from lingoscope.evaluation.study import Study
from lingoscope.evaluation.tables import band_name
from lingoscope.metrics.calibration import bin_numbers, reliability
from lingoscope.wording import counted

_PERCENTS = {share: f"{share:.0%}" for share in (0, 0.25, 0.5, 0.75, 1)}
_DET_LIMITS = (0.001, 0.8)
_DET_TICKS = (0.001, 0.01, 0.05, 0.2, 0.5, 0.8)
_MOST_POINTS = 300
_MOST_BARS = 120
_FEWEST_ON_LINE = 5  # a bin with fewer clips is a dot, but would only jerk the line about


@dataclass(frozen=True)
class _Frame:
    """A plot's area, in which both axes run from 0 to 1."""

    box: Box

    def at(self, x: float, y: float) -> Point:
        return self.box.x + x * self.box.width, self.box.bottom - y * self.box.height

    def bar(self, start: float, width: float, height: float) -> Box:
        x, y = self.at(start, height)
        return Box(x, min(y, self.box.bottom - 2), width * self.box.width, max(height * self.box.height, 2))


def _axes(
    canvas: Canvas,
    box: Box,
    titles: tuple[str, str],
    x_ticks: Mapping[float, str],
    y_ticks: Mapping[float, str] = _PERCENTS,
    legend: Sequence[str] = (),
) -> _Frame:
    palette, x, y = canvas.palette, box.x + 54, box.y + 6
    for number, name in enumerate(legend if len(legend) > 1 else ()):
        name = fitted(name, 130, 11)
        if number and x + text_width(name, 11) + 14 > box.right:
            x, y = box.x + 54, y + 16
        canvas.boxes([Box(x, y - 4, 9, 9)], palette.model(number), 2)
        canvas.text((x + 14, y), name, palette.text)
        x += text_width(name, 11) + 26
    top = y + (18 if len(legend) > 1 else 2)
    frame = _Frame(Box(box.x + 54, top, box.width - 70, max(box.bottom - 46 - top, 1)))
    for place, text in y_ticks.items():
        canvas.line([frame.at(0, place), frame.at(1, place)], palette.grid)
        canvas.text((frame.box.x - 6, frame.at(0, place)[1]), text, palette.muted, anchor="end")
    for place, text in x_ticks.items():
        for number, line in enumerate(text.split("\n")):
            at = frame.at(place, 0)[0], frame.box.bottom + 12 * (number + 1)
            canvas.text(at, line, palette.muted, 11 - number, "middle")
    canvas.text((frame.at(0.5, 0)[0], box.bottom - 8), titles[0], palette.muted, anchor="middle")
    canvas.text((box.x + 6, frame.at(0, 0.5)[1]), titles[1], palette.muted, anchor="middle", angle=-90)
    return frame


def _deviates(rates: Floats | Sequence[float]) -> Floats:
    """Places on a normal deviate axis, on which Gaussian scores give a straight line."""
    normal, places = NormalDist(), np.linspace(0, 1, _MOST_POINTS)
    low, high = map(normal.inv_cdf, _DET_LIMITS)
    found: Floats = np.interp(rates, [normal.cdf(low + place * (high - low)) for place in places], places)
    return found


def det_chart(study: Study) -> Chart:
    curves = {}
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
            curves[number] = points[np.sort(kept)].tolist()
    ticks = dict(
        zip(_deviates(_DET_TICKS).tolist(), (f"{100 * rate:g}%" for rate in _DET_TICKS), strict=True)
    )

    def draw(canvas: Canvas, box: Box) -> None:
        frame = _axes(canvas, box, ("False alarms", "Misses"), ticks, ticks, study.names)
        for place in ticks:
            canvas.line([frame.at(place, 0), frame.at(place, 1)], canvas.palette.grid)
        canvas.line([frame.at(0, 0), frame.at(1, 1)], canvas.palette.muted, dashed=True)
        for number, points in curves.items():
            canvas.line([frame.at(*point) for point in points], canvas.palette.model(number), 2)
        if not curves:
            canvas.text(frame.at(0.5, 0.9), "Needs clips in two languages", canvas.palette.text, 12, "middle")

    return Chart(
        "Detection error trade-off", "Lower left is better. The dashes mark equal error rates.", draw
    )


def calibration_chart(study: Study) -> Chart:
    series = []
    for evaluation in study.evaluations:
        guessed = np.flatnonzero(evaluation.guess >= 0)
        confidence = evaluation.confidence[guessed]
        bins = bin_numbers(confidence)
        stated, found, _ = reliability(confidence, evaluation.right[guessed])
        members = [guessed[bins == number] for number in np.unique(bins)]
        series.append(list(zip(stated.tolist(), found.tolist(), members, strict=True)))

    def draw(canvas: Canvas, box: Box) -> None:
        frame = _axes(canvas, box, ("Confidence", "Accuracy"), _PERCENTS, legend=study.names)
        canvas.line([frame.at(0, 0), frame.at(1, 1)], canvas.palette.muted, dashed=True)
        for number, (evaluation, points) in enumerate(zip(study.evaluations, series, strict=True)):
            color = canvas.palette.model(number)
            steady = [
                frame.at(stated, found) for stated, found, clips in points if len(clips) >= _FEWEST_ON_LINE
            ]
            if len(steady) > 1:
                canvas.line(steady, color, 1.5)
            for stated, found, clips in points:
                (x, y), radius = (
                    frame.at(stated, found),
                    2 + 6 * (len(clips) / len(evaluation.outcomes)) ** 0.5,
                )
                canvas.boxes([Box(x - radius, y - radius, 2 * radius, 2 * radius)], color, radius)
                title = f"About {stated:.0%} confident"
                _spot(canvas, Box(x - 8, y - 8, 16, 16), Selection(title, evaluation, clips))

    return Chart(
        "Calibration", "Points below the dashes are overconfident. Larger ones hold more clips.", draw
    )


def length_chart(study: Study) -> Chart:
    bands = sorted({band for evaluation in study.evaluations for band in evaluation.by_length})
    sizes = {band: len(clips) for one in study.evaluations for band, clips in one.by_length.items()}
    ticks = {(n + 0.5) / len(bands): f"{band_name(band)}\n({sizes[band]:,})" for n, band in enumerate(bands)}
    width = min(0.72 / len(bands) / len(study.evaluations), 0.16)

    def draw(canvas: Canvas, box: Box) -> None:
        frame = _axes(
            canvas, box, ("Speech in the clip (number of clips)", "Accuracy"), ticks, legend=study.names
        )
        for number, evaluation in enumerate(study.evaluations):
            for band, clips in evaluation.by_length.items():
                start = (bands.index(band) + 0.5) / len(bands) + (number - len(study.evaluations) / 2) * width
                bar = frame.bar(start + 0.05 * width, 0.9 * width, evaluation.accuracy_of(clips) or 0)
                canvas.boxes([bar], canvas.palette.model(number), 2)
                _spot(
                    canvas,
                    frame.bar(start, width, 1),
                    Selection(f"{band_name(band)} of speech", evaluation, clips),
                )

    return Chart("Accuracy by clip length", "Length is the seconds of speech, without long pauses.", draw)


def speaker_chart(study: Study, evaluation: Evaluation) -> Chart:
    names = list(evaluation.by_speaker)
    bars = []
    for part in np.array_split(np.arange(len(names)), min(len(names), _MOST_BARS)) if names else ():
        clips = np.concatenate([evaluation.by_speaker[names[index]] for index in part])
        title = (
            f"Speaker {names[part[0]]}"
            if len(part) == 1
            else f"Speakers ranked {part[0] + 1} to {part[-1] + 1}"
        )
        bars.append((Selection(title, evaluation, clips), evaluation.accuracy_of(clips) or 0))

    def draw(canvas: Canvas, box: Box) -> None:
        room = (box.width - 70) / max(len(bars), 1)
        ticks = {
            (n + 0.5) / len(bars): fitted(name, room - 6, 11) for n, name in enumerate(names) if room > 44
        }
        frame = _axes(
            canvas, box, (f"{counted(len(names), 'speaker')}, the least accurate first", "Accuracy"), ticks
        )
        color = canvas.palette.model(study.evaluations.index(evaluation))
        for place, (selection, accuracy) in enumerate(bars):
            width = min((0.76 if room > 5 else 1.1) / len(bars), 0.16)
            canvas.boxes(
                [frame.bar((place + 0.5) / len(bars) - width / 2, width, accuracy)], color, 2 * (room > 8)
            )
            _spot(canvas, frame.bar(place / len(bars), 1 / len(bars), 1), selection)
        if not bars:
            canvas.text(
                frame.at(0.5, 0.62), "The corpus names no speakers", canvas.palette.text, 12, "middle"
            )

    title = "Accuracy by speaker" + f": {evaluation.model}" * (len(study.evaluations) > 1)
    return Chart(title, "Speakers with very few clips tend to sit at either end.", draw)


def _spot(canvas: Canvas, box: Box, selection: Selection) -> None:
    title, evaluation, clips = selection
    right = f"{evaluation.accuracy_of(clips):.0%} of {counted(len(clips), 'clip')}"
    canvas.spot(box, f"{title}: {evaluation.model} gets {right} right", selection)
