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

MODELS = ("fast", "accurate")
TARGETS = {  # for each model, in percent
    "the ten, among those ten": (96, 98),
    "Common Voice, Whisper's languages": (80, 86),
    "Common Voice, all": (77, 84),
    "FLEURS, Whisper's languages": (65, 80),
}
_LENGTHS = (0, 2, 3, 5, 8, np.inf)


def clip_sets(bench: Bench) -> dict[str, list[Clip]]:
    sets = {
        "telephone": bench.clips("telephone"),
        "outside set": outside_clips(bench),
        "the ten, among those ten": bench.clips("commonvoice", "test", THE_TEN),
        "Common Voice, Whisper's languages": bench.clips("commonvoice", "test", WHISPER_LANGUAGES),
        "Common Voice, all": bench.clips("commonvoice"),
        "FLEURS, Whisper's languages": bench.clips("fleurs", "test", WHISPER_LANGUAGES),
        "FLEURS, all": bench.clips("fleurs"),
    }
    return {name: clips[:: 25 if bench.quick else 1] for name, clips in sets.items()}


def run(bench: Bench) -> Iterator[Figure]:
    sets = clip_sets(bench)
    peers = {name: peer_accuracy(bench, name, clips) for name, clips in sets.items()}
    for name, value in peers.items():
        yield Figure(f"peer, {name} ({len(sets[name])} clips)", value, "%")
    for model in MODELS:
        yield from model_figures(model, sets, peers)
        yield from crop_figures(model, sets["Common Voice, all"][::3])
    (bench.work / "languages.md").write_text(language_table(sets), encoding="utf-8")


def peer_accuracy(bench: Bench, name: str, clips: Sequence[Clip]) -> float:
    """The peer is not asked about languages that it cannot name."""
    known = [clip for clip in clips if clip.language in WHISPER_LANGUAGES]
    answers = peer.probabilities(bench.work, [clip.path for clip in known], threads=1)
    right = sum(
        max(_candidates(name) or found, key=found.get) == clip.language
        for clip, found in zip(known, answers, strict=True)
    )
    return 100 * right / len(clips)


def model_figures(model: str, sets: dict[str, list[Clip]], peers: dict[str, float]) -> Iterator[Figure]:
    number = MODELS.index(model)
    for name, clips in sets.items():
        results = list(lingoscope.identify_many(clips, model=model, languages=_candidates(name)))
        target = TARGETS[name][number] if name in TARGETS else None
        if name in ("telephone", "outside set") and name in peers:
            target = 100 - (100 - peers[name]) / (number + 1)
        yield from _figures(f"{model}, {name}", clips, results, target)
        if name == "Common Voice, all":
            bands = np.digitize([result.speech_seconds or 0 for result in results], _LENGTHS) - 1
            for band in np.unique(bands):
                right = _right(clips, results)[bands == band]
                title = f"{model}, {_LENGTHS[band]} to {_LENGTHS[band + 1]} s of speech ({len(right)} clips)"
                yield Figure(title, 100 * right.mean(), "%")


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
    corpora = ("Common Voice, all", "FLEURS, all")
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


def _figures(
    title: str, clips: Sequence[Clip], results: Sequence[Result], target: float | None = None
) -> Iterator[Figure]:
    right, confidence = _right(clips, results), np.array([result.confidence or 0 for result in results])
    yield Figure(title, 100 * right.mean(), "%", at_least=target)
    yield Figure(
        f"{title}, calibration error", expected_calibration_error(confidence, right), "", at_most=0.05
    )
