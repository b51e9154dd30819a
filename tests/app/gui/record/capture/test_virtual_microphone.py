"""PortAudio reads its set-up once, so the tests at a real device run in a process of their own."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.microphones import VIRTUAL_MIC, missing_for_virtual_mic

INNER = Path(__file__).with_name("at_the_microphone.py")


@pytest.mark.timeout(600)
@pytest.mark.parametrize(
    "name", ["test_from_speech_to_exported_labels", "test_a_killed_window_loses_no_take"]
)
def test_at_the_virtual_microphone(name, tmp_path, pytestconfig):
    if missing := missing_for_virtual_mic():
        pytest.skip(f"the virtual microphone needs PulseAudio: install {' '.join(missing)}")
    options = ["-q", "-p", "no:cacheprovider", "--timeout=540", f"--basetemp={tmp_path / 'inner'}"]
    command = [*VIRTUAL_MIC, sys.executable, "-m", "pytest", *options, f"{INNER}::{name}"]
    run = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    assert "1 passed" in run.stdout
