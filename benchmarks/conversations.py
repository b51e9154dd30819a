"""Conversations joined from read sentences, in which the truth about who speaks when is known."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from lingoscope.audio.decode import AudioFile
from lingoscope.audio.detector import FRAME, FRAME_SECONDS, RATE
from lingoscope.audio.speech import SpeechReader
from lingoscope.methods.neural.augmentation import augmented
from lingoscope.parallel import ordered_map
from lingoscope.segments import Clip

_OCTAVES = np.array([125, 250, 500, 1000, 2000, 4000, 7000])
_USUAL_DECIBELS = np.array([0, 2, 0, -8, -15, -23, -30])
_TYPICAL_TURN_SECONDS = 3.0
_SHORTEST_TURN_SECONDS = 0.6


@dataclass(frozen=True)
class Voice:
    """One person's speech without its long pauses, and how deep in a pause each 32 ms frame lies."""

    name: str
    language: str
    samples: np.ndarray
    pause: np.ndarray

    @property
    def seconds(self) -> float:
        return len(self.samples) / RATE


@dataclass(frozen=True)
class Conversation:
    samples: np.ndarray
    turns: list[tuple[float, float, Voice]]

    @property
    def speakers(self) -> int:
        return len({voice.name for _, _, voice in self.turns})


def voices(clips: Sequence[Clip], *, fewest_clips: int = 1, most_clips: int = 16) -> list[Voice]:
    """The clips' speakers, in the order of their languages."""
    by_speaker = defaultdict(list)
    for clip in clips:
        by_speaker[clip.speaker].append(clip)
    chosen = [own[:most_clips] for own in by_speaker.values() if len(own) >= fewest_clips]
    return sorted(filter(None, ordered_map(_voice, chosen)), key=lambda voice: voice.language)


def _voice(clips: list[Clip]) -> Voice | None:
    parts = [utterance for clip in clips for utterance in SpeechReader(AudioFile(clip.path), channel=0)]
    if not parts:
        return None
    samples = _equalised(np.concatenate([part.samples for part in parts]))
    pause = np.concatenate([part.speech.pause for part in parts])
    return Voice(str(clips[0].speaker), clips[0].language, samples, pause)


def _equalised(samples: np.ndarray) -> np.ndarray:
    """With the same level in each octave as every other voice, so that the microphone is less of a cue."""
    size = 1 << len(samples).bit_length()
    spectrum, hertz = np.fft.rfft(samples, size), np.fft.rfftfreq(size, 1 / RATE)
    levels = [np.mean(np.abs(spectrum[(hertz > c / 1.41) & (hertz < c * 1.41)]) ** 2) for c in _OCTAVES]
    change = _USUAL_DECIBELS - 10 * np.log10(levels)
    decibels = np.interp(np.log(hertz + 1), np.log(_OCTAVES), np.clip(change - np.median(change), -15, 15))
    even = np.fft.irfft(spectrum * 10 ** (decibels / 20), size)[: len(samples)]
    return (even * 0.08 / even.std()).astype(np.float32)


def conversation(
    people: Sequence[Voice], random: np.random.Generator, seconds: float = np.inf
) -> Conversation:
    """People take turns until `seconds` have passed or one alone has more to say. Nothing is said twice.

    Some talk far more than others, and four turns in ten follow with no gap. The whole then goes through
    one random room, noise and microphone, which is a telephone about half of the time.
    """
    talkative = np.exp(random.normal(0, 0.6, len(people)))
    used, pieces, turns, now, last = [0] * len(people), [], [], 0.0, None
    shortest = round(_SHORTEST_TURN_SECONDS / FRAME_SECONDS)
    while now < seconds:
        left = [n for n, voice in enumerate(people) if len(voice.pause) - used[n] >= shortest]
        if not (others := [n for n in left if n != last or len(people) == 1]):
            break
        last = int(random.choice([n for n in others if not used[n]] or others))
        voice, first = people[last], used[last]
        frames = max(
            _TYPICAL_TURN_SECONDS * talkative[last] * random.lognormal(0, 0.7) / FRAME_SECONDS, shortest
        )
        earliest, latest = first + round(frames), first + round(1.4 * frames)
        ending = latest >= len(voice.pause)
        used[last] = len(voice.pause) if ending else earliest + int(voice.pause[earliest:latest].argmax())
        speech = voice.samples[first * FRAME : used[last] * FRAME] * 10 ** (random.normal(0, 2) / 20)
        gap = np.zeros(0 if random.random() < 0.4 else round(random.uniform(0.1, 1) * RATE), np.float32)
        turns.append((now, now + len(speech) / RATE, voice))
        pieces += [speech, gap]
        now += (len(speech) + len(gap)) / RATE
    samples = augmented(np.concatenate(pieces), random)
    pace = len(samples) / RATE / now
    return Conversation(samples, [(start * pace, end * pace, voice) for start, end, voice in turns])


def conversations(people: Sequence[Voice], count: int, seed: int) -> Iterator[Conversation]:
    """Of one to five people, for 30 s or up to three minutes. They share a language where enough do."""
    random = np.random.default_rng(seed)
    for number in range(count):
        size = (2, 3, 2, 4, 1, 2, 3, 5, 2)[number % 9]
        first = random.integers(len(people) - size)
        chosen = random.choice(np.arange(first, first + size + 1), size, replace=False)
        yield conversation([people[n] for n in chosen], random, (30, 180)[number % 2])
