"""The settings that the methods share."""

from dataclasses import dataclass

from lingoscope.methods.markov.acoustic_model import Topology
from lingoscope.methods.model import setting

PAPER = {"frames": "regression", "means": "speaker", "hide_noise": False, "covariance": "full", "folds": 3}
PAPER_ACOUSTIC = PAPER | {"training": "separate"}


@dataclass(frozen=True)
class MarkovSettings:
    frames: str = setting(
        "context",
        "What a frame holds: 200 ms of cepstra, level and pitch; cepstra with their slopes; or cepstra alone",
        choices=("context", "regression", "cepstra"),
    )
    means: str = setting(
        "auto",
        "Whose mean cepstrum to subtract in training; in use it is the utterance's. "
        "With auto it is the utterance's for languages, and off for speakers and genders",
        choices=("auto", "utterance", "speaker", "off"),
    )
    hide_noise: bool = setting(True, "Ignore sound that is 30 dB under the speech")
    covariance: str = setting("diagonal", "The shape of each Gaussian", choices=("diagonal", "full"))
    iterations: int = setting(8, "Rounds of re-estimation", minimum=1, maximum=200)
    folds: int = setting(5, "Groups of speakers to hold out in turn, for calibration", minimum=2, maximum=10)

    def shape(self, states: int, *, hmm: bool) -> Topology:
        return Topology(states, self.covariance == "full", hmm)


@dataclass(frozen=True)
class AcousticSettings(MarkovSettings):
    training: str = setting(
        "shared",
        "Learn how the languages differ within one shared model, or fit each its own model as the paper does",
        choices=("shared", "separate"),
    )
