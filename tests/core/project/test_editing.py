from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lingoscope.errors import UsageError
from lingoscope.project.editing import LabelEditor, label_whole
from lingoscope.project.pauses import Pauses, find_pauses
from lingoscope.project.project import Project
from lingoscope.project.records import Label
from lingoscope.segments import Segment
from lingoscope.tiers import TIERS, Interval
from tests import sounds


def shown(editor):
    return [(label.start, label.end, label.language) for label in editor.labels]


def test_a_new_label_cuts_into_old_ones(editor):
    editor.assign(0, 10, "English")
    editor.assign(4, 6, "ES")
    assert shown(editor) == [(0, 4, "en"), (4, 6, "es"), (6, 10, "en")]
    editor.assign(2, 99, "fr")
    assert shown(editor) == [(0, 2, "en"), (2, editor.seconds, "fr")]


def test_move_split_merge_and_snap(editor):
    (left,), (right,) = editor.assign(1, 3, "en"), editor.assign(5, 9, "es")
    editor.move(left.id, 0.5, 7)
    editor.move_boundary(left.id, right.id, 4)
    editor.split(right.id, 6)
    assert shown(editor) == [(0.5, 4, "en"), (4, 6, "es"), (6, 9, "es")]
    editor.snap([right.id], [0.4, 4.2, 7])
    assert shown(editor) == [(0.5, 4.2, "en"), (4.2, 6, "es"), (6, 9, "es")]
    editor.merge([left.id, editor.labels[-1].id])
    assert shown(editor) == [(0.5, 9, "es")]


def test_different_speakers_are_not_merged(project, editor):
    turns = [editor.add_turn(n, n + 2, project.speakers.add(f"P{n}").id)[0] for n in (1, 3)]
    with pytest.raises(UsageError, match="different speakers"):
        editor.merge([turn.id for turn in turns])


def test_suggestions_count_only_once_accepted(project, editor):
    editor.assign(0, 2, "fr")
    editor.suggest(
        [
            Segment(0, 5, "en", confidence=0.9),
            Segment(5, 9, "ca", confidence=0.4),
            Segment(9, 12, "es", confidence=0.7),
        ]
    )
    doubtful, middle, sure = editor.suggestions()
    assert [(s.start, s.language) for s in (doubtful, middle, sure)] == [(5, "ca"), (9, "es"), (2, "en")]
    editor.move(middle.id, 9.5, 12)
    editor.split(middle.id, 11)
    assert [clip.language for clip in project.clips()] == ["fr"]
    editor.set_language([doubtful.id], "es")
    editor.accept([sure.id])
    assert [(clip.start, clip.language) for clip in project.clips()] == [(0, "fr"), (2, "en"), (5, "es")]
    assert project.labels.summaries()[editor.recording.id] == ({"es": 4, "en": 3, "fr": 2}, 2)


def test_many_recordings_are_labelled_and_undone_as_one(project, editor, samples):
    other = project.recordings.add(samples / "french.flac")
    label_whole(project, [editor.recording.id, other.id], "French")
    assert [(clip.language, clip.start, clip.end) for clip in project.clips()] == [("fr", None, None)] * 2
    project.relabel(project.clips()[1], "it")
    assert [clip.language for clip in project.clips()] == ["fr", "it"]
    LabelEditor(project, other.id).undo()
    editor.undo()
    assert project.clips() == []


def test_labels_made_while_recording_are_cut_to_the_take(project):
    take = project.recordings.begin_take("Take", rate=16000)
    editor = LabelEditor(project, take.id)
    editor.assign(0, 5, "en")
    editor.assign(5, 9, "es")
    assert project.clips() == []
    sounds.save(take.path, sounds.silence(2))
    project.recordings.finish_take(take.id)
    assert editor.refresh()
    assert shown(editor) == [(0, 2, "en")]


def every(editor):
    return [label for tier in editor.tiers.values() for label in tier]


