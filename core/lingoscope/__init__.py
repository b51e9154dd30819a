"""Lingoscope's engine and Python API.

>>> import lingoscope
>>> lingoscope.identify("call.wav").language  # doctest: +SKIP
'es'
"""

from importlib import import_module
from typing import Any

from lingoscope.errors import LingoscopeError as LingoscopeError
from lingoscope.version import __version__ as __version__

# Imported on first use, so that `lingoscope --help` and the window start without numpy or scipy.
_API = {
    "analyse": "lingoscope.analysis.pipeline",
    "identify": "lingoscope.analysis.batch",
    "identify_many": "lingoscope.analysis.batch",
    "load_model": "lingoscope.methods.registry",
    "Monitor": "lingoscope.progress",
    "Result": "lingoscope.decision.result",
    "train": "lingoscope.training.train",
    "evaluate": "lingoscope.evaluation.evaluate",
    "compare": "lingoscope.evaluation.evaluate",
}


def __getattr__(name: str) -> Any:
    if name not in _API:
        raise AttributeError(f"module 'lingoscope' has no attribute {name!r}")
    return getattr(import_module(_API[name]), name)


def __dir__() -> list[str]:
    return [*_API, "LingoscopeError", "__version__"]
