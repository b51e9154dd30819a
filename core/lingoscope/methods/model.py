"""What every trained model is and does."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Self

from lingoscope.arrays import Array
from lingoscope.audio.speech import UTTERANCE_SECONDS
from lingoscope.audio.utterance import Utterance
from lingoscope.evidence import Evidence
from lingoscope.methods import model_file
from lingoscope.methods.model_file import ModelInfo
from lingoscope.methods.training_set import TrainingSet
from lingoscope.progress import Monitor
from lingoscope.wording import counted


def setting(default: Any, help: str, **limits: Any) -> Any:
    """A field of a method's `Settings`. Limits are `minimum` and `maximum`, or `choices`."""
    return field(default=default, metadata={"help": help, **limits})


@dataclass(frozen=True)
class NoSettings:
    pass


class Model(ABC):
    """Subclass this and add a line to `registry.METHODS` to add a method. Models are read-only and
    `score` is called from several threads at once."""

    Settings: ClassVar[type[Any]] = NoSettings
    """A frozen dataclass of `setting` fields (int, float, bool or str), from which forms are built."""

    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    """Named changes to the default settings, such as `paper`."""

    utterance_seconds: float = UTTERANCE_SECONDS
    """The most speech to hand to `score` at once."""

    def __init__(self, info: ModelInfo) -> None:
        self.info = info
        self.name = info.method
        """What results call the model: a built-in name, or its file's once it has been loaded."""

    def __repr__(self) -> str:
        return f"<Model {self.info.method}: {counted(len(self.labels), self.info.target)}>"

    @classmethod
    @abstractmethod
    def train(cls, data: TrainingSet, info: ModelInfo, monitor: Monitor) -> Self:
        """Fit a model with `info.settings` and `info.seed`. Its info is `info` plus its calibration."""

    @classmethod
    @abstractmethod
    def from_tensors(cls, info: ModelInfo, tensors: Mapping[str, Array], monitor: Monitor) -> Self:
        """The reverse of `tensors`. A `KeyError` or `ValueError` here is reported as a damaged file."""

    @abstractmethod
    def tensors(self) -> dict[str, Array]:
        """The parameters to store."""

    @abstractmethod
    def score(self, utterance: Utterance) -> Evidence:
        """Evidence for all labels, timed in seconds from the utterance's first sample.

        It may score further languages, and `und` for any language that the model lacks.
        """

    def score_closely(self, utterance: Utterance) -> Evidence:
        """The same, at any cost that it takes to show a switch of a second."""
        return self.score(utterance)

    @property
    def labels(self) -> tuple[str, ...]:
        return self.info.labels

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever the model's answers may, so results can be cached under it."""
        return model_file.checksum(self.info.to_json(), self.tensors())

    def save(self, path: str | Path) -> None:
        model_file.write(Path(path), self.info, self.tensors())
