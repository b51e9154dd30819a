"""The spectrogram, with its band, frequency range, dynamic range and colour map."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtGui import QColor

from lingoscope.arrays import Array
from lingoscope.display.columns import LEVELS, Spectrogram
from lingoscope.display.sound import Sound
from lingoscope_app.gui.jobs import JobRunner
from lingoscope_app.gui.lanes.axis import TimeAxis
from lingoscope_app.gui.lanes.items import Cells, Grid
from lingoscope_app.gui.lanes.sound_lane import SoundLane
from lingoscope_app.gui.lanes.tiles import Columns
from lingoscope_app.gui.theme import theme, zoomed
from lingoscope_app.gui.widgets.choosers import RememberedChoice

# From quiet to loud, as (on light, on dark). Magma and viridis are Smith and van der Walt's (CC0).
_MAGMA = "000004 1c1044 4f127b 812581 b5367a e55064 fb8761 fec287 fcfdbf"
_VIRIDIS = "440154 472d7b 3b528b 2c728e 21918c 28ae80 5ec962 addc30 fde725"
_COLOR_MAPS = {
    "ink": (
        "fafbfd dfe5f5 aab7e6 6f7fcf 424aa3 232560 0b0c24",
        "14161d 1f2447 343c85 5a62c4 9a9cf0 d9d4ff ffffff",
    ),
    "grey": ("ffffff 000000", "111318 ffffff"),
    "magma": (_MAGMA, _MAGMA),
    "viridis": (_VIRIDIS, _VIRIDIS),
}
_HEADROOM_DB = {"wide": 2, "narrow": -5}
_TICK_HERTZ = (500, 1000, 2000, 5000, 10_000, 20_000, 50_000)


@lru_cache(8)
def _color_table(stops: str, top: int, depth: int) -> Array:
    colors = np.array([QColor(f"#{stop}").getRgb() for stop in stops.split()])
    places = np.linspace(top - depth, top, len(colors))
    parts = [np.interp(LEVELS, places, colors[:, part]) for part in range(4)]
    return np.column_stack(parts).round()


class SpectrogramLane(SoundLane):
    def __init__(self, axis: TimeAxis, jobs: JobRunner) -> None:
        super().__init__(axis, "spectrogram", "Spectrogram", 130, jobs, Spectrogram())
        self.band = RememberedChoice("Spectrogram band", {"wide": "Wide band", "narrow": "Narrow band"})
        ranges = {f"{khz}000": f"To {khz} kHz" for khz in (2, 4, 5, 8, 12)} | {"inf": "All frequencies"}
        self.frequencies = RememberedChoice("Frequency range", ranges, "8000")
        depths = {str(depth): f"{depth} dB" for depth in (40, 50, 60, 70, 90)}
        self.decibels = RememberedChoice("Dynamic range", depths, "50")
        self.color_map = RememberedChoice("Colour map", {name: name.title() for name in _COLOR_MAPS})
        for control in (self.band, self.frequencies):
            control.currentIndexChanged.connect(self._analyse_anew)
        for control in (self.band, self.frequencies, self.decibels, self.color_map):
            control.currentIndexChanged.connect(self.redraw)
            self.add_control(control)
        self._analyse_anew()

    def _analyse_anew(self) -> None:
        self.analysis = Spectrogram(self.band.currentData(), float(self.frequencies.currentData()))
        self.tiles.reset(self.tiles.sound, self.analysis)

    def draw_columns(self, grid: Grid, columns: Columns, sound: Sound) -> None:
        stops = _COLOR_MAPS[self.color_map.currentData()][theme().dark]
        loudest = round(sound.loud_decibels) + _HEADROOM_DB[self.analysis.band]
        table = _color_table(stops, loudest, int(self.decibels.currentData()))
        heard = math.ceil((sound.length / sound.rate - columns.start) / columns.step)
        levels, top = columns.values[:, : max(heard, 1)], self.analysis.top(sound.rate)
        # Smoothing looks at two rows only, and would skip harmonics where more fall on a pixel.
        while len(levels) > 2 * grid.height * grid.ratio and len(levels) > 1:
            levels = levels[:-1:2] // 2 + levels[1::2] // 2
        image = self.plot.item(Cells)
        image.smooth = True
        covered = grid._replace(start=columns.start, end=columns.start + columns.step * levels.shape[1])
        image.place(covered, levels, table, 0, 1)
        step = next((step for step in _TICK_HERTZ if step / top * grid.height >= zoomed(24)), _TICK_HERTZ[-1])
        marks = np.arange(0, top + 1e-3, step)[::-1]
        self.plot.set_ticks([(hz / top, f"{hz / 1000:g}{' kHz' if hz == marks[0] else ''}") for hz in marks])

    def readout(self, seconds: float, y: float) -> str:
        if not self.shown or not (sound := self.tiles.sound):
            return ""
        height, spectrum = min(max(y, 0), 1), self.shown.at(seconds)
        level = LEVELS[spectrum[min(int(height * len(spectrum)), len(spectrum) - 1)]]
        return f"{height * self.analysis.top(sound.rate):,.0f} Hz  ·  {level:.0f} dB".replace("-", "−")
