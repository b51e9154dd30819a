"""Several models on the same clips, and whether their differences are more than chance."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from lingoscope.arrays import Ints
from lingoscope.evaluation.evaluation import Evaluation
from lingoscope.evaluation.matrix import shared_order
from lingoscope.evaluation.records import Basis, Outcome
from lingoscope.metrics.resampling import LEVEL, holm_adjusted, paired_p_value, resampled_interval
from lingoscope.wording import counted


class ClipGroup(NamedTuple):
    """Some of an evaluation's clips, and what they have in common."""

    title: str
    evaluation: Evaluation
    clips: Ints


class Difference(NamedTuple):
    """The second model's accuracy less the first's. `p_value` allows for the study's other pairs."""

    first: Evaluation
    second: Evaluation
    gain: float
    interval: tuple[float, float]
    p_value: float

    @property
    def significant(self) -> bool:
        return self.p_value < 1 - LEVEL

    @property
    def clips(self) -> Ints:
        """Those that just one of the two got right."""
        return np.flatnonzero(self.first.right != self.second.right)

    @property
    def verdict(self) -> str:
        if not self.significant:
            return "May be chance"
        return f"{(self.second if self.gain > 0 else self.first).model} is better"


@dataclass(frozen=True, eq=False)
class Study:
    """One or more evaluations whose outcomes are for the same clips, in the same order."""

    evaluations: tuple[Evaluation, ...]

    @property
    def basis(self) -> Basis:
        return self.evaluations[0].basis

    @property
    def names(self) -> list[str]:
        return [evaluation.model for evaluation in self.evaluations]

    @property
    def title(self) -> str:
        return (
            f"{', '.join(self.names)} on {self.basis}, {counted(len(self.evaluations[0].outcomes), 'clip')}"
        )

    @cached_property
    def order(self) -> tuple[str | None, ...]:
        """Of the labels, for every matrix of the study."""
        return shared_order(self.evaluations)

    @cached_property
    def differences(self) -> list[Difference]:
        """One for each pair of models."""
        pairs = list(combinations(self.evaluations, 2))
        groups = self.evaluations[0].groups
        gains = [second.right.astype(float) - first.right for first, second in pairs]
        p_values = holm_adjusted(np.array([paired_p_value(gain, groups) for gain in gains]))
        return [
            Difference(*pair, float(gain.mean()), resampled_interval(gain, groups), float(p_value))
            for pair, gain, p_value in zip(pairs, gains, p_values, strict=True)
        ]

    def relabelled(self, language_of: Callable[[Outcome], str]) -> "Study":
        return Study(tuple(evaluation.relabelled(language_of) for evaluation in self.evaluations))
