"""One Gaussian mixture for each language."""

from dataclasses import dataclass

from lingoscope.methods.markov.model import SourceModel, SourceSettings
from lingoscope.methods.model import setting


@dataclass(frozen=True)
class GmmSettings(SourceSettings):
    components: int = setting(16, "Gaussians in each mixture", minimum=1, maximum=256)


class GmmModel(SourceModel):
    Settings = GmmSettings
    presets = {"paper": {"components": 64}}  # noqa: RUF012
    has_transitions = False
