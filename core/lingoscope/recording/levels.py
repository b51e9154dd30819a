"""What a level meter shows, and when to warn."""

from dataclasses import dataclass

import numpy as np

from lingoscope.arrays import Floats

FLOOR_DB = -60.0
SILENT_DB = -50.0
SILENT_SECONDS = 4.0
CLIP_HOLD_SECONDS = 3.0
_CLIPPED = 0.999
_FALL_DB_PER_SECOND = 30.0


@dataclass(frozen=True)
class Levels:
    """Decibels below full scale, of the loudest channel."""

    peak: float = FLOOR_DB
    rms: float = FLOOR_DB
    clipping: bool = False
    silent: bool = False

    @property
    def warning(self) -> str | None:
        if self.clipping:
            return "Too loud: the sound is clipping. Turn the input down or move back."
        return "No sound is coming in. Check the microphone and its level." if self.silent else None


class LevelMeter:
    """Times are counted in samples, so a stalled process neither raises nor clears a warning."""

    def __init__(self, rate: int) -> None:
        self.levels = Levels()
        self._rate = rate
        self._since_clip, self._since_sound = CLIP_HOLD_SECONDS, 0.0

    def push(self, block: Floats) -> None:
        """Measure (frames, channels)."""
        seconds = len(block) / self._rate
        peak = peak_db(block)
        self._since_clip = 0.0 if clips(block) else self._since_clip + seconds
        self._since_sound = 0.0 if peak > SILENT_DB else self._since_sound + seconds
        fall = _FALL_DB_PER_SECOND * seconds
        self.levels = Levels(
            max(peak, self.levels.peak - fall / 2),
            max(_decibels(float(block.std(axis=0).max())), self.levels.rms - fall),
            clipping=self._since_clip < CLIP_HOLD_SECONDS,
            silent=self._since_sound >= SILENT_SECONDS,
        )


def peak_db(block: Floats) -> float:
    """Half the swing, so that a dead input with a constant offset counts as silent."""
    return _decibels(float(np.ptp(block, axis=0).max()) / 2)


def clips(block: Floats) -> bool:
    """Whether two samples in a row are at full scale. One alone may be a true peak."""
    full = np.abs(block) >= _CLIPPED
    return bool((full[1:] & full[:-1]).any())


def _decibels(amplitude: float) -> float:
    return max(20 * float(np.log10(amplitude + 1e-12)), FLOOR_DB)
