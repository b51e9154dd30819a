"""What the speaker looks at in a guided session: the prompt, and how far the session has come."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent, QTextLayout
from PySide6.QtWidgets import QWidget

from lingoscope.languages import base_language, display_name
from lingoscope.recording.guided import Step
from lingoscope_app.gui.theme import faded, font, theme
from lingoscope_app.gui.widgets.basics import ElidedLabel, column, label, row, swatch
from lingoscope_app.gui.widgets.panels import Frame, scrolling

# Japanese and Chinese draw the same characters differently, which a fallback font cannot know.
_TYPEFACES = {
    "ja": ["Noto Sans CJK JP", "Hiragino Sans", "Yu Gothic UI"],
    "zh": ["Noto Sans CJK SC", "PingFang SC", "Microsoft YaHei UI"],
    "yue": ["Noto Sans CJK HK", "PingFang HK", "Microsoft JhengHei UI"],
    "ko": ["Noto Sans CJK KR", "Apple SD Gothic Neo", "Malgun Gothic"],
    "fa": ["Noto Naskh Arabic", "Geeza Pro", "Segoe UI"],
    "ta": ["Noto Sans Tamil", "Tamil Sangam MN", "Nirmala UI"],
}
_RIGHT_TO_LEFT, _LEFT_TO_RIGHT = "\u200f", "\u200e"


class PromptCard(Frame):
    def __init__(self) -> None:
        super().__init__("surface")
        self._dot, self.language = label(), ElidedLabel(role="heading")
        self.task, self.count = ElidedLabel(role="muted"), label(role="muted")
        self.text, self.footnote = label(wrap=True), ElidedLabel(role="small")
        self.text.setAccessibleName("Prompt")
        self.text.setAlignment(Qt.AlignmentFlag.AlignLeading | Qt.AlignmentFlag.AlignVCenter)
        self.steps, self._task = _StepStrip(), ""
        reading = scrolling(self.text)
        reading.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        reading.setAccessibleName("Prompt")
        heading = row(self._dot, self.language, 4, self.task, None, self.count, spacing=4)
        layout = column(self.steps, 2, heading, reading, self.footnote, margins=(24, 18, 24, 12))
        layout.setStretchFactor(reading, 1)
        self.setLayout(layout)
        self._typeface = font(22)
        theme().changed.connect(self._wear_typeface)  # a new stylesheet resets it

    def show_step(self, steps: Sequence[Step], position: int, done: Collection[int]) -> None:
        step = steps[position]
        prompt, name = step.prompt, display_name(step.language)
        theme().show_together(each.language for each in steps)
        self._dot.setPixmap(swatch(step.language).pixmap(18, 18))
        self.language.setText(name)
        self.count.setText(f"Take {position + 1} of {len(steps)}")
        self.steps.show_steps([step.language for step in steps], position, done)
        typeface = font(22)
        if prompt is None:
            self.task.setText("Speak freely")
            self.text.setText(f"Talk about anything you like in {name}.")
            self.footnote.setText(f"There are no prompts in {name}: load your own, on the right.")
        else:
            self.task.setText("Answer in your own words" if prompt.is_question else "Read aloud")
            # Qt takes a paragraph's direction from its first letter, which may belong to a foreign name.
            self.text.setText((_RIGHT_TO_LEFT if prompt.right_to_left else _LEFT_TO_RIGHT) + prompt.text)
            typeface.setFamilies(_TYPEFACES.get(base_language(step.language), []) + typeface.families())
            origin = "Model-written, and not checked by a native speaker." if prompt.model_written else ""
            lacking = "This computer has no font for some of this text: install one for its script."
            self.footnote.setText(origin if _drawable(prompt.text, typeface) else lacking)
        self._typeface, self._task = typeface, self.task.text()
        self._wear_typeface()

    def show_progress(self, fraction: float) -> None:
        """How much of the take's time has passed. Beyond 1, the take waits for a pause."""
        self.steps.set_fraction(min(fraction, 1.0))
        if (task := "Finish your sentence" if fraction > 1 else self._task) != self.task.text():
            self.task.setText(task)

    def _wear_typeface(self) -> None:
        self.text.setFont(self._typeface)


def _drawable(text: str, typeface: QFont) -> bool:
    layout = QTextLayout(text, typeface)
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    return all(0 not in run.glyphIndexes() for run in layout.glyphRuns())


class _StepStrip(QWidget):
    """A bar for each take, in its language's colour, which fills as it is recorded."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(10)
        self._languages: Sequence[str] = ()
        self._done: Collection[int] = ()
        self._position, self._fraction = 0, 0.0

    def show_steps(self, languages: Sequence[str], position: int, done: Collection[int]) -> None:
        self._languages, self._position, self._done = languages, position, done
        self.update()

    def set_fraction(self, fraction: float) -> None:
        if fraction != self._fraction:
            self._fraction = fraction
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        # The current take is wide, as its bar is also the speaker's clock.
        weights = [
            max(4, len(self._languages) / 3) if n == self._position else 1
            for n in range(len(self._languages))
        ]
        unit, left = self.width() / max(sum(weights), 1), 0.0
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for index, (language, weight) in enumerate(zip(self._languages, weights, strict=True)):
                color, current = theme().language_color(language), index == self._position
                width = unit * weight - min(4, unit / 3)
                filled = self._fraction if current else index in self._done
                for share, opacity in ((1, 0.25), (filled, 1)):
                    painter.setBrush(faded(color, opacity))
                    painter.drawRoundedRect(
                        QRectF(left, 0 if current else 2, width * share, 10 if current else 6), 3, 3
                    )
                left += unit * weight
