"""The encoders that neural models stand on, and installing them. Quick to import."""

import hashlib
import json
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from lingoscope.errors import ModelError, UsageError
from lingoscope.files import cause, chunks, write_file
from lingoscope.locations import encoder_folder
from lingoscope.progress import Monitor
from lingoscope_resources import RESOURCES

GRAPH_VERSION = 1
"""Goes up whenever the graphs change, which also changes the embedding that heads are fitted on."""

# In the order of Whisper's vocabulary, whose `jw` is `jv` here.
WHISPER_LANGUAGES = tuple(
    """en zh de es ru ko fr ja pt tr pl ca nl ar sv it id hi fi vi he uk el ms cs ro da hu ta no th ur hr
    bg lt la mi ml cy sk te fa lv bn sr az sl kn et mk br eu is hy ne mn bs kk sq sw gl mr pa si km sn yo
    so af oc ka be tg sd gu am yi lo uz fo ht ps tk nn mt sa lb my bo tl mg as tt haw ln ha ba jv
    su""".split()  # noqa: SIM905
)
_WEIGHTS = "model.safetensors"


@dataclass(frozen=True)
class Encoder:
    """A checkpoint on Hugging Face, fixed by its revision and the size and SHA-256 of its weights.

    The first `full_rate_layers` see 50 positions a second and the rest 25. Heads hear the inputs of
    the `pooled_layers`.
    """

    name: str
    revision: str
    sha256: str
    size: int
    layers: int
    width: int
    full_rate_layers: int
    pooled_layers: tuple[int, ...]

    @property
    def embedding(self) -> str:
        """Names all that a head's input depends on. A model file records it."""
        return (
            f"{self.name}@{self.revision[:8]}, graph {GRAPH_VERSION}, int8, fixed padding, "
            f"halved after layer {self.full_rate_layers}, means of layers {list(self.pooled_layers)}, "
            "final states and decoder"
        )

    @property
    def url(self) -> str:
        hub = os.environ.get("HF_ENDPOINT") or "https://huggingface.co"
        return f"{hub.rstrip('/')}/openai/{self.name}/resolve/{self.revision}/{_WEIGHTS}"

    @property
    def folder(self) -> Path:
        return encoder_folder() / f"{self.name}-{self.revision[:8]}-v{GRAPH_VERSION}"

    @property
    def padding(self) -> Path:
        """The shipped keys and values that stand in for padding to 30 s."""
        return RESOURCES / "models" / f"{self.name}-padding.safetensors"

    @property
    def receipt(self) -> Path:
        """The checksums of the graphs. It is written last, so it also marks the encoder as installed."""
        return self.folder / "checksums.json"


ENCODERS = {
    encoder.name: encoder
    for encoder in (
        Encoder(
            "whisper-base",
            "e37978b90ca9030d5170a5c07aadb050351a65bb",
            "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b",
            290_403_936,
            layers=6,
            width=512,
            full_rate_layers=2,
            pooled_layers=(3, 4, 5),
        ),
        Encoder(
            "whisper-small",
            "973afd24965f72e36ca33b3055d56a652f456b4d",
            "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b",
            966_995_080,
            layers=12,
            width=768,
            full_rate_layers=3,
            pooled_layers=(6, 8, 10),
        ),
    )
}


def needed_encoders(model: str | os.PathLike[str]) -> list[str]:
    """The encoders behind a built-in model or a model file; none for a classic method."""
    from lingoscope.methods import model_file, registry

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
            partial = encoder.folder / f"{_WEIGHTS}.part"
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
            graph_path(name, "encoder")
            graph_path(name, "decoder")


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
    if not folder.exists():
        raise UsageError(f"{folder} does not exist.")
    patterns = (
        "*.safetensors",
        "*/*.safetensors",
        "snapshots/*/*.safetensors",
        "*/snapshots/*/*.safetensors",
    )
    for path in [folder] if folder.is_file() else (p for pattern in patterns for p in folder.glob(pattern)):
        if _is_genuine(encoder, path, monitor):
            return path
    raise ModelError(
        f"{folder} holds no complete, unchanged {_WEIGHTS} of {encoder.name}: save {encoder.url} there."
    )


def _in_hub_cache(encoder: Encoder, monitor: Monitor) -> Path | None:
    """The copy that Hugging Face's own tools may have left on this machine."""
    home = Path(os.environ.get("HF_HOME") or "~/.cache/huggingface")
    hub = Path(os.environ.get("HF_HUB_CACHE") or home / "hub").expanduser()
    path = hub / f"models--openai--{encoder.name}" / "snapshots" / encoder.revision / _WEIGHTS
    with suppress(OSError):
        if _is_genuine(encoder, path, monitor):
            return path
    return None


def _downloaded(encoder: Encoder, partial: Path, monitor: Monitor) -> Path:
    from lingoscope.methods.neural.download import DownloadError, download

    try:
        if os.environ.get("HF_HUB_OFFLINE", "").lower() in ("1", "on", "yes", "true"):
            raise DownloadError("HF_HUB_OFFLINE is set")
        stage = f"Downloading {encoder.name} ({download_megabytes(encoder.name)} MB)"
        download(encoder.url, partial, encoder.size, stage, monitor.part(0, 0.97))
        if not _is_genuine(encoder, partial, monitor.part(0.97, 1)):
            partial.unlink()
            raise DownloadError("what arrived does not match its checksum")
    except DownloadError as error:
        raise ModelError(
            f"{encoder.name} cannot be downloaded, because {error}. Try again, or save {encoder.url} "
            "in a folder and give that to `lingoscope download --from`."
        ) from error
    return partial


def _is_genuine(encoder: Encoder, path: Path, monitor: Monitor) -> bool:
    if not path.is_file() or path.stat().st_size != encoder.size:
        return False
    digest = hashlib.sha256()
    for piece in chunks(path, monitor, f"Checking {encoder.name}"):
        digest.update(piece)
    return digest.hexdigest() == encoder.sha256


def _convert(encoder: Encoder, weights: Path, monitor: Monitor) -> None:
    import safetensors.numpy

    from lingoscope.methods.neural.conversion import Weights, decoder_graph, encoder_graph

    padding = {name: half.astype("f4") for name, half in safetensors.numpy.load_file(encoder.padding).items()}
    checksums = {}
    with safetensors.safe_open(weights, "numpy") as file:  # type: ignore[no-untyped-call,unused-ignore]
        for part, build, start in (("encoder", encoder_graph, 0.0), ("decoder", decoder_graph, 0.5)):
            content = build(Weights(file.get_tensor), encoder, padding, monitor.part(start, start + 0.5))
            write_file(encoder.folder / f"{part}.onnx", content)
            checksums[part] = zlib.crc32(content)
    write_file(encoder.receipt, json.dumps(checksums))
