"""Saving or copying the lanes in view, with a preview."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QApplication, QComboBox, QDialogButtonBox, QLabel, QWidget
from shiboken6 import isValid

from lingoscope.display.figure_size import FigureSize
from lingoscope.errors import UsageError
from lingoscope.files import write_file
from lingoscope_app.gui.jobs import JobRunner
from lingoscope_app.gui.lanes.figure import Figure, png_bytes
from lingoscope_app.gui.settings import stored_text, user_settings
from lingoscope_app.gui.widgets import dialogs
from lingoscope_app.gui.widgets.basics import label, row
from lingoscope_app.gui.widgets.forms import Sheet

_SIZES = ("1920 × 1080 px", "1600 × 1200 px", "17 × 12 cm", "8.5 × 9 cm", "6.5 × 4.5 in")
_SETTING = "figure/size"
_FILTERS = "PNG picture (*.png);;SVG drawing (*.svg);;PDF document (*.pdf)"
_PREVIEW = QSize(640, 380)
_TYPING_MS = 200


class FigureDialog(Sheet):
    """`make` gives the figure of a size, and `name` is offered for its file."""

    def __init__(
        self, parent: QWidget, jobs: JobRunner, make: Callable[[FigureSize], Figure], name: str
    ) -> None:
        super().__init__(
            parent, "Figure of the lanes", "The lanes and the stretch that are in view, on white."
        )
        self._jobs, self._make, self._name = jobs, make, name
        self.size_box = QComboBox(editable=True)
        self.size_box.setAccessibleName("Size of the figure")
        self.size_box.setCompleter(None)  # type: ignore[arg-type]
        self.size_box.addItems(_SIZES)
        self.size_box.setCurrentText(stored_text(_SETTING, _SIZES[0]))
        self.size_box.setMinimumWidth(170)
        self.preview, self.outcome = QLabel(), label(role="muted")
        self.preview.setFixedSize(_PREVIEW)
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.body.addWidget(self.preview)
        self.body.addLayout(row(label("Size"), self.size_box, 6, self.outcome, None))
        self.buttons.addButton(QDialogButtonBox.StandardButton.Close)
        self.copy_button = self.buttons.addButton("Copy", QDialogButtonBox.ButtonRole.ActionRole)
        self.save_button = self.buttons.addButton("Save…", QDialogButtonBox.ButtonRole.ActionRole)
        self.save_button.setDefault(True)
        self.copy_button.clicked.connect(lambda: self._draw(self._copy, ""))
        self.save_button.clicked.connect(self._ask_where)
        self._typing = QTimer(self, interval=_TYPING_MS, singleShot=True)
        self._typing.timeout.connect(lambda: self._draw(self._show, None))
        self.size_box.currentTextChanged.connect(lambda: self._typing.start())
        self._draw(self._show, None)

    def _draw(self, use: Callable[[Figure], None], purpose: str | None) -> None:
        """A `purpose` of None is the preview, which is small and gives way to a newer one."""
        text = self.size_box.currentText()
        try:
            size = FigureSize.parse(text)
            if purpose is None:
                shrink = self.devicePixelRatio() * min(
                    _PREVIEW.width() / size.width, _PREVIEW.height() / size.height
                )
                size = FigureSize(round(size.width * shrink), round(size.height * shrink), size.dpi * shrink)
            figure = self._make(size)
        except UsageError as error:
            self._fail(str(error))
            return
        self.problem.say(None)
        self.outcome.setText("Type a size in px, cm, mm or in." if purpose is None else "Drawing…")
        user_settings().setValue(_SETTING, text)
        self._jobs.start(figure.prepare, key=(self, purpose), owner=self, on_done=use, on_error=self._fail)

    def _show(self, figure: Figure) -> None:
        picture = QPixmap.fromImage(figure.image())
        picture.setDevicePixelRatio(self.devicePixelRatio())
        self.preview.setPixmap(picture)

    def _copy(self, figure: Figure) -> None:
        QApplication.clipboard().setImage(figure.image())
        self.outcome.setText("Copied.")

    def _ask_where(self) -> None:
        if path := dialogs.choose_save_path(self, "Save the figure", f"{self._name}.png", _FILTERS):
            self._draw(lambda figure: self._save(figure, path), str(path))

    def _save(self, figure: Figure, path: Path) -> None:
        drawn = figure.image() if path.suffix.lower() == ".png" else figure.vector(path.suffix.lower())
        self._jobs.start(
            lambda _: write_file(path, png_bytes(drawn) if isinstance(drawn, QImage) else drawn),
            cancellable=False,
            on_done=lambda _: self.outcome.setText(f"Saved as {path.name}.") if isValid(self) else None,
            on_error=lambda text: self._fail(text) if isValid(self) else self._jobs.failed.emit(text),
        )

    def _fail(self, text: str) -> None:
        self.outcome.clear()
        self.problem.say(text, "danger")
