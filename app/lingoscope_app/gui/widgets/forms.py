"""Small dialogs. A form stays open, and says why, until what was typed can be saved."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QWidget

from lingoscope.errors import Cancelled, LingoscopeError
from lingoscope_app.gui.widgets.basics import column, label
from lingoscope_app.gui.widgets.panels import Banner


class Sheet(QDialog):
    """A title, a line of explanation, and `body`. Show it with `open`; it deletes itself."""

    def __init__(self, parent: QWidget, title: str, text: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.problem, self.buttons, self.body = Banner(), QDialogButtonBox(), column(spacing=10)
        heading = column(
            label(title, "title"), *([label(text, "muted", wrap=True)] if text else []), spacing=4
        )
        heading.addStrut(400)
        self.setLayout(column(heading, self.body, self.problem, self.buttons, spacing=14, margins=20))
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)


class FormDialog(Sheet):
    """Add rows to `form`, and save them in `apply`."""

    def __init__(self, parent: QWidget, title: str, text: str, verb: str) -> None:
        super().__init__(parent, title, text)
        self.form = QFormLayout()
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.form.setHorizontalSpacing(14)
        self.body.addLayout(self.form)
        self.buttons.addButton(QDialogButtonBox.StandardButton.Cancel)
        self.buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)

    def apply(self) -> None:
        raise NotImplementedError

    def accept(self) -> None:
        try:
            self.apply()
        except Cancelled:
            return
        except LingoscopeError as error:
            self.problem.say(str(error), "danger")
        else:
            super().accept()
