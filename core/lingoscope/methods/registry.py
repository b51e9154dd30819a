"""The methods and built-in models, by name. Importing this loads none of them."""

import os
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from lingoscope.errors import ModelError, UsageError
from lingoscope.progress import Monitor
from lingoscope_resources import RESOURCES

if TYPE_CHECKING:
    from lingoscope.methods.model import Model


class Method(NamedTuple):
    location: str
    summary: str


METHODS = {
    "hmm": Method("hmm:HmmModel", "Ergodic HMMs of each language's sounds"),
    "gmm": Method("gmm:GmmModel", "Gaussian mixtures of each language's sounds"),
    "trigram": Method("trigram:TrigramModel", "Trigrams of a shared HMM's states"),
    "hmm+trigram": Method("fusion:HmmTrigramModel", "HMMs and state trigrams, weighted together"),
    "gmm+trigram": Method("fusion:GmmTrigramModel", "Mixtures and state trigrams, weighted together"),
    "vote": Method("vote:VoteModel", "A network that votes on 750 ms of band energies"),
    "recurrent": Method("recurrent:RecurrentModel", "A recurrent network that votes on band energies"),
    "neural": Method("neural.model:NeuralModel", "A head on Whisper's encoder; the most accurate"),
}

BUILT_IN = {
    "fast": "Whisper base with a trained head",
    "accurate": "Also asks Whisper medium when in doubt",
}


def method_class(name: str) -> "type[Model]":
    if name not in METHODS:
        raise UsageError(f"“{name}” is not a method. Choose from {', '.join(METHODS)}.")
    module, _, attribute = METHODS[name].location.partition(":")
    found: type[Model] = getattr(import_module(f"lingoscope.methods.{module}"), attribute)
    return found


def model_path(model: str | os.PathLike[str]) -> Path:
    """The file behind a built-in model's name, or the given path."""
    if isinstance(model, str) and model.lower() in BUILT_IN:
        return RESOURCES / "models" / f"{model.lower()}.lingomodel"
    if not os.path.exists(model):  # noqa: PTH110 - unlike Path.exists, it never raises
        raise UsageError(f"“{model}” is neither a model file nor one of {', '.join(BUILT_IN)}.")
    return Path(model)


def load_model(model: "str | os.PathLike[str] | Model" = "fast", monitor: Monitor | None = None) -> "Model":
    """A built-in model or a model file. A built-in model's first use downloads its encoder."""
    from lingoscope.methods import model_file

    if not isinstance(model, str | os.PathLike):
        return model
    path = model_path(model)
    info, tensors = model_file.read(path)
    if info.method not in METHODS:
        raise ModelError(f"{path} uses the method “{info.method}”: upgrade Lingoscope to open it.")
    try:
        loaded = method_class(info.method).from_tensors(info, tensors, monitor or Monitor())
    except (KeyError, ValueError, TypeError, IndexError) as error:
        raise ModelError(f"{path} is damaged: its parameters do not fit its settings.") from error
    loaded.name = path.stem
    return loaded
