"""The worked example is the one in docs/statistics.md. Its figures were worked out on paper."""

import pytest

from lingoscope.statistics import indices
from lingoscope.statistics.passages import Origin, passages_of
from lingoscope.statistics.summary import Statistics
from lingoscope.tiers import Interval

turn = Interval.turn
EXAMPLE = [
    *(turn(0, 30, "Ana"), turn(30, 50, "Ben"), turn(50, 60, "Ana")),
    *(Interval(0, 20, "fr"), Interval(20, 24, "ln"), Interval(24, 30, "fr"), Interval(30, 60, "ln")),
]


def counted(intervals, speech=None, speaker=None):
    return Statistics.of(passages_of(Origin("talk"), intervals, None, speech), speaker)


def switches(found):
    return [(s.after.start, s.kind, s.before.language, s.after.language) for s in found.overall.switches]


def test_the_worked_example():
    found = counted(EXAMPLE)
    overall, ana, ben = found.overall, found.speakers["Ana"], found.speakers["Ben"]
    assert (overall.languages, ana.languages, ben.languages) == (
        {"ln": 34, "fr": 26},
        {"fr": 26, "ln": 14},
        {"ln": 20},
    )
    assert switches(found) == [
        (20, "within", "fr", "ln"),
        (24, "within", "ln", "fr"),
        (30, "between", "fr", "ln"),
    ]
    assert {way: len(own) for way, own in overall.directions.items()} == {("fr", "ln"): 2, ("ln", "fr"): 1}
    assert [m.per_minute(len(m.switches)) for m in (overall, ana, ben)] == [3, 3, 3]
    assert [stretch.seconds for stretch in overall.stretches] == [20, 4, 6, 30]
    assert [stretch.seconds for stretch in ana.stretches] == [20, 4, 6, 10]
    assert overall.lengths("ln") == {"mean": 17, "median": 17, "shortest": 4, "longest": 30}
    assert [m.m_index for m in (overall, ana, ben)] == pytest.approx([1768 / 1832, 728 / 872, 0])
    assert [m.i_index for m in (overall, ana, ben)] == pytest.approx([3 / 59, 3 / 39, 0])
    assert [overall.burstiness, ana.burstiness, ben.burstiness] == pytest.approx(
        [-0.0999, -0.1684, None], abs=1e-4
    )
    assert counted(EXAMPLE, speaker="Ben").overall == ben


def test_the_indices_reach_their_ends():
    assert [indices.m_index(each) for each in ([5, 5, 5], [9, 0], [])] == pytest.approx([1, 0, None])
    assert indices.m_index([2, 1, 1]) == pytest.approx(5 / 6)
    assert [indices.i_index(*each) for each in ((9, 10), (0, 10), (0, 1), (4, 10, 2))] == [1, 0, None, 0.5]
    assert indices.burstiness([3, 3, 3]) == -1
    assert indices.burstiness([1] * 999 + [1e6]) > 0.9


def test_pauses_are_left_out_on_each_channel():
    found = counted([Interval(0, 10, "fr", 0), Interval(0, 10, "ln", 1)], {0: [(0, 2), (7, 12)], 1: [(3, 4)]})
    assert found.overall.languages == {"fr": 5, "ln": 1}


def test_an_interjection_does_not_hide_a_switch_within_the_turn():
    own = [Interval(0, 5, "fr", speaker="Ana"), Interval(5, 9, "ln", speaker="Ana")]
    found = counted([*own, Interval(4, 6, "en", speaker="Ben")])
    assert switches(found) == [(4, "between", "fr", "en"), (5, "within", "fr", "ln")]
    assert found.overall.seconds == 11


@pytest.mark.parametrize("offset", [-0.3, 0, 0.3])
@pytest.mark.parametrize("gap", [0, 1])
def test_tiers_that_change_at_nearly_the_same_time_make_one_switch(offset, gap):
    change = 10 + offset
    found = counted(
        [turn(0, 10, "Ana"), turn(10 + gap, 20, "Ben"), Interval(0, change, "fr"), Interval(change, 20, "ln")]
    )
    assert [switch[1:] for switch in switches(found)] == [("between", "fr", "ln")]
    assert list(found.speakers) == ["Ana", "Ben"]


def test_one_short_word_is_a_stretch():
    found = counted([turn(0, 9, "Ana"), Interval(0, 4, "fr"), Interval(4, 4.2, "ln"), Interval(4.2, 9, "fr")])
    assert found.overall.count("within") == 2


def test_no_switch_is_counted_across_what_has_no_label_or_across_recordings():
    assert not switches(counted([Interval(0, 5, "fr"), Interval(16, 20, "ln")]))
    assert not switches(counted([turn(0, 9, "Ana"), Interval(0, 3, "fr"), Interval(6, 9, "ln")]))
    assert switches(counted([Interval(0, 5, "fr"), Interval(6, 9, "ln")])) == [(6, "unmarked", "fr", "ln")]
    both = [
        p for name, code in ("af", "bl") for p in passages_of(Origin(name), [Interval(0, 5, code)], "Ana")
    ]
    found = Statistics.of(both)
    assert (found.overall.switches, found.speakers["Ana"].i_index, len(found.recordings)) == ([], 0, 2)
