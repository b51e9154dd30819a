import sys

import pytest

from tests.app.gui.record.capture.desk import Desk
from tests.microphones import FakeSounddevice


@pytest.fixture
def device(monkeypatch):
    fake = FakeSounddevice()
    monkeypatch.setitem(sys.modules, "sounddevice", fake)
    return fake


@pytest.fixture
def desk(device, make_window):
    """The recording page, at a microphone that hears what the test says."""
    return Desk(make_window("record"))
