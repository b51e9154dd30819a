import numpy as np
import pytest
from pyannote import core
from pyannote.metrics.identification import IdentificationErrorRate

from lingoscope.metrics.timeline import TimelineError, boundary_errors, timeline_error
from lingoscope.segments import Segment


def random_timeline(random, channels):
    edges = [np.sort(random.uniform(0, 60, 16)).reshape(-1, 2) for _ in range(channels)]
    return [Segment(start, end, random.choice(["en", "es", "fr"])) for start, end in np.concatenate(edges)]


def annotation(segments):
    made = core.Annotation()
    for track, segment in enumerate(segments):
        made[core.Segment(segment.start, segment.end), track] = segment.language
    return made


@pytest.mark.parametrize("channels", [1, 2])
def test_errors_equal_pyannotes_and_add_up_over_recordings(channels):
    random, metric, total = np.random.default_rng(0), IdentificationErrorRate(), TimelineError()
    for _ in range(5):
        truth, found = random_timeline(random, channels), random_timeline(random, channels)
        metric(annotation(truth), annotation(found), uem=core.Timeline([core.Segment(0, 60)]))
        total += timeline_error(truth, found)
    expected = [metric[name] for name in ("total", "confusion", "missed detection", "false alarm")]
    assert [total.total, total.confused, total.missed, total.false_alarm] == pytest.approx(expected)
    assert total.rate == pytest.approx(abs(metric))


def test_wrong_share_leaves_out_time_that_was_not_heard_as_speech():
    error = timeline_error([Segment(0, 10, "en")], [Segment(2, 8, "en"), Segment(8, 11, "es")])
    assert (error.wrong_share, error.rate) == (0.25, 0.5)


def test_a_change_found_anywhere_in_the_true_pause_has_no_error():
    truth = [Segment(0, 4, "en"), Segment(5, 9, "es"), Segment(9, 12, "en")]
    found = [Segment(0, 4.5, "en"), Segment(4.5, 7, "es"), Segment(7.5, 9.3, "es"), Segment(9.3, 12, "en")]
    assert boundary_errors(truth, found) == pytest.approx([0, 0.3])
    assert boundary_errors(truth, found[:1]).tolist() == [np.inf] * 2
