"""The notice that floats over the bottom of the window."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from lingoscope_app.gui.widgets.basics import button, icon_button, literal
from lingoscope_app.gui.widgets.panels import Banner

_SHOWN_MS = {"info": 6000, "warning": 15000}
_LONGEST_TEXT = 900


class Notice(Banner):
    """Errors stay until they are dismissed or replaced. `history` has every (kind, text) so far."""

    def __init__(self, parent: QWidget) -> None:
        self.offer_button = button("Accept", kind="flat")
        dismiss = icon_button("close", "Dismiss")
        super().__init__(self.offer_button, dismiss)
        self.setParent(parent)
        self.setProperty("floating", True)
        self.history: list[tuple[str, str]] = []
        self._offered: Callable[[], object] | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        dismiss.clicked.connect(self.hide)
        self.offer_button.clicked.connect(self._accept)

    def post(self, text: str, kind: str, offer: tuple[str, Callable[[], object]] | None) -> None:
        self.history.append((kind, text))
        words, self._offered = offer or ("", None)
        self.offer_button.setText(literal(words))
        self.offer_button.setAccessibleName(words or "Accept")
        self.offer_button.setVisible(offer is not None)
        self.say(text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…", kind)
        self.place()
        self.raise_()
        self._timer.stop()
        if kind in _SHOWN_MS:
            self._timer.start(_SHOWN_MS[kind] * (2 if offer else 1))

    def place(self) -> None:
        parent = self.parentWidget()
        assert parent
        offer = 0 if self.offer_button.isHidden() else self.offer_button.sizeHint().width() + 8
        wanted = self.fontMetrics().horizontalAdvance(self.text.text()) + offer + 92
        width = min(wanted, 640, parent.width() - 32)
        height = max(self.heightForWidth(width), 44)
        self.setGeometry((parent.width() - width) // 2, parent.height() - height - 56, width, height)

    def _accept(self) -> None:
        self.hide()
        if self._offered:
            self._offered()
