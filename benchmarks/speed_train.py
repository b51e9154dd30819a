"""Training through the API, the command and the window: growth, stalls and cancelling."""

import os
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import lingoscope
from benchmarks.harness import LINGOSCOPE, THE_TEN, Bench, Figure, median_seconds, run_process
from lingoscope.errors import Cancelled
from lingoscope.methods.registry import METHODS
from lingoscope.progress import Monitor
from lingoscope.segments import Clip
from lingoscope.tables import csv_text
from lingoscope.training.corpora import open_corpus

_CANCEL_AT = 0.4
_GROWTH = "times the time"


class _Checks(Monitor):
    """Notes the longest time for which no thread looked whether it was cancelled."""

    times: list[float] = []  # noqa: RUF012 - shared on purpose, as the parts of a monitor are copies

    @property
    def cancelled(self) -> bool:
        self.times.append(time.perf_counter())
        return super().cancelled


def run(bench: Bench) -> Iterator[Figure]:
    clips = bench.clips("commonvoice", "train", THE_TEN[:3] if bench.quick else THE_TEN)
    methods = ("gmm",) if bench.quick else tuple(METHODS)
    few, many = _manifest(bench, clips[::10]), _manifest(bench, clips)
    yield from _window(many, methods)  # first, so that it pays for the methods' imports as a user would
    yield from _reading(bench, clips)
    yield from _api(few, many, methods, len(clips))
    yield from _command(bench, few, many, len(clips))


def _manifest(bench: Bench, clips: Sequence[Clip]) -> Path:
    path = bench.work / f"train-{len(clips)}.csv"
    rows = ((clip.path, clip.language, clip.speaker) for clip in clips)
    path.write_text(csv_text([("path", "language", "speaker"), *rows]), encoding="utf-8")
    return path


@contextmanager
def _empty_cache() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, LINGOSCOPE_CACHE=folder):
        yield


def _reading(bench: Bench, clips: Sequence[Clip]) -> Iterator[Figure]:
    rows = 20_000 if bench.quick else 200_000
    short, long = (_manifest(bench, (list(clips) * (n // len(clips) + 1))[:n]) for n in (rows // 10, rows))
    seconds = [median_seconds(lambda path=path: open_corpus(path), 3) for path in (short, long)]
    yield Figure(f"reading a manifest of {rows:,} rows", seconds[1], "s")
    yield Figure("reading, ten times the rows", seconds[1] / seconds[0], _GROWTH, at_most=12)


def _api(few: Path, many: Path, methods: Sequence[str], count: int) -> Iterator[Figure]:
    for method in methods:

        def seconds(manifest: Path, monitor: Monitor | None = None, method: str = method) -> float:
            return median_seconds(lambda: lingoscope.train(manifest, method=method, monitor=monitor), 1)

        with _empty_cache():
            seconds(few)  # imports
        with _empty_cache():
            small = seconds(few)
        with _empty_cache():
            cold = seconds(many)
            _Checks.times.clear()
            warm = seconds(many, _Checks())
            deaf = max(later - earlier for earlier, later in pairwise(sorted(_Checks.times)))
            wait = _cancel_seconds(many, method, _CANCEL_AT)
        yield Figure(f"API, {method}, {count} clips", cold, "s")
        yield Figure(f"API, {method}, with cached features", warm, "s")
        yield Figure(f"API, {method}, ten times the clips", cold / small, _GROWTH, at_most=12)
        yield Figure(f"API, {method}, longest wait for a cancel", max(deaf, wait), "s", at_most=1)


def _cancel_seconds(manifest: Path, method: str, fraction: float) -> float:
    """Cancels from another thread, just after the work has passed `fraction`."""
    asked = []

    def cancel() -> None:
        asked.append(time.perf_counter())
        monitor.cancel()

    timer = threading.Timer(0.02, cancel)

    def watch(done: float, _: str) -> None:
        if done >= fraction and timer.ident is None:
            with suppress(RuntimeError):  # another thread has just started it
                timer.start()

    monitor = Monitor(on_progress=watch)
    with suppress(Cancelled):
        lingoscope.train(manifest, method=method, monitor=monitor)
    ended = time.perf_counter()
    timer.join()
    return max(ended - asked[0], 0)


def _command(bench: Bench, few: Path, many: Path, count: int) -> Iterator[Figure]:
    options = ("--method", "gmm", "-o", bench.work / "train.lingomodel")
    small, large = (run_process(*LINGOSCOPE, "train", manifest, *options) for manifest in (few, many))
    yield Figure(f"command, gmm, {count} clips", large.seconds, "s")
    yield Figure(f"command, gmm, {count} clips, peak memory", large.peak_mb, "MB")
    yield Figure("command, ten times the clips", large.seconds / small.seconds, _GROWTH, at_most=12)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would hand on "ignore"
    with _empty_cache():
        process = subprocess.Popen([*LINGOSCOPE, "train", many, *options], stderr=subprocess.DEVNULL)
        time.sleep(large.seconds / 2)
        process.send_signal(signal.SIGINT)
        yield Figure("command, Ctrl+C to exit", median_seconds(process.wait, 1), "s", at_most=1)


def _window(manifest: Path, methods: Sequence[str]) -> Iterator[Figure]:
    from benchmarks.stalls import StallMeter, opened_window, run_until

    with opened_window("train") as window, _empty_cache():
        train, jobs = window.workspaces["train"], window.context.jobs

        def press_train(method: str) -> Callable[[], bool]:
            for name, row in train.corpus.methods.rows.items():
                row.box.setChecked(name == method)
            train.corpus.methods.train_button.click()
            return lambda: jobs.idle

        with StallMeter() as meter:
            window.open_paths([manifest])
            run_until(lambda: jobs.idle)
        yield Figure("window, longest stall while checking a corpus", meter.longest_ms, "ms", at_most=100)
        for method in methods:
            with StallMeter() as meter:
                seconds = run_until(press_train(method))
            if not (finished := train.queue.runs[-1]).saved:
                raise RuntimeError(f"{method} was not trained: {finished.error}")
            yield Figure(f"window, {method}", seconds, "s")
            yield Figure(f"window, {method}, longest stall", meter.longest_ms, "ms", at_most=100)
            yield Figure(
                f"window, {method}, longest stall in the window's own work", meter.longest_cpu_ms, "ms"
            )
        with _empty_cache():
            stopped = press_train(methods[0])
            running = train.queue.runs[-1]
            run_until(lambda: running.fraction > 0.1 or not running.active)
            train.corpus.runs.rows[running].cancel_button.click()
            yield Figure("window, cancel", run_until(stopped), "s", at_most=1)
