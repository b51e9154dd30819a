"""Calibration, detection and resampling."""

from itertools import product

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as reference
from sklearn.calibration import calibration_curve

from lingoscope.arrays import softmax
from lingoscope.metrics import detection, resampling
from lingoscope.metrics.calibration import expected_calibration_error, reliability


@pytest.fixture
def scored():
    random = np.random.default_rng(0)
    truth = random.integers(0, 4, 400)
    return softmax(random.normal(size=(400, 4)) + 1.5 * np.eye(4)[truth]), truth


def test_reliability_equals_scikit_learns(scored):
    probabilities, truth = scored
    confidence, right = probabilities.max(axis=1), probabilities.argmax(axis=1) == truth
    found = reliability(confidence, right)
    np.testing.assert_allclose(
        [found.accuracy, found.confidence], calibration_curve(right, confidence, n_bins=10)
    )


def test_calibration_error_of_a_worked_example():
    # Three clips at 1.0 with two right, and one at 0.25 that is wrong: 3/4 · 1/3 + 1/4 · 1/4.
    assert expected_calibration_error(np.array([1, 1, 1, 0.25]), np.array([1, 1, 0, 0])) == pytest.approx(
        0.3125
    )


def test_cavg_counts_false_alarms_per_pair():
    # Accepted means above 1/3. Label 0 misses half its clips; labels 1 and 2 each accept half of label
    # 0's; label 0 accepts all of label 2's. Costs: 0.25 + 0.25, 0.125 and 0.125.
    probabilities = np.array([[0.8, 0.1, 0.1], [0.2, 0.4, 0.4], [0.1, 0.8, 0.1], [0.4, 0.1, 0.5]])
    ratios = detection.log_likelihood_ratios(probabilities)
    assert ratios[0, 0] == pytest.approx(np.log(8))
    assert detection.cavg(ratios, np.array([0, 0, 1, 2])) == pytest.approx(0.25)


def test_a_clip_with_no_guess_is_a_miss_and_no_false_alarm():
    ratios = detection.log_likelihood_ratios(np.array([[0.0, 0.0], [0.0, 1.0]]))
    assert detection.cavg(ratios, np.array([0, 1])) == pytest.approx(0.25)


def test_cllr_is_scikit_learns_log_loss_with_both_kinds_of_trial_weighted_alike(scored):
    targets, others = detection.trials(detection.log_likelihood_ratios(scored[0]), scored[1])
    kinds, ratios = np.r_[np.ones(400), np.zeros(1200)], np.r_[targets, others]
    loss = reference.log_loss(kinds, 1 / (1 + np.exp(-ratios)), sample_weight=1 + 2 * kinds)
    assert detection.cllr(targets, others) == pytest.approx(loss / np.log(2))


def test_det_points_lie_on_scikit_learns_curve(scored):
    targets, others = detection.trials(detection.log_likelihood_ratios(scored[0]), scored[1])
    false_alarms, misses = detection.det_curve(targets, others)
    expected = np.c_[reference.det_curve(np.r_[np.ones(400), np.zeros(1200)], np.r_[targets, others])[:2]]
    points = np.c_[false_alarms, misses][false_alarms > 0]
    assert {*map(tuple, points.round(9))} <= {*map(tuple, expected.round(9))}
    crossing = expected[np.abs(expected[:, 0] - expected[:, 1]).argmin()].mean()
    assert detection.equal_error_rate(false_alarms, misses) == pytest.approx(crossing, abs=0.003)


def test_separated_trials_have_no_equal_error():
    assert detection.equal_error_rate(*detection.det_curve(np.array([1.0, 2.0]), np.array([-1.0]))) == 0


def test_interval_equals_scipys_bootstrap_of_speakers():
    random = np.random.default_rng(0)
    groups = np.repeat(np.arange(40), random.integers(1, 20, 40))
    right = random.random(len(groups)) < random.beta(1, 0.5, 40)[groups]
    expected = stats.bootstrap(
        (np.bincount(groups, right), np.bincount(groups)),
        lambda hits, clips, axis: hits.sum(axis) / clips.sum(axis),
        paired=True,
        method="percentile",
        rng=random,
    ).confidence_interval
    assert resampling.accuracy_interval(right, groups) == pytest.approx(expected, abs=0.01)
    assert np.ptp(expected) > 2 * np.ptp(resampling.accuracy_interval(right, np.arange(len(right))))


def test_a_small_perfect_test_is_not_certain():
    expected = stats.binomtest(8, 8).proportion_ci(method="wilson")
    assert resampling.accuracy_interval(np.ones(8), np.arange(8)) == pytest.approx(expected)


@pytest.mark.parametrize(("wins", "losses"), [(9, 2), (1, 0), (5, 5), (900, 1000)])
def test_paired_test_is_mcnemars_for_independent_clips(wins, losses):
    differences = np.r_[np.ones(wins), -np.ones(losses), np.zeros(7)]
    found = resampling.paired_p_value(differences, np.arange(len(differences)))
    assert found == pytest.approx(stats.binomtest(wins, wins + losses).pvalue)


def test_paired_test_equals_trying_every_exchange_of_speakers():
    random = np.random.default_rng(3)
    groups, differences = random.integers(0, 9, 80), random.choice([-1, 0, 1, 1], 80)
    leads = np.bincount(groups, differences)
    expected = np.mean([abs(leads @ signs) >= abs(leads.sum()) for signs in product((-1, 1), repeat=9)])
    assert resampling.paired_p_value(differences, groups) == pytest.approx(expected)
    assert resampling.paired_p_value(np.zeros(80), groups) == 1
