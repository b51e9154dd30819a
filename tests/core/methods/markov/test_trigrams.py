import numpy as np
import pytest

from lingoscope.methods.markov.trigrams import compressed, smoothed, triples


@pytest.mark.parametrize(
    ("stretches", "symbols"),
    [
        ([(1, 2), (2, 3), (3, 1)], [(2, 5, 2)]),
        ([(4, 10), (5, 11)], [(0, 10, 4), (10, 20, 5), (20, 21, 5)]),
        ([(1, 4), (2, 2), (1, 4)], [(0, 10, 1)]),
        ([(1, 2), (2, 1)], []),
    ],
)
def test_blips_go_and_long_runs_give_a_symbol_each_100_ms(stretches, symbols):
    assert list(zip(*compressed(np.repeat(*np.array(stretches).T)), strict=True)) == symbols


def test_triples_index_the_table_by_history():
    found = np.unravel_index(triples(np.array([2, 0, 1]), 3), (4, 4, 3))
    assert np.column_stack(found).tolist() == [[3, 3, 2], [3, 2, 0], [2, 0, 1]]


def test_only_the_order_of_three_tells_these_labels_apart():
    # Both use each symbol and each pair equally often.
    sequences = [np.tile([0, 0, 1, 1], 2000), np.tile([0, 0, 0, 1, 0, 1, 1, 1], 1000)]
    counts = np.array([np.bincount(triples(each, 2), minlength=18) for each in sequences], np.float32)
    chances = smoothed(counts.reshape(2, 3, 3, 2))
    assert chances.min() > 0
    np.testing.assert_allclose(chances.sum(axis=-1), 1, rtol=1e-5)
    assert chances[0, 0, 0, 1] > 0.95 and chances[1, 0, 0, 1] == pytest.approx(0.5, abs=0.05)
