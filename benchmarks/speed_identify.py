"""`identify` and `segment` from start to exit, on short, long and many files."""

import statistics
from collections.abc import Iterator

import lingoscope
from benchmarks.harness import LINGOSCOPE, Bench, Figure, median_seconds, run_process


def _typical_seconds(*words: object) -> float:
    return statistics.median(run_process(*LINGOSCOPE, *words).seconds for _ in range(5))


def run(bench: Bench) -> Iterator[Figure]:
    short = bench.long_recording(5)
    model = lingoscope.load_model("fast")
    yield Figure("--help", _typical_seconds("--help"), "s", at_most=0.2)
    yield Figure("identify, one 5 s file", _typical_seconds("identify", short), "s", at_most=1)
    yield Figure("segment, one 5 s file", _typical_seconds("segment", short, "--format", "textgrid"), "s")
    yield Figure("API, one 5 s file", median_seconds(lambda: lingoscope.identify(short, model=model)), "s")

    paths = [clip.path for clip in bench.clips("commonvoice")[: 200 if bench.quick else 1000]]
    few, many = (run_process(*LINGOSCOPE, "identify", *chosen) for chosen in (paths[::10], paths))
    yield Figure(f"identify, {len(paths)} clips", many.seconds, "s")
    yield Figure("identify, ten times the clips", many.seconds / few.seconds, "times the time", at_most=12)

    peaks = []
    for seconds in (360, 1200) if bench.quick else (3 * 3600, 10 * 3600):
        done = run_process(*LINGOSCOPE, "identify", bench.long_recording(seconds), "--format", "jsonl")
        title = f"identify, {seconds / 3600:.2g} hours with timeline"
        yield Figure(title, seconds / done.seconds, "times real time", at_least=250)
        yield Figure(f"{title}, peak memory", done.peak_mb, "MB", at_most=700)
        peaks.append(done.peak_mb)
    yield Figure("peak memory, longer file over shorter", peaks[1] / peaks[0], "times")
