"""The five band energies, one above another."""

from itertools import pairwise

import numpy as np

from lingoscope.display.columns import bands
from lingoscope.display.sound import Sound
from lingoscope.features.band_energies import BAND_EDGES, SILENCE_DB
from lingoscope_app.gui.jobs import JobRunner
from lingoscope_app.gui.lanes.axis import TimeAxis
from lingoscope_app.gui.lanes.items import Band, Grid
from lingoscope_app.gui.lanes.lane import row_at
from lingoscope_app.gui.lanes.sound_lane import SoundLane
from lingoscope_app.gui.lanes.tiles import Columns
from lingoscope_app.gui.theme import mixed, theme

_BANDS = list(pairwise(BAND_EDGES))
_DEPTH_DB = 48
_TOPS_DB = (2, 0, -5, -8, -10)  # speech is weaker in each higher band


class BandsLane(SoundLane):
    def __init__(self, axis: TimeAxis, jobs: JobRunner) -> None:
        super().__init__(axis, "bands", "Band energies, kHz", 72, jobs, bands, SILENCE_DB)

    def draw_columns(self, grid: Grid, columns: Columns, sound: Sound) -> None:
        colors, height, loud = theme().colors, 1 / len(_BANDS), sound.loud_decibels
        ticks = []
        for band, (decibels, (low, high)) in enumerate(zip(columns.values, _BANDS, strict=True)):
            level = 1 + (np.interp(grid.times, columns.times, decibels) - loud - _TOPS_DB[band]) / _DEPTH_DB
            baseline = 0.25 / (height * grid.height)
            color = mixed(colors.surface, colors.accent, 0.8 - 0.08 * band)
            area = band * height, (band + 0.93) * height
            self.plot.item(Band).between(grid, area, 0.0, np.maximum(level, baseline), [color])
            ticks.append(((band + 0.5) * height, f"{low / 1000:.1f}–{high / 1000:.1f}"))
        self.plot.set_ticks(ticks)

    def value_at(self, seconds: float) -> str:
        if not self.shown:
            return ""
        return ("  ".join(f"{level:.0f}" for level in self.shown.at(seconds)) + " dB").replace("-", "−")

    def readout(self, seconds: float, y: float) -> str:
        if not self.shown:
            return ""
        band = row_at(1 - y, len(_BANDS))
        low, high = _BANDS[band]
        return f"{low:,}–{high:,} Hz  ·  {self.shown.at(seconds)[band]:.0f} dB".replace("-", "−")
