import threading

import numpy as np
import pytest

from lingoscope import identify
from lingoscope.audio.source import Samples
from lingoscope.errors import ModelError
from lingoscope.methods.registry import load_model
from lingoscope.recording.history import History
from lingoscope.recording.live import LiveIdentifier, LiveListener
from lingoscope.segments import Clip
from lingoscope.training.train import train
from tests.sounds import RATE, silence, speech


def follow(identifier, sound, step=0.5):
    history, updates = History(RATE, 30), []
    for block in np.split(sound, range(int(step * RATE), len(sound), int(step * RATE))):
        history.append(block)
        updates.append(identifier.update(history))
    return updates


def test_the_verdict_follows_a_switch_within_three_seconds_and_holds_through_silence():
    sound = np.r_[silence(1), speech("english", 6), speech("spanish", 6), silence(4)]
    updates = follow(LiveIdentifier(load_model("fast")), sound)
    switch = 7
    assert updates[1].language is None
    assert {u.language for u in updates if 4 <= u.time <= switch} == {"en"}
    assert {u.language for u in updates if u.time >= switch + 3} == {"es"}
    assert not updates[-1].speaking


def test_a_trained_classic_model_listens_too(samples):
    clips = [Clip(samples / "english.flac", "en"), Clip(samples / "russian.flac", "ru")]
    model = train(clips, method="gmm", settings={"components": 2, "iterations": 2})
    assert follow(LiveIdentifier(model), speech("russian", 4))[-1].language == "ru"


def test_long_certainty_does_not_slow_the_next_switch():
    sound = np.r_[np.tile(speech("english", 6), 4), speech("russian", 4)]
    updates = follow(LiveIdentifier(load_model("fast"), "en,ru"), sound, step=1)
    assert [u.language for u in updates[-2:]] == ["ru", "ru"]


def test_speech_outside_the_candidates_is_und_and_named_as_in_a_file():
    sound = speech("russian", 7)
    live = follow(LiveIdentifier(load_model("fast"), "en,es"), sound, step=1)[-1]
    filed = identify(Samples(sound, RATE), languages="en,es")
    assert (live.language, live.sure) == ("und", False)
    assert (live.result.shares, live.result.reason) == (filed.shares, filed.reason)
    assert "Russian" in filed.reason


@pytest.mark.parametrize("error", [ModelError("The model broke."), MemoryError()])
def test_a_failing_model_is_reported(monkeypatch, error):
    model, history, asked = load_model("fast"), History(RATE, 30), threading.Event()
    history.append(speech("english", 3))

    def fail(_):
        asked.set()
        raise error

    monkeypatch.setattr(model, "score_closely", fail)
    listener = LiveListener(lambda: history, model)
    assert asked.wait(120)
    listener.close()
    assert listener.error is error
