"""Confusion counts and what follows from them. Rows are the truth and columns the guess.

Functions that take `counts` accept extra columns past the square, such as one for "no guess":
whatever falls there is wrong.
"""

import numpy as np

from lingoscope.arrays import Floats, Ints


def confusion_counts(truth: Ints, guess: Ints, size: int, *, no_guess_column: bool = False) -> Ints:
    """Counts (size, size) from label indices. A guess of -1 is left out, or gets a last column."""
    cells = np.asarray(truth, int) * (size + 1) + np.where(np.asarray(guess) < 0, size, guess).astype(int)
    counts = np.bincount(cells, minlength=size * (size + 1)).reshape(size, size + 1)
    return counts if no_guess_column else counts[:, :size]


def accuracy(counts: Ints) -> float:
    """The fraction on the diagonal; 0 for no counts."""
    return float(np.trace(counts) / max(counts.sum(), 1))


def recall(counts: Ints) -> Floats:
    """For each label, the fraction of its clips that were recognised. NaN where it has none."""
    return _ratio(np.diagonal(counts), counts.sum(axis=1))


def precision(counts: Ints) -> Floats:
    """For each label, the fraction of its guesses that were right. NaN where it was never guessed."""
    return _ratio(np.diagonal(counts), counts.sum(axis=0)[: len(counts)])


def balanced_accuracy(counts: Ints) -> float:
    """The mean recall of the labels that have clips."""
    return float(np.nanmean(recall(counts))) if counts.any() else 0.0


def row_shares(counts: Ints) -> Floats:
    """Each row as fractions of its total; zeros for an empty row."""
    shares: Floats = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    return shares


def chi_squared(counts: Ints) -> float:
    """Pearson's χ² against guesses that ignore the truth. Empty rows and columns play no part."""
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / max(counts.sum(), 1)
    used = expected > 0
    return float(((counts[used] - expected[used]) ** 2 / expected[used]).sum())


def degrees_of_freedom(counts: Ints) -> int:
    rows, columns = (int(counts.any(axis=axis).sum()) for axis in (1, 0))
    return max(rows - 1, 0) * max(columns - 1, 0)


def normalised_chi_squared(counts: Ints) -> float:
    """χ² as a fraction of a perfect classifier's on the same clips: 0 is chance and 1 is perfect.

    Like χ² itself, it is just as high for guesses that are consistently wrong.
    """
    perfect = int(counts.sum()) * (int(counts.any(axis=1).sum()) - 1)
    return chi_squared(counts) / perfect if perfect > 0 else 0.0


def worst_pairs(counts: Ints, most: int) -> list[tuple[int, int]]:
    """Up to `most` cells (truth, guess) off the diagonal: the fullest first, then the largest row share."""
    wrong = np.triu(counts, 1) + np.tril(counts, -1)
    rows, columns = np.nonzero(wrong)
    order = np.lexsort((-row_shares(counts)[rows, columns], -wrong[rows, columns]))[:most]
    return [(int(rows[index]), int(columns[index])) for index in order]


def confusion_order(counts: Ints) -> Ints:
    """An order of the labels in which those taken for each other sit together.

    Labels are chained end to end, the most confused pair first. The longest chain leads.
    """
    shares = row_shares(counts)[:, : len(counts)]
    affinity = np.triu(shares + shares.T, 1)
    firsts, seconds = np.nonzero(affinity)
    chains = {label: [label] for label in range(len(counts))}
    for link in np.argsort(-affinity[firsts, seconds], kind="stable"):
        a, b = int(firsts[link]), int(seconds[link])
        left, right = chains[a], chains[b]
        if left is right:
            continue
        if left.index(a) < (len(left) - 1) / 2:
            left.reverse()
        if right.index(b) > (len(right) - 1) / 2:
            right.reverse()
        left += right
        chains.update(dict.fromkeys(right, left))
    distinct = {chain[0]: chain for chain in chains.values()}.values()
    return np.array([label for chain in sorted(distinct, key=len, reverse=True) for label in chain], int)


def _ratio(part: Ints, whole: Ints) -> Floats:
    return np.where(whole > 0, part / np.maximum(whole, 1), np.nan)
