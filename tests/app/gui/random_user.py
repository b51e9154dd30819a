"""Someone who presses whatever is on screen, and never waits."""

from collections import Counter
from contextlib import suppress

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QTabBar,
)

from lingoscope_app.gui.evaluate.chart_view import ChartView
from lingoscope_app.gui.evaluate.matrix_view import MatrixView
from lingoscope_app.gui.lanes.plot import TimePlot
from lingoscope_app.gui.theme import MODES
from lingoscope_app.gui.widgets.languages import LanguageChooser
from lingoscope_app.gui.window import WORKSPACES

_WORDS = (
    "",
    " ",
    "French",
    "en",
    "3",
    "0.5",
    "unsure",
    "contains Italian",
    "<b>&amp;",
    "فارسی",
    "../x",
    "w" * 200,
)
_KEYS = (
    *"1230SMNUBTRPL",
    *("Up", "Down", "Left", "Right", "Home", "End", "Space", "Return", "Esc", "Del", "Tab", "F2"),
    *("Ctrl+A", "Ctrl+Z", "Ctrl+Y", "Shift+Down", "Shift+Right"),
)
_HELD = (Qt.NoModifier, Qt.NoModifier, Qt.NoModifier, Qt.ControlModifier, Qt.ShiftModifier, Qt.AltModifier)


class _NothingThere(Exception):
    pass


class RandomUser:
    """`done` counts the moves that found something to act on. Each target is printed, to retrace a fault."""

    def __init__(self, window, chance, paths):
        self.window, self.chance, self.paths = window, chance, paths
        self.done = Counter()
        self._in_dialog = {self.click: 4, self.type: 3, self.choose: 2, self.point: 1, self.leave_dialog: 4}
        self._in_window = {
            self.trigger: 44,
            self.click: 40,
            self.point: 36,
            self.press: 30,
            self.choose: 14,
            self.type: 8,
            self.drop: 8,
            self.wheel: 6,
            self.slide: 10,
            self.switch_workspace: 3,
            self.cancel: 6,
            self.resize: 1,
        }

    def act(self):
        moves = self._in_dialog if QApplication.activeModalWidget() else self._in_window
        while True:
            with suppress(_NothingThere):
                (move := self.chance.choices(list(moves), moves.values())[0])()
                self.done[move.__name__] += 1
                return

    def trigger(self):
        """A menu item. The theme and the workspace are changed apart from these."""
        actions = [
            action
            for row, action in self.window.context.actions.available()
            if action.isEnabled() and row.name not in ("quit", *MODES, *WORKSPACES)
        ]
        # The window's own actions are there all the time, and would crowd out the rest.
        action = self.chance.choices(actions, [1 if a.parent() is self.window else 4 for a in actions])[0]
        print("action", action.objectName(), flush=True)
        action.trigger()

    def click(self):
        button = self._any(QAbstractButton)
        if not (menu := getattr(button, "menu", lambda: None)()):
            button.click()
            return
        menu.aboutToShow.emit()
        if isinstance(button, LanguageChooser):
            button.search.setText(self.chance.choice(["en, fr", "it", "ru", "none such"]))
            button.search.returnPressed.emit()
            if self.chance.random() < 0.5:
                button.set_chosen(None)
            menu.aboutToHide.emit()
        else:
            self._one_of(menu.actions()).trigger()

    def point(self):
        """A click, a double click or a drag, on anything that shows data."""
        view = self._any_view()
        held, start, end = self.chance.choice(_HELD), self._spot(view), self._spot(view, 20)
        if self.chance.random() < 0.5:
            QTest.mousePress(view, Qt.LeftButton, held, start)
            QTest.mouseMove(view, end)
            QTest.mouseRelease(view, Qt.LeftButton, held, end)
        else:
            QTest.mouseClick(view, Qt.LeftButton, held, start)
            if self.chance.random() < 0.2:
                QTest.mouseDClick(view, Qt.LeftButton, held, start)

    def wheel(self):
        view = self._any_view()
        spot, turn = QPointF(self._spot(view)), QPoint(0, self.chance.randint(-2000, 3000))
        held = self.chance.choice([Qt.NoModifier, Qt.ControlModifier])
        QApplication.sendEvent(
            view, QWheelEvent(spot, spot, QPoint(), turn, Qt.NoButton, held, Qt.NoScrollPhase, False)
        )

    def press(self):
        QTest.keySequence(QApplication.focusWidget() or self.window, self.chance.choice(_KEYS))

    def choose(self):
        box = self._any(QComboBox)
        index = self._one_of(
            [n for n in range(box.count()) if box.itemText(n) not in ("", "whisper-small", "whisper-medium")]
        )
        box.setCurrentIndex(index)
        box.activated.emit(index)

    def type(self):
        field = self._any(QLineEdit, QPlainTextEdit)
        field.setFocus()
        field.selectAll()
        (field.insert if isinstance(field, QLineEdit) else field.insertPlainText)(self.chance.choice(_WORDS))
        if self.chance.random() < 0.5:
            QTest.keyClick(field, Qt.Key_Return)

    def slide(self):
        control = self._any(QAbstractSpinBox, QSlider, QTabBar)
        if isinstance(control, QTabBar):
            control.setCurrentIndex(
                self._one_of([n for n in range(control.count()) if control.isTabVisible(n)])
            )
        else:
            QTest.keyClick(control, self.chance.choice([Qt.Key_Up, Qt.Key_Down, Qt.Key_PageDown]))

    def leave_dialog(self):
        dialog = QApplication.activeModalWidget()
        (dialog.accept if self.chance.random() < 0.7 else dialog.reject)()

    def drop(self):
        content, paths = QMimeData(), self.chance.sample(self.paths, self.chance.choice([1, 1, 1, 3]))
        content.setUrls([QUrl.fromLocalFile(path) for path in paths])
        self.window.dropEvent(QDropEvent(QPointF(9, 9), Qt.CopyAction, content, Qt.LeftButton, Qt.NoModifier))

    def switch_workspace(self):
        self.chance.choice(list(self.window.switcher.buttons.values())).click()

    def cancel(self):
        self._one_of(
            [job for job in self.window.context.jobs.active if job.title and job.cancellable]
        ).cancel()

    def resize(self):
        self.window.resize(self.chance.randint(900, 1400), self.chance.randint(500, 800))

    def close_dialogs(self):
        for dialog in reversed(self.window.findChildren(QDialog)):
            if dialog.isVisible():
                dialog.reject()

    def _one_of(self, things):
        if not things:
            raise _NothingThere
        return self.chance.choice(things)

    def _any(self, *kinds):
        top = QApplication.activeModalWidget() or self.window.current
        found = [w for kind in kinds for w in top.findChildren(kind) if w.isVisible() and w.isEnabled()]
        if top is self.window.current and QAbstractButton in kinds:
            found += [
                button for button in self.window.notice.findChildren(QAbstractButton) if button.isVisible()
            ]
        widget = self._one_of(found)
        print(type(widget).__name__, widget.accessibleName(), flush=True)
        return widget

    def _any_view(self):
        view = self._any(TimePlot, QAbstractItemView, MatrixView, ChartView)
        return view.viewport() if isinstance(view, QAbstractScrollArea) else view

    def _spot(self, view, beyond=0):
        """Nearer the top, where the rows of a short list are."""
        down = int(self.chance.random() ** 2 * view.height())
        return QPoint(self.chance.randint(1 - beyond, max(view.width(), 1) + beyond), down)
