"""`vote` and `recurrent` on the bilingual Asterisk speaker's unseen prompts, and on unseen speakers."""

from collections.abc import Iterator

import numpy as np

from benchmarks.bilingual import bilingual_clips
from benchmarks.harness import Bench, Figure, mono_16k
from lingoscope.analysis.batch import identify
from lingoscope.audio.source import Samples
from lingoscope.audio.speech import SpeechReader
from lingoscope.experiments.voting import measure
from lingoscope.features.band_energies import FRAME_RATE
from lingoscope.methods.training_set import clip_features
from lingoscope.methods.voting.inputs import FRONT_END, STEP_FRAMES
from lingoscope.methods.voting.model import VotingModel
from lingoscope.methods.voting.projection import WINDOWS
from lingoscope.methods.voting.tally import plurality, window_votes
from lingoscope.progress import Monitor
from lingoscope.segments import Clip
from lingoscope.training.train import train

WINDOW_SECONDS = 3.725
LANGUAGES = ("en", "es")
_SYSTEMS = {"vote": ("vote", None), "recurrent": ("recurrent", None), "vote, paper preset": ("vote", "paper")}
_NOISE_DB = 20
_VOICES = ("en_US_f_Allison", "fr_CA_f_June", "it_IT_f_Menardi", "it_IT_m_Carlo", "ru_RU_f_IvrvoiceRU")


def run(bench: Bench) -> Iterator[Figure]:
    step = 8 if bench.quick else 1
    training, test = (bilingual_clips(bench, split)[::step] for split in ("train", "test"))
    settings = {"iterations": 10} if bench.quick else {}
    sounds = [(clip, sound) for clip in test if len(sound := mono_16k(clip.path)) > WINDOW_SECONDS * 16000]
    colombian = sorted((bench.debian / "usr/share/asterisk/sounds/es").glob("*.gsm"))
    strangers = {
        "the Colombian Asterisk voice, Spanish only": [Clip(path, "es", "es") for path in colombian[::step]],
        "Common Voice speakers": bench.clips("commonvoice", "test", LANGUAGES),
    }
    clean = [(clip.language, clip_features(clip, FRONT_END, Monitor())) for clip, _ in sounds]
    noisy = [(clip.language, _noisy_features(sound)) for clip, sound in sounds]
    yield Figure("unseen prompts", len(test), "prompts")
    yield Figure(f"unseen prompts longer than {WINDOW_SECONDS} s", len(sounds), "prompts")
    for name, (method, preset) in _SYSTEMS.items():
        model = train(training, method=method, preset=preset, settings=settings)
        target = None if preset else 99
        yield Figure(f"{name}: windows within a prompt, each alone", _alone(model, clean), "%", target)
        yield Figure(f"{name}: the same with white noise {_NOISE_DB} dB down", _alone(model, noisy), "%")
        curve = measure(model, test, sorted({*WINDOWS, window_votes(WINDOW_SECONDS)}), Monitor())
        yield Figure(
            f"{name}: windows over all prompts end to end", 100 * curve.at(WINDOW_SECONDS).right, "%", target
        )
        yield Figure(f"{name}: single votes", 100 * curve.points[0].right, "%")
        yield Figure(f"{name}: projected window for 99.5%", curve.projected_seconds() or np.inf, "s")
        yield Figure(f"{name}: measured window for 99.5%", curve.measured_seconds() or np.inf, "s")
        for who, clips in strangers.items():
            yield Figure(f"{name}: windows of {who}", _sliding(model, clips), "%")
        yield from _timelines(name, model, sounds)
    for method in ("vote", "recurrent"):
        model = train(bench.clips("commonvoice", "train", LANGUAGES), method=method, settings=settings)
        figure = _sliding(model, strangers["Common Voice speakers"])
        yield Figure(f"{method}, trained on Common Voice: windows of its unseen speakers", figure, "%")
    yield from _speakers(bench, settings)


def _speakers(bench: Bench, settings: dict[str, int]) -> Iterator[Figure]:
    """Each voice has its own microphone, which makes this easier than it would be in one room."""
    clips = [
        Clip(path, voice[:2], voice)
        for voice in _VOICES
        for path in sorted((bench.debian / "usr/share/asterisk/sounds" / voice).glob("vm-*.wav"))
    ]
    half = [clip.path.name < "vm-o" for clip in clips]
    training, test = (
        [c for c, first in zip(clips, half, strict=True) if first == side] for side in (True, False)
    )
    for method in ("vote", "recurrent"):
        model = train(training, method=method, target="speaker", settings=settings)
        yield Figure(
            f"{method}: windows of unseen prompts, among {len(_VOICES)} speakers", _sliding(model, test), "%"
        )


def _alone(model: VotingModel, prompts: list[tuple[str, list[np.ndarray]]]) -> float:
    """Every window is normalised and scored with nothing from outside it. The mean over the languages."""
    length = round(WINDOW_SECONDS * FRAME_RATE)
    right: dict[str, list[bool]] = {language: [] for language in LANGUAGES}
    for language, utterances in prompts:
        for energies in utterances:
            starts = range(0, len(energies) - length + 1, 4 * STEP_FRAMES)
            if windows := [model.normalised(energies[start : start + length]) for start in starts]:
                votes = model.logits(model.weights, np.array(windows)).argmax(axis=2)
                winners = plurality(np.eye(len(model.labels), dtype=int)[votes].sum(axis=0))
                right[language] += list(winners == model.labels.index(language))
    return 100 * float(np.mean([np.mean(own) for own in right.values()]))


def _sliding(model: VotingModel, clips: list[Clip]) -> float:
    return 100 * measure(model, clips, (1, window_votes(WINDOW_SECONDS)), Monitor()).points[1].right


def _noisy_features(sound: np.ndarray) -> list[np.ndarray]:
    noise = np.random.default_rng(0).normal(0, sound.std() * 10 ** (-_NOISE_DB / 20), len(sound))
    return [FRONT_END.compute(utterance) for utterance in SpeechReader(Samples(sound + noise, 16000))]


def _timelines(name: str, model: VotingModel, sounds: list[tuple[Clip, np.ndarray]]) -> Iterator[Figure]:
    """Up to 10 s of a prompt alone, and followed by one in the other language."""
    english, spanish = (
        [sound[:160_000] for clip, sound in sounds if clip.language == code] for code in LANGUAGES
    )
    pairs = list(zip(english, spanish, strict=False))

    def patterns(*pieces: np.ndarray) -> list[str]:
        result = identify(Samples(np.concatenate(pieces), 16000), model=model)
        return [segment.language for segment in result.segments]

    broken = [len(set(patterns(sound))) > 1 for pair in pairs for sound in pair]
    yield Figure(f"{name}: prompts given a false switch", 100 * np.mean(broken), "%")
    found = [patterns(*pair) == list(LANGUAGES) for pair in pairs]
    yield Figure(f"{name}: English then Spanish, with just that switch", 100 * np.mean(found), "%")
