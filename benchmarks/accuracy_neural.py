"""The built-in models beside the peer on the test clips and the outside set.

Results are cached, so a stopped run goes on where it stopped. It writes `languages.md`, the table in
docs/languages.md, into the work folder.
"""

from collections.abc import Iterator, Sequence

import numpy as np

import lingoscope
from benchmarks import peer
from benchmarks.harness import THE_TEN, Bench, Figure
from benchmarks.outside import outside_clips
from lingoscope.audio.decode import AudioFile
from lingoscope.audio.source import Samples
from lingoscope.audio.speech import SpeechReader
from lingoscope.decision.result import Result
from lingoscope.features.log_mel import RATE
from lingoscope.languages import display_name
from lingoscope.methods.neural.encoders import WHISPER_LANGUAGES
from lingoscope.metrics.calibration import expected_calibration_error
from lingoscope.parallel import ordered_map
from lingoscope.segments import Clip
from recipes.heads.corpora import tuned_languages

MODELS = ("fast", "accurate")
TARGETS = {  # for each model, in percent
    "varied, dev": (66, 82),
    "Common Voice, all": (73, 88),
    "FLEURS, Whisper's languages": (76, 89),
}
_NOT_CREOLES = ("ee", "erk", "gd", "kac", "mjk", "nan")
_LENGTHS = (0, 2, 3, 5, np.inf)


def clip_sets(bench: Bench) -> dict[str, list[Clip]]:
    sets = {
        "varied, dev": bench.clips("varied", "dev"),
        "outside set": outside_clips(bench),
        "telephone": bench.clips("telephone"),
        "FLEURS, Whisper's languages": bench.clips("fleurs", "test", WHISPER_LANGUAGES),
        "FLEURS, all": bench.clips("fleurs"),
        "Common Voice, Whisper's languages": bench.clips("commonvoice", "test", WHISPER_LANGUAGES),
        "Common Voice, all": bench.clips("commonvoice"),
        "the ten, among those ten": bench.clips("commonvoice", "test", THE_TEN),
    }
    return {name: clips[:: 25 if bench.quick else 1] for name, clips in sets.items()}


def run(bench: Bench) -> Iterator[Figure]:
    sets = clip_sets(bench)
    for model in MODELS:
        yield from unknown_figures(model, bench.clips("varied", "unknown")[:: 25 if bench.quick else 1])
        yield from model_figures(model, sets)
        yield from crop_figures(model, sets["Common Voice, all"][::6])
    (bench.work / "languages.md").write_text(language_table(sets), encoding="utf-8")
    for name, clips in sets.items() if peer.available() else ():
        right = peer_right(bench, name, clips)
        yield Figure(f"peer, {name} ({len(clips)} clips)", 100 * right.mean(), "%")
        yield Figure(f"peer, {name}, mean over languages", _mean_over_languages(clips, right), "%")


def peer_right(bench: Bench, name: str, clips: Sequence[Clip]) -> np.ndarray:
    """The peer is not asked about languages that it cannot name."""
    known = [clip for clip in clips if clip.language in WHISPER_LANGUAGES]
    answers = peer.probabilities(bench.work, [clip.path for clip in known], threads=1)
    best = {
        clip: max(_candidates(name) or found, key=found.get)
        for clip, found in zip(known, answers, strict=True)
    }
    return np.array([best.get(clip) == clip.language for clip in clips])


def unknown_figures(model: str, clips: Sequence[Clip]) -> Iterator[Figure]:
    ok = np.array([result.status == "ok" for result in lingoscope.identify_many(clips, model=model)])
    languages = [clip.language for clip in clips]
    creole, tuned = ~np.isin(languages, _NOT_CREOLES), np.isin(languages, tuned_languages(languages))
    groups = {"all": creole | ~creole, "creoles": creole, "others": ~creole, "the half not tuned on": ~tuned}
    for title, which in groups.items():
        yield Figure(
            f"{model}, unknown languages, {title} ({which.sum()}): ok",
            100 * ok[which].mean(),
            "%",
            at_most=10,
        )


