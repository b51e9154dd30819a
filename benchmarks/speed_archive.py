"""The window with an archive of 20,000 recordings: its longest stalls, and how soon a run stops."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from unittest.mock import patch

import soundfile

from benchmarks.harness import Bench, Figure, mono_16k
from lingoscope_resources import RESOURCES

_MODEL = Path(__file__).parents[1] / "tests" / "fixtures" / "vote-1.lingomodel"
_FILTERS = ("contains Russian", "not unsure", "take 1", "")


def run(bench: Bench) -> Iterator[Figure]:
    """A small model, so that rows arrive much faster than with a built-in one."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtCore import QSettings, QTimer
    from PySide6.QtWidgets import QApplication

    from benchmarks.stalls import StallMeter, run_until
    from lingoscope_app.gui.archive.rows import COLUMNS, CONFIDENCE
    from lingoscope_app.gui.widgets import dialogs
    from lingoscope_app.gui.window import MainWindow

    count = 1000 if bench.quick else 20_000
    folder = _archive(bench, count)
    application = QApplication.instance() or QApplication([])
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, LINGOSCOPE_CACHE=home):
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
        run_until(lambda: archive.rows.done > 50)
        archive.run_button.click()
        yield Figure("stop", run_until(lambda: jobs.idle), "s", at_most=1)
        archive.table.sort_by(CONFIDENCE)
        yield from stall(f"while {count:,} rows fill in, sorted by confidence", archive.run_button.click)
        yield from stall("listing and filling them again from the cache", lambda: window.open_paths([folder]))
        assert archive.rows.done == count
        sorts = [lambda column=column: archive.table.sort_by(column) for column in range(len(COLUMNS))]
        yield from stall("selecting all and sorting by each column", archive.table.selectAll, *sorts)
        yield from stall("filtering", *(lambda text=text: archive.filter.setText(text) for text in _FILTERS))
        archive.table.clearSelection()
        with patch.object(dialogs, "choose_save_path", return_value=Path(home, "table.csv")):
            yield from stall("exporting", window.context.actions["archive-export"].trigger)
        window.close()
        window.deleteLater()
        application.processEvents()


def _archive(bench: Bench, count: int) -> Path:
    """Copies of 60 short cuts of the bundled speech, 200 to a folder."""
    folder = bench.work / f"archive-{count}"
    paths = [folder / f"box {number // 200}" / f"take {number}.flac" for number in range(count)]
    if not paths[-1].exists():
        speech = [
            mono_16k(RESOURCES / "samples" / f"{name}.flac") for name in ("english", "spanish", "russian")
        ]
        for number, path in enumerate(paths):
            path.parent.mkdir(parents=True, exist_ok=True)
            if number < 60:
                soundfile.write(path, speech[number % 3][2000 * number :: 2][: 6000 + 100 * number], 8000)
            else:
                shutil.copyfile(paths[number % 60], path)
    return folder
