"""Pointing at a lane and looking at it, as a user does."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest


def point(lane, seconds, y=0.5):
    """The place in the lane's viewport. y runs from 0 at the bottom to 1."""
    lane.plot.refresh()
    return lane.plot.box.mapViewToScene(QPointF(seconds, y)).toPoint()


def color_at(lane, seconds, y=0.5):
    place = point(lane, seconds, y)
    return lane.plot.grab().toImage().pixelColor(place * lane.devicePixelRatio())


def drag(lane, start, end=None, y=0.5, modifier=Qt.KeyboardModifier.NoModifier):
    """A click, without an `end`."""
    first, last = (point(lane, seconds, y) for seconds in (start, start if end is None else end))
    QTest.mousePress(lane.plot.viewport(), Qt.MouseButton.LeftButton, modifier, first)
    QTest.mouseMove(lane.plot.viewport(), last)
    QTest.mouseRelease(lane.plot.viewport(), Qt.MouseButton.LeftButton, modifier, last)
