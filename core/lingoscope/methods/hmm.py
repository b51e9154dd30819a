"""One ergodic HMM for each language."""

from dataclasses import dataclass

from lingoscope.methods.markov.model import SourceModel, SourceSettings
from lingoscope.methods.model import setting


@dataclass(frozen=True)
class HmmSettings(SourceSettings):
    states: int = setting(10, "States in each HMM", minimum=1, maximum=128)


class HmmModel(SourceModel):
    Settings = HmmSettings
    presets = {"paper": {"states": 10}}  # noqa: RUF012
    has_transitions = True
