import numpy as np
import pytest
from scipy.stats import chi2_contingency
from sklearn import metrics as reference

from lingoscope.metrics import confusion


@pytest.fixture(params=[0, 1, 2])
def trials(request):
    random = np.random.default_rng(request.param)
    truth = random.integers(0, 6, 300)
    return truth, np.where(random.random(300) < 0.6, truth, random.integers(-1, 7, 300))


@pytest.mark.filterwarnings("ignore:y_pred contains classes")
def test_counts_and_rates_equal_scikit_learns(trials):
    truth, guess = trials
    counts = confusion.confusion_counts(truth, guess, 8, no_guess_column=True)
    expected = reference.confusion_matrix(truth, guess, labels=[*range(8), -1])
    assert (counts == expected[:8]).all()
    assert (confusion.confusion_counts(truth, guess, 8) == expected[:8, :8]).all()
    assert confusion.accuracy(counts) == pytest.approx(reference.accuracy_score(truth, guess))
    assert confusion.balanced_accuracy(counts) == pytest.approx(
        reference.balanced_accuracy_score(truth, guess)
    )
    precision, recall, *_ = reference.precision_recall_fscore_support(
        truth, guess, labels=range(8), zero_division=np.nan
    )
    np.testing.assert_allclose(confusion.precision(counts), precision)
    np.testing.assert_allclose(confusion.recall(counts), recall)


def test_chi_squared_equals_scipys_without_the_empty_rows_and_columns(trials):
    counts = confusion.confusion_counts(*trials, 8)
    expected = chi2_contingency(counts[:6, :7], correction=False)
    assert confusion.chi_squared(counts) == pytest.approx(expected.statistic)
    assert confusion.degrees_of_freedom(counts) == expected.dof


@pytest.mark.parametrize(
    ("counts", "expected"),
    [([[7, 0], [0, 30]], 1), ([[5, 5], [5, 5]], 0), ([[8, 2], [2, 8]], 0.36), ([[3, 1], [0, 0]], 0)],
)
def test_normalised_chi_squared_runs_from_chance_to_perfect(counts, expected):
    assert confusion.normalised_chi_squared(np.array(counts)) == pytest.approx(expected)


def test_no_clips_give_zeros():
    counts = confusion.confusion_counts(np.array([]), np.array([]), 2)
    assert [f(counts) for f in (confusion.accuracy, confusion.balanced_accuracy, confusion.chi_squared)] == [
        0
    ] * 3


def test_worst_pairs_leave_out_the_diagonal_and_break_ties_by_share():
    counts = np.array([[90, 2, 0], [5, 9, 0], [0, 2, 1]])
    assert confusion.worst_pairs(counts, 9) == [(1, 0), (2, 1), (0, 1)]


def test_order_puts_each_family_of_confused_labels_together():
    family = np.random.default_rng(0).permutation(130) // 5
    counts = (family[:, None] == family) * 3 + 20 * np.eye(130, dtype=int)
    counts += np.random.default_rng(1).random(counts.shape) < 0.002
    order = confusion.confusion_order(counts)
    assert sorted(order) == list(range(130))
    assert np.count_nonzero(np.diff(family[order])) == 25
