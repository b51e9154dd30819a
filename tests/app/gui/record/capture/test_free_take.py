import sys

import numpy as np
import pytest
import soundfile

from lingoscope.audio.source import resample
from lingoscope.project.project import Project
from lingoscope.recording.take import Take
from lingoscope.recording.wav import SoundFormat
from lingoscope_app.gui.widgets import dialogs
from tests.app.gui.record.capture.desk import Desk
from tests.microphones import RATE, FakeSounddevice
from tests.sounds import speech

SPEECH = resample(speech("english", 4), 16000, RATE)


def second(number):
    return SPEECH[number * RATE : (number + 1) * RATE]


def choose(choice, value):
    choice.setCurrentIndex(choice.findData(value))
    choice.activated.emit(choice.currentIndex())


def test_a_take_is_recorded_paused_and_labelled_by_keyboard(desk, device):
    assert device.stream is None, "the microphone opens only when asked"
    desk.press("1")
    desk.start()
    device.speak(second(0))
    desk.hear(1)
    desk.press("P")
    desk.settle()
    device.speak(second(1))
    desk.press("P")
    desk.settle()
    desk.panel.keys.keys[1].click()
    device.speak(second(2))
    desk.hear(2)
    desk.wait(lambda: desk.panel.scope.sound and desk.panel.scope.sound.length == 2 * RATE)
    desk.panel.scope.axis.select(0.25, 0.5)
    desk.panel.mark("fr")
    desk.panel.mark("de")
    desk.press("Ctrl+Z")
    desk.wait(lambda: desk.panel.keys.keys[1].current)
    desk.stop()
    (recording,) = desk.recordings
    info = soundfile.info(recording.path)
    assert (info.samplerate, info.subtype, info.channels) == (48000, "PCM_24", 1)
    np.testing.assert_allclose(soundfile.read(recording.path)[0], np.r_[second(0), second(2)], atol=2**-23)
    assert desk.labels(recording) == [(0, 0.25, "en"), (0.25, 0.5, "fr"), (0.5, 1, "en"), (1, 2, "es")]
    assert device.stream.closed
    assert not desk.notices


def test_a_retake_starts_again_and_the_first_try_can_be_restored(desk, device):
    desk.start()
    device.speak(second(0))
    desk.hear(1)
    desk.press("Shift+R")
    desk.settle()
    device.speak(SPEECH[: 2 * RATE])
    desk.stop()
    assert [recording.seconds for recording in desk.recordings] == [2]
    assert [recording.seconds for recording in desk.context.project.recordings.deleted()] == [1]


def test_the_chosen_input_and_form_are_used_and_remembered(desk, device, make_window):
    inputs = desk.panel.inputs
    for choice, value in (
        (inputs.device, "Field recorder"),
        (inputs.rate, 16000),
        (inputs.bits, 16),
        (inputs.channels, 2),
    ):
        choose(choice, value)
    desk.start()
    device.speak(speech("english", 1))
    desk.stop()
    info = soundfile.info(desk.recordings[0].path)
    assert (device.stream.options["device"], info.samplerate, info.subtype, info.channels) == (
        1,
        16000,
        "PCM_16",
        2,
    )
    again = Desk(make_window("record")).panel.inputs
    assert (again.name, again.sound) == ("Field recorder", SoundFormat(16000, 16, 2))


def test_a_rate_that_the_device_lacks_is_explained(desk):
    choose(desk.panel.inputs.rate, 96000)
    desk.press("R")
    desk.settle()
    assert "cannot record at 96 kHz. Its own rate is 44.1 kHz" in desk.notices
    assert not desk.panel.busy
    assert desk.context.project.recordings.unfinished_takes() == []


def test_checking_the_level_warns_records_nothing_and_ends_with_the_page(desk, device):
    desk.panel.monitor_box.click()
    desk.settle()
    device.speak(np.zeros(5 * RATE))
    desk.wait(lambda: "No sound" in desk.panel.status.text())
    device.speak(np.clip(30 * second(0), -1, 1))
    desk.wait(lambda: "clipping" in desk.panel.status.text())
    assert desk.panel.bar.meter.accessibleDescription() == "CLIP"
    desk.window.show_workspace("train")
    desk.wait(lambda: device.stream.closed)
    assert desk.recordings == []


def test_unplugging_keeps_the_take_and_another_input_is_never_used_unasked(desk, device):
    choose(desk.panel.inputs.device, "Field recorder")
    desk.start()
    device.speak(second(0))
    device.unplug()
    desk.wait(lambda: desk.recordings)
    desk.settle()
    assert desk.recordings[0].seconds == 1
    assert "unplugged" in desk.window.notice.history[-1][1]
    desk.panel.record()
    desk.settle()
    assert "Field recorder is not plugged in" in desk.notices
    assert len(desk.recordings) == 1


@pytest.mark.parametrize(("library", "cause"), [(None, "PortAudio"), (FakeSounddevice(()), "No microphone")])
def test_what_is_missing_is_said_and_can_be_put_right(monkeypatch, make_window, library, cause):
    monkeypatch.setitem(sys.modules, "sounddevice", library)
    desk = Desk(make_window("record"))
    assert cause in desk.panel.empty.text.text()
    assert not desk.panel.bar.record_button.isEnabled()
    monkeypatch.setitem(sys.modules, "sounddevice", FakeSounddevice())
    desk.panel.inputs.look()
    desk.settle()
    assert desk.panel.bar.record_button.isEnabled()


def test_closing_asks_first_and_keeps_the_take(desk, device, monkeypatch):
    project = desk.context.project
    desk.start()
    device.speak(second(0))
    monkeypatch.setattr(dialogs, "confirm", lambda *_: False)
    assert not desk.window.close()
    assert desk.capture.run
    monkeypatch.setattr(dialogs, "confirm", lambda *_: True)
    assert desk.window.close()
    assert [recording.seconds for recording in project.recordings.all()] == [1]
    assert device.stream.closed


def test_interrupted_takes_are_offered_one_by_one_in_any_workspace(make_window, settle, tmp_path):
    project = Project.create(tmp_path / "project")
    for name in ("Wanted", "Unwanted"):
        take = Take.begin(project, SoundFormat(), name=name, language="en")
        take.append(second(0)[:, None])
        take.finish()
        take.release()
    window = make_window("train")
    window.context.set_project(project)
    settle(window)
    assert window.recovery.isVisible()
    assert "“Wanted” was interrupted after 1.0 s" in window.recovery.text.text()
    window.recovery.keep_button.click()
    window.recovery.discard_button.click()
    settle(window)
    assert not window.recovery.isVisible()
    assert [(clip.path.stem, clip.language) for clip in project.clips()] == [("Wanted", "en")]
    assert [recording.name for recording in project.recordings.deleted()] == ["Unwanted"]


def test_a_take_goes_on_in_other_workspaces_and_says_so(desk, device):
    desk.start()
    assert not desk.panel.on_air.isVisible()
    desk.window.show_workspace("train")
    device.speak(second(0))
    desk.hear(1)
    assert desk.panel.on_air.isVisible()
    desk.panel.on_air.click()
    desk.wait(lambda: desk.panel.scope.sound and desk.panel.scope.sound.length == RATE)
