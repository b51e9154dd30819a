"""What finding speakers adds to `segment`, and statistics on many intervals."""

import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

import lingoscope
from benchmarks.harness import LINGOSCOPE, Bench, Figure, median_seconds, run_process
from lingoscope.project.labels import Change
from lingoscope.project.records import Label
from lingoscope.tiers import SPEAKER


def _labelled(folder: Path, audio: Path, count: int) -> lingoscope.Project:
    """Three languages and two speakers, in about `count` intervals."""
    project = lingoscope.Project.create(folder)
    recording = project.recordings.add(audio)
    people = [project.speakers.add(name).id for name in "AB"]
    step = recording.seconds / (0.8 * count)
    labels = [Label(n * step, (n + 1) * step, ("en", "es", "fr")[n % 3]) for n in range(int(0.8 * count))]
    labels += [
        Label(4 * n * step, 4 * (n + 1) * step, "", None, people[n % 2], SPEAKER) for n in range(count // 5)
    ]
    project.labels.save("Label", {recording.id: Change([], labels)})
    return project


def run(bench: Bench) -> Iterator[Figure]:
    for seconds, repeats in ((5, 5), (600, 3)) if bench.quick else ((5, 5), (600, 3), (3600, 1)):
        path = bench.long_recording(seconds)
        pairs = [
            [run_process(*LINGOSCOPE, "segment", path, *more) for more in ((), ("--speakers", "auto"))]
            for _ in range(repeats)
        ]
        title = f"segment --speakers, {seconds} s"
        added = statistics.median(both.seconds / plain.seconds - 1 for plain, both in pairs)
        yield Figure(title, statistics.median(both.seconds for _, both in pairs), "s")
        yield Figure(f"{title}, added", added, "of the time without", at_most=0.5)
        yield Figure(f"{title}, peak memory", pairs[0][1].peak_mb, "MB")

    with tempfile.TemporaryDirectory() as folder:
        project, cache = _labelled(Path(folder, "project"), path, 5000), Path(folder, "cache")
        for which in ("first", "second"):
            done = run_process(*LINGOSCOPE, "stats", project.folder, cache=cache)
            yield Figure(f"stats, 5,000 intervals in {seconds} s, {which} time", done.seconds, "s")
        yield Figure(
            "the same in Python", median_seconds(lambda: lingoscope.stats(project).to_json(), 3), "s"
        )
