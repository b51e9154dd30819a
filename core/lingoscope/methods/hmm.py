"""Nakagawa and Reyes's first method: an ergodic HMM for each language."""

from dataclasses import dataclass
from typing import Any, ClassVar

from lingoscope.methods.markov.model import MarkovModel, acoustic_spec
from lingoscope.methods.markov.parts import PartSpec
from lingoscope.methods.markov.settings import PAPER_ACOUSTIC, AcousticSettings
from lingoscope.methods.model import setting
from lingoscope.methods.model_file import ModelInfo


@dataclass(frozen=True)
class HmmSettings(AcousticSettings):
    states: int = setting(24, "States in each HMM", minimum=1, maximum=128)


class HmmModel(MarkovModel):
    Settings = HmmSettings
    presets: ClassVar[dict[str, dict[str, Any]]] = {"paper": PAPER_ACOUSTIC | {"states": 10}}

    @classmethod
    def specs(cls, settings: HmmSettings, info: ModelInfo) -> list[PartSpec]:
        return [acoustic_spec("hmm", settings.states, settings, info)]
