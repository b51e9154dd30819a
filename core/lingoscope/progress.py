"""Progress, training curves and cancellation for long work."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from lingoscope.errors import Cancelled


class CurvePoint(NamedTuple):
    """One point of a training curve, such as ("Log-likelihood per frame", "en", 3, -11.2)."""

    plot: str
    series: str
    step: int
    value: float


@dataclass(frozen=True)
class Monitor:
    """Long work reports here, and stops with `Cancelled` once `cancel` is called from any thread."""

    on_progress: Callable[[float, str], None] | None = None
    on_point: Callable[[CurvePoint], None] | None = None
    on_warning: Callable[[str], None] | None = None
    _stops: tuple[threading.Event, ...] = field(default_factory=lambda: (threading.Event(),))
    _range: tuple[float, float] = (0.0, 1.0)

    def cancel(self) -> None:
        self._stops[-1].set()

    @property
    def cancelled(self) -> bool:
        return any(stop.is_set() for stop in self._stops)

    def check(self) -> None:
        if self.cancelled:
            raise Cancelled

    def report(self, fraction: float, stage: str = "") -> None:
        """Say how much of this work is done, from 0 to 1. Also checks for cancellation."""
        self.check()
        if self.on_progress:
            self.on_progress(self._overall(fraction), stage)

    def plot(self, plot: str, series: str, step: int, value: float) -> None:
        if self.on_point:
            self.on_point(CurvePoint(plot, series, step, float(value)))

    def warn(self, message: str) -> None:
        if self.on_warning:
            self.on_warning(message)

    def part(self, start: float, end: float) -> "Monitor":
        """A monitor for the step that takes this work from `start` to `end`."""
        return replace(self, _range=(self._overall(start), self._overall(end)))

    def quiet(self) -> "Monitor":
        """A monitor for steps that run side by side: it cancels, plots and warns, but has no progress."""
        return replace(self, on_progress=None)

    def child(self, *, progress: bool = False) -> "Monitor":
        """A monitor that is cancelled with this one, and can also be cancelled alone."""
        return replace(self if progress else self.quiet(), _stops=(*self._stops, threading.Event()))

    def _overall(self, fraction: float) -> float:
        low, high = self._range
        return low + (high - low) * min(max(fraction, 0.0), 1.0)
