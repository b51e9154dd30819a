"""Measuring the real window at a real sound device: the private PulseAudio server of the tests."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.harness import Bench
from lingoscope.locations import encoder_folder
from tests.microphones import VIRTUAL_MIC, missing_for_virtual_mic


def measured(module: str, bench: Bench) -> dict:
    """Run `module` as a program under the virtual microphone. It hands its measuring to `serve`."""
    if missing := missing_for_virtual_mic():
        raise SystemExit(f"{module} needs these packages: {' '.join(missing)}")
    with tempfile.TemporaryDirectory() as folder:
        private = {name: f"{folder}/{name}" for name in ("LINGOSCOPE_DATA", "LINGOSCOPE_CACHE")}
        words = [bench.speech, bench.debian, bench.work, int(bench.quick), folder]
        environment = os.environ | private | {"LINGOSCOPE_ENCODERS": str(encoder_folder())}
        subprocess.run(
            [*VIRTUAL_MIC, sys.executable, "-m", module, *map(str, words)], env=environment, check=True
        )
        return json.loads(Path(folder, "figures.json").read_text())


def serve(measure: Callable[..., dict]) -> None:
    """Call `measure(bench, window, panel, folder)` with the recording page shown."""
    from benchmarks.stalls import opened_window

    *places, quick, folder = sys.argv[1:]
    with opened_window("record") as window:
        bench = Bench(*map(Path, places), quick == "1")
        figures = measure(bench, window, window.workspaces["record"].capture, Path(folder))
    Path(folder, "figures.json").write_text(json.dumps(figures))
