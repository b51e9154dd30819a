"""Nakagawa and Reyes's HMM of one state: a Gaussian mixture for each language."""

from dataclasses import dataclass
from typing import Any, ClassVar

from lingoscope.methods.markov.model import MarkovModel, acoustic_spec
from lingoscope.methods.markov.parts import PartSpec
from lingoscope.methods.markov.settings import PAPER_ACOUSTIC, AcousticSettings
from lingoscope.methods.model import setting
from lingoscope.methods.model_file import ModelInfo


@dataclass(frozen=True)
class GmmSettings(AcousticSettings):
    components: int = setting(64, "Gaussians in each mixture", minimum=1, maximum=256)


class GmmModel(MarkovModel):
    Settings = GmmSettings
    presets: ClassVar[dict[str, dict[str, Any]]] = {"paper": PAPER_ACOUSTIC | {"components": 64}}

    @classmethod
    def specs(cls, settings: GmmSettings, info: ModelInfo) -> list[PartSpec]:
        return [acoustic_spec("gmm", settings.components, settings, info)]
