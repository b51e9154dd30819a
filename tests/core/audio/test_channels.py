"""A voice counts once, on the channel where it is strongest."""

import numpy as np
import pytest

from lingoscope.audio.detector import FRAME_SECONDS
from lingoscope.audio.source import Samples
from lingoscope.audio.speech import SpeechReader
from tests.sounds import RATE, not_speech, silence, speech, tone

SURROUND = ("FL", "FR", "FC", "LFE", "BL", "BR")


def spoken(*channels, layout=()):
    """The seconds of speech on each channel."""
    hiss = np.random.default_rng(0).normal(0, 5e-5, np.shape(channels))
    seconds = np.zeros(len(channels))
    for utterance in SpeechReader(Samples(np.array(channels) + hiss, RATE, layout=layout)):
        seconds[utterance.channel] += len(utterance.speech.frames) * FRAME_SECONDS
    return seconds.tolist()


def words(name, seconds):
    sound = speech(name, seconds)
    return sound * 0.05 / sound.std()


def heard(sound, decibels, delay):
    """Lower, later, and with a reflection."""
    late = np.roll(sound, int(delay * RATE))
    return (late + 0.3 * np.roll(late, 500)) * 10 ** (-decibels / 20)


@pytest.fixture(scope="module")
def sides():
    """They take turns, and the last turn crosses the edge of a block."""
    french, russian = words("french", 9), words("russian", 9)
    first = np.r_[french[: 4 * RATE], silence(4), french[4 * RATE :], silence(11)]
    return first, np.r_[silence(4), russian[: 4 * RATE], silence(9), russian[4 * RATE :], silence(2)]


@pytest.mark.parametrize(("decibels", "delay"), [(30, 0), (4, 0.003), (6, 0.25), (10, 0.5)])
def test_leakage_and_echo_in_both_directions(sides, decibels, delay):
    a, b = sides
    found = spoken(a + heard(b, decibels, delay), b + heard(a, decibels, delay))
    assert found == pytest.approx(spoken(a, b), abs=1)


@pytest.mark.parametrize("delay", [0.02, 0.45])
def test_a_copy_goes_to_the_stronger_channel_or_else_the_earlier(sides, delay):
    voice, (seconds,) = sides[0], spoken(sides[0])
    late = np.roll(voice, int(delay * RATE))
    assert spoken(voice, late) == pytest.approx([seconds, 0], abs=0.2)
    assert spoken(voice, 2 * late) == pytest.approx([0, seconds], abs=0.4)


def test_two_people_who_talk_at_once_are_both_kept():
    a, b = np.r_[words("french", 9), silence(4)], np.r_[silence(4), words("russian", 9)]
    alone = [*spoken(a), *spoken(b)]
    assert spoken(a, b) == pytest.approx(alone, abs=0.2)
    assert spoken(a + heard(b, 20, 0.003), b + heard(a, 20, 0.003)) == pytest.approx(alone, abs=1)


@pytest.mark.parametrize(("layout", "bass"), [(SURROUND, 0), (SURROUND, 1), ((), 1)])
def test_in_surround_the_centre_decides(layout, bass):
    music, crowd = not_speech("music", 8), 0.1 * words("english", 8)
    found = spoken(music, music[::-1], words("french", 8), bass * tone(8, 50), crowd, crowd, layout=layout)
    assert np.flatnonzero(found).tolist() == [2]


def test_surround_with_its_dialogue_left_and_right():
    voice, nothing = words("french", 8), silence(8)
    found = spoken(voice, voice, nothing, nothing, 0.1 * words("english", 8), nothing, layout=SURROUND)
    assert np.flatnonzero(found).tolist() == [0]


def test_six_microphones_that_a_program_called_surround_are_all_heard():
    names = ["english", "french", "russian", "spanish", "italian", "french"]
    seats = [np.r_[silence(3 * n), words(name, 3), silence(15 - 3 * n)] for n, name in enumerate(names)]
    assert min(spoken(*(seat + 0.1 * sum(seats) for seat in seats), layout=SURROUND)) > 2
