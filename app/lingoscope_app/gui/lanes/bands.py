"""The five band energies, one above another."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from lingoscope.display.columns import bands
from lingoscope.display.sound import Sound
from lingoscope.features.band_energies import BAND_EDGES, SILENCE_DB
from lingoscope_app.gui.jobs import JobRunner
from lingoscope_app.gui.lanes.axis import TimeAxis
from lingoscope_app.gui.lanes.drawing import column_times, draw_band
from lingoscope_app.gui.lanes.lane import View
from lingoscope_app.gui.lanes.sound_lane import SoundLane
from lingoscope_app.gui.lanes.tiles import Columns
from lingoscope_app.gui.theme import mixed, theme

_BANDS = list(pairwise(BAND_EDGES))
_DEPTH_DB = 48
_TOPS_DB = (2, 0, -5, -8, -10)  # speech is weaker in each higher band


class BandsLane(SoundLane):
    def __init__(self, axis: TimeAxis, jobs: JobRunner) -> None:
        super().__init__(axis, "bands", "Band energies, kHz", 72, jobs, bands, SILENCE_DB)

    def paint_columns(self, painter: QPainter, view: View, columns: Columns, sound: Sound) -> None:
        colors, height, loud = theme().colors, view.height / len(_BANDS), sound.loud_decibels
        times = column_times(view)
        for band, decibels in enumerate(columns.values):
            rect = QRectF(
                0, round(view.height - (band + 1) * height) + 1, view.width, max(int(height) - 1, 1)
            )
            level = 1 + (np.interp(times, columns.times, decibels) - loud - _TOPS_DB[band]) / _DEPTH_DB
            painter.fillRect(QRectF(0, rect.bottom() - 1, view.width, 1), colors.grid)
            draw_band(painter, rect, 0.0, level, mixed(colors.surface, colors.accent, 0.8 - 0.08 * band))

    def ticks(self, view: View) -> list[tuple[float, str]]:
        height = view.height / len(_BANDS)
        return [
            (view.height - (band + 0.5) * height, f"{low / 1000:.1f}–{high / 1000:.1f}")
            for band, (low, high) in enumerate(_BANDS)
        ]

    def value_at(self, seconds: float) -> str:
        if not self.shown:
            return ""
        return ("  ".join(f"{level:.0f}" for level in self.shown.at(seconds)) + " dB").replace("-", "−")

    def readout(self, view: View, seconds: float, y: float) -> str:
        if not self.shown:
            return ""
        band = min(int((1 - y / view.height) * len(_BANDS)), len(_BANDS) - 1)
        low, high = _BANDS[band]
        return f"{low:,}–{high:,} Hz  ·  {self.shown.at(seconds)[band]:.0f} dB".replace("-", "−")
