import json
import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt

import lingoscope
from lingoscope.annotations.formats import read_tiers
from lingoscope.decision.result import Result
from lingoscope.segments import Clip
from lingoscope_app.gui.identify.wording import explanation, headline
from lingoscope_app.gui.theme import theme
from lingoscope_app.gui.widgets import dialogs
from tests.plots import color_at, drag
from tests.sounds import not_speech, save, silence, speech


@pytest.fixture(scope="module")
def french_then_russian(tmp_path_factory):
    samples = np.r_[silence(2), speech("french", 8), speech("russian", 6)]
    return save(tmp_path_factory.mktemp("speech") / "two.wav", samples)


def test_a_switch_shows_in_the_verdict_and_in_every_lane(opened, french_then_russian):
    view = opened(french_then_russian)
    assert view.verdict.headline.text() == "French and Russian"
    assert view.verdict.shares.values == pytest.approx({"fr": 8 / 14, "ru": 6 / 14}, abs=0.08)
    assert view.verdict.ranking.rows[0][0] == "fr"
    assert [segment.language for segment in view.timeline.segments] == ["fr", "ru"]
    assert view.timeline.segments[1].start == pytest.approx(10, abs=1)
    assert [color_at(view.timeline, t) for t in (8, 15)] == [*map(theme().language_color, ("fr", "ru"))]
    assert {"fr", "ru"} <= set(view.curves.named)
    assert view.curves.value_at(5).startswith("French")
    assert view.curves.value_at(14).startswith("Russian")
    waveform, spectrogram = view.stack.waveform, view.stack.spectrogram
    assert (waveform.value_at(1).split("  ")[0], waveform.value_at(5).split("  ")[0]) == (
        "No speech",
        "Speech",
    )
    assert spectrogram.shown.at(1).max() == 0 < spectrogram.shown.at(5).max()
    assert view.bands.shown.at(1).max() < -150 < view.bands.shown.at(5).min()


def test_a_dragged_stretch_gets_its_own_verdict_and_the_timeline_exports(
    opened, french_then_russian, window, settle, qtbot, tmp_path, monkeypatch
):
    view = opened(french_then_russian)
    drag(view.stack.spectrogram, 10.5, 15.5)
    settle(window)
    assert view.axis.selection == pytest.approx((10.5, 15.5), abs=0.05)
    assert view.selection.headline.text() == "Russian"
    assert view.selection.result.duration == pytest.approx(5, abs=0.05)
    assert view.verdict.result.language == "fr"
    qtbot.keyClick(view.stack.spectrogram.plot, Qt.Key_Escape)
    assert view.selection.isHidden()

    monkeypatch.setattr(dialogs, "choose_save_path", lambda *_: tmp_path / "turns.json")
    window.context.actions["export_json"].trigger()
    settle(window)
    assert [s["language"] for s in json.loads((tmp_path / "turns.json").read_text())["segments"]] == [
        "fr",
        "ru",
    ]

    monkeypatch.setattr(dialogs, "choose_save_path", lambda *_: tmp_path / "turns.TextGrid")
    monkeypatch.setattr(dialogs, "choose_file", lambda *_: tmp_path / "turns.TextGrid")
    for name in ("export_textgrid", "export_tier"):
        window.context.actions[name].trigger()
        settle(window)
    assert [tier.name for tier in read_tiers(tmp_path / "turns.TextGrid")] == ["language", "language 2"]


def test_candidates_change_the_verdict_as_they_do_the_command(opened, samples, window, settle, fast_model):
    view = opened(samples / "italian.flac")
    assert view.verdict.headline.text() == "Italian"
    window.current.language_chooser.set_chosen(["ja", "vi"])
    settle(window)
    assert view.verdict.result == lingoscope.identify(
        samples / "italian.flac", model=fast_model, languages="ja,vi"
    )
    assert view.verdict.headline.text() == "Another language"
    assert view.verdict.explanation.text() == view.verdict.result.reason


def test_each_channel_of_a_call_has_its_row(opened, tmp_path):
    view = opened(save(tmp_path / "call.wav", speech("french", 5), speech("russian", 5)))
    assert {channel: row[0].language for channel, row in view.timeline.rows.items()} == {0: "fr", 1: "ru"}
    assert {"fr", "ru"} <= set(view.curves.named)
    view.curves.channel.setCurrentText("Channel 2")
    assert view.curves.value_at(3).startswith("Russian")


