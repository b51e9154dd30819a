"""Nakagawa and Reyes's second method: for each language, a trigram over one shared HMM's states."""

from dataclasses import dataclass
from typing import Any, ClassVar

from lingoscope.methods.markov.model import MarkovModel
from lingoscope.methods.markov.parts import PartSpec
from lingoscope.methods.markov.settings import PAPER, MarkovSettings
from lingoscope.methods.markov.trigrams import StateTrigrams
from lingoscope.methods.model import setting
from lingoscope.methods.model_file import ModelInfo

PAPER_STATES = 10


def states_setting(default: int) -> Any:
    return setting(default, "States in the HMM that the trigrams are made of", minimum=2, maximum=64)


def trigram_spec(states: int, settings: MarkovSettings, info: ModelInfo) -> PartSpec:
    return PartSpec("trigram", StateTrigrams, settings.shape(states, hmm=True), settings, info)


@dataclass(frozen=True)
class TrigramSettings(MarkovSettings):
    states: int = states_setting(48)


class TrigramModel(MarkovModel):
    Settings = TrigramSettings
    presets: ClassVar[dict[str, dict[str, Any]]] = {"paper": PAPER | {"states": PAPER_STATES}}

    @classmethod
    def specs(cls, settings: TrigramSettings, info: ModelInfo) -> list[PartSpec]:
        return [trigram_spec(settings.states, settings, info)]
