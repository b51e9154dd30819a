import numpy as np
import pytest

from lingoscope.analysis.gathering import SECTION_UTTERANCES, Digest, join_pieces
from lingoscope.audio.utterance import SpeechMap
from lingoscope.decision.calibration import Calibration
from lingoscope.decision.verdict import Channel, decide
from lingoscope.evidence import Evidence

LABELS = ("de", "en", "fr")
CALIBRATION = Calibration(scale=1, growth=0.5, switch_cost=8)


@pytest.mark.parametrize("seed", range(3))
def test_a_long_recording_in_sections_gives_the_timeline_of_the_whole(seed):
    random = np.random.default_rng(seed)
    count, rows = int(2.5 * SECTION_UTTERANCES), 10
    truth = np.repeat(np.cumsum(random.integers(1, 3, count)) % 3, random.integers(15, 60, count))
    digest, pieces = Digest(CALIBRATION, LABELS), []
    for number in range(count):
        speech = SpeechMap(np.arange(160) + 170 * number, random.random(160).astype(np.float32) / 10)
        edges = np.linspace(0, speech.seconds, rows + 1)
        scores = 8 * np.eye(3)[truth[number * rows :][:rows]] + random.normal(size=(rows, 3))
        evidence = Evidence(LABELS, edges[:-1], edges[1:], np.diff(edges), scores)
        pieces.append(Channel(0, speech, evidence.retimed(speech.file_starts, speech.file_ends)))
        digest.add(pieces[-1])

    whole, digested = (
        decide("a.wav", 1e4, [channel], CALIBRATION, LABELS)
        for channel in (join_pieces(pieces), digest.channel())
    )
    assert len(digest.channel().evidence) < count * rows / 4
    assert len(whole.segments) > 50
    assert [s.language for s in digested.segments] == [s.language for s in whole.segments]
    assert [s.end for s in digested.segments] == pytest.approx([s.end for s in whole.segments], abs=0.25)
    assert digested.shares == pytest.approx(whole.shares, abs=0.002)
