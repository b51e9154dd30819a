"""The frames that workspaces are laid out with."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QProgressBar, QScrollArea, QSizePolicy, QWidget

from lingoscope_app.gui.jobs import Job
from lingoscope_app.gui.theme import faded, theme
from lingoscope_app.gui.widgets.basics import (
    ElidedLabel,
    Item,
    centred,
    column,
    icon_button,
    label,
    row,
    set_role,
)


class Frame(QFrame):
    """A frame that the stylesheet knows by its role."""

    def __init__(self, role: str) -> None:
        super().__init__()
        self.setProperty("role", role)


class Card(Frame):
    """A rounded box. Add to `body`, and to `header` beside the title."""

    def __init__(self, title: str = "", *items: Item) -> None:
        super().__init__("card")
        self.title = label(title, "heading")
        self.header = row(self.title, None)
        self.body = column(*([self.header] if title else []), *items, spacing=10, margins=14)
        self.setLayout(self.body)


class Panel(Frame):
    """A sidebar on the `left` or `right`. Add to `body`."""

    def __init__(self, side: str, *items: Item) -> None:
        super().__init__(side)
        self.body = column(*items, spacing=10, margins=12)
        self.setLayout(self.body)


class Toolbar(Frame):
    """The strip along the top of a workspace. Add to `body`."""

    def __init__(self, *items: Item) -> None:
        super().__init__("toolbar")
        self.body = row(*items, margins=(12, 0, 12, 0))
        self.setLayout(self.body)
        self.setFixedHeight(48)


def scrolling(content: QWidget) -> QScrollArea:
    """`content`, with a scroll bar when it is too tall."""
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


class Glyph(QWidget):
    """An icon that is not a button; when large, on a tinted tile."""

    def __init__(self, icon: str, color: str = "accent", size: int = 16) -> None:
        super().__init__()
        self.icon, self.color = icon, color
        self.setFixedSize(size, size)

    def show_icon(self, icon: str, color: str) -> None:
        self.icon, self.color = icon, color
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        inset = self.width() // 4 if self.width() > 32 else 0
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            if inset:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(faded(getattr(theme().colors, self.color), 0.12))
                painter.drawRoundedRect(self.rect(), inset, inset)
            side = self.width() - 2 * inset
            theme().icon(self.icon, self.color).paint(painter, QRect(inset, inset, side, side))


class EmptyState(QWidget):
    """Says what to do next, where there is nothing to show yet. Add more to `body`."""

    def __init__(self, icon: str, title: str, text: str, *buttons: QWidget) -> None:
        super().__init__()
        self.glyph = Glyph(icon, size=56)
        self.title, self.text = label(title, "title", wrap=True), label(text, "muted", wrap=True)
        for words in (self.title, self.text):
            words.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.body = column(
            row(None, self.glyph, None), 8, self.title, self.text, 8, row(None, *buttons, None)
        )
        self.setLayout(column(None, centred(self.body, 480), None, margins=16))

    def set_text(self, title: str, text: str) -> None:
        self.title.setText(title)
        self.text.setText(text)


class Banner(Frame):
    """A message within a view. It is hidden while it has none."""

    def __init__(self, *buttons: QWidget) -> None:
        super().__init__("banner-info")
        self._glyph, self.text = Glyph("info"), label(wrap=True)
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        layout = row(self._glyph, self.text, *buttons, margins=(10, 8, 10, 8))
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.hide()

    def say(self, text: str | None, kind: str = "info") -> None:
        """`kind` is info, warning or danger."""
        self.text.setText(text or "")
        self._glyph.show_icon(*(("info", "accent") if kind == "info" else ("warning", kind)))
        set_role(self, f"banner-{kind}")
        self.setVisible(bool(text))


class JobProgress(QWidget):
    """A job's stage and progress, with a button that cancels it. It is hidden while there is none."""

    def __init__(self, *, stacked: bool = False) -> None:
        super().__init__()
        self.job: Job | None = None
        self.stage = ElidedLabel(role="small")
        self.bar = QProgressBar(maximum=1000, textVisible=False)
        self.bar.setAccessibleName("Progress")
        self.bar.setMinimumWidth(90)
        self.cancel_button = icon_button("close", "Cancel", self._cancel)
        self.cancel_button.setFixedSize(22, 22)
        layout = row(*([] if stacked else [self.stage]), self.bar, self.cancel_button)
        layout.setStretchFactor(self.bar, 1)
        self.setLayout(column(self.stage, layout, spacing=0) if stacked else layout)
        self.hide()

    def follow(self, job: Job | None) -> None:
        old, self.job = self.job, job
        if job and job is not old:
            job.progressed.connect(self._update)
            job.finished.connect(self._update)
        self._update()

    def _update(self) -> None:
        if self.job and not self.job.running:
            self.job = None
        if self.job:
            fraction, stage = self.job.progress
            self.stage.setText("Stopping…" if self.job.cancelled else stage or self.job.title)
            self.bar.setValue(round(1000 * fraction))
            self.cancel_button.setEnabled(self.job.cancellable and not self.job.cancelled)
        self.setVisible(self.job is not None)

    def _cancel(self) -> None:
        if self.job:
            self.job.cancel()
            self._update()
