import threading

import numpy as np
import pytest

from lingoscope.errors import ModelError
from lingoscope.methods.registry import load_model
from lingoscope.recording.history import History
from lingoscope.recording.live import LiveIdentifier, LiveListener, filtered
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
    def steps_to_switch(belief):
        for step in range(1, 50):
            belief = filtered(belief, np.log([0.05, 0.95]), 0.35)
            if belief[1] > 0.5:
                return step
        return None

    assert steps_to_switch(np.array([1.0, 0.0])) <= 3


@pytest.mark.parametrize("error", [ModelError("The model broke."), MemoryError()])
def test_a_failing_model_is_reported(monkeypatch, error):
    model, history, asked = load_model("fast"), History(RATE, 30), threading.Event()
    history.append(speech("english", 3))

    def fail(_):
        asked.set()
        raise error

    monkeypatch.setattr(model, "score", fail)
    listener = LiveListener(lambda: history, model)
    assert asked.wait(120)
    listener.close()
    assert listener.error is error
