"""The one download: a model's encoder, on first use."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QWidget

from lingoscope.methods.neural.installation import download_megabytes, install, missing_encoders
from lingoscope_app.gui.jobs import JobMonitor, JobRunner
from lingoscope_app.gui.models import ModelLibrary
from lingoscope_app.gui.widgets import dialogs
from lingoscope_app.gui.widgets.basics import button, column, enable, label, reword, row
from lingoscope_app.gui.widgets.panels import Banner, JobProgress


class Installer(QWidget):
    """Offers to download what a model lacks, or to take it from a folder."""

    installed = Signal()

    def __init__(self, models: ModelLibrary, jobs: JobRunner) -> None:
        super().__init__()
        self._models, self._jobs = models, jobs
        self._missing: list[str] = []
        self.installed.connect(models.encoder_installed)
        self.text = label(role="muted", wrap=True)
        self.problem, self.progress = Banner(), JobProgress(stacked=True)
        self.download_button = button(
            "Download", lambda: self._install(None), icon="download", kind="primary"
        )
        self.folder_button = button("From a folder…", self._choose_folder)
        heading = label("One download, then offline", "heading")
        buttons = row(self.download_button, self.folder_button, None)
        self.setLayout(column(heading, self.text, self.problem, self.progress, buttons, spacing=10))

    def offer(self, key: str) -> None:
        self._missing = missing_encoders(key)
        self.text.setText(
            f"The model {self._models.name(key)} needs {' and '.join(self._missing)}: "
            f"{sum(map(download_megabytes, self._missing))} MB from huggingface.co. "
            "Your recordings never leave this computer."
        )

    def _choose_folder(self) -> None:
        if folder := dialogs.choose_folder(self, "Choose the folder that holds model.safetensors"):
            self._install(folder)

    def _install(self, folder: Path | None) -> None:
        names = self._missing

        def work(monitor: JobMonitor) -> None:
            for number, name in enumerate(names):
                install(name, monitor.part(number / len(names), (number + 1) / len(names)), folder)

        def finish() -> None:
            self._set_busy(False)
            if job.cancelled and folder is None:
                reword(self.download_button, "Resume")

        self.problem.say(None)
        self._set_busy(True)
        job = self._jobs.start(
            work,
            title="Installing",
            key=self,
            owner=self,
            on_done=lambda _: self.installed.emit(),
            on_error=lambda text: self.problem.say(text, "danger"),
            on_finished=finish,
        )
        self.progress.follow(job)

    def _set_busy(self, busy: bool) -> None:
        enable(not busy, self.download_button, self.folder_button)


def ask_to_install(parent: QWidget, installer: Installer, key: str, then: Callable[[], object]) -> None:
    """Closing the dialog stops the download, which goes on from there the next time."""
    dialog = QDialog(parent)
    dialog.setWindowTitle("Install the model")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setMinimumWidth(420)
    installer.offer(key)
    installer.installed.connect(dialog.accept)
    dialog.accepted.connect(lambda: then())
    dialog.setLayout(column(installer, margins=20))
    dialog.open()
