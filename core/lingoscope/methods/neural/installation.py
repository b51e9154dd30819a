"""Installing encoders: getting their weights, and storing them ready to run. Quick to import."""

import json
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lingoscope.errors import ModelError, UsageError
from lingoscope.files import cause, chunks, write_file
from lingoscope.methods.neural.checkpoint import WEIGHTS, is_genuine, tensor_reader
from lingoscope.methods.neural.encoders import ENCODERS, Encoder
from lingoscope.progress import Monitor


def needed_encoders(model: str | os.PathLike[str]) -> list[str]:
    """The encoders behind a model, or those that training on a named encoder takes."""
    from lingoscope.methods import model_file, registry

    if isinstance(model, str) and model in ENCODERS:
        return list(dict.fromkeys([*needed_encoders("fast"), model]))
    info = model_file.read_info(registry.model_path(model))
    return [name for name in ENCODERS if name in info.details.get("embeddings", ())]


def missing_encoders(model: str | os.PathLike[str]) -> list[str]:
    """What loading `model` would have to install."""
    return [name for name in needed_encoders(model) if not is_installed(name)]


def is_installed(name: str) -> bool:
    return os.path.isfile(ENCODERS[name].receipt)  # noqa: PTH113 - unlike Path.is_file, it never raises


def download_megabytes(name: str) -> int:
    return round(ENCODERS[name].size / 1e6)


def install(name: str, monitor: Monitor, folder: str | os.PathLike[str] | None = None) -> None:
    """Download an encoder, or take it from `folder`, and store it ready to run, unless it is there."""
    if is_installed(name):
        return
    encoder = ENCODERS[name]
    try:
        encoder.folder.mkdir(parents=True, exist_ok=True)
        with _locked(encoder, monitor):
            if is_installed(name):
                return
            partial = encoder.folder / f"{WEIGHTS}.part"
            fetching = monitor.part(0, 0.85)
            if folder is not None:
                weights = _chosen(encoder, Path(folder).expanduser(), fetching)
            else:
                weights = _in_hub_cache(encoder, fetching) or _downloaded(encoder, partial, fetching)
            _convert(encoder, weights, monitor.part(0.85, 1))
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise ModelError(
            f"{name} cannot be installed: {error.filename or encoder.folder}: {cause(error)}."
        ) from error


def graph_path(name: str, part: str) -> Path:
    """The checked file of an installed encoder's `encoder` or `decoder` graph."""
    encoder = ENCODERS[name]
    path = encoder.folder / f"{part}.onnx"
    with suppress(OSError, ValueError, KeyError, TypeError):
        checksum = 0
        for piece in chunks(path, Monitor()):
            checksum = zlib.crc32(piece, checksum)
        if checksum == json.loads(encoder.receipt.read_bytes())[part]:
            return path
    with suppress(OSError):
        encoder.receipt.unlink()
    raise ModelError(
        f"The stored copy of {name} in {encoder.folder} is damaged: try again to install it afresh."
    )


def discard_if_damaged(name: str) -> None:
    with suppress(ModelError):
        if is_installed(name):
            for part in ENCODERS[name].graphs:
                graph_path(name, part)


@contextmanager
def _locked(encoder: Encoder, monitor: Monitor) -> Iterator[None]:
    from filelock import FileLock, Timeout

    lock = FileLock(encoder.folder / "install.lock")
    while not lock.is_locked:
        with suppress(Timeout):
            lock.acquire(timeout=0.2)
        if not lock.is_locked:
            monitor.report(0, f"Waiting for another process to install {encoder.name}")
    try:
        yield
    finally:
        lock.release()


def _chosen(encoder: Encoder, folder: Path, monitor: Monitor) -> Path:
    """The weights in a folder that the user chose: itself a copy of the checkpoint, or holding one."""
    from lingoscope.methods.neural.download import url

    if not folder.exists():
        raise UsageError(f"{folder} does not exist.")
    patterns = (
        "*.safetensors",
        "*/*.safetensors",
        "snapshots/*/*.safetensors",
        "*/snapshots/*/*.safetensors",
    )
    for path in [folder] if folder.is_file() else (p for pattern in patterns for p in folder.glob(pattern)):
        if is_genuine(encoder, path, monitor):
            return path
    raise ModelError(
        f"{folder} holds no complete, unchanged {WEIGHTS} of {encoder.name}: save {url(encoder)} there."
    )


def _in_hub_cache(encoder: Encoder, monitor: Monitor) -> Path | None:
    """The copy that Hugging Face's own tools may have left on this machine."""
    from huggingface_hub import try_to_load_from_cache

    with suppress(OSError):
        path = try_to_load_from_cache(encoder.repository, WEIGHTS, revision=encoder.revision)
        if isinstance(path, str) and is_genuine(encoder, Path(path), monitor):
            return Path(path)
    return None


def _downloaded(encoder: Encoder, partial: Path, monitor: Monitor) -> Path:
    from lingoscope.methods.neural.download import DownloadError, download, url

    try:
        stage = f"Downloading {encoder.name} ({download_megabytes(encoder.name)} MB)"
        download(encoder, partial, stage, monitor.part(0, 0.97))
        if not is_genuine(encoder, partial, monitor.part(0.97, 1)):
            partial.unlink()
            raise DownloadError("what arrived does not match its checksum")
    except DownloadError as error:
        raise ModelError(
            f"{encoder.name} cannot be downloaded, because {error}. Try again, or save {url(encoder)} "
            "in a folder and give that to `lingoscope download --from`."
        ) from error
    return partial


def _convert(encoder: Encoder, weights: Path, monitor: Monitor) -> None:
    import safetensors.numpy

    from lingoscope.methods.neural.conversion import Weights, decoder_graph, encoder_graph

    padding = {name: half.astype("f4") for name, half in safetensors.numpy.load_file(encoder.padding).items()}
    tensors, share, checksums = Weights(tensor_reader(encoder, weights)), 1 / len(encoder.graphs), {}
    for number, part in enumerate(encoder.graphs):
        build = encoder_graph if part == "encoder" else decoder_graph
        content = build(tensors, encoder, padding, monitor.part(number * share, (number + 1) * share))
        write_file(encoder.folder / f"{part}.onnx", content)
        checksums[part] = zlib.crc32(content)
    write_file(encoder.receipt, json.dumps(checksums))
