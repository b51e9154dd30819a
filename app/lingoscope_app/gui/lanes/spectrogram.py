"""The spectrogram, with its band, frequency range, dynamic range and colour map."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from lingoscope.display.columns import LEVELS, Spectrogram
from lingoscope.display.sound import Sound
from lingoscope_app.gui.jobs import JobRunner
from lingoscope_app.gui.lanes.axis import TimeAxis
from lingoscope_app.gui.lanes.drawing import indexed_image
from lingoscope_app.gui.lanes.lane import View
from lingoscope_app.gui.lanes.sound_lane import SoundLane
from lingoscope_app.gui.lanes.tiles import Columns
from lingoscope_app.gui.theme import theme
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


@lru_cache(8)
def _color_table(stops: str, top: int, depth: int) -> list[int]:
    colors = np.array([QColor(f"#{stop}").getRgb() for stop in stops.split()])
    places = np.linspace(top - depth, top, len(colors))
    red, green, blue = (np.interp(LEVELS, places, colors[:, part]).astype(np.uint32) for part in range(3))
    table: list[int] = (0xFF000000 | red << 16 | green << 8 | blue).tolist()
    return table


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

    def paint_columns(self, painter: QPainter, view: View, columns: Columns, sound: Sound) -> None:
        stops = _COLOR_MAPS[self.color_map.currentData()][theme().dark]
        table = _color_table(
            stops,
            round(sound.loud_decibels) + _HEADROOM_DB[self.analysis.band],
            int(self.decibels.currentData()),
        )
        left, right = view.x(columns.start), view.x(columns.start + columns.step * columns.values.shape[1])
        image = indexed_image(columns.values[::-1], table).scaled(
            max(round((right - left) * view.ratio), 1),
            round(view.height * view.ratio),
            Qt.AspectRatioMode.IgnoreAspectRatio,
            Qt.TransformationMode.SmoothTransformation,
        )
        image.setDevicePixelRatio(view.ratio)
        painter.setClipRect(QRectF(0, 0, min(view.x(sound.length / sound.rate), view.width), view.height))
        painter.drawImage(QPointF(left, 0), image)

    def ticks(self, view: View) -> list[tuple[float, str]]:
        if not (sound := self.tiles.sound):
            return []
        top = self.analysis.top(sound.rate) / 1000
        step = next((step for step in (0.5, 1, 2, 5, 10, 20, 50) if step / top * view.height >= 24), 100)
        marks = np.arange(0, top + 1e-6, step)[::-1]
        return [
            ((1 - khz / top) * view.height, f"{khz:g}{' kHz' if khz == marks[0] else ''}") for khz in marks
        ]

    def readout(self, view: View, seconds: float, y: float) -> str:
        if not self.shown or not (sound := self.tiles.sound):
            return ""
        height, spectrum = 1 - y / view.height, self.shown.at(seconds)
        level = LEVELS[spectrum[min(int(height * len(spectrum)), len(spectrum) - 1)]]
        return f"{height * self.analysis.top(sound.rate):,.0f} Hz  ·  {level:.0f} dB".replace("-", "−")
