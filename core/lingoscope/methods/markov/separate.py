"""The paper's way: each label has a source of its own, and the likeliest wins."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from lingoscope.arrays import Array, Ints
from lingoscope.methods.markov.frames import VIEWS, Speech, View
from lingoscope.methods.markov.parts import ROW_FRAMES, Fit, Heard, Part, Plan
from lingoscope.methods.markov.sources import Source, SourceBank
from lingoscope.methods.markov.states import State
from lingoscope.methods.markov.takes import Take, sample
from lingoscope.parallel import ordered_map
from lingoscope.progress import Monitor

_SCALING_SECONDS = 600


@dataclass(frozen=True)
class SeparateSources(Part):
    views: Sequence[View]
    banks: Sequence[SourceBank]
    preparing_share = 0.0

    @classmethod
    def parameters(cls, plan: Plan) -> int:
        return plan.labels * sum(map(plan.source_parameters, VIEWS[plan.settings.frames]))

    @classmethod
    def prepare(cls, plan: Plan, takes: Sequence[Take], monitor: Monitor) -> Fit:
        views = [view.scaled_to(sample(takes, _SCALING_SECONDS)) for view in VIEWS[plan.settings.frames]]

        def fit(fold: int | None, monitor: Monitor) -> Part:
            def sources(label: int) -> list[Source]:
                own = [take.training for take in takes if take.label == label and take.fold != fold]
                plotting = monitor.quiet()
                silent = replace(plotting, on_point=None)
                return [
                    plan.fit_source(view, own, plan.info.labels[label], silent if index else plotting)
                    for index, view in enumerate(views)
                ]

            found = []
            for own in ordered_map(sources, range(plan.labels)):
                found.append(own)
                monitor.report(len(found) / plan.labels, f"Training {plan.name}")
            return cls(views, [SourceBank(bank) for bank in zip(*found, strict=True)])

        return fit

    @classmethod
    def from_tensors(cls, plan: Plan, tensors: Mapping[str, Array], prefix: str) -> Self:
        views = [view.restored(tensors, prefix) for view in VIEWS[plan.settings.frames]]
        banks = [
            SourceBank(
                [plan.stored_source(tensors, f"{prefix}{view.name}.{n}.", view) for n in range(plan.labels)]
            )
            for view in views
        ]
        return cls(views, banks)

    def tensors(self, prefix: str) -> dict[str, Array]:
        named: dict[str, Array] = {}
        for view, bank in zip(self.views, self.banks, strict=True):
            named |= view.tensors(prefix)
            for label, source in enumerate(bank.sources):
                named |= source.tensors(f"{prefix}{view.name}.{label}.")
        return named

    def hear(self, speech: Speech) -> Heard:
        frames = [view.frames(speech) for view in self.views]
        logs = np.sum(
            [bank.log_likelihoods(own) for bank, own in zip(self.banks, frames, strict=True)], axis=0
        )
        scores = np.add.reduceat(logs, np.arange(0, len(logs), ROW_FRAMES))

        def states() -> Ints:
            """Those of the likeliest label's source, numbered on from the sources before it."""
            label = int(scores.sum(axis=0).argmax())
            source = self.banks[0].sources[label]
            return source.best_states(frames[0]) + label * len(source)

        return Heard(scores, states)

    def state(self, value: int) -> State:
        sources = self.banks[0].sources
        label, number = divmod(value, len(sources[0]))
        return State(sources[label], number, label, self.views[0].hop)
