"""Where Lingoscope keeps things: the platform's usual folders, unless the environment names others."""

import os
from pathlib import Path

import platformdirs

from lingoscope.files import (
    user_path,
)


def data_folder() -> Path:
    """Users' own work: the default project and the model library."""
    return _folder("LINGOSCOPE_DATA", platformdirs.user_data_path("Lingoscope", appauthor=False))


def cache_folder() -> Path:
    """Whatever can be computed again."""
    return _folder("LINGOSCOPE_CACHE", platformdirs.user_cache_path("Lingoscope", appauthor=False))


def encoder_folder() -> Path:
    """The downloaded encoders. Not in the cache, so that clearing it never needs the network."""
    return _folder("LINGOSCOPE_ENCODERS", data_folder() / "encoders")


def _folder(variable: str, default: Path) -> Path:
    return user_path(os.environ.get(variable) or default)
