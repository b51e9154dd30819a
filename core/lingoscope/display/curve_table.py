"""Likelihood curves as a tidy table: a row for each language at each time."""

from collections.abc import Iterable, Iterator

from lingoscope.display.likelihoods import CurveSet
from lingoscope.languages import display_name
from lingoscope.tables import csv_text

_COLUMNS = ("model", "channel", "part", "curve", "seconds", "language", "name", "probability")


def curve_table(by_model: Iterable[tuple[str, CurveSet]]) -> str:
    """CSV text, from each model's name and curves."""
    return csv_text(_rows(by_model))


def _rows(by_model: Iterable[tuple[str, CurveSet]]) -> Iterator[tuple[object, ...]]:
    yield _COLUMNS
    for model, curve_set in by_model:
        for (channel, part, mode), curves in curve_set.items():
            times = curves.times.astype(float).round(3).tolist()
            for label, values in zip(curves.labels, curves.values.astype(float).round(6), strict=True):
                name = display_name(label)
                for seconds, value in zip(times, values.tolist(), strict=True):
                    yield model, channel, part or "all", mode, seconds, label, name, value
