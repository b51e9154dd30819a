import threading
import weakref

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from lingoscope.segments import Segment
from lingoscope.wording import clock
from lingoscope_app.gui.devices import playback
from lingoscope_app.gui.lanes.stack import FileStack
from lingoscope_app.gui.lanes.timeline import TimelineLane
from tests.plots import color_at, drag
from tests.sounds import RATE, save, silence, speech, tone


@pytest.fixture
def make_stack(window, settle):
    def make(path):
        stack = FileStack("test", window.context.jobs, window.context.actions, window.context.player)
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
    at = lane.plot.box.mapViewToScene(QPointF(200.025, 0.25))
    for _ in range(3):
        turn = QWheelEvent(
            at, at, QPoint(), QPoint(0, 1080), Qt.NoButton, Qt.ControlModifier, Qt.NoScrollPhase, False
        )
        QApplication.sendEvent(lane.plot.viewport(), turn)
        make_stack.draw(stack)
        assert lane.plot.box.mapSceneToView(at).x() == pytest.approx(200.025)
        assert lane.tiles.sharp
        assert lane.shown.step <= axis.span / lane.plot.box.width()
    heard = lane.shown.times[lane.shown.values.max(axis=0) > 150]
    assert (heard[0], heard[-1]) == pytest.approx((200, 200.05), abs=0.004)
    axis.point(None)
    picture = lane.plot.grab().toImage()
    assert picture.pixelColor(at.toPoint()) != picture.pixelColor(int(at.x()), 5) == picture.pixelColor(60, 5)
    qtbot.mouseMove(lane.plot.viewport(), at.toPoint())
    assert float(lane.reading.text().split()[0].replace(",", "")) == pytest.approx(2000, abs=40)

    third = stack.overview.box.mapViewToScene(QPointF(100, 0.5)).toPoint()
    qtbot.mouseClick(stack.overview.viewport(), Qt.LeftButton, pos=third)
    assert axis.start == pytest.approx(100, abs=1)


def test_the_mouse_selects_moves_an_edge_extends_and_clears(make_stack, samples):
    stack = make_stack(samples / "french.flac")
    lane, axis = stack.waveform, stack.axis
    drag(lane, 5, 2)
    assert (*axis.selection, axis.cursor) == pytest.approx((2, 5, 2), abs=0.02)
    drag(stack.spectrogram, 5, 6)
    assert lane.plot.selection.getRegion() == pytest.approx((2, 6), abs=0.02)
    drag(lane, 1, modifier=Qt.ShiftModifier)
    assert axis.selection == pytest.approx((1, 6), abs=0.02)
    axis.clear_selection()
    drag(lane, -0.3, 3)
    assert axis.selection == pytest.approx((0, 3), abs=0.02), "a drag may start on the scale"
    drag(lane, 8)
    assert axis.selection is None and not lane.plot.selection.isVisible()
    assert stack.spectrogram.plot.cursor_line.value() == pytest.approx(8, abs=0.02)


def test_an_unknown_language_is_hatched_and_only_silence_is_grey(make_stack, tmp_path):
    stack = make_stack(save(tmp_path / "a.wav", tone(9, 200)))
    timeline, turns = TimelineLane(stack.axis), [Segment(0, 3, "fr"), Segment(3, 6, "und")]
    stack.add_lane(timeline)
    timeline.set_segments(turns)
    stack.waveform.set_speech({None: np.array([[0.0, 6.0]])}, turns)
    make_stack.draw(stack)
    french, unknown = ({color_at(timeline, at + n / 100, 0.1).name() for n in range(20)} for at in (2, 5))
    assert len(french) == 1 < len(unknown)
    greys = [color_at(stack.waveform, seconds).hsvSaturationF() < 0.25 for seconds in (2, 5, 8)]
    assert greys == [False, False, True]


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
