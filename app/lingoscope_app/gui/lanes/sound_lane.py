"""What the lanes that draw the sound itself have in common."""

from lingoscope.display.sound import Sound
from lingoscope_app.gui.jobs import JobRunner
from lingoscope_app.gui.lanes.axis import TimeAxis
from lingoscope_app.gui.lanes.items import Grid
from lingoscope_app.gui.lanes.lane import Lane
from lingoscope_app.gui.lanes.tiles import Columns, Compute, Tiles


class SoundLane(Lane):
    """`shown` holds the columns last drawn. While a figure is made, its own are `pinned`."""

    def __init__(
        self,
        axis: TimeAxis,
        key: str,
        title: str,
        height: int,
        jobs: JobRunner,
        compute: Compute,
        silence: float = 0,
    ) -> None:
        super().__init__(axis, key, title, height=height)
        self.tiles = Tiles(jobs, compute, silence)
        self.tiles.setParent(self)
        self.tiles.arrived.connect(self.redraw)
        self.shown: Columns | None = None
        self.pinned: Columns | None = None

    def set_sound(self, sound: Sound | None) -> None:
        self.tiles.reset(sound)
        self.shown = None
        self.redraw()

    def draw(self, grid: Grid) -> None:
        self.shown = self.pinned or self.tiles.columns(grid)
        if self.shown and self.tiles.sound:
            self.draw_columns(grid, self.shown, self.tiles.sound)
        else:
            self.plot.set_ticks([])

    def draw_columns(self, grid: Grid, columns: Columns, sound: Sound) -> None:
        raise NotImplementedError
