"""Evaluation through the API, the command and the window: repeats, scaling, stalls and cancelling."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import lingoscope
from benchmarks.harness import LINGOSCOPE, THE_TEN, Bench, Figure, median_seconds, run_process
from benchmarks.stalls import StallMeter, opened_window, run_until
from lingoscope.evaluation import storage
from lingoscope.evaluation.contenders import Recipe
from lingoscope.evaluation.export import report
from lingoscope.evaluation.json_record import json_text
from lingoscope.tables import csv_text
from tests.studies import random_study

_SMALL = {"components": 8, "iterations": 4}


def run(bench: Bench) -> Iterator[Figure]:
    clips = bench.clips("commonvoice", "test", THE_TEN)[:: 10 if bench.quick else 1]
    with tempfile.TemporaryDirectory() as folder:
        manifest = Path(folder, "manifest.csv")
        rows = [(clip.path, clip.language, clip.speaker) for clip in clips]
        manifest.write_text(csv_text([("path", "language", "speaker"), *rows]), encoding="utf-8")
        yield from _api(clips)
        words = (*LINGOSCOPE, "evaluate", manifest, "--format", "json")
        yield from _repeated(
            "command, fast", lambda: run_process(*words, cache=Path(folder, "cache")).seconds
        )
        yield from _scaling(200 if bench.quick else 2000)
        with opened_window("evaluate") as window:
            yield from _window(window, manifest, 2000 if bench.quick else 20_000)


@contextmanager
def _empty_cache() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ, LINGOSCOPE_CACHE=folder):
        yield


def _repeated(name: str, timed: Callable[[], float]) -> Iterator[Figure]:
    with _empty_cache():
        first, second = timed(), timed()
    yield Figure(f"{name}: first evaluation", first, "s")
    yield Figure(f"{name}: second evaluation", second, "s")
    yield Figure(f"{name}: second against first", first / second, "times as fast", at_least=10)


def _api(clips: list) -> Iterator[Figure]:
    def timed(some: list = clips, **options: object) -> float:
        return median_seconds(lambda: json_text(lingoscope.compare(some, split="all", **options)), 1)

    yield from _repeated(f"API, fast, {len(clips)} clips", lambda: timed(models=["fast"]))
    yield from _repeated("API, gmm in 3 folds", lambda: timed(models=[Recipe("gmm", _SMALL)], folds=3))
    with _empty_cache():
        gmm = lingoscope.train(clips, method="gmm", split="all", settings=_SMALL)
        tenth = timed(clips[::10], models=[gmm])
    with _empty_cache():
        whole = timed(models=[gmm])
    yield Figure("API, gmm: ten times the clips", whole / tenth, "times the time", at_most=12)
    yield from _repeated("API, gmm", lambda: timed(models=[gmm]))


def _scaling(clips: int) -> Iterator[Figure]:
    def seconds(count: int) -> float:
        studies = [random_study(130, count, (3.0, 4.0)) for _ in range(3)]
        return median_seconds(lambda: report(studies.pop()), 3)

    few, many = seconds(clips), seconds(10 * clips)
    yield Figure(f"figures and report, 2 models, 130 languages, {10 * clips:,} made-up answers", many, "s")
    yield Figure("figures and report: ten times the clips", many / few, "times the time", at_most=12)


def _window(window, manifest: Path, rows: int) -> Iterator[Figure]:
    workspace, jobs, stalls = window.current, window.context.jobs, {}
    setup, results = workspace.setup, workspace.results

    def step(name: str, act: Callable[[], object]) -> float:
        with StallMeter() as meter:
            act()
            seconds = run_until(lambda: jobs.idle)
        stalls.setdefault(name, []).append(meter)
        return seconds

    def cancelling() -> float:
        with _empty_cache():
            setup.run_button.click()
            job, started = setup.progress.job, time.perf_counter()
            run_until(lambda: job.progress[0] > 0.1 or time.perf_counter() - started > 2)
            assert job.running, window.notice.history
            setup.progress.cancel_button.click()
            return run_until(lambda: jobs.idle)

    step("evaluating", lambda: setup.set_corpus(manifest))
    yield from _repeated("window, fast", lambda: step("evaluating", setup.run_button.click))
    yield Figure("window: cancel while scoring", cancelling(), "s", at_most=1)
    heading, *lines = manifest.read_text("utf-8").splitlines(keepends=True)
    repeated = manifest.with_name("repeated.csv")
    repeated.write_text(heading + "".join(lines[n % 20] for n in range(rows)), "utf-8")
    for act in (
        lambda: setup.set_corpus(repeated),
        setup.run_button.click,
        lambda: setup.set_corpus(manifest),
    ):
        step(f"evaluating 20 clips repeated to {rows:,} rows", act)
    setup.set_plan("folds")
    setup.models.tick(["method gmm"])
    yield Figure("window: cancel while cross-validating", cancelling(), "s", at_most=1)

    storage.store(window.context.project, random_study(130, rows, (3.0, 1.0)))
    large = f"{rows:,} clips in 130 languages"
    step(f"opening {large}", window.context.project_changed.emit)
    view = results.matrix.view
    for act in (
        lambda: results.model.setCurrentIndex(1) or results.model.activated.emit(1),
        lambda: workspace.clips.pairs.selectRow(0),
        lambda: view.zoom(0),
        lambda: view.zoom(6),
        *(lambda tab=tab: results.tabs.setCurrentIndex(tab) for tab in range(results.tabs.count())),
        lambda: results.speakers.sortByColumn(0, results.speakers.horizontalHeader().sortIndicatorOrder()),
        lambda: results.differences.selectRow(0),
        lambda: results.tabs.setCurrentIndex(0),
        workspace.clips.suspects_button.click,
    ):
        step(f"looking through {large}", lambda act=act: (act(), window.repaint()))
    step(f"correcting a label among {large}", workspace.clips.correct_button.click)
    assert [kind for kind, _ in window.notice.history] == ["info"], window.notice.history
    for name, meters in stalls.items():
        yield Figure(f"window: longest stall, {name}", max(m.longest_ms for m in meters), "ms", at_most=100)
        yield Figure(f"window: most work at once, {name}", max(m.longest_cpu_ms for m in meters), "ms")
