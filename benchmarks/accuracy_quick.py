"""How often `quick` names the main language that the full pass names, on programmes made from real speech.

`python -m benchmarks.accuracy_quick SPEECH` prints the same for `dev` clips, on which it was tried out.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import lingoscope
from benchmarks.harness import Bench, Figure, mono_16k
from lingoscope.audio.source import Samples
from lingoscope.segments import Clip

_MINUTES = 15
# Each part of a programme is the main language, another one or music, with its share of the time.
KINDS = {
    "one language": [("main", 1.0)],
    "a foreign opening": [("other", 0.3), ("main", 0.7)],
    "long music": [("music", 0.6), ("main", 0.25), ("music", 0.15)],
    "music, then a foreign opening": [("music", 0.4), ("other", 0.15), ("main", 0.45)],
    "two languages in turn, 60 to 40": [("other", 0.08), ("main", 0.12)] * 5,
}


def _filled(paths: list[Path], share: float, random: np.random.Generator) -> np.ndarray:
    """Recordings in a random order, and again if they do not last."""
    wanted, parts = int(share * _MINUTES * 60 * 16000), []
    for number in random.permutation(len(paths)):
        sound = mono_16k(paths[number])
        parts.append(sound * (0.05 / sound.std()))
        if sum(map(len, parts)) >= wanted:
            break
    return np.resize(np.concatenate(parts), wanted)


def run(bench: Bench, clips: list[Clip] | None = None) -> Iterator[Figure]:
    model, random = lingoscope.load_model("fast"), np.random.default_rng(0)
    music = sorted((bench.debian / "usr/share/asterisk/moh").glob("*.wav"))
    spoken = defaultdict(list)
    for clip in clips or bench.clips("commonvoice") + bench.clips("fleurs"):
        spoken[clip.language].append(clip.path)
    languages = random.permutation(sorted(spoken)).tolist()[: 5 if bench.quick else 60]
    agreed, heard = defaultdict(list), []
    for number, language in enumerate(languages):
        kind = list(KINDS)[number % len(KINDS)]
        paths = {"main": spoken[language], "other": spoken[languages[number - 1]], "music": music}
        sound = Samples(
            np.concatenate([_filled(paths[part], share, random) for part, share in KINDS[kind]]), 16000
        )
        full, quick = (lingoscope.identify(sound, model=model, quick=quick) for quick in (False, True))
        agreed[kind].append(full.language == quick.language)
        heard.append(quick.heard_seconds)
        if full.language != quick.language:
            print(f"{language}, {kind}: {full.language} {full.status}, quick {quick.language} {quick.status}")
    for kind, found in agreed.items():
        yield Figure(f"{kind}, agreeing of {len(found)}", sum(found), "files")
    every = np.concatenate(list(agreed.values()))
    yield Figure(f"main language agrees, {len(every)} files", 100 * every.mean(), "%", at_least=98)
    yield Figure(f"heard of {_MINUTES} minutes, median", np.median(heard), "s")
    yield Figure("heard whole after all", sum(seconds > _MINUTES * 60 - 1 for seconds in heard), "files")


if __name__ == "__main__":
    development = Bench(Path(sys.argv[1]), Path("/"), Path())
    print(*run(development, development.clips("varied", "dev")), sep="\n")
