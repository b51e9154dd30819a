"""What reaches the loudspeaker."""

import sys

import numpy as np
import pytest
from PySide6.QtCore import Qt

from lingoscope.segments import Segment
from lingoscope_app.gui.lanes.stack import FileStack
from lingoscope_app.gui.lanes.timeline import TimelineLane
from tests.microphones import FakeSounddevice
from tests.plots import point
from tests.sounds import RATE, save, tone


class Speakers(FakeSounddevice):
    """As in PortAudio, what is plugged in is seen only after a restart."""

    samplerate, channels, latency, closed = RATE, 2, 0.04, True

    def __init__(self):
        super().__init__()
        self.plugged_in = self.seen = True
        self.pieces = []

    def _initialize(self):
        self.seen = self.plugged_in

    def query_devices(self, kind=None):
        if not self.seen:
            raise self.PortAudioError("Error querying device -1")
        return super().query_devices(kind)

    def OutputStream(self, **_):
        return self

    def start(self):
        self.pieces = []

    def write(self, piece):
        self.pieces.append(piece)

    abort = close = lambda self: None

    def heard(self):
        """The seconds played, and the pitch on the left and on the right."""
        sound = np.concatenate(self.pieces)
        pitches = np.abs(np.fft.rfft(sound, axis=0)).argmax(axis=0) * RATE / len(sound)
        return pytest.approx([len(sound) / RATE - 0.08, *pitches], rel=0.04)


@pytest.fixture
def speakers(monkeypatch):
    monkeypatch.setitem(sys.modules, "sounddevice", Speakers())
    return sys.modules["sounddevice"]


@pytest.fixture
def stack(window, settle, tmp_path):
    context = window.context
    stack = FileStack("test", context.jobs, context.actions, context.player)
    window.current.pages.setCurrentIndex(window.current.pages.addWidget(stack))
    stack.open(save(tmp_path / "call.wav", tone(2, 300), tone(2, 700)))
    stack.setFocus()
    settle(window)
    return stack


@pytest.fixture
def play(stack, speakers, window, settle):
    def play():
        stack.transport.play_button.click()
        settle(window)
        return speakers.heard()

    return play


def test_slower_at_the_same_pitch_and_one_channel_alone(stack, play, qtbot):
    assert play() == [2, 300, 700]
    qtbot.keyClick(stack, Qt.Key_Less)
    assert play() == [2 / 0.75, 300, 700]
    menu = stack.transport.listening.menu()
    for text in ("50% speed", "Only channel 2"):
        menu.aboutToShow.emit()
        next(action for action in menu.actions() if action.text() == text).trigger()
    stack.axis.seek(0)
    assert play() == [4, 700, 700]
    assert stack.axis.cursor == pytest.approx(2, abs=0.05)


def test_a_segment_plays_its_own_channel_until_the_selection_moves(stack, play, qtbot):
    stack.add_lane(timeline := TimelineLane(stack.axis))
    timeline.set_segments([Segment(0, 1, "en", 0), Segment(0.5, 2, "fr", 1)])
    stack.grab()
    qtbot.mouseDClick(timeline.plot.viewport(), Qt.LeftButton, pos=point(timeline, 1.5, 0.25))
    qtbot.mouseRelease(timeline.plot.viewport(), Qt.LeftButton, pos=point(timeline, 1.5, 0.25))
    assert play() == [1.5, 700, 700]
    stack.axis.select(0, 1)
    assert play() == [1, 300, 700]


def test_a_loudspeaker_that_is_plugged_in_after_the_start(play, speakers):
    speakers.seen = False
    assert play() == [2, 300, 700]
