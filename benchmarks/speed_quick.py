"""`identify --quick` on long files of each form, and the window's first verdict on one."""

import json
import statistics
from collections.abc import Iterator

from benchmarks.harness import LINGOSCOPE, Bench, Figure, run_process
from benchmarks.long_files import FORMS, programme
from benchmarks.speed_window import in_fresh_window


def run(bench: Bench) -> Iterator[Figure]:
    for form in FORMS:
        for hours in (1,) if bench.quick or form == "flac" else (1, 10):
            path = programme(bench, form, hours)
            runs = [
                run_process(*LINGOSCOPE, "identify", path, "--quick", "--format", "jsonl") for _ in range(3)
            ]
            result = json.loads(runs[0].output)
            verdict = f"{result['language']} from {result['heard_seconds']:.0f} s"
            title = f"--quick, {hours} h of {form.upper()} ({verdict})"
            yield Figure(
                title,
                statistics.median(run.seconds for run in runs),
                "s",
                at_most=1.5 if hours == 1 else None,
            )
    for form in ("wav", "mp3", "mkv"):
        seconds = in_fresh_window("first_verdict", programme(bench, form, 1))["seconds"]
        yield Figure(f"first verdict in the window, 1 h of {form.upper()}", seconds, "s", at_most=2)
