"""The window: start-up, the first verdict, and drawing, scrolling and memory on long recordings.

Each case runs in a fresh process, on the current screen or else offscreen, at 1280x720.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def run(bench):
    import soundfile

    from benchmarks.harness import Figure

    hour, longest = (300, 900) if bench.quick else (3600, 36000)
    starts = [in_fresh_window("start", bench.long_recording(10)) for _ in range(1 if bench.quick else 5)]
    for name, limit in (("window on screen", 0.8), ("verdict after opening a 10 s file", 1)):
        yield Figure(name, statistics.median(start[name] for start in starts), "s", at_most=limit)

    plain = bench.long_recording(hour)
    packed = plain.with_suffix(".flac")
    if not packed.exists():
        soundfile.write(packed, *soundfile.read(plain, dtype="int16"))
    for path in (plain, packed):
        found, what = in_fresh_window("picture", path), f"{hour} s of {path.suffix[1:].upper()}"
        yield Figure(f"first picture of {what}", found["first"], "s", at_most=0.5)
        yield Figure(f"whole picture of {what}", found["whole"], "s")
        yield Figure(f"sharp again after a zoom in {what}, slowest", found["zoom"], "s")
    for scale in ("1", "2"):
        for name, rate in in_fresh_window("frames", plain, scale).items():
            yield Figure(f"{name}, all lanes, scale factor {scale}", rate, "frames/s", at_least=45)
    for name, stall in in_fresh_window("stalls", plain).items():
        yield Figure(f"longest stall of the window's thread, {name}", stall, "ms", at_most=100)
    for seconds in (10, 60, hour):
        yield Figure(
            f"spectrogram of {seconds} s, against Praat", _against_praat(plain, seconds), "times as fast"
        )
    for seconds in (hour, longest):
        found = in_fresh_window("memory", bench.long_recording(seconds))
        yield Figure(f"peak memory with {seconds} s open, zoomed and identified", found["MB"], "MB")


def _against_praat(path, seconds):
    """Reading the samples and making 1,024 wide-band columns up to 5 kHz.

    Praat takes one frame for each column, and Lingoscope the mean of up to four.
    """
    import parselmouth
    import soundfile

    from benchmarks.harness import median_seconds
    from lingoscope.display.columns import Spectrogram
    from lingoscope.display.sound import FileSound

    sound = FileSound(path)

    def praat():
        samples, rate = soundfile.read(path, frames=seconds * 16000)
        parselmouth.Sound(samples, rate).to_spectrogram(0.005, 5000, seconds / 1024, 20)

    def ours():
        Spectrogram("wide", 5000)(sound, 0, 1024, seconds * 16000 // 1024)

    return median_seconds(praat, 3) / median_seconds(ours, 3)


def in_fresh_window(name, path, scale="1"):
    with tempfile.TemporaryDirectory() as home:
        from lingoscope.locations import encoder_folder

        private = {
            "LINGOSCOPE_DATA": home,
            "LINGOSCOPE_ENCODERS": str(encoder_folder()),
            "QT_SCALE_FACTOR": scale,
        }
        screen = {} if os.environ.get("DISPLAY") else {"QT_QPA_PLATFORM": "offscreen"}
        words = [sys.executable, "-m", __name__, name, str(path), str(time.time())]
        environment = screen | {"OPENBLAS_NUM_THREADS": "1"} | dict(os.environ) | private
        return json.loads(subprocess.run(words, env=environment, stdout=subprocess.PIPE, check=True).stdout)


class _Session:
    def __init__(self, path, launched):
        from PySide6.QtCore import QSettings
        from PySide6.QtWidgets import QApplication

        from benchmarks.stalls import StallMeter, run_until
        from lingoscope_app.gui.window import MainWindow

        self.application, self.path, self.until = QApplication([]), path, run_until
        QSettings.setPath(
            QSettings.Format.IniFormat, QSettings.Scope.UserScope, os.environ["LINGOSCOPE_DATA"]
        )
        self.window = MainWindow()
        self.window.show()
        run_until(self.window.windowHandle().isExposed)
        self.on_screen = time.time() - launched
        self.identify, self.jobs = self.window.current, self.window.context.jobs
        # As the application does while the user looks for a file.
        with StallMeter() as self.warming:
            self.identify.warm_up()
            run_until(lambda: self.jobs.idle)
        self.view = self.identify.recording
        self.sound_lanes = (self.view.stack.waveform, self.view.stack.spectrogram, self.view.bands)

    def open(self):
        started = time.perf_counter()
        self.window.open_paths([self.path])
        return lambda: time.perf_counter() - started

    def sharp(self):
        return all(lane.tiles.sharp and not lane.plot.stale for lane in self.sound_lanes)

    def start(self):
        elapsed = self.open()
        self.until(lambda: self.view.verdict.result)
        return {"window on screen": self.on_screen, "verdict after opening a 10 s file": elapsed()}

    def first_verdict(self):
        elapsed = self.open()
        self.until(lambda: "spread over" in self.view.verdict.explanation.text())
        return {"seconds": elapsed()}

    def picture(self):
        elapsed = self.open()
        self.until(lambda: all(lane.shown for lane in self.sound_lanes))
        first = elapsed()
        self.until(lambda: self.view.stack.sound.complete and self.sharp())
        return {"first": first, "whole": elapsed(), "zoom": max(self._zooms())}

    def frames(self):
        self.open()
        self.until(lambda: self.view.findings, 3600)
        axis, rates = self.view.axis, {}
        for span in (5, 60, axis.duration / 4):
            axis.show(0, span)
            rates[f"scrolling {span:.0f} s"] = self._rate(lambda _: axis.scroll(0.02 * axis.span))
        axis.fit()
        rates["zooming"] = self._rate(
            lambda frame: axis.zoom(1.1 if frame < 75 else 1 / 1.1, axis.duration / 3)
        )
        return rates

    def stalls(self):
        from benchmarks.stalls import StallMeter
        from lingoscope_app.gui.lanes.figure_dialog import FigureDialog

        view = self.view

        def zoom():
            for _ in self._zooms():
                pass
            view.axis.fit()

        def copy():
            dialog = view.findChild(FigureDialog)
            dialog.copy_button.click()
            self.until(lambda: self.jobs.idle)
            dialog.reject()

        found = {"getting ready": self.warming.longest_cpu_ms}
        for name, act in {
            "opening and identifying": lambda: self.open() and self.until(lambda: view.findings, 3600),
            "zooming in and out": zoom,
            "previewing a figure": view.stack.figure_action.trigger,
            "copying it at 1920x1080": copy,
            "starting a presentation": view.presentation.action.trigger,
        }.items():
            with StallMeter() as meter:
                act()
                self.until(lambda: self.jobs.idle and self.sharp())
            found[name] = meter.longest_cpu_ms
        return found

    def memory(self):
        import psutil

        process, peak = psutil.Process(), 0

        def heard():
            nonlocal peak
            peak = max(peak, process.memory_info().rss)
            return self.view.findings

        self.open()
        self.until(heard, 7200)
        for _ in self._zooms():
            heard()
        return {"MB": peak / 2**20}

    def _zooms(self):
        axis = self.view.axis
        while axis.span > 0.1:
            axis.zoom(4, axis.duration / 3)
            yield self.until(self.sharp)

    def _rate(self, move, count=150):
        """Each frame is painted before the next move, with tiles being computed meanwhile."""
        from PySide6.QtCore import QEvent, QObject

        class Watcher(QObject):
            painted = False

            def eventFilter(self, watched, event):
                self.painted |= event.type() == QEvent.Type.Paint
                return False

        watcher, plots = Watcher(), [lane.plot for lane in self.view.stack.shown]
        plots[-1].viewport().installEventFilter(watcher)
        started = time.perf_counter()
        for frame in range(count):
            move(frame)
            watcher.painted = False
            while not watcher.painted or any(plot.stale for plot in plots):
                self.application.processEvents()
        return count / (time.perf_counter() - started)


if __name__ == "__main__":
    session = _Session(Path(sys.argv[2]), float(sys.argv[3]))
    print(json.dumps(getattr(session, sys.argv[1])()), flush=True)
    session.window.close()
