"""Driving the archive with a small model that knows three of the bundled samples."""

from pathlib import Path

FIXTURES = Path(__file__).parents[3] / "fixtures"
MODEL = FIXTURES / "recurrent-1.lingomodel"
ODD = "=1+1 & co.wav"
NAMES = [ODD, "a/take.wav", "b/take.wav", "broken.wav", "call2.wav", "call10.wav", "quiet.wav"]


def drop(window, *paths):
    window.open_paths([MODEL])
    window.open_paths(paths)
    return window.current.archive


def shown(archive, column=None):
    return [row.name if column is None else row.text(column) for row in archive.rows.shown]


def command(window, name, settle):
    window.context.actions[f"archive-{name}"].trigger()
    settle(window)
    return window.notice.history[-1] if window.notice.history else None
