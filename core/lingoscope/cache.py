"""A size-limited disk cache for features and results. Any failure here only costs time."""

import functools
import hashlib
import os
import sys
import time
import uuid
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import safetensors.numpy

from lingoscope.arrays import Array
from lingoscope.locations import cache_folder
from lingoscope.version import __version__
from lingoscope_resources import RESOURCES

LIMIT_BYTES = 2 << 30
_PRUNE_EVERY_SECONDS = 3600
_RESULT_PACKAGES = ("audio", "features", "methods", "decision", "analysis")
_written_since_prune = 0


@functools.cache
def engine_digest() -> str:
    """Changes with the code and the speech detector that lie between a file and its result."""
    engine, digest = Path(__file__).parent, hashlib.sha256(__version__.encode())
    sources = sorted(path for package in _RESULT_PACKAGES for path in (engine / package).rglob("*.py"))
    # A bundle has its code inside the executable.
    for path in [*(sources or [Path(sys.executable)]), RESOURCES / "speech_detector" / "silero.onnx"]:
        digest.update(path.read_bytes())
    return digest.hexdigest()


def file_key(path: Path, *parts: object) -> str | None:
    """A key that changes with the file, the parts or the engine. None if the file is not there."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    identity = (str(path.resolve()), status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return hashlib.sha256(ascii((engine_digest(), identity, parts)).encode()).hexdigest()


def get(key: str | None) -> bytes | None:
    if key is None:
        return None
    try:
        stored = _entry(key).read_bytes()
    except OSError:
        return None
    with suppress(OSError):
        os.utime(_entry(key))
    return stored[4:] if stored[:4] == _checksum(stored[4:]) else None


def put(key: str | None, content: bytes) -> None:
    global _written_since_prune
    if key is None:
        return
    entry = _entry(key)
    draft = entry.with_name(uuid.uuid4().hex)
    with suppress(OSError):
        entry.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        try:
            draft.write_bytes(_checksum(content) + content)
            draft.replace(entry)
        finally:
            draft.unlink(missing_ok=True)
        _written_since_prune += len(content)
        stamp = cache_folder() / "pruned"
        overdue = not stamp.exists() or time.time() - stamp.stat().st_mtime > _PRUNE_EVERY_SECONDS
        if overdue or _written_since_prune > LIMIT_BYTES // 20:
            _written_since_prune = 0
            stamp.touch()
            prune(LIMIT_BYTES)


def get_arrays(key: str | None) -> dict[str, Array] | None:
    content = get(key)
    return None if content is None else safetensors.numpy.load(content)


def put_arrays(key: str | None, arrays: Mapping[str, Array]) -> None:
    put(key, safetensors.numpy.save({name: array.copy(order="C") for name, array in arrays.items()}))


def size() -> int:
    return sum(length for _, length, _ in _entries())


def clear() -> None:
    prune(0)


def prune(limit: int) -> None:
    """Delete the least recently used entries until the rest fit in `limit` bytes."""
    kept = 0
    for _, length, entry in sorted(_entries(), reverse=True):
        kept += length
        if kept > limit:
            with suppress(OSError):
                entry.unlink()


def _entries() -> list[tuple[float, int, Path]]:
    found = []
    for entry in cache_folder().glob("entries/??/*"):
        with suppress(OSError):
            status = entry.stat()
            found.append((status.st_mtime, status.st_size, entry))
    return found


def _entry(key: str) -> Path:
    return cache_folder() / "entries" / key[:2] / key[2:]


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(b"entry" + content).to_bytes(4, "little")
