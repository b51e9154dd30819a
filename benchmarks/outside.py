"""The outside set: speech from Debian's packages, on which nothing is ever fitted or chosen."""

import random

from benchmarks.harness import Bench
from lingoscope.audio.decode import AudioFile
from lingoscope.segments import Clip

SHORTEST_SECONDS = 2.0
_PROMPT_VOICES = {
    "en_US_f_Allison": "en",
    "es_MX_f_Allison": "es",
    "es": "es",
    "fr_CA_f_June": "fr",
    "fr": "fr",
    "it_IT_f_Menardi": "it",
    "it_IT_m_Carlo": "it",
    "ru_RU_f_IvrvoiceRU": "ru",
}
_NOT_SPEECH = ("beep", "2tone", "tt-monkeys")


def outside_clips(bench: Bench) -> list[Clip]:
    """A fixed sample of files of 2 s or more: 30 of each telephone voice, 80 each of Czech and Dutch.

    A clip's `speaker` names the voice or, for the acted dialogue, the cast.
    """
    share = bench.debian / "usr" / "share"
    sources = [
        (voice, language, 30, (share / "asterisk" / "sounds" / voice).glob("*.*"))
        for voice, language in _PROMPT_VOICES.items()
    ] + [
        (
            f"fillets-{language}",
            language,
            80,
            (share / "games" / "fillets-ng" / "sound").glob(f"*/{language}/*.ogg"),
        )
        for language in ("cs", "nl")
    ]
    clips = []
    for voice, language, count, found in sources:
        paths = sorted(path for path in found if not any(word in path.name for word in _NOT_SPEECH))
        random.Random(voice).shuffle(paths)
        long_enough = (path for path in paths if AudioFile(path).read().expected_seconds >= SHORTEST_SECONDS)
        clips += [Clip(path, language, voice) for _, path in zip(range(count), long_enough, strict=False)]
    return clips
