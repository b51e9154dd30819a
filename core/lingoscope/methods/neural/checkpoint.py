"""A checkpoint's weights on disk: the whole safetensors file, or only the spans that an encoder needs."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from lingoscope.methods.neural.encoders import Encoder
from lingoscope.progress import Monitor

if TYPE_CHECKING:
    from lingoscope.arrays import Floats

WEIGHTS = "model.safetensors"
_PIECE = 1 << 22


def is_genuine(encoder: Encoder, path: Path, monitor: Monitor) -> bool:
    if not path.is_file() or path.stat().st_size not in (encoder.size, encoder.spans[-1][1]):
        return False
    digest, done = hashlib.sha256(), 0
    with path.open("rb") as file:
        for start, end in encoder.spans:
            file.seek(_place(encoder, path, start))
            for first in range(start, end, _PIECE):
                monitor.report(done / encoder.size, f"Checking {encoder.name}")
                digest.update(piece := file.read(min(_PIECE, end - first)))
                done += len(piece)
    return digest.hexdigest() == encoder.sha256


def tensor_reader(encoder: Encoder, path: Path) -> "Callable[[str], Floats]":
    """Reads float32 tensors by name. The safetensors library refuses a file that lacks any."""
    import numpy as np

    with path.open("rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        data_start = file.tell()

    def read(name: str) -> "Floats":
        start, end = header[name]["data_offsets"]
        values = np.fromfile(
            path, "<f4", (end - start) // 4, offset=_place(encoder, path, data_start + start)
        )
        return values.reshape(header[name]["shape"])

    return read


def _place(encoder: Encoder, path: Path, position: int) -> int:
    """Where a byte of the published file lies in `path`."""
    if path.stat().st_size != encoder.size:
        return position
    return sum(min(end, position) - start for start, end in encoder.spans if start < position)