def model_figures(model: str, sets: dict[str, list[Clip]]) -> Iterator[Figure]:
    for name, clips in sets.items():
        results = list(lingoscope.identify_many(clips, model=model, languages=_candidates(name)))
        title, right = f"{model}, {name}", _right(clips, results)
        target = TARGETS[name][MODELS.index(model)] if name in TARGETS else None
        yield from _figures(title, clips, results)
        yield Figure(
            f"{title}, mean over languages", _mean_over_languages(clips, right), "%", at_least=target
        )
        ok = np.array([result.status == "ok" for result in results])
        held = [clip.language in result.shortlist for clip, result in zip(clips, results, strict=True)]
        yield Figure(f"{title}, ok", 100 * ok.mean(), "%")
        yield Figure(f"{title}, right when ok", 100 * right[ok].mean(), "%", at_least=95)
        yield Figure(f"{title}, in the shortlist", 100 * np.mean(held), "%", at_least=90)
        yield Figure(
            f"{title}, median shortlist", np.median([len(r.shortlist) for r in results]), "languages"
        )
        if name == "Common Voice, all":
            bands = np.digitize([result.speech_seconds or 0 for result in results], _LENGTHS) - 1
            for band in np.unique(bands):
                span = f"{_LENGTHS[band]} to {_LENGTHS[band + 1]} s of speech ({(bands == band).sum()} clips)"
                yield Figure(f"{model}, {span}", 100 * right[bands == band].mean(), "%")


def crop_figures(model: str, clips: Sequence[Clip]) -> Iterator[Figure]:
    loaded = lingoscope.load_model(model)

    def identified(clip: Clip) -> list[Result]:
        speech = np.concatenate(
            [np.zeros(1), *(found.samples for found in SpeechReader(AudioFile(clip.path)))]
        )
        middles = (speech[max(len(speech) - n * RATE, 0) // 2 :][: n * RATE] for n in (1, 2))
        return [lingoscope.identify(Samples(middle, RATE), model=loaded) for middle in middles]

    for seconds, results in enumerate(zip(*ordered_map(identified, clips), strict=True), 1):
        yield from _figures(
            f"{model}, the middle {seconds} s of {len(clips)} Common Voice clips", clips, results
        )


def language_table(sets: dict[str, list[Clip]]) -> str:
    counts: dict[tuple[str, str, str], list[bool]] = {}
    corpora = ("varied, dev", "Common Voice, all", "FLEURS, all")
    for model in MODELS:
        for name in corpora:
            results = list(lingoscope.identify_many(sets[name], model=model))
            for clip, right in zip(sets[name], _right(sets[name], results), strict=True):
                counts.setdefault((clip.language, name, model), []).append(right)
    lines = []
    for label in sorted(lingoscope.load_model("fast").labels, key=display_name):
        found = [counts.get((label, name, model)) for name in corpora for model in MODELS]
        cells = [f"{sum(rights)}/{len(rights)}" if rights else "none" for rights in found]
        lines.append(f"| {' | '.join([display_name(label), f'`{label}`', *cells])} |\n")
    return "".join(lines)


def _candidates(name: str) -> Sequence[str] | None:
    return THE_TEN if name.startswith("the ten") else None


def _right(clips: Sequence[Clip], results: Sequence[Result]) -> np.ndarray:
    return np.array([result.language == clip.language for clip, result in zip(clips, results, strict=True)])


def _mean_over_languages(clips: Sequence[Clip], right: np.ndarray) -> float:
    numbers = np.unique([clip.language for clip in clips], return_inverse=True)[1]
    return 100 * np.mean(np.bincount(numbers, right) / np.bincount(numbers))


def _figures(title: str, clips: Sequence[Clip], results: Sequence[Result]) -> Iterator[Figure]:
    right, confidence = _right(clips, results), np.array([result.confidence or 0 for result in results])
    yield Figure(title, 100 * right.mean(), "%")
    yield Figure(
        f"{title}, calibration error", expected_calibration_error(confidence, right), "", at_most=0.05
    )
