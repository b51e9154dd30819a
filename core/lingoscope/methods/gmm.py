"""Nakagawa and Reyes's HMM of one state: a Gaussian mixture for each language."""

from dataclasses import dataclass
from typing import Any, ClassVar

from lingoscope.methods.markov.model import MarkovModel, source_plan
from lingoscope.methods.markov.parts import Plan
from lingoscope.methods.markov.settings import PAPER_SOURCES, SourceSettings
from lingoscope.methods.model import setting
from lingoscope.methods.model_file import ModelInfo


@dataclass(frozen=True)
class GmmSettings(SourceSettings):
    components: int = setting(64, "Gaussians in each mixture", minimum=1, maximum=256)


class GmmModel(MarkovModel):
    Settings = GmmSettings
    presets: ClassVar[dict[str, dict[str, Any]]] = {"paper": PAPER_SOURCES | {"components": 64}}

    @classmethod
    def plans(cls, settings: GmmSettings, info: ModelInfo) -> list[Plan]:
        return [source_plan("gmm", settings.components, settings, info)]
