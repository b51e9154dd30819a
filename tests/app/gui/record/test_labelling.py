"""Labelling one recording with mouse and keys."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from lingoscope.segments import Segment
from lingoscope_app.gui.record.palette import PaletteDialog
from tests import sounds
from tests.plots import color_at


def test_drag_digit_move_split_merge_delete_and_undo(user):
    user.drag(2, 10.2, user.page.stack.waveform)
    user.press("1")
    assert user.labels == [(2, 10.4, "en")], "the end snaps to the pause"
    user.drag(12, 19)
    user.press("2")
    user.drag(user.session.labels[-1].start, 10.5)
    user.drag(10.4, 8)
    assert user.labels == [(2, 8, "en"), (8, 19, "es")], "a shared boundary moves for both"
    user.drag(8.1, 9, modifier=Qt.KeyboardModifier.AltModifier)
    user.drag(5)
    user.drag(5, 4)
    assert user.labels == [(1, 7, "en"), (9, 19, "es")]
    user.drag(16, lane=user.page.stack.waveform)
    user.press("S", "1")
    assert user.labels == [(1, 7, "en"), (9, 16, "es"), (16, 19, "en")]
    user.press("Up", "M", "Up", "Del")
    assert user.labels == [(9, 19, "es")]
    user.press(*["Ctrl+Z"] * 12)
    assert user.labels == []
    user.press(*["Ctrl+Shift+Z"] * 12)
    assert user.labels == [(9, 19, "es")]


def test_a_whole_recording_is_labelled_phrase_by_phrase_with_digits_alone(user, qtbot):
    user.press("N")
    while user.axis.selection and not user.session.chosen:
        user.press("1" if user.axis.selection[0] < 10 else "2")
    user.settle()
    assert user.told == "All the speech is labelled."
    assert len(user.played) == len(user.labels) > 5
    assert user.project.labels.summaries()[1].seconds.keys() == {"en", "es"}
    assert max(end for _, end, language in user.labels if language == "en") == 10.4
    qtbot.waitUntil(lambda: user.workspace.list.chosen[0].details == "Spanish, English", timeout=60_000)


def test_digits_label_as_playback_goes(user):
    user.held = True
    user.press("Space")
    for seconds, key in ((0.6, "1"), (11.1, "2"), (16.9, "0"), (19, "1"), (19.5, "Space")):
        user.window.context.player.moved.emit(seconds)
        user.press(key)
    assert user.labels == [(0, 10.4, "en"), (10.4, 16.9, "es"), (19, 19.5, "en")]


def test_a_growing_label_is_saved_as_it_goes_and_undone_at_once(user):
    user.held = True
    user.press("Space", "1")
    for seconds in (1.5, 3, 4.5):
        user.window.context.player.moved.emit(seconds)
        assert user.labels == [(0, seconds, "en")]
    user.press("Space", "Ctrl+Z")
    assert user.labels == []


def test_suggestions_are_reviewed_from_the_least_certain(user):
    user.session.editor.suggest(
        [
            Segment(0, 6, "en", confidence=0.9),
            Segment(6, 10, "ca", confidence=0.3),
            Segment(12, 20, "es", confidence=0.6),
            Segment(21, 22, "it", confidence=0.5),
        ]
    )
    user.session.show_edit([])
    assert user.project.clips() == []
    assert [label.language for label in user.page.suggestions.queue.labels] == ["ca", "it", "es", "en"]
    user.press("U", "1", "Del", "Return")
    user.settle()
    assert user.played == [(6, 10), (21, 22), (12, 20), (0, 6)]
    assert user.labels == [(0, 6, "en?"), (6, 10, "en"), (12, 20, "es")]
    suggested, accepted = (color_at(user.page.lane, seconds, 0.1) for seconds in (5, 9))
    assert suggested != accepted
    user.press("Ctrl+Return")
    assert len(user.project.clips()) == 3


def test_a_model_suggests_only_where_there_is_no_label(user, samples):
    from lingoscope.segments import Clip
    from lingoscope.training.train import train

    clips = [Clip(samples / "english.flac", "en"), Clip(samples / "spanish.flac", "es")]
    model = train(clips, method="gmm", settings={"components": 2, "iterations": 2})
    user.page.suggestions.model_chooser.set_key(str(user.project.models.add(model, "Mine").path))
    user.drag(0, 6)
    user.press("2", "Esc", "G")
    user.settle()
    assert user.labels[0] == (0, 6, "es")
    assert {language[-1] for *_, language in user.labels[1:]} == {"?"}
    assert user.session.chosen == user.session.editor.suggestions()[:1]
    assert len(user.project.clips()) == 1


def test_a_free_digit_asks_for_its_language_and_labels_the_selection(user):
    user.drag(2, 8)
    user.press("3")
    dialog = user.dialog(PaletteDialog)
    QTest.keyClicks(dialog.fields[2], "FARSI")
    dialog.accept()
    assert user.labels == [(2, 8, "fa")]
    assert user.project.setting("languages") == ["en", "es", "fa"]


def test_channels_are_labelled_apart(make_user, tmp_path):
    user = make_user(
        sounds.save(tmp_path / "call.wav", sounds.speech("english", 6), sounds.speech("spanish", 6))
    )
    user.choose("snapping")
    user.press("1")
    user.page.channel.activated.emit(2)
    user.drag(2, 4, user.page.stack.waveform)
    user.press("2")
    assert user.labels == [(0, 6, "en"), (0, 2, "en"), (2, 4, "es"), (4, 6, "en")]
    assert [label.channel for label in user.session.labels] == [0, 1, 1, 1]
    user.drag(3, height=0.25)
    assert [label.channel for label in user.session.chosen] == [0]


def test_a_label_can_be_clicked_before_the_sound_is_read_and_beyond_its_end(user):
    (label,) = user.session.editor.assign(12, 14, "es")
    recording = user.session.recording
    user.page.show_recording(None)
    user.page.show_recording(recording)
    user.drag(13)
    assert user.page.stack.sound is None
    assert user.session.chosen == [label]
    user.settle()
    user.axis.reset(5)
    user.session.select([label])
    assert user.session.chosen == []


def test_a_correction_renews_the_other_suggestions_and_is_undone_with_them(user):
    user.session.editor.suggest(
        [Segment(a, b, "ca", confidence=0.5) for a, b in ((0, 6), (11, 18), (20, 27))]
    )
    user.session.show_edit([])
    before = user.labels
    user.drag(14)
    user.press("2")
    user.settle()
    assert [language for *_, language in user.labels] == ["en?", "es", "es?"]
    assert not user.session.editor.between(6, 11), "what had no suggestion gets none"
    user.press("Ctrl+Z")
    assert user.labels == before


def test_a_language_that_the_model_lacks_is_left_out_only_on_request(user):
    user.workspace.digits.save(["en", "mdw"])
    user.choose("suggest")
    assert (user.labels, "does not know Mboshi" in user.told) == ([], True)
    user.window.notice.offer_button.click()
    user.settle()
    assert user.labels[0][2] == "en?"