times = st.integers(-10, 110).map(lambda tenths: tenths / 10)
EDITS = {
    "assign": lambda e, label, a, b, c: e.assign(a, b, "en" if a < 4 else "es", c),
    "suggest": lambda e, label, a, b, c: e.suggest([Segment(a, b, "fr", c, 0.5)]),
    "move": lambda e, label, a, b, c: e.move(label, a, b),
    "boundary": lambda e, label, a, b, c: e.move_boundary(label, label + 1, a),
    "split": lambda e, label, a, b, c: e.split(label, a),
    "merge": lambda e, label, a, b, c: e.merge([label]),
    "own": lambda e, label, a, b, c: e.assign(a, b, "de", c, 1),
    "clear": lambda e, label, a, b, c: e.unlabel(a, b, c, TIERS[label % 3]),
    "turn": lambda e, label, a, b, c: e.add_turn(a, b, 1 + label % 2, c),
    "voices": lambda e, label, a, b, c: e.suggest_turns([Interval.turn(a, b, "Voice 1", c)]),
    "speaker": lambda e, label, a, b, c: e.set_speaker([label], 1 + int(a) % 2),
    "text": lambda e, label, a, b, c: e.write(a, b, f"“{a}”\n{b}", c),
    "accept": lambda e, label, a, b, c: e.accept([label]),
    "snap": lambda e, label, a, b, c: e.snap([label], [step / 3 for step in range(40)]),
    "delete": lambda e, label, a, b, c: e.delete([label]),
}
steps = st.tuples(
    st.sampled_from([*EDITS, "assign", "assign", "undo"]),
    st.integers(0, 9),
    times,
    times,
    st.sampled_from([None, 0, 1]),
)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(steps, min_size=10, max_size=25))
def test_any_edits_never_overlap_and_can_all_be_undone_and_redone(tmp_path_factory, steps):
    project = Project.create(tmp_path_factory.mktemp("project"))
    path = sounds.save(project.folder / "two.wav", sounds.silence(10), sounds.silence(10), subtype="PCM_16")
    editor = LabelEditor(project, project.recordings.add(path).id)
    for name in "AB":
        project.speakers.add(name)
    states = [[]]
    with project.transaction():
        for name, index, a, b, channel in steps:
            if name == "undo":
                editor.undo()
                states = states[:-1] or states
                assert every(editor) == states[-1]
                continue
            label = every(editor)[index % len(every(editor))].id if every(editor) else 0
            try:
                EDITS[name](editor, label, min(a, b), max(a, b), channel)
            except UsageError:
                assert every(editor) == states[-1]
            states += [every(editor)] * (every(editor) != states[-1])
            assert every(editor) == every(LabelEditor(project, 1))
            assert all(0 <= label.start < label.end <= 10 for label in every(editor))
            assert not any(
                (x.tier, x.row) == (y.tier, y.row) and x.shares_channel(y.channel) and y.start < x.end
                for x, y in combinations(every(editor), 2)
            )
    later = LabelEditor(Project.open(project.folder), editor.recording.id)
    with later.project.transaction():
        for state in states[-2::-1]:
            later.undo()
            assert every(later) == state
        for state in states[1:]:
            later.redo()
            assert every(later) == state


def test_pauses_are_found_in_real_speech(tmp_path):
    path = sounds.save(
        tmp_path / "a.wav", [*sounds.speech("english", 3), *sounds.silence(2), *sounds.speech("spanish", 3)]
    )
    pauses = find_pauses(path)
    assert min(abs(time - 3) for time in pauses.times) < 0.3
    assert min(abs(time - 5) for time in pauses.times) < 0.3
    assert not any(start < 4 < end for start, end in pauses.phrases)
    assert find_pauses(path) == pauses
    assert find_pauses(sounds.save(tmp_path / "b.wav", sounds.silence(2))) == ([], [])


def test_the_next_unlabelled_phrase_wraps_around():
    pauses = Pauses([], [(0, 2), (3, 6), (7, 9)])
    labels = [Label(3, 5, "en"), Label(5, 6, "en", suggested=True), Label(7, 8.9, "es")]
    assert pauses.next_unlabelled(labels, 2) == (5, 6)
    assert pauses.next_unlabelled(labels, 6) == (0, 2)
    assert pauses.next_unlabelled([Label(0, 9, "en")], 0) is None
