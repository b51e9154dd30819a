"""The bilingual Asterisk speaker's English and Spanish prompts, split by the prompt's name."""

import zlib

from benchmarks.harness import Bench
from lingoscope.segments import Clip

_VOICES = {"en": "en_US_f_Allison", "es": "es_MX_f_Allison"}
_NOT_SPEECH = ("beep", "2tone", "tt-monkeys", "silence/")


def bilingual_clips(bench: Bench, split: str) -> list[Clip]:
    """A third of the prompts are `test`, and a prompt and its translation are on the same side.

    Variants such as `conf-adminmenu-18` repeat whole sentences, so a name counts up to its second word.
    """
    clips = []
    for language, voice in _VOICES.items():
        folder = bench.debian / "usr" / "share" / "asterisk" / "sounds" / voice
        for path in sorted(folder.rglob("*.wav")):
            name = path.relative_to(folder).with_suffix("").as_posix()
            family = "-".join(name.split("-")[:2])
            side = "train" if zlib.crc32(family.encode()) % 3 else "test"
            if side == split and not any(word in name for word in _NOT_SPEECH):
                clips.append(Clip(path, language, "allison", split=split))
    return clips
