"""The paper's best systems: an HMM's or a mixture's score, plus that of the state trigrams."""

from dataclasses import dataclass
from typing import Any, ClassVar

from lingoscope.methods.gmm import GmmModel, GmmSettings
from lingoscope.methods.hmm import HmmModel, HmmSettings
from lingoscope.methods.markov.model import MarkovModel
from lingoscope.methods.markov.parts import PartSpec
from lingoscope.methods.model_file import ModelInfo
from lingoscope.methods.trigram import PAPER_STATES, states_setting, trigram_spec

_PAPER_TRIGRAM = {"trigram_states": PAPER_STATES}


@dataclass(frozen=True)
class _TrigramStates:
    trigram_states: int = states_setting(32)


@dataclass(frozen=True)
class HmmTrigramSettings(_TrigramStates, HmmSettings):
    pass


@dataclass(frozen=True)
class GmmTrigramSettings(_TrigramStates, GmmSettings):
    pass


class HmmTrigramModel(MarkovModel):
    Settings = HmmTrigramSettings
    presets: ClassVar[dict[str, dict[str, Any]]] = {"paper": HmmModel.presets["paper"] | _PAPER_TRIGRAM}

    @classmethod
    def specs(cls, settings: HmmTrigramSettings, info: ModelInfo) -> list[PartSpec]:
        return [*HmmModel.specs(settings, info), trigram_spec(settings.trigram_states, settings, info)]


class GmmTrigramModel(MarkovModel):
    Settings = GmmTrigramSettings
    presets: ClassVar[dict[str, dict[str, Any]]] = {"paper": GmmModel.presets["paper"] | _PAPER_TRIGRAM}

    @classmethod
    def specs(cls, settings: GmmTrigramSettings, info: ModelInfo) -> list[PartSpec]:
        return [*GmmModel.specs(settings, info), trigram_spec(settings.trigram_states, settings, info)]
