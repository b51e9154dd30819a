"""The Whisper encoders that neural models are built on. Quick to import."""

from dataclasses import dataclass
from pathlib import Path

from lingoscope.locations import encoder_folder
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


@dataclass(frozen=True)
class Encoder:
    """A checkpoint on Hugging Face, fixed by its revision.

    `spans` are the byte ranges of its weights file that are needed, and `sha256` is the checksum of those
    bytes, joined. The first `full_rate_layers` see 50 positions a second and the rest 25. Embeddings pool
    the inputs of the `pooled_layers`. Only an encoder with all its `layers` can have its `decoder`.
    """

    name: str
    revision: str
    sha256: str
    spans: tuple[tuple[int, int], ...]
    layers: int
    width: int
    full_rate_layers: int
    pooled_layers: tuple[int, ...]
    decoder: bool = True

    @property
    def embedding(self) -> str:
        """Names all that a head's input depends on. A model file records it."""
        return (
            f"{self.name}@{self.revision[:8]}, graph {GRAPH_VERSION}, int8, fixed padding, "
            f"halved after layer {self.full_rate_layers}, means of layers {list(self.pooled_layers)}"
        ) + (", final states and decoder" if self.decoder else "")

    @property
    def feature_count(self) -> int:
        return (len(self.pooled_layers) + 2 * self.decoder) * self.width

    @property
    def graphs(self) -> tuple[str, ...]:
        return ("encoder", "decoder") if self.decoder else ("encoder",)

    @property
    def size(self) -> int:
        """The bytes to download."""
        return sum(end - start for start, end in self.spans)

    @property
    def repository(self) -> str:
        return f"openai/{self.name}"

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
            ((0, 290_403_936),),
            layers=6,
            width=512,
            full_rate_layers=2,
            pooled_layers=(3, 4, 5),
        ),
        Encoder(
            "whisper-small",
            "973afd24965f72e36ca33b3055d56a652f456b4d",
            "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b",
            ((0, 966_995_080),),
            layers=12,
            width=768,
            full_rate_layers=3,
            pooled_layers=(6, 8, 10),
        ),
        Encoder(
            "whisper-medium",
            "abdf7c39ab9d0397620ccaea8974cc764cd0953e",
            "86a4d2713decd176d84cbd2bbfb3b14a97223fc311db0a2a686872805e9b5e3e",
            # The header, then the convolutions and layers 0 to 17, which are stored in alphabetical order.
            (
                (0, 112_624),
                (1_826_678_768, 2_350_213_104),
                (2_450_974_704, 2_501_355_504),
                (2_702_878_704, 3_055_544_304),
            ),
            layers=18,
            width=1024,
            full_rate_layers=5,
            pooled_layers=(12, 14, 16, 18),
            decoder=False,
        ),
    )
}
