"""The speaker and text lanes, with mouse and keys."""

import numpy as np
import pytest
from PySide6.QtTest import QTest

from lingoscope.display.figure_size import FigureSize
from lingoscope.errors import UsageError
from lingoscope.progress import Monitor
from lingoscope.segments import Segment
from lingoscope.tiers import SPEAKER, TEXT, Interval
from lingoscope_app.gui.project.speakers import SpeakerDialog
from tests import sounds
from tests.plots import color_at


def test_speakers_are_labelled_with_digits_and_may_overlap(user):
    user.choose("snapping")
    user.drag(2, 8)
    user.press("1", "K", "1")
    user.name_speaker("Ann")
    user.drag(7, 12, user.page.stack.waveform)
    user.press("2")
    user.name_speaker("Ben")
    assert user.tier(SPEAKER) == [(2, 8, "Ann"), (7, 12, "Ben")]
    user.press("Esc")
    lane = user.page.lanes[SPEAKER]
    assert (
        color_at(lane, 6, 0.6)
        == user.page.cast.color(1)
        != color_at(lane, 11, 0.2)
        == user.page.cast.color(2)
    )
    user.drag(6, 9, height=0.8)
    user.press("0")
    assert user.tier(SPEAKER) == [(2, 8, "Ann"), (9, 12, "Ben")], "only the row of the drag is cleared"
    user.drag(10, height=0.8)
    user.press("1", "K")
    assert user.tier(SPEAKER) == [(2, 8, "Ann"), (9, 12, "Ann")]
    assert user.labels == [(2, 8, "en")]


def test_speakers_are_marked_as_playback_goes_and_their_boundary_moves_for_both(user):
    for name in ("Ann", "Ben"):
        user.page.cast.add(user.project.speakers.add(name).id)
    user.held = True
    user.press("K", "Space")
    for seconds, key in ((0.6, "1"), (11.1, "2"), (16, "Space")):
        user.window.context.player.moved.emit(seconds)
        user.press(key)
    assert user.tier(SPEAKER) == [(0, 10.4, "Ann"), (10.4, 16, "Ben")]
    user.drag(10.4, 8, height=0.3)
    assert user.tier(SPEAKER) == [(0, 8, "Ann"), (8, 16, "Ben")]


def test_each_voice_is_named_once(user):
    turns = [(0, 2, "Voice 1"), (2, 9, "Voice 2"), (9, 14, "Voice 1"), (14, 16, "Voice 2")]
    user.session.editor.suggest_turns([Interval.turn(*turn) for turn in turns])
    user.session.show_edit([])
    user.press("K", "Ctrl+Return")
    assert user.told.startswith("Left 2 voices without a name.")
    user.press("U", "Return")
    user.name_speaker("Ann")
    user.press("2")
    user.name_speaker("Ben")
    assert user.played == [(2, 9), (9, 14)]
    assert user.tier(SPEAKER) == [(0, 2, "Ben"), (2, 9, "Ann"), (9, 14, "Ben"), (14, 16, "Ann")]


def test_speakers_are_found_and_a_bilingual_stays_one_voice(make_user, tmp_path):
    parts = [sounds.speech(name, 6) for name in ("english", "italian", "spanish")]
    user = make_user(sounds.save(tmp_path / "talk.wav", np.concatenate(parts)))
    user.page.suggestions.speaker_count.show_value(2)
    user.press("Shift+G")
    user.settle()
    assert sorted(turn.value for turn in user.page.suggestions.queue.labels) == ["Voice 1", "Voice 2"]
    user.drag(3, height=0.3)
    user.press("1")
    user.name_speaker("Ann")
    assert [any(a < time < b for a, b, _ in user.tier(SPEAKER)) for time in (3, 9, 15)] == [True, False, True]


def test_text_is_typed_on_its_lane_and_a_speaker_is_chosen_for_a_segment(user):
    user.drag(2, 8)
    user.press("1", "T")
    QTest.keyClicks(user.page.text_box, '1 "sum" <b>')
    user.press("Shift+Return", "Backspace", "Shift+Return")
    user.page.text_box.insertPlainText("فارسی")
    user.press("Return")
    assert (user.page.lanes[TEXT].plot.hasFocus(), user.page.text_box.isVisible()) == (True, False)
    user.page.segment_panel.end.setFocus()
    user.page.segment_panel.end.selectAll()
    QTest.keyClicks(user.page.segment_panel.end, "9")
    user.press("Return")
    box = user.page.segment_panel.speaker
    box.setCurrentIndex(box.count() - 1)
    box.activated.emit(box.currentIndex())
    user.dialog(SpeakerDialog).accept()
    assert user.tier(TEXT) == [(2, 9, '1 "sum" <b>\nفارسی')]
    assert (user.tier(SPEAKER), user.labels) == ([(2, 9, "Speaker 1")], [(2, 8, "en")])


def test_phrases_are_transcribed_one_after_another(user):
    user.drag(0.2, lane=user.page.lanes[TEXT])
    user.press("N", "T")
    for words in ("first", "second"):
        QTest.keyClicks(user.page.text_box, words)
        user.press("Return")
    user.press("Esc")
    assert [text for *_, text in user.tier(TEXT)] == ["first", "second"]
    assert len(user.played) == 3


def test_text_is_saved_as_it_is_typed_and_undone_at_once(user):
    user.press("1", "T")
    for words in ("one", " two"):
        QTest.keyClicks(user.page.text_box, words)
        user.page.text_box.save()
    assert user.tier(TEXT) == [(0, 27.9, "one two")]
    user.press("Esc", "Ctrl+Z")
    assert (user.tier(TEXT), user.labels) == ([], [(0, 27.9, "en")])


def test_text_being_typed_is_saved_when_the_window_closes(user):
    user.press("1", "T")
    QTest.keyClicks(user.page.text_box, "last words")
    user.window.close()
    assert user.tier(TEXT) == [(0, 27.9, "last words")]


def test_an_unknown_language_needs_a_digit(user):
    user.session.editor.suggest([Segment(0, 6, "en", confidence=0.4), Segment(6, 10, "und", confidence=0.9)])
    user.session.show_edit([])
    user.press("U", "Return")
    assert "does not know this language" in user.told
    user.press("Ctrl+Return")
    assert user.labels == [(0, 6, "en"), (6, 10, "und?")]
    user.press("U", "2")
    assert user.labels == [(0, 6, "en"), (6, 10, "es")]


def test_no_figure_shows_a_speaker_who_withheld_consent(user):
    user.session.editor.add_turn(5, 15, user.project.speakers.add("Maria", consent="withheld").id)
    user.session.show_edit([])
    stack, size = user.page.stack, FigureSize.parse("1600x900")
    with pytest.raises(UsageError, match="Speakers lane shows a speaker who withheld"):
        stack.figure(size)
    stack.set_shown(user.page.lanes[SPEAKER], False)
    assert b"Maria" not in stack.figure(size).prepare(Monitor()).vector(".svg")
