"""What every command does about closed streams and Ctrl+C."""

import signal
import subprocess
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
def ctrl_c(monkeypatch):
    monkeypatch.setattr("lingoscope_app.cli.main._PATIENCE_SECONDS", 600)  # it would end this very process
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


def test_ctrl_c_that_a_library_swallows_still_ends_the_process():
    program = """
import signal, sys, threading
from lingoscope_app.cli import cache, main

class Swallower:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)

def run(_):
    Swallower()
    threading.Event().wait()

signal.signal(signal.SIGINT, signal.default_int_handler)
cache.run, main._PATIENCE_SECONDS = run, 0
sys.exit(main.main(["cache"]))
"""
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=60)
    assert (ended.returncode, ended.stderr) == (130, "Stopped.\n")
