"""Nakagawa and Reyes's first method: an ergodic HMM for each language."""

from dataclasses import dataclass
from typing import Any, ClassVar

from lingoscope.methods.markov.model import MarkovModel, source_plan
from lingoscope.methods.markov.parts import Plan
from lingoscope.methods.markov.settings import PAPER_SOURCES, SourceSettings
from lingoscope.methods.model import setting
from lingoscope.methods.model_file import ModelInfo


@dataclass(frozen=True)
class HmmSettings(SourceSettings):
    states: int = setting(24, "States in each HMM", minimum=1, maximum=128)


class HmmModel(MarkovModel):
    Settings = HmmSettings
    presets: ClassVar[dict[str, dict[str, Any]]] = {"paper": PAPER_SOURCES | {"states": 10}}

    @classmethod
    def plans(cls, settings: HmmSettings, info: ModelInfo) -> list[Plan]:
        return [source_plan("hmm", settings.states, settings, info)]
