"""A matrix with its controls and its caption."""

from collections.abc import Sequence

from PySide6.QtWidgets import QCheckBox, QSizePolicy, QWidget

from lingoscope.evaluation.matrix import Matrix
from lingoscope_app.gui.evaluate.matrix_view import MatrixView
from lingoscope_app.gui.widgets.basics import ElidedLabel, column, icon_button, row, tooltip
from lingoscope_app.gui.widgets.choosers import Segmented

ZOOM_STEP = 1.4
_MOST_COLUMNS_IN_PAIRS = 12


class MatrixPage(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.view = MatrixView(name)
        self.numbers = Segmented("Numbers in the matrix", {"counts": "Counts", "percent": "Row %"})
        self.training = QCheckBox("Training")
        self.training.setAccessibleName("Show the training matrix beside the test matrix")
        self.training.setToolTip(self.training.accessibleName())
        self.caption = ElidedLabel(role="small")
        self._matrices: Sequence[Matrix] = ()
        self._wants_training: bool | None = None
        controls = row(
            self.caption,
            self.training,
            4,
            self.numbers,
            icon_button("zoom-out", "Zoom out", lambda: self.view.zoom(1 / ZOOM_STEP)),
            icon_button("zoom-in", "Zoom in", lambda: self.view.zoom(ZOOM_STEP)),
            icon_button("zoom-fit", "Whole matrix, or back", self.view.toggle_overview),
            spacing=4,
            margins=(16, 0, 10, 8),
        )
        controls.setStretch(0, 1)
        self.setLayout(column(self.view, controls, spacing=2))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.numbers.changed.connect(self._set_numbers)
        self.training.clicked.connect(self._set_training)
        self.view.pointed.connect(self._set_caption)

    def set_matrices(self, matrices: Sequence[Matrix]) -> None:
        """The test matrix, and perhaps the training one, which shows if there is room or users ask."""
        self._matrices = matrices
        roomy = bool(matrices) and len(matrices[0].columns) <= _MOST_COLUMNS_IN_PAIRS
        self.training.setVisible(len(matrices) > 1)
        self.training.setChecked(roomy if self._wants_training is None else self._wants_training)
        self.view.set_matrices(matrices[::-1] if self.training.isChecked() else matrices[:1])
        self._set_caption()

    def mark(self, title: str, truth: str, guess: str | None) -> None:
        """Outline a cell of the matrix with this title, if both are shown."""
        places = (
            (part, matrix.find(truth, guess))
            for part, matrix in enumerate(self.view.matrices)
            if matrix.title == title
        )
        self.view.choose(next(((part, cell) for part, cell in places if cell), None))

    def _set_numbers(self, kind: str) -> None:
        self.view.set_percent(kind == "percent")
        self._set_caption()

    def _set_training(self, wanted: bool) -> None:
        self._wants_training = wanted
        self.set_matrices(self._matrices)

    def _set_caption(self, text: str = "") -> None:
        if self._matrices:
            self.caption.setText(text or self.view.heatmap.key)
            self.caption.setToolTip(tooltip(self.view.heatmap.caption))
