"""The window with an archive of 20,000 recordings: its stalls, a review key, and how soon a run stops."""

import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median
from unittest.mock import patch

import soundfile

import lingoscope
from benchmarks.harness import Bench, Figure, mono_16k
from lingoscope.corpus.recordings import content_digest
from lingoscope_resources import RESOURCES

_MODEL = Path(__file__).parents[1] / "tests" / "fixtures" / "vote-1.lingomodel"
_DISTINCT = 60
_LEFT_TO_IDENTIFY = 900
_FILTERS = ("contains Russian", "not unsure", "take 1", "")


def run(bench: Bench) -> Iterator[Figure]:
    """A small model, so that rows arrive much faster than with a built-in one."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtCore import QSettings, QTimer
    from PySide6.QtWidgets import QApplication

    from benchmarks.stalls import StallMeter, run_until
    from lingoscope_app.gui.archive.columns import COLUMNS, CONFIDENCE
    from lingoscope_app.gui.widgets import dialogs
    from lingoscope_app.gui.window import MainWindow

    count = 1000 if bench.quick else 20_000
    folder = _archive(bench, count)
    application = QApplication.instance() or QApplication([])
    with (
        tempfile.TemporaryDirectory() as home,
        patch.dict(os.environ, LINGOSCOPE_CACHE=home, LINGOSCOPE_DATA=home),
    ):
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, home)
        window = MainWindow()
        window.show()
        jobs, archive = window.context.jobs, window.current.archive
        window.open_paths([_MODEL])
        run_until(lambda: jobs.idle)

        def stall(name: str, *steps: Callable[[], object]) -> Iterator[Figure]:
            with StallMeter() as meter:
                for step in steps:
                    step()
                    painted: list[bool] = []
                    QTimer.singleShot(30, lambda painted=painted: painted.append(True))
                    run_until(lambda painted=painted: painted and jobs.idle, 3600)
            yield Figure(f"longest stall, {name}", meter.longest_ms, "ms", at_most=100)
            yield Figure("  of which the window's own work, at most", meter.longest_cpu_ms, "ms")

        window.open_paths([folder])
        run_until(lambda: archive.rows.done > _DISTINCT)
        archive.sidebar.run_button.click()
        yield Figure("stop", run_until(lambda: jobs.idle), "s", at_most=1)
        _copy_results(archive.run.archive, folder, count - _LEFT_TO_IDENTIFY)
        archive.run.open(archive.run.archive.path)
        run_until(lambda: jobs.idle)
        archive.table.sort_by(CONFIDENCE)
        yield from stall(
            f"while the last of {count:,} rows fill in, sorted by confidence",
            archive.sidebar.run_button.click,
        )
        yield from stall("looking for changes", lambda: window.open_paths([folder]))
        assert archive.rows.done == count
        sorts = [lambda column=column: archive.table.sort_by(column) for column in range(len(COLUMNS))]
        yield from stall("selecting all and sorting by each column", archive.table.selectAll, *sorts)
        yield from stall("filtering", *(lambda text=text: archive.filter.setText(text) for text in _FILTERS))
        archive.table.clearSelection()
        yield from _review_keys(archive, count)
        with patch.object(dialogs, "choose_save_path", return_value=Path(home, "table.xlsx")):
            yield from stall("exporting", window.context.actions["archive-export"].trigger)
        path = archive.run.archive.path
        archive.run.close()
        run_until(lambda: jobs.idle)
        archive.run.open(path)
        yield Figure("opening it again, to the first row", run_until(lambda: archive.rows.shown), "s")
        run_until(lambda: jobs.idle)
        window.close()
        window.deleteLater()
        application.processEvents()


def _copy_results(archive, folder: Path, count: int) -> None:
    """Most files are copies, so they are given their original's result, which saves minutes."""
    paths = [str(_path(folder, number)) for number in range(count)]
    results = list(lingoscope.identify_many(paths[:_DISTINCT], model=_MODEL))
    done = {"setup": archive.setup, "queued": None}
    archive.update(
        {
            path: done
            | {
                "identified": replace(results[number % _DISTINCT], path=path),
                "digest": content_digest(Path(path)),
            }
            for number, path in enumerate(paths)
        }
    )


def _path(folder: Path, number: int) -> Path:
    return folder / f"box {number // 200}" / f"take {number}.flac"


def _review_keys(archive, count: int) -> Iterator[Figure]:
    """From the key to the saved decision and the painted next row."""
    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    archive.filter.setText("not error")
    archive.window().activateWindow()
    archive.table.setFocus()
    QApplication.processEvents()
    control, plain = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.NoModifier
    seconds, own = [], []
    for key, modifier in [("y", plain), ("0", plain), ("1", plain), ("z", control)] * 50:
        began = time.perf_counter(), time.thread_time()
        QTest.keyClick(archive.table, key, modifier)
        for _ in range(2):
            QApplication.processEvents()
        seconds.append(time.perf_counter() - began[0])
        own.append(time.thread_time() - began[1])
    assert archive.rows.states["reviewed"] == 100
    yield Figure(f"a review key among {count:,} rows, median", 1000 * median(seconds), "ms")
    yield Figure("  the slowest of 200", 1000 * max(seconds), "ms", at_most=50)
    yield Figure("  of which the window's own work, at most", 1000 * max(own), "ms")


def _archive(bench: Bench, count: int) -> Path:
    """Copies of 60 short cuts of the bundled speech, 200 to a folder."""
    folder = bench.work / f"archive-{count}"
    paths = [_path(folder, number) for number in range(count)]
    if not paths[-1].exists():
        speech = [
            mono_16k(RESOURCES / "samples" / f"{name}.flac") for name in ("english", "spanish", "russian")
        ]
        for number, path in enumerate(paths):
            path.parent.mkdir(parents=True, exist_ok=True)
            if number < _DISTINCT:
                soundfile.write(path, speech[number % 3][2000 * number :: 2][: 6000 + 100 * number], 8000)
            else:
                shutil.copyfile(paths[number % _DISTINCT], path)
    return folder
