"""Model files: safetensors with JSON metadata, never pickle."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from lingoscope.arrays import Array
from lingoscope.decision.calibration import Calibration
from lingoscope.errors import ModelError
from lingoscope.files import cause, write_file

FORMAT_VERSION = 2
SUFFIX = ".lingomodel"
MAX_BYTES = 1 << 30
MAX_LABELS = 2000


@dataclass(frozen=True)
class ModelInfo:
    """All that is known of a model but its parameters.

    `target` is what the labels are: `language`, `speaker` or `gender`. `speakers` holds hashes of the
    training speakers and recordings. `details` is JSON for people and reports: amounts of data, the
    held-out score, a method's diagnostics.
    """

    method: str
    labels: tuple[str, ...]
    settings: Mapping[str, Any] = field(default_factory=dict)
    calibration: Calibration = field(default_factory=Calibration)
    target: str = "language"
    seed: int = 0
    speakers: tuple[str, ...] = ()
    details: Mapping[str, Any] = field(default_factory=dict)

    def to_json(self) -> str:
        return json.dumps(asdict(self), sort_keys=True, allow_nan=False)

    @classmethod
    def from_json(cls, text: str) -> "ModelInfo":
        fields = json.loads(text)
        fields.update(labels=tuple(fields["labels"]), speakers=tuple(fields["speakers"]))
        return cls(**fields | {"calibration": Calibration(**fields["calibration"])})


def checksum(info_json: str, tensors: Mapping[str, Array]) -> str:
    digest = hashlib.sha256(info_json.encode())
    for name, tensor in sorted(tensors.items()):
        digest.update(f"{name}{tensor.dtype.str}{tensor.shape}".encode() + tensor.tobytes())
    return digest.hexdigest()


def write(path: Path, info: ModelInfo, tensors: Mapping[str, Array]) -> None:
    stored = {name: np.array(tensor, order="C") for name, tensor in tensors.items()}
    text = info.to_json()
    # One key, because safetensors writes several in random order and equal models should be equal files.
    header = json.dumps({"format_version": FORMAT_VERSION, "sha256": checksum(text, stored), "info": text})
    write_file(path, safetensors.numpy.save(stored, {"lingoscope": header}))


def read_info(path: Path) -> ModelInfo:
    """The metadata alone, which is quick for any size of model."""
    with _opened(path) as (_, header):
        return ModelInfo.from_json(header["info"])


def read(path: Path) -> tuple[ModelInfo, dict[str, Array]]:
    with _opened(path) as (file, header):
        tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        if checksum(header["info"], tensors) != header["sha256"]:
            raise ModelError(f"{path} is damaged: its contents do not match their checksum.")
        if not all(np.isfinite(tensor).all() for tensor in tensors.values()):
            raise ModelError(f"{path} is damaged: some of its parameters are not numbers.")
        info = ModelInfo.from_json(header["info"])
    if not 1 <= len(info.labels) <= MAX_LABELS:
        raise ModelError(f"{path} has {len(info.labels)} labels, and the limit is {MAX_LABELS}.")
    return info, tensors


@contextmanager
def _opened(path: Path) -> Iterator[tuple[Any, dict[str, Any]]]:
    try:
        if path.stat().st_size > MAX_BYTES or not path.is_file():
            raise ModelError(f"{path} is not a model file of at most {MAX_BYTES >> 20} MB.")
        with safetensors.safe_open(path, "numpy") as file:  # type: ignore[no-untyped-call,unused-ignore]
            header = json.loads((file.metadata() or {})["lingoscope"])
            if header["format_version"] > FORMAT_VERSION:
                raise ModelError(
                    f"{path} has model format {header['format_version']}, and this release reads up to "
                    f"{FORMAT_VERSION}: upgrade Lingoscope to open it."
                )
            yield file, header
    except OSError as error:
        raise ModelError(f"{path} cannot be read: {cause(error)}.") from error
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError) as error:
        raise ModelError(f"{path} is damaged, or is not a Lingoscope model.") from error
