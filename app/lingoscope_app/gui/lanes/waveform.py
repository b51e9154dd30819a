"""The waveform, grey where there is no speech and in its language's colour where there is."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QColor

from lingoscope.arrays import Floats, Ints
from lingoscope.display.columns import envelope, stretch_at
from lingoscope.display.sound import Sound
from lingoscope.segments import Segment
from lingoscope_app.gui.jobs import JobRunner
from lingoscope_app.gui.lanes.axis import TimeAxis
from lingoscope_app.gui.lanes.items import Band, Cells, Grid
from lingoscope_app.gui.lanes.lane import channel_ticks, row_area
from lingoscope_app.gui.lanes.plot import TimePlot
from lingoscope_app.gui.lanes.sound_lane import SoundLane
from lingoscope_app.gui.lanes.tiles import Columns
from lingoscope_app.gui.theme import faded, mixed, theme

_MOST_ROWS = 8
_SILENT, _SPEECH = 0, 1


class Coloring:
    """Which stretches are speech, by channel (None for all), and in which language.

    While `speech` is None nothing is known to be silence, so nothing is grey.
    """

    def __init__(self) -> None:
        self.speech: Mapping[int | None, Floats] | None = None
        self._turns: dict[int | None, tuple[Floats, Floats, Ints]] = {}
        self._languages: list[str] = []

    def set_segments(self, segments: Sequence[Segment]) -> None:
        numbers = {language: n for n, language in enumerate(dict.fromkeys(s.language for s in segments))}
        self._languages, self._turns = list(numbers), {}
        for channel in {segment.channel for segment in segments}:
            rows = sorted((s.start, s.end, numbers[s.language]) for s in segments if s.channel == channel)
            starts, ends, languages = np.array(rows).T
            self._turns[channel] = (starts, ends, languages.astype(int))

    def shades(self, times: Floats, channel: int | None) -> tuple[Ints, list[QColor]]:
        """An index for each time, and the colours. With no channel, any channel's speech counts."""
        colors = [theme().colors.faint, theme().colors.unlabelled]
        shades = np.full(len(times), _SPEECH if self.speech is None else _SILENT)
        for key, spans in (self.speech or {}).items():
            if channel is None or key in (None, channel):
                shades[stretch_at(spans[:, 0], spans[:, 1], times) >= 0] = _SPEECH
        own = [theme().language_color(language) for language in self._languages]
        colors += list({color.rgb(): color for color in own}.values())
        places = np.array([colors.index(color) for color in own], int)
        for key, (starts, ends, languages) in self._turns.items():
            if channel is None or key in (None, channel):
                index = stretch_at(starts, ends, times)
                shades = np.where((index >= 0) & (shades != _SILENT), places[languages[index]], shades)
        return shades, colors

    def languages_between(self, start: float, end: float) -> list[str]:
        seen = (numbers[(ends > start) & (starts < end)] for starts, ends, numbers in self._turns.values())
        return [self._languages[number] for numbers in seen for number in np.unique(numbers)]


def draw_wave(
    plot: TimePlot,
    grid: Grid,
    area: tuple[float, float],
    columns: Columns,
    scale: float,
    shading: tuple[Ints, list[QColor]],
) -> None:
    """Peaks and, darker, the root mean square, from columns (3, columns) of `envelope`."""
    low, high, power = columns.values
    pixel = grid.column_seconds
    edges = grid.times - pixel / 2
    if columns.step > pixel:  # single samples, which a line joins
        line = np.interp(np.r_[edges, grid.end], columns.times, high)
        low, high, body = np.minimum(line[:-1], line[1:]), np.maximum(line[:-1], line[1:]), None
    else:
        firsts = ((edges - columns.start) / columns.step).astype(int).clip(0, len(low) - 1)
        low, high = np.minimum.reduceat(low, firsts), np.maximum.reduceat(high, firsts)
        low[1:], high[1:] = np.minimum(low[1:], high[:-1]), np.maximum(high[1:], low[:-1])
        body = np.sqrt(power[firsts]) if pixel > 0.002 else None
    shades, colors = shading
    half, hair = 0.48 / scale, 0.5 / (grid.height * (area[1] - area[0]))
    soft = colors if body is None else [mixed(theme().colors.surface, color, 0.6) for color in colors]
    plot.item(Band).between(grid, area, 0.5 + low * half - hair, 0.5 + high * half + hair, soft, shades)
    if body is not None:
        low, high = np.maximum(-body, low), np.minimum(body, high)
        plot.item(Band).between(grid, area, 0.5 + low * half, 0.5 + high * half, colors, shades)


def merged(columns: Columns) -> Columns:
    """All channels' columns as one channel's."""
    low, high, power = columns.values
    return columns._replace(values=np.stack([low.min(axis=0), high.max(axis=0), power.max(axis=0)]))


class WaveformLane(SoundLane):
    recolored = Signal()

    def __init__(self, axis: TimeAxis, jobs: JobRunner) -> None:
        super().__init__(axis, "waveform", "Waveform", 80, jobs, envelope)
        self.coloring = Coloring()

    def set_speech(
        self, speech: Mapping[int | None, Floats] | None, segments: Sequence[Segment] = ()
    ) -> None:
        """Spans (spans, 2) by channel, where None is every channel; and their languages, if known."""
        self.coloring.speech = speech
        self.coloring.set_segments(segments)
        self.recolored.emit()
        self.redraw()

    def draw_columns(self, grid: Grid, columns: Columns, sound: Sound) -> None:
        apart = sound.channels <= _MOST_ROWS
        rows = sound.channels if apart else 1
        for channel in range(rows):
            area = row_area(channel, rows)
            shades, colors = self.coloring.shades(grid.times, channel if apart else None)
            tints = [faded(color, 0.09 * (shade > _SPEECH)) for shade, color in enumerate(colors)]
            self.plot.item(Cells).fill(grid, shades[None], tints, *area)
            own = columns._replace(values=columns.values[:, channel]) if apart else merged(columns)
            draw_wave(self.plot, grid, area, own, sound.highest, (shades, colors))
        self.plot.languages = self.coloring.languages_between(grid.start, grid.end)
        levels = [(0.5, "0"), (0.98, f"{sound.highest:.2g}"), (0.02, f"−{sound.highest:.2g}")]
        self.plot.set_ticks(channel_ticks(list(range(rows))) if rows > 1 else levels)

    def legend(self) -> dict[str, QColor]:
        return {} if self.coloring.speech is None else {"No speech": theme().colors.faint}

    def value_at(self, seconds: float) -> str:
        if not self.shown:
            return ""
        peak = float(np.abs(self.shown.at(seconds)[:2]).max())
        level = f"Peak {20 * math.log10(peak):.0f} dB".replace("-", "−") if peak else "Silence"
        if self.coloring.speech is None:
            return level
        speech = self.coloring.shades(np.array([seconds]), None)[0][0] != _SILENT
        return f"{'Speech' if speech else 'No speech'}  ·  {level}"
