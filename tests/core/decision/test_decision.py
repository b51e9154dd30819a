import itertools

import numpy as np
import pytest

from lingoscope.arrays import softmax
from lingoscope.audio.utterance import SpeechMap
from lingoscope.decision.calibration import Calibration, fit_calibration
from lingoscope.decision.channel import Channel
from lingoscope.decision.curves import curves
from lingoscope.decision.decoder import Decoder
from lingoscope.decision.timeline import best_path
from lingoscope.evidence import Evidence

LABELS = ("de", "en", "fr")
CALIBRATION = Calibration(scale=1, growth=0.5, switch_cost=8)
DE, EN, FR = 8 * np.eye(3)
ROW = 0.32


def channel(*stretches, pause_at=None):
    """Evidence from (rows, scores) pairs."""
    scores = np.concatenate([np.tile(row, (count, 1)) for count, row in stretches]).astype(np.float32)
    starts, pause = np.arange(len(scores)) * ROW, np.zeros(10 * len(scores))
    if pause_at:
        pause[pause_at] = 1
    evidence = Evidence(LABELS, starts, starts + ROW, np.full(len(scores), ROW), scores)
    return Channel(0, SpeechMap(np.arange(len(pause)), pause), evidence)


def verdict(heard, candidates=LABELS):
    return Decoder(CALIBRATION, candidates, [heard]).result("a.wav", heard.speech.seconds)


@pytest.mark.parametrize("seed", range(5))
def test_best_path_beats_every_other(seed):
    random = np.random.default_rng(seed)
    scores, costs = random.normal(size=(6, 3)), random.uniform(0, 1.5, 6)

    def value(path):
        return scores[range(6), path].sum() - costs[1:] @ (np.diff(path) != 0)

    assert value(best_path(scores, costs)) == pytest.approx(
        max(map(value, itertools.product(range(3), repeat=6)))
    )


def test_a_blip_is_no_switch():
    assert verdict(channel((20, DE), (1, EN), (20, DE))).shares == {"de": 1}


def test_largest_share_decides_even_against_louder_evidence():
    result = verdict(channel((10, 20 * EN), (30, DE)))
    assert (result.status, result.language) == ("ok", "de")
    assert result.shares == pytest.approx({"de": 0.75, "en": 0.25})
    assert next(iter(result.scores)) == "de"


def test_boundary_moves_to_the_pause():
    first, second = verdict(channel((20, DE), (20, EN), pause_at=208)).segments
    assert (first.language, second.language) == ("de", "en")
    assert first.end == second.start == pytest.approx(208 * 0.032)


@pytest.mark.parametrize(
    ("stretch", "candidates", "reason"),
    [
        ((2, DE), LABELS, "less than a second"),
        ((20, DE + 0.99 * EN), LABELS, "German and English are too close"),
        ((20, FR + 0.5 * DE), ("de", "en"), "more like French"),
    ],
)
def test_unsure_keeps_its_best_guess_and_says_why(stretch, candidates, reason):
    result = verdict(channel(stretch), candidates)
    assert (result.status, result.language) == ("unsure", "de")
    assert reason in result.reason


def test_running_curve_follows_a_switch_and_accumulated_ends_on_the_total():
    evidence = channel((30, DE), (10, EN)).evidence
    _, running = curves(evidence, CALIBRATION, window=2)
    times, accumulated = curves(evidence, CALIBRATION)
    assert running.argmax(axis=1)[[0, 25, 35]].tolist() == [0, 0, 1]
    assert times[-1] == pytest.approx(40 * ROW)
    np.testing.assert_allclose(
        accumulated[-1], CALIBRATION.probabilities(evidence.total(), 40 * ROW), atol=1e-6
    )


def test_fitting_recovers_a_known_calibration():
    random = np.random.default_rng(0)
    seconds, means = random.uniform(1, 20, 4000), random.normal(size=(4000, 4))
    truth = np.array([random.choice(4, p=row) for row in softmax(0.7 * seconds[:, None] ** 0.3 * means)])
    fitted = fit_calibration(means * seconds[:, None], seconds, truth)
    assert (fitted.scale, fitted.growth) == pytest.approx((0.7, 0.3), abs=0.1)


def test_a_language_already_heard_returns_more_easily_than_a_new_one_appears():
    assert verdict(channel((30, DE), (7, EN), (30, DE))).shares == {"de": 1}
    again = verdict(channel((30, EN), (30, DE), (7, EN), (30, DE)))
    assert [segment.language for segment in again.segments] == ["en", "de", "en", "de"]


def test_a_turn_in_doubt_follows_the_language_of_the_other_turns():
    result = verdict(channel((20, DE), (20, EN), (20, DE), (20, EN), (20, FR + 0.97 * DE)))
    assert [segment.language for segment in result.segments] == ["de", "en", "de", "en", "de"]


def test_the_verdict_is_the_best_label_over_its_turns_together():
    result = verdict(channel((20, DE + 0.9 * FR), (20, EN + 0.9 * FR)))
    assert result.language == next(iter(result.scores))


def test_a_long_turn_of_faint_evidence_is_still_a_new_language():
    assert list(verdict(channel((30, DE), (300, 0.03 * EN))).shares) == ["en", "de"]


def test_a_second_language_shows_through_the_accent_of_the_first():
    accented = 0.1 * DE
    result = verdict(channel((50, EN), (50, accented), (50, EN), (50, accented), (50, EN)))
    assert [segment.language for segment in result.segments] == ["en", "de", "en", "de", "en"]
