"""What finding speakers adds to `segment`, and statistics on many intervals."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import LINGOSCOPE, Bench, Figure, run_process


def _run(*words: object, cache: Path | None = None):
    """Also the processor's seconds, which other work on the machine disturbs less."""
    before = sum(os.times()[2:4])
    return run_process(*LINGOSCOPE, *words, cache=cache), sum(os.times()[2:4]) - before


def run(bench: Bench) -> Iterator[Figure]:
    for seconds in (5, 600) if bench.quick else (5, 600, 3600):
        path = bench.long_recording(seconds)
        with tempfile.TemporaryDirectory() as cache:
            plain, plain_work = _run("segment", path)
            both, both_work = _run("segment", path, "--speakers", "auto", cache=Path(cache))
        title = f"segment --speakers, {seconds} s"
        yield Figure(title, both.seconds, "s")
        yield Figure(f"{title}, added time", both.seconds / plain.seconds - 1, "of segment's", at_most=0.5)
        yield Figure(f"{title}, added processor time", both_work / plain_work - 1, "of segment's")
        yield Figure(f"{title}, peak memory", both.peak_mb, "MB")
