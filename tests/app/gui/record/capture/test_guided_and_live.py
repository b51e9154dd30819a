import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from lingoscope.audio.source import resample
from lingoscope_app.gui.theme import theme
from lingoscope_app.gui.widgets import dialogs
from tests.app.gui.record.capture.desk import Desk
from tests.microphones import RATE
from tests.sounds import speech


def spoken(name, seconds):
    return resample(speech(name, seconds), 16000, RATE)


@pytest.fixture
def guided(desk):
    desk.panel.set_mode("guided")
    assert "Choose a speaker and one or more" in desk.panel.empty.text.text()
    speaker = desk.context.project.speakers.add("Ana")
    desk.context.project_edited.emit()
    desk.panel.speaker.show_speakers({speaker.id})
    mode = desk.panel.guided
    mode.form.languages.set_chosen(["en", "fa"])
    mode.form.takes.setValue(1)
    mode.form.seconds.setValue(1.5)
    mode.form.finish_box.setChecked(False)
    return mode


def say_a_take(desk, device):
    desk.start()
    device.speak(spoken("english", 2))
    desk.wait(lambda: not desk.capture.run)
    desk.settle()


def test_timed_takes_label_themselves_and_one_can_be_redone(desk, device, guided):
    first = guided.card.text.text()
    assert guided.card.isVisible()
    assert "market" in first
    assert "Model-written" in guided.card.footnote.text()
    say_a_take(desk, device)
    assert guided.card.text.text().startswith("\u200fبازار")
    assert not desk.panel.speaker.isEnabled()
    desk.press("Shift+R")
    assert (guided.card.text.text(), desk.recordings) == (first, [])
    say_a_take(desk, device)
    say_a_take(desk, device)
    assert [desk.labels(recording) for recording in desk.recordings] == [[(0, 1.5, "en")], [(0, 1.5, "fa")]]
    assert {clip.speaker for clip in desk.context.project.clips()} == {"Ana"}
    assert desk.panel.empty.title.text() == "Session complete"
    assert device.stream.closed
    guided.end_button.click()
    assert "this morning" in guided.card.text.text()


@pytest.mark.parametrize("gain", [1, 0.03])
def test_the_speaker_may_finish_the_sentence(desk, device, guided, gain):
    guided.form.finish_box.setChecked(True)
    sound = np.r_[spoken("english", 3), np.zeros(2 * RATE)]
    sound = gain * (sound + np.random.default_rng(0).normal(0, 0.003, len(sound)))
    desk.start()
    device.speak(sound[: 2 * RATE])
    desk.wait(lambda: guided.card.task.text() == "Finish your sentence")
    device.speak(sound[2 * RATE :])
    desk.wait(lambda: guided.session.position == 1)
    assert 3 < desk.recordings[0].seconds < 4
    assert guided.card.task.text() == "Read aloud"


def test_a_typed_language_is_recorded_heard_and_resumed_in_a_new_window(desk, device, guided, make_window):
    languages = guided.form.languages
    languages.set_chosen(None)
    languages.menu().popup(languages.pos())
    languages.search.setText("French, Upper Valley")
    QTest.keyClick(languages.search, Qt.Key.Key_Return)
    languages.menu().close()
    desk.window.activateWindow()
    desk.wait(desk.window.isActiveWindow)
    say_a_take(desk, device)
    heard = []
    desk.context.player.moved.connect(heard.append)
    desk.press("H")
    desk.wait(lambda: not guided.playing)
    assert heard[-1] == pytest.approx(1.5)
    guided.end_button.click()
    assert not desk.panel.busy
    desk.window.close()

    desk = Desk(make_window("record"))
    desk.workspace.commands["new_recording"].trigger()
    desk.panel.set_mode("guided")
    assert desk.panel.empty.title.text() == "Go on where you stopped"
    assert desk.panel.guided.card.count.text() == "Take 2 of 2"
    say_a_take(desk, device)
    assert [desk.labels(take) for take in desk.recordings] == [[(0, 1.5, "fr")], [(0, 1.5, "upper valley")]]
    assert {clip.speaker for clip in desk.context.project.clips()} == {"Ana"}


def test_a_take_that_is_cut_short_leaves_the_prompt_to_be_done_again(desk, device, guided):
    desk.start()
    device.speak(spoken("english", 1))
    device.unplug()
    desk.wait(lambda: desk.recordings)
    desk.settle()
    assert guided.session.position == 0


def test_the_prompt_stays_large_in_another_theme(guided):
    size = guided.card.text.font().pixelSize()
    for mode in ("dark", "light"):
        theme().set_mode(mode)
        assert guided.card.text.font().pixelSize() == size > 20


def test_own_prompts_are_shown_as_text(desk, guided, tmp_path, monkeypatch):
    (tmp_path / "own.txt").write_text("Why is <b>this</b> not bold?\n", encoding="utf-16")
    monkeypatch.setattr(dialogs, "choose_file", lambda *_: tmp_path / "own.txt")
    guided.form.load_prompts("en")
    desk.settle()
    assert guided.card.text.text() == "\u200eWhy is <b>this</b> not bold?"
    assert (guided.card.task.text(), guided.card.footnote.text()) == ("Answer in your own words", "")


@pytest.mark.parametrize("keep", [False, True])
def test_live_identification_keeps_audio_only_if_asked(desk, device, keep):
    live = desk.panel.live
    desk.panel.set_mode("live")
    live.keep_box.setChecked(keep)
    desk.start()
    for block in np.split(spoken("english", 4), 4):
        device.speak(block)
    desk.wait(lambda: live.headline.text() == "English")
    assert desk.panel.scope.curves.shown[0].labels[0] == "en"
    assert [turn.language for turn in desk.panel.scope.verdicts.segments] == ["en"]
    live.choice.languages.set_chosen(["en", "fr"])
    desk.wait(lambda: set(live.ranking.values) == {"en", "fr"})
    desk.stop()
    assert [recording.seconds for recording in desk.recordings] == [4] * keep
    assert len(list(desk.context.project.folder.rglob("*.wav"))) == keep
