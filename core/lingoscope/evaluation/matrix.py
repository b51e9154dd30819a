"""Confusion matrices laid out for reading, with the way back from a cell to its clips."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lingoscope.arrays import Floats, Ints
from lingoscope.evaluation.evaluation import Evaluation
from lingoscope.languages import base_language
from lingoscope.metrics import confusion
from lingoscope.wording import counted

WORST_PAIRS = 20
Cell = tuple[int, int]
_Answers = tuple[Sequence[str], Sequence[str | None]]


@dataclass(frozen=True, eq=False)
class Matrix:
    """`rows` are the true labels. `columns` starts with the same, and None among them is "no guess".

    `cells` numbers the cell of each of the evaluation's clips. In a difference of two matrices, `baseline`
    does so for the model whose counts are taken away.
    """

    title: str
    evaluation: Evaluation
    rows: tuple[str, ...]
    columns: tuple[str | None, ...]
    cells: Ints
    baseline: Ints | None = None

    @cached_property
    def counts(self) -> Ints:
        return self._counted(self.cells) - (0 if self.baseline is None else self._counted(self.baseline))

    @cached_property
    def totals(self) -> Ints:
        """The clips in each row."""
        return np.bincount(self.cells // len(self.columns), minlength=len(self.rows))

    @cached_property
    def shares(self) -> Floats:
        return self.counts / np.maximum(self.totals, 1)[:, None]

    @cached_property
    def names(self) -> list[str]:
        """Of the columns, and so of the rows too."""
        return [self.evaluation.name_of(label) for label in self.columns]

    @cached_property
    def worst_pairs(self) -> list[Cell]:
        return confusion.worst_pairs(self.counts, WORST_PAIRS)

    def find(self, truth: str, guess: str | None) -> Cell | None:
        there = truth in self.rows and guess in self.columns
        return (self.rows.index(truth), self.columns.index(guess)) if there else None

    def clips(self, cell: Cell) -> Ints:
        """The most confident first. In a difference, those that just one of the two models put there."""
        number = cell[0] * len(self.columns) + cell[1]
        found = np.flatnonzero((self.cells == number) != (self.baseline == number))
        return found[np.argsort(-self.evaluation.confidence[found], kind="stable")]

    def heading(self, cell: Cell) -> str:
        truth, guess = (self.names[index] for index in cell)
        if self.columns[cell[1]] is None:
            return f"{truth} with no guess"
        return f"{truth}, recognised" if cell[0] == cell[1] else f"{truth} taken for {guess}"

    def describe(self, cell: Cell) -> str:
        sign = "" if self.baseline is None else "+"
        total = counted(int(self.totals[cell[0]]), "clip")
        return f"{self.heading(cell)}: {self.counts[cell]:{sign},} of {total} ({self.shares[cell]:{sign}.0%})"

    def _counted(self, cells: Ints) -> Ints:
        shape = len(self.rows), len(self.columns)
        return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)


def matrices(evaluation: Evaluation, order: Sequence[str | None] = ()) -> list[Matrix]:
    """The test matrix and then, if there is one, the training matrix, on the same axes.

    Labels that are taken for each other sit together, unless `order` gives them their places.
    """
    parts = {"Test": evaluation} | ({"Training": evaluation.training} if evaluation.training else {})
    axes = _axes(
        [(part.truths, part.guesses) for part in parts.values()], order or shared_order([evaluation])
    )
    return [
        Matrix(title, part, *axes, _cells((part.truths, part.guesses), axes[1]))
        for title, part in parts.items()
    ]


def difference_matrix(first: Evaluation, second: Evaluation, order: Sequence[str | None] = ()) -> Matrix:
    """The second model's counts less the first's."""
    answers: list[_Answers] = [(one.truths, one.guesses) for one in (first, second)]
    if first.truths != second.truths:  # only one of the models tells `en-US` from `en-GB`
        answers = [
            (
                [base_language(truth) for truth in truths],
                [guess and base_language(guess) for guess in guesses],
            )
            for truths, guesses in answers
        ]
    rows, columns = _axes(answers, order or shared_order([first, second]))
    title = f"{second.model} less {first.model}"
    return Matrix(title, second, rows, columns, _cells(answers[1], columns), _cells(answers[0], columns))


def shared_order(evaluations: Sequence[Evaluation]) -> tuple[str | None, ...]:
    """True labels that the models take for each other sit together. Mere guesses follow, commonest first."""
    truths = [truth for one in evaluations for truth in one.truths]
    guesses = [guess for one in evaluations for guess in one.guesses]
    rows, columns = _axes([(truths, guesses)], ())
    counts = Matrix("", evaluations[0], rows, columns, _cells((truths, guesses), columns)).counts
    frequency = dict(zip(columns, counts.sum(axis=0), strict=True))
    others = sorted(columns[len(rows) :], key=lambda label: -frequency[label])
    return (*(rows[index] for index in confusion.confusion_order(counts)), *others)


def _axes(
    answers: Sequence[_Answers], order: Sequence[str | None]
) -> tuple[tuple[str, ...], tuple[str | None, ...]]:
    places = {label: place for place, label in enumerate(order)}

    def place(label: str | None) -> tuple[bool, int, str]:
        return label is None, places.get(label, len(places)), label or ""

    rows = sorted({truth for truths, _ in answers for truth in truths}, key=place)
    others = {guess for _, guesses in answers for guess in guesses}.difference(rows)
    return tuple(rows), (*rows, *sorted(others, key=place))


def _cells(answers: _Answers, columns: Sequence[str | None]) -> Ints:
    numbers = {label: number for number, label in enumerate(columns)}
    return np.array(
        [numbers[truth] * len(columns) + numbers[guess] for truth, guess in zip(*answers, strict=True)]
    )
