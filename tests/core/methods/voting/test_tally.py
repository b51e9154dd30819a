import numpy as np
import pytest
from scipy.stats import binom

from lingoscope.evidence import DiagnosticTrack, Evidence
from lingoscope.methods.voting.confidence import calibrate
from lingoscope.methods.voting.inputs import extended
from lingoscope.methods.voting.projection import WindowCurve, majority_chance, votes_needed
from lingoscope.methods.voting.running import RunningTally
from lingoscope.methods.voting.stopping import ChiSquaredStop
from lingoscope.methods.voting.tally import (
    DONT_KNOW,
    plurality,
    window_outcomes,
    window_seconds,
    window_votes,
)
from lingoscope.progress import Monitor


def independent_votes(accuracy, count, label):
    return np.where(np.random.default_rng(label).random(count) < accuracy, label, 1 - label)


def test_a_tie_or_a_narrow_lead_is_dont_know():
    counts = np.array([[4, 3, 3], [4, 4, 2], [0, 0, 0], [1, 1, 8]])
    assert plurality(counts).tolist() == [0, DONT_KNOW, DONT_KNOW, 2]
    assert plurality(counts, lead=0.1).tolist() == [DONT_KNOW, DONT_KNOW, DONT_KNOW, 2]


def test_windows_have_the_papers_lengths():
    assert [window_seconds(votes) for votes in (40, 120, 181)] == [1.725, 3.725, 5.25]
    assert window_votes(3.725) == 120


def test_the_votes_at_each_end_hear_only_that_end():
    frames = extended(np.arange(1200.0)[:, None], 90)
    assert len(frames) == 1200 + 87 and frames[:90].max() < 600 < frames[-90:].min()


def test_windows_do_not_span_two_runs():
    runs = [np.array([0, 0, 1, 1]), np.array([0]), np.array([0, 0])]
    assert window_outcomes(runs, 0, 2, 2).tolist() == [2, 1, 1]


@pytest.mark.parametrize(("accuracy", "published"), [(0.60, 181), (0.65, 81), (0.70, 51), (0.75, 41)])
def test_the_projection_against_scipy_and_figure_3(accuracy, published):
    for spare in (0, 1):
        first = next(n for n in range(1, 999, 2) if binom.sf(n // 2 + spare, n, accuracy) >= 0.995)
        assert votes_needed(accuracy, spare=spare) == first
    assert round(majority_chance(accuracy, published, spare=1), 3) >= 0.995
    assert -2 <= published - votes_needed(accuracy, spare=1) <= 10


@pytest.mark.parametrize(("accuracy", "needed"), [(0, None), (0.5, None), (0.501, None), (1, 1)])
def test_the_projection_at_its_ends(accuracy, needed):
    assert votes_needed(accuracy) == needed


def test_only_independent_votes_follow_the_projection():
    votes = [independent_votes(0.65, 100_000, label) for label in (0, 1)]
    free = WindowCurve.measure([[run] for run in votes], 0.75, Monitor())
    for point in free.points:
        assert point.worst == pytest.approx(point.projected, abs=0.01)
    sticky = WindowCurve.measure([[np.repeat(run[:20_000], 3)] for run in votes], 0.75, Monitor())
    assert sticky.measured_seconds() > 1.5 * sticky.projected_seconds()
    assert WindowCurve.from_json(sticky.to_json()) == sticky
    assert sticky.at(11) is None


def test_calibration_matches_the_error_rate_and_prices_a_switch():
    scores = [
        np.split(np.eye(2)[np.repeat(independent_votes(0.62, 6000, label), 20)], 1000) for label in (0, 1)
    ]
    calibration = calibrate(scores)
    chances = calibration.probabilities(np.sum(scores[0], axis=1) * 0.025, np.full(1000, 3.0))
    decided = chances[:, 0] != chances[:, 1]
    assert chances[decided].max(axis=1).mean() == pytest.approx((chances[decided, 0] > 0.5).mean(), abs=0.04)
    assert 1.5 <= calibration.switch_cost / calibration.turn_inverse_temperature <= 3


def test_training_stops_when_chi_squared_has_ceased_to_rise_and_wrong_votes_do_not_count():
    truth = np.repeat([0, 1], 10)

    def held_out(weights):
        return np.eye(2)[np.where(np.arange(20) % 10 < weights["right"], truth, 1 - truth)], truth

    stop = ChiSquaredStop(held_out, most=99, patience=2, monitor=Monitor())
    assert [stop(1.0, {"right": right}) for right in (6, 8, 0, 7)] == [True, True, True, False]
    assert (stop.best.iteration, stop.best.chi_squared) == (2, pytest.approx(0.36))


def test_the_running_tally_skips_pauses_and_labels_that_are_no_candidates():
    starts = np.array([0.0, 1, 2, 3, 8, 9])
    track = DiagnosticTrack(starts, starts + 1, np.array([0, 2, 2, 1, 1, 1]))
    evidence = Evidence(
        ("a", "b", "c"), starts, starts + 1, np.ones(6), np.zeros((6, 3)), tracks={"votes": track}
    )
    tally = RunningTally(evidence, ("a", "b"))
    assert tally.named == ("b", "a")
    windows = tally.windows(np.array([0.5, 2.5, 3.5, 6, 9.5]), 3)
    assert windows.counts.tolist() == [[0, 1, 2], [1, 0, 2], [2, 0, 1], [0, 0, 0], [3, 0, 0]]
    assert windows.winners.tolist() == [1, 0, 0, DONT_KNOW, 0]
    assert tally.singles(np.array([1.5, 6, 8.5]), 0.1).counts.tolist() == [[0, 0, 1], [0, 0, 0], [1, 0, 0]]
