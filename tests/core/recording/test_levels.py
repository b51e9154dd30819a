import numpy as np
import pytest

from lingoscope.recording.history import History
from lingoscope.recording.levels import LevelMeter
from tests.sounds import RATE, silence, speech, tone


def levels_after(*pieces):
    meter, sound = LevelMeter(RATE), np.concatenate(pieces)
    for block in np.array_split(sound, len(sound) // 640):
        meter.push(block[:, None])
    return meter.levels


def test_a_tone_reads_its_own_level():
    levels = levels_after(tone(1, 1000))
    assert (levels.peak, levels.rms) == pytest.approx((-13.98, -16.99), abs=0.05)


def test_clipping_is_warned_of_and_forgotten():
    clean = speech("english", 3)
    loud = np.clip(20 * clean, -1, 1)
    assert levels_after(clean).warning is None
    assert "clipping" in levels_after(loud, clean[:RATE]).warning
    assert levels_after(loud, clean, clean).warning is None


def test_a_dead_input_is_warned_of_but_a_pause_is_not():
    assert levels_after(tone(1, 300), silence(2)).warning is None
    assert "No sound" in levels_after(tone(1, 300), silence(5) + 0.1).warning
    assert levels_after(silence(5), tone(0.2, 300)).warning is None


def test_history_gives_silence_for_what_it_has_forgotten_or_not_heard():
    history = History(rate=2, seconds=2)
    history.append(np.arange(1, 4))
    history.append(np.arange(4, 7))
    assert history.read(-1, 8).tolist() == [0, 0, 0, 3, 4, 5, 6, 0, 0]