@pytest.mark.parametrize(
    "samples_of", [lambda: not_speech("ring", 6), lambda: silence(1), lambda: np.ones(1)]
)
def test_sound_without_speech_gets_no_language(opened, tmp_path, samples_of):
    view = opened(save(tmp_path / "sound.wav", samples_of()))
    assert view.verdict.headline.text() == "No speech"
    assert view.timeline.placeholder == "No speech"


def test_the_picture_comes_first_and_listening_can_be_stopped_and_tried_again(
    window, samples, qtbot, settle, fast_model, monkeypatch
):
    go_on, score = threading.Event(), fast_model.score
    monkeypatch.setattr(fast_model, "score", lambda utterance: go_on.wait(100) and score(utterance))
    window.open_paths([samples / "french.flac"])
    view = window.current.recording
    qtbot.waitUntil(lambda: bool(view.stack.spectrogram.shown and view.verdict.progress.job), timeout=100_000)
    assert view.verdict.result is None
    view.verdict.progress.cancel_button.click()
    go_on.set()
    settle(window)
    assert view.verdict.headline.text() == "Stopped"
    view.retry_button.click()
    settle(window)
    assert view.verdict.headline.text() == "French"


def test_only_the_last_of_several_files_opened_in_a_rush_is_shown(window, opened, samples, qtbot):
    for name in ("english", "italian"):
        window.open_paths([samples / f"{name}.flac"])
        qtbot.wait(30)
    view = opened(samples / "russian.flac")
    assert (view.verdict.result.language, view.axis.duration) == ("ru", view.verdict.result.duration)


def test_closing_in_mid_work_leaves_no_thread(window, tmp_path, qtbot):
    window.open_paths([save(tmp_path / "long.wav", np.tile(speech("french"), 30))])
    view = window.current.recording
    qtbot.waitUntil(lambda: bool(view.timeline.segments), timeout=100_000)
    assert view.findings is None
    assert view.curves.shown
    workers = [job.worker for job in window.context.jobs.active]
    window.close()
    assert workers
    assert not any(worker.is_alive() for worker in workers)


def test_another_workspace_can_ask_for_a_stretch_a_model_and_two_curves(window, samples, settle, tmp_path):
    clips = [Clip(samples / f"{name}.flac", name) for name in ("french", "italian", "russian")]
    small = {"components": 2, "trigram_states": 3, "iterations": 2}
    lingoscope.train(clips, method="gmm+trigram", settings=small).save(tmp_path / "fused.lingomodel")
    model = str(tmp_path / "fused.lingomodel")
    window.context.identify(samples / "french.flac", start=2, end=5, model=model, compare=("ru", "it"))
    settle(window)
    view = window.current.recording
    assert (view.axis.selection, view.selection.result.duration) == ((2, 5), 3)
    assert view.curves.shown[0].labels[:2] == ("ru", "it")
    whole = view.curves.shown[0].values
    assert view.curves.part.count() == 3
    view.curves.part.setCurrentIndex(2)
    assert not np.array_equal(view.curves.shown[0].values, whole)
    own = view.diagnostics.view.lanes
    assert any(lane.isVisible() for lane in own)
    window.current.model_chooser.set_key("fast")
    settle(window)
    assert not any(lane.isVisible() for lane in own)
    assert view.verdict.result.language == "fr"


@pytest.mark.parametrize(
    ("shares", "title", "ending"),
    [
        ({"de": 1.0}, "German", "throughout, with over 99% confidence."),
        ({"de": 0.9, "en": 0.1}, "Mostly German", "English is also heard."),
        ({"de": 0.5, "en": 0.3, "fr": 0.2}, "3 languages", "English and French are also heard."),
        (
            dict.fromkeys(["de", "en", "fr", "it", "ru"], 0.2),
            "5 languages",
            "French and 2 others are also heard.",
        ),
    ],
)
def test_wording(shares, title, ending):
    result = Result("a.wav", "ok", "de", 0.999, {"de": 0.999, "en": 0.001}, shares)
    assert headline(result) == title
    assert explanation(result).endswith(ending)
