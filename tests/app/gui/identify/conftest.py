import pytest


@pytest.fixture(scope="session")
def fast_model():
    from lingoscope.methods.registry import load_model

    return load_model("fast")


@pytest.fixture(autouse=True)
def loaded_once(fast_model, monkeypatch):
    from lingoscope_app.gui import models

    load = models.load_model
    monkeypatch.setattr(models, "load_model", lambda key, monitor: load(fast_model if key == "fast" else key))


@pytest.fixture
def opened(window, settle):
    """opened(path) gives the recording's view once all is computed and drawn."""

    def open_and_wait(path):
        window.open_paths([path])
        settle(window)
        window.grab()
        settle(window)
        window.grab()
        return window.current.recording

    return open_and_wait
