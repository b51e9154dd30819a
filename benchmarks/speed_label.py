"""Edits through the window among 5,000 intervals on each tier, and how import and export scale."""

import statistics
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.harness import Bench, Figure, median_seconds
from benchmarks.stalls import opened_window, run_until
from lingoscope.annotations.formats import FORMATS, READABLE
from lingoscope.project.editing import LabelEditor
from lingoscope.project.exporting import export_labels
from lingoscope.project.importing import import_labels
from lingoscope.project.project import Project
from lingoscope.project.records import Label
from lingoscope.tiers import LANGUAGE, SPEAKER, TEXT, TIERS
from lingoscope_app.gui.window import MainWindow
from tests.plots import point

SEGMENTS = 5000
_BULK = "accept all of about 1,000 suggestions"
# Each round selects a stretch or a segment, and then presses these keys.
KEYS = {
    "label a stretch": "1",
    "relabel": "2",
    "split": "S",
    "merge": "M",
    "undo": "Ctrl+Z",
    "redo": "Ctrl+Shift+Z",
    "delete": "Del",
    "step": "Down",
    "next suggestion": "U",
    "accept": "Return",
}


def run(bench: Bench) -> Iterator[Figure]:
    recording = bench.long_recording(600 if bench.quick else 3600)
    with tempfile.TemporaryDirectory(dir=bench.work) as folder:
        with opened_window("identify") as window:
            window.open_paths([_filled(Path(folder, "window"), recording, SEGMENTS).folder])
            yield from _edits(window, 3 if bench.quick else 15)
        yield from _scaling(Path(folder), recording, 300 if bench.quick else SEGMENTS)


def _filled(folder: Path, recording: Path, count: int) -> Project:
    """`count` intervals on each tier: overlapping turns, text, and languages, a fifth only suggested."""
    project = Project.create(folder)
    editor = LabelEditor(project, project.recordings.add(recording, copy=False).id)
    step, speakers = editor.seconds / count, [project.speakers.add(name).id for name in "AB"]
    labels = [Label(n * step, (n + 1) * step, ("en", "es", "fr")[n % 3]) for n in range(count)]
    turns = [Label(n * step, (n + 1.25) * step, "", None, speakers[n % 2], SPEAKER) for n in range(count)]
    texts = [label._replace(value="a few words", tier=TEXT) for label in labels]
    labels[::5] = [
        label._replace(suggested=True, confidence=n * 37 % 100 / 100) for n, label in enumerate(labels[::5])
    ]
    editor.replace_all([*labels, *turns, *texts], "Fill", TIERS)
    return project


def _edits(window: MainWindow, rounds: int) -> Iterator[Figure]:
    """From the key or the mouse's release until the edit is on disk and the window is painted again."""
    page = window.workspaces["record"].editor
    session, axis, viewport = page.session, page.stack.axis, page.lane.plot.viewport()
    run_until(lambda: session.pauses and window.context.jobs.idle and window.isActiveWindow())
    viewport.setFocus()
    session.play_on_step = False
    step = axis.duration / SEGMENTS
    wall: dict[str, list[float]] = {}
    own: list[float] = []

    def timed(name: str, act) -> None:
        run_until(lambda: window.context.jobs.idle)
        before = session.editor.revision, session.chosen
        started, started_cpu = time.perf_counter(), time.thread_time()
        act()
        QApplication.processEvents()
        wall.setdefault(name, []).append(1000 * (time.perf_counter() - started))
        own.append(1000 * (time.thread_time() - started_cpu))
        if (session.editor.revision, session.chosen) == before:
            raise AssertionError(f"“{name}” did nothing.")

    for number in range(rounds):
        middle = (100 + 300 * number) * step
        for zoomed, (name, key) in ((z, item) for z in (False, True) for item in KEYS.items()):
            middle += 10 * step * (name == "label a stretch")
            axis.show(middle - 20 * step, middle + 20 * step) if zoomed else axis.fit()
            if name == "label a stretch":
                session.snapping = False
                axis.select(middle + 0.3 * step, middle + 2.6 * step)
            elif name == "split":
                axis.seek(middle + 1.5 * step)
            elif name == "merge":
                session.step(-1)
            timed(name, partial(QTest.keySequence, viewport, QKeySequence(key)))
        session.snapping = True
        axis.show(middle + 10 * step, middle + 30 * step)
        held, let_go = (point(page.lane, middle + n * step) for n in (20, 20.5))
        QTest.mousePress(viewport, Qt.MouseButton.LeftButton, pos=held)
        QTest.mouseMove(viewport, let_go)
        timed("drag a boundary", partial(QTest.mouseRelease, viewport, Qt.MouseButton.LeftButton, pos=let_go))
        axis.fit()
        session.set_tier(SPEAKER)
        axis.select(middle + 40.3 * step, middle + 42.6 * step)
        timed("mark a speaker", partial(QTest.keySequence, viewport, QKeySequence("1")))
        timed("change a turn's speaker", partial(QTest.keySequence, viewport, QKeySequence("2")))
        session.select(session.editor.between(middle + 50 * step, middle + 51 * step, None, TEXT)[:1])
        page.text_box.open()
        QTest.keyClicks(page.text_box, " more")
        timed("save text", partial(QTest.keySequence, page.text_box, QKeySequence("Esc")))
        session.set_tier(LANGUAGE)
    axis.fit()
    timed(_BULK, window.context.actions["accept_all"].trigger)
    bulk, _ = wall.pop(_BULK)[0], own.pop()

    for name, times in wall.items():
        yield Figure(f"5,000 segments, {name}, median", statistics.median(times), "ms", at_most=50)
    every = sorted(milliseconds for times in wall.values() for milliseconds in times)
    yield Figure("5,000 segments, any edit, 95th percentile", every[int(0.95 * len(every))], "ms", at_most=50)
    yield Figure("5,000 segments, any edit, slowest", every[-1], "ms")
    yield Figure("5,000 segments, any edit, most CPU in the window's thread", max(own), "ms")
    yield Figure(f"5,000 segments, {_BULK}", bulk, "ms")


def _scaling(folder: Path, recording: Path, count: int) -> Iterator[Figure]:
    def seconds(size: int, format: str) -> tuple[float, float]:
        project, path = (
            _filled(folder / f"{format}{size}", recording, size),
            folder / f"out{FORMATS[format].suffix}",
        )
        out = median_seconds(lambda: export_labels(project, 1, path, format), 3)
        return out, median_seconds(lambda: import_labels(project, 1, path), 3)

    for format in READABLE:
        pairs = zip(("export", "import"), seconds(count, format), seconds(10 * count, format), strict=True)
        for name, small, large in pairs:
            yield Figure(f"{format} {name} of {count:,} segments", small, "s")
            yield Figure(
                f"{format} {name}, ten times the segments", large / small, "times as long", at_most=12
            )
