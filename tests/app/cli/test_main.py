"""What every command does about closed streams and Ctrl+C."""

import signal
import sys

import pytest

from lingoscope_app.cli import cache
from lingoscope_app.cli.main import main


def test_closed_streams_are_no_error(monkeypatch):
    for name in ("stdin", "stdout", "stderr"):
        monkeypatch.setattr(sys, name, None)
    assert main(["identify", "--files-from", "-"]) == 0
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        stream.close()


@pytest.fixture
def ctrl_c():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda: signal.raise_signal(signal.SIGINT)
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_that_a_library_turns_into_an_import_error(monkeypatch, capsys, ctrl_c):
    def run(_):
        try:
            ctrl_c()
        except KeyboardInterrupt:
            raise ImportError("initialization failed") from None

    monkeypatch.setattr(cache, "run", run)
    assert main(["cache"]) == 130
    assert capsys.readouterr().err == "Stopped.\n"


def test_path_that_starts_with_a_dash(capsys):
    assert main(["identify", "--", "-x.wav"]) == 1
    assert "-x.wav does not exist" in capsys.readouterr().err
