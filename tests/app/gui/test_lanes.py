import threading
import weakref

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from lingoscope.wording import clock
from lingoscope_app.gui.devices import playback
from lingoscope_app.gui.lanes.stack import LaneStack
from tests.sounds import RATE, save, silence, speech, tone


@pytest.fixture
def make_stack(window, settle):
    def make(path):
        stack = LaneStack(window.context, "test")
        window.current.pages.setCurrentIndex(window.current.pages.addWidget(stack))
        stack.setFocus()
        stack.open(path)
        draw(stack)
        return stack

    def draw(stack):
        for _ in range(2):
            settle(window)
            stack.grab()

    make.draw = draw
    return make


class Loudspeaker:
    """Stands in for a PortAudio stream, and stalls once it has been given `limit` seconds."""

    samplerate, channels, latency = RATE, 1, 0.1

    def __init__(self, limit):
        self.pieces, self.limit = [], limit
        self.full, self.go_on = threading.Event(), threading.Event()

    def write(self, piece):
        self.pieces.append(piece[:, 0])
        if sum(map(len, self.pieces)) >= self.limit * RATE:
            self.full.set()
            self.go_on.wait(100)

    def start(self):
        self.closed = False

    def abort(self):
        pass

    def close(self):
        self.closed = True


@pytest.fixture
def loudspeaker(monkeypatch):
    stream = Loudspeaker(2.5)
    monkeypatch.setattr(playback, "open_stream", lambda *_, **__: stream)
    monkeypatch.setattr(playback, "_speakers", lambda: 1)
    monkeypatch.setattr(playback, "sound_library", lambda: type("Library", (), {"PortAudioError": OSError}))
    return stream


def test_zooming_keeps_the_time_under_the_pointer_and_the_picture_sharp(make_stack, tmp_path, qtbot):
    stack = make_stack(save(tmp_path / "beep.wav", np.r_[silence(200), tone(0.05, 2000), silence(100)]))
    lane, axis = stack.spectrogram, stack.axis
    at = QPointF(lane.canvas.view.x(200.025), 0.75 * lane.canvas.height())
    for _ in range(3):
        turn = QWheelEvent(
            at, at, QPoint(), QPoint(0, 1080), Qt.NoButton, Qt.ControlModifier, Qt.NoScrollPhase, False
        )
        QApplication.sendEvent(lane.canvas, turn)
        make_stack.draw(stack)
        assert lane.canvas.view.seconds(at.x()) == pytest.approx(200.025)
        assert lane.tiles.sharp
        assert lane.shown.step <= axis.span / lane.canvas.width()
    heard = lane.shown.times[lane.shown.values.max(axis=0) > 150]
    assert (heard[0], heard[-1]) == pytest.approx((200, 200.05), abs=0.004)
    axis.point(None)
    picture = lane.canvas.grab().toImage()
    assert picture.pixelColor(at.toPoint()) != picture.pixelColor(int(at.x()), 5) == picture.pixelColor(5, 5)
    qtbot.mouseMove(lane.canvas, at.toPoint())
    assert float(lane.reading.text().split()[0].replace(",", "")) == pytest.approx(2000, abs=40)

    qtbot.mouseClick(stack.overview, Qt.LeftButton, pos=QPoint(stack.overview.width() // 3, 9))
    assert axis.start == pytest.approx(100, abs=1)


def test_the_keyboard_moves_selects_and_zooms(make_stack, samples, qtbot):
    stack = make_stack(samples / "french.flac")
    axis, step = stack.axis, 0.02 * stack.axis.duration
    for key, modifier in [(Qt.Key_Right, Qt.NoModifier)] * 2 + [(Qt.Key_Right, Qt.ShiftModifier)] * 3:
        qtbot.keyClick(stack, key, modifier)
    qtbot.keyClick(stack, Qt.Key_Left, Qt.ShiftModifier)
    assert axis.selection == pytest.approx((2 * step, 4 * step))
    qtbot.keyClick(stack, Qt.Key_Z)
    assert axis.span == pytest.approx(2.4 * step)
    qtbot.keyClick(stack, Qt.Key_0, Qt.ControlModifier)
    assert (axis.start, axis.end) == (0, axis.duration)


def test_hidden_lanes_heights_and_spectrogram_choices_are_remembered(make_stack, samples, window):
    stack = make_stack(samples / "french.flac")
    before = stack.spectrogram.height()
    window.context.actions["shorter"].trigger()
    assert stack.spectrogram.height() < before
    shorter = stack.spectrogram.height()
    stack.spectrogram.band.setCurrentIndex(1)
    again = make_stack(samples / "french.flac")
    assert again.spectrogram.height() == pytest.approx(shorter, abs=2)
    assert again.spectrogram.analysis.band == "narrow"
    again.waveform.hide_button.click()
    third = make_stack(samples / "french.flac")
    assert third.waveform.isHidden()
    window.context.actions["lane_waveform"].trigger()
    assert third.waveform.isVisible()


def test_space_loops_the_selection_with_a_moving_cursor_and_pauses(
    make_stack, tmp_path, loudspeaker, qtbot, window, settle
):
    samples = speech("french", 5)
    make_stack(save(tmp_path / "other.wav", tone(1, 500)))
    stack = make_stack(save(tmp_path / "a.wav", samples))
    stack.axis.select(1, 2)
    qtbot.keyClick(stack, Qt.Key_L)
    qtbot.keyClick(stack, Qt.Key_Space)
    qtbot.waitUntil(
        lambda: loudspeaker.full.is_set() and abs(stack.axis.cursor - 1.38) < 0.01, timeout=100_000
    )
    assert np.concatenate(loudspeaker.pieces) == pytest.approx(
        np.tile(samples[RATE : 2 * RATE], 3)[: 5 * RATE // 2]
    )
    qtbot.keyClick(stack, Qt.Key_Space)
    loudspeaker.go_on.set()
    settle(window)
    assert loudspeaker.closed
    assert not stack.transport.playing
    assert stack.axis.cursor == pytest.approx(1.38)


def test_playback_ends_by_itself_with_the_cursor_at_the_end(
    make_stack, tmp_path, loudspeaker, window, settle
):
    stack = make_stack(save(tmp_path / "a.wav", speech("french", 1)))
    stack.transport.play_button.click()
    settle(window)
    assert (stack.transport.playing, stack.axis.cursor) == (False, pytest.approx(1))


def test_a_closed_recording_is_freed_with_its_temporary_file(make_stack, samples):
    stack = make_stack(samples / "french.flac")
    sound = weakref.ref(stack.sound)
    stack.clear()
    make_stack.draw(stack)
    assert sound() is None


def test_clock():
    assert [clock(59.999, 2), clock(65.24, 1), clock(7265)] == ["1:00.00", "1:05.2", "2:01:05"]
