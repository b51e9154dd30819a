"""Languages, speakers and text as independent tiers."""

import pytest

from lingoscope.errors import UsageError
from lingoscope.project.editing import label_whole
from lingoscope.segments import Segment
from lingoscope.tiers import SPEAKER, TEXT, Interval, to_segments


@pytest.fixture
def people(project):
    return [project.speakers.add(name).id for name in "AB"]


def heard(project):
    return [(s.start, s.end, s.language, s.speaker) for s in project.segments(1)]


def voices(*turns):
    return [Interval.turn(*turn) for turn in turns]


def test_overlapping_speakers_both_keep_their_time(project, editor, people):
    editor.assign(0, 10, "fr")
    editor.add_turn(0, 6, people[0])
    editor.add_turn(4, 12, people[1])
    editor.assign(5, 7, "en", speaker_id=people[1])
    assert heard(project) == [
        (0, 6, "fr", "A"), (4, 5, "fr", "B"), (5, 7, "en", "B"), (7, 10, "fr", "B"), (10, 12, "", "B"),
    ]  # fmt: skip
    editor.assign(6, 8, "de")
    assert heard(project)[2:5] == [(5, 6, "en", "B"), (6, 7, "de", "B"), (7, 8, "de", "B")]


def test_a_turn_on_one_channel_takes_that_channel_and_the_rest_is_the_usual_speakers():
    intervals = [Interval(0, 3, "en"), Interval.turn(1, 2, "B", 1)]
    assert to_segments(intervals, "A") == [
        Segment(0, 1, "en", speaker="A"),
        Segment(1, 2, "en", 1, speaker="B"),
        Segment(2, 3, "en", speaker="A"),
    ]


def test_text_does_not_lengthen_a_turn():
    intervals = [Interval(0, 5, "en"), Interval(0, 4, "hello", None, TEXT, "A")]
    assert [(s.end, s.speaker) for s in to_segments(intervals)] == [(4, "A"), (5, None)]
    assert to_segments([*intervals, Interval.turn(0, 3, "A")])[0].end == 3


def test_editing_languages_leaves_speakers_and_text_alone(project, editor, people):
    editor.add_turn(2, 8, people[0])
    editor.write(1, 9, "one sentence")
    others = editor.tiers[SPEAKER] + editor.tiers[TEXT]
    editor.delete([label.id for label in editor.suggest([Segment(0, 5, "en"), Segment(5, 7, "es")])])
    editor.assign(3, 4, "fr")
    editor.unlabel(0, 20)
    label_whole(project, [1], "de")
    editor.refresh()
    assert editor.tiers[SPEAKER] + editor.tiers[TEXT] == others


def test_clips_are_the_intersection_without_slivers_and_pauses(project, editor, people):
    editor.assign(0, 5.1, "fr")
    editor.assign(5.1, 14, "en")
    for start, end, who in ((0, 5, 0), (5, 8, 1), (8.5, 12, 0)):
        editor.add_turn(start, end, people[who])
    project.relabel(project.clips()[2], "de")
    assert [(c.start, c.end, c.language, c.speaker) for c in project.clips()] == [
        (0, 5, "fr", "A"), (5.1, 8, "en", "B"), (8.5, 12, "de", "A"), (12, 14, "en", None),
    ]  # fmt: skip


def test_text_is_never_doubled_or_cut(editor):
    (text,) = editor.write(0, 10, "bonjour à tous mes amis")
    assert [(s.start, s.value) for s in editor.split(text.id, 4)] == [(0, "bonjour à"), (4, "tous mes amis")]
    assert editor.merge([text.id]) == [text]
    assert [(s.start, s.end) for s in editor.write(8, 12, "more")] == [(10, 12)]
    with pytest.raises(UsageError, match="has text already"):
        editor.write(2, 3, "over it")
    editor.unlabel(5, 20, tier=TEXT)
    assert editor.tiers[TEXT] == [text]
    assert editor.set_text(text.id, " ") == editor.tiers[TEXT] == []


def test_naming_one_turn_names_its_whole_voice(project, editor, people):
    first, second, _ = editor.suggest_turns(voices((0, 4, "Voice 1"), (4, 8, "Voice 2"), (8, 12, "Voice 1")))
    assert (editor.accept([first.id]), heard(project)) == ([], [])
    editor.set_speaker([first.id], people[0])
    assert heard(project) == [(0, 4, "", "A"), (8, 12, "", "A")]
    editor.set_speaker([first.id], people[1])
    assert heard(project) == [(0, 4, "", "B"), (8, 12, "", "A")]
    assert editor.suggestions(SPEAKER) == [second]


def test_a_voice_that_is_labelled_already_is_offered_as_that_speaker(project, editor, people):
    editor.add_turn(0, 3, people[1])
    offered = editor.suggest_turns(voices((0, 4, "Voice 1"), (4, 8, "Voice 2"), (8, 12, "Voice 1")))
    assert [(s.start, s.speaker_id) for s in offered] == [(3, people[1]), (4, None), (8, people[1])]


def test_an_unknown_language_is_reviewed_first_and_never_accepted(project, editor):
    unknown, known = editor.suggest(
        [Segment(0, 5, "fr", confidence=0.3), Segment(5, 9, "und", confidence=0.9)]
    )
    editor.accept([unknown.id, known.id])
    assert (editor.suggestions(), [clip.language for clip in project.clips()]) == ([unknown], ["fr"])
    editor.set_language([unknown.id], "mdw")
    assert [clip.language for clip in project.clips()] == ["fr", "mdw"]
