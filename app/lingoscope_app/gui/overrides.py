"""Keeps an error in an event handler from crashing the process on Python 3.11.

There, an error such as IndexError is only a type and a text until something catches it. PySide takes that
text for the exception when the error leaves a method that Qt called, and crashes.
"""

import re
import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

from PySide6.QtCore import QObject

_CALLED_BY_QT = re.compile(
    r"\w+(Event|Hint|Count|Data|etchMore|Rect)|event|eventFilter|data|paint|sort|showPopup"
)


def guard_overrides() -> None:
    """For the classes that are defined from now on."""
    if sys.version_info < (3, 12):
        QObject.__init_subclass__ = classmethod(_guard_class)  # type: ignore[assignment,method-assign]


def _guard_class(cls: type) -> None:
    if cls.__module__.startswith("lingoscope_app."):
        for name, method in list(vars(cls).items()):
            if _CALLED_BY_QT.fullmatch(name) and callable(method):
                setattr(cls, name, _guarded(method))


def _guarded(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def guarded(*arguments: Any, **named: Any) -> Any:
        try:
            return method(*arguments, **named)
        except Exception:  # catching is what makes the exception object
            raise

    return guarded
