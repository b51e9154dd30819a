"""Columns for whatever is in view, computed in tiles off the window's thread and kept for a while."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from lingoscope.arrays import Array
from lingoscope.display.columns import envelope
from lingoscope.display.sound import Sound
from lingoscope.progress import Monitor
from lingoscope_app.gui.jobs import JobMonitor, JobRunner
from lingoscope_app.gui.lanes.items import Grid

Compute = Callable[[Sound, int, int, int], Array]
Place = tuple[int, int]  # the samples in a column, and the tile's number

_COLUMNS = 256
_KEPT = 128
_AHEAD = 2
_REACH_SECONDS = 0.1  # how far past a tile's end its analysis windows may look


class _Tile(NamedTuple):
    columns: Array
    made_from: tuple[int, int] | None  # how much of a growing sound there was; None once it cannot change


class Columns(NamedTuple):
    """`values` (..., columns), of which the first begins at `start` and each lasts `step` seconds."""

    values: Array
    start: float
    step: float

    def at(self, seconds: float) -> Array:
        index = int((seconds - self.start) / self.step)
        return self.values[..., min(max(index, 0), self.values.shape[-1] - 1)]

    @property
    def times(self) -> Array:
        return self.start + (np.arange(self.values.shape[-1]) + 0.5) * self.step


class Tiles(QObject):
    """Until a tile is ready, tiles of other zooms stand in for it. `sharp` says that none had to."""

    arrived = Signal()

    def __init__(self, jobs: JobRunner, compute: Compute, silence: float = 0) -> None:
        super().__init__()
        self._jobs, self._compute, self._silence = jobs, compute, silence
        self.sound: Sound | None = None
        self.sharp = False
        self._tiles: dict[Place, _Tile] = {}
        self._wanted: list[Place] = []
        self._working = False

    def reset(self, sound: Sound | None, compute: Compute | None = None) -> None:
        self._jobs.drop(self)
        self.sound, self._compute = sound, compute or self._compute
        self._tiles, self._wanted = {}, []
        self.sharp = self._working = False

    def columns(self, grid: Grid) -> Columns | None:
        """At least one column for each pixel of `grid`, if there is anything to show yet."""
        if (sound := self.sound) is None:
            return None
        hop, first, end = _needed(sound, grid)
        numbers = range(first // _COLUMNS, (end - 1) // _COLUMNS + 1)
        self._ask(sound, hop, numbers)
        if not self._tiles:
            return None
        example = next(iter(self._tiles.values())).columns
        values = np.full((*example.shape[:-1], end - first), self._silence, example.dtype)
        own = [(hop, number) for number in numbers if (hop, number) in self._tiles]
        others = [] if len(own) == len(numbers) else [place for place in self._tiles if place[0] != hop]
        for place in sorted(others, key=lambda place: -abs(math.log2(place[0] / hop))) + own:
            self._copy(place, values, first, hop)
        for place in own:
            self._tiles[place] = self._tiles.pop(place)
        return Columns(values, first * hop / sound.rate, hop / sound.rate)

    def computed(self, grid: Grid, monitor: Monitor) -> Columns | None:
        """Like `columns`, but sharp, however long that takes. Any thread may ask."""
        if (sound := self.sound) is None:
            return None
        (hop, first, end), parts = _needed(sound, grid), []
        for at in range(first, end, _COLUMNS):
            monitor.check()
            parts.append(self._compute(sound, at, min(_COLUMNS, end - at), hop))
        return Columns(np.concatenate(parts, axis=-1), first * hop / sound.rate, hop / sound.rate)

    def _copy(self, place: Place, values: Array, first: int, hop: int) -> None:
        its_hop, start = place[0], place[0] * place[1] * _COLUMNS
        low = max(-(-start // hop), first)
        high = min((start + its_hop * _COLUMNS) // hop, first + values.shape[-1])
        if high > low:
            same = slice(low - start // hop, high - start // hop)
            which = same if its_hop == hop else (np.arange(low, high) * hop - start) // its_hop
            values[..., low - first : high - first] = self._tiles[place].columns[..., which]

    def _ask(self, sound: Sound, hop: int, numbers: range) -> None:
        seen = [(hop, number) for number in numbers]
        near = [(hop, n) for step in range(1, _AHEAD + 1) for n in (numbers[-1] + step, numbers[0] - step)]
        self.sharp = not any(self._lacks(sound, place) for place in seen)
        self._wanted = seen + near
        self._work()

    def _lacks(self, sound: Sound, place: Place) -> bool:
        if not 0 <= place[0] * place[1] * _COLUMNS < sound.length:
            return False
        tile = self._tiles.get(place)
        return tile is None or tile.made_from not in (None, self._extent(sound))

    def _work(self) -> None:
        sound, compute = self.sound, self._compute
        if sound is None or self._working:
            return
        if not (lacking := [place for place in self._wanted if self._lacks(sound, place)]):
            return

        def work(monitor: JobMonitor) -> None:
            for hop, number in lacking:
                monitor.check()
                if (hop, number) in self._wanted:
                    extent, end = (
                        self._extent(sound),
                        (number + 1) * _COLUMNS * hop + _REACH_SECONDS * sound.rate,
                    )
                    made_from = None if sound.complete or end <= min(extent) else extent
                    columns = compute(sound, number * _COLUMNS, _COLUMNS, hop)
                    monitor.send(((hop, number), _Tile(columns, made_from)))

        self._working = True
        self._jobs.start(work, key=self, owner=self, on_partial=self._keep, on_done=self._go_on)

    def _keep(self, made: list[tuple[Place, _Tile]]) -> None:
        self._tiles.update(made)
        for place in list(self._tiles)[:-_KEPT]:
            del self._tiles[place]
        if not self.sharp:
            self.arrived.emit()

    def _go_on(self, _: None) -> None:
        """Not called after a failure, which is so reported once and not with every frame."""
        self._working = False
        if self.sound and self.sound.complete:
            self._work()
        elif not self.sharp:
            self.arrived.emit()

    def _extent(self, sound: Sound) -> tuple[int, int]:
        """Only envelopes wait for the peaks, which take a pass over the whole file."""
        return sound.length, sound.peaks.samples if self._compute is envelope else sound.length


def _needed(sound: Sound, grid: Grid) -> tuple[int, int, int]:
    """The samples in a column, a power of two, and the first and end column."""
    hop = 1 << max(int(grid.column_seconds * sound.rate).bit_length() - 1, 0)
    first = max(math.floor(grid.start * sound.rate / hop) - 1, 0)
    return hop, first, max(math.ceil(grid.end * sound.rate / hop) + 1, first + 1)
