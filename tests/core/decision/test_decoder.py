"""The streaming decoder: sections, drafts, candidates and unknown languages."""

import numpy as np
import pytest

from lingoscope.audio.utterance import SpeechMap
from lingoscope.decision import decoder as decoding
from lingoscope.decision.calibration import Calibration, fit_calibration
from lingoscope.decision.channel import Channel
from lingoscope.decision.decoder import Decoder
from lingoscope.evidence import Evidence

LANGUAGES = ("de", "en", "fr", "hi", "ur")
LABELS = (*LANGUAGES, "und")
CALIBRATION = Calibration(scale=1, growth=0.5, saturation=10, switch_cost=8)
DE, EN, FR, HI, UR, UND = 8 * np.eye(6)
ROWS = 10


def pieces(scores):
    """Utterances of 5.12 s with short pauses between them, from `scores` (rows, labels)."""
    found = []
    for number in range(len(scores) // ROWS):
        speech = SpeechMap(np.arange(160) + 170 * number, np.zeros(160, np.float32))
        edges = np.linspace(0, speech.seconds, ROWS + 1)
        evidence = Evidence(LABELS, edges[:-1], edges[1:], np.diff(edges), scores[number * ROWS :][:ROWS])
        found.append(Channel(0, speech, evidence.retimed(speech.file_starts, speech.file_ends)))
    return found


def spoken(*utterances):
    return pieces(np.repeat(utterances, ROWS, axis=0))


def result(heard, candidates=LANGUAGES):
    return Decoder(CALIBRATION, candidates, heard).result()


def long_recording(seed, count=300):
    random = np.random.default_rng(seed)
    truth = np.repeat(np.cumsum(random.integers(1, 3, count)) % 3, random.integers(15, 60, count))
    return pieces((8 * np.eye(6)[truth] + random.normal(size=(len(truth), 6)))[: count * ROWS])


@pytest.mark.parametrize("seed", range(3))
def test_a_long_recording_in_sections_gives_the_timeline_of_the_whole(seed, monkeypatch):
    in_sections = result(long_recording(seed))
    monkeypatch.setattr(decoding, "SECTION_SECONDS", 1e6)
    whole = result(long_recording(seed))
    assert len(whole.segments) > 50
    assert [s.language for s in in_sections.segments] == [s.language for s in whole.segments]
    assert [s.end for s in in_sections.segments] == pytest.approx([s.end for s in whole.segments], abs=0.25)
    assert in_sections.shares == pytest.approx(whole.shares, abs=0.002)


@pytest.mark.parametrize("candidates", [LANGUAGES, ("de", "en")])
def test_the_result_does_not_depend_on_the_pieces_or_on_asking_meanwhile(candidates):
    heard, asked = long_recording(0), Decoder(CALIBRATION, candidates)
    for number, piece in enumerate(heard):
        if number % 60 == 0:
            asked.with_draft(heard[number : number + 2]).result()
        asked.add(piece)
    assert asked.result() == result([Channel.join(heard)], candidates)


def test_speech_outside_the_candidates_is_und_and_is_named():
    mostly = result(spoken(EN, FR, FR), ("de", "en"))
    assert (mostly.status, mostly.language, mostly.sounds_like[0]) == ("unsure", "en", "fr")
    assert mostly.shares == pytest.approx({"und": 2 / 3, "en": 1 / 3}, abs=0.01)
    assert [segment.language for segment in mostly.segments] == ["en", "und"]
    partly = result(spoken(EN, EN, FR), ("de", "en"))
    assert (partly.status, list(partly.shares)) == ("ok", ["en", "und"])
    assert "French" in mostly.reason and "French" in partly.reason


def test_a_close_relative_outside_the_candidates_leaves_doubt_but_no_und():
    found = result(spoken(UR + 0.99 * HI), ("en", "hi"))
    assert (found.status, found.shares) == ("unsure", {"hi": 1})
    assert "Urdu" in found.reason


def test_an_unknown_language_is_one_turn_of_und_with_its_nearest_languages():
    found = result(spoken(*[0.9 * UND + near for near in (DE, HI, UR, DE, FR, HI, DE)]))
    assert (found.status, found.language, found.shares) == ("unsure", "de", {"und": 1})
    assert len(found.segments) == 1 and found.confidence < 0.3
    assert found.sounds_like[:2] == ("de", "hi") and "German, Hindi" in found.reason
    assert sum(found.scores.values()) == pytest.approx(1)


def test_the_shortlist_is_as_long_as_the_doubt():
    assert result(spoken(HI)).shortlist == ("hi",)
    close = result(spoken(HI + 0.98 * UR))
    assert (close.status, close.shortlist) == ("unsure", ("hi", "ur"))


def test_length_alone_brings_no_certainty():
    short, long = (result(spoken(*[HI + 0.97 * UR] * count)) for count in (3, 200))
    assert long.confidence == pytest.approx(short.confidence, abs=1e-3) and long.status == "unsure"
    fitted = fit_calibration(np.eye(2)[[0, 1] * 10], np.full(20, 4.0), np.array([0, 1] * 10))
    assert fitted.inverse_temperature(np.array(600)) == fitted.inverse_temperature(np.array(4))


def test_the_latest_turn_has_a_verdict_of_its_own():
    decoder = Decoder(CALIBRATION, LANGUAGES, spoken(DE, DE, EN))
    assert (decoder.result().language, decoder.latest().language) == ("de", "en")
