"""The user's settings. A value that makes no sense, as in a damaged file, is passed over."""

from PySide6.QtCore import QSettings


def user_settings() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "Lingoscope", "Lingoscope")


def stored_list(name: str) -> list[str]:
    """A list in the settings. Qt reads one of a single item back as text, and an empty one as None."""
    stored = user_settings().value(name)
    items = stored if isinstance(stored, list) else [str(stored) if isinstance(stored, int) else stored]
    return [item for item in items if isinstance(item, str) and item and "\0" not in item]


def stored_text(name: str, default: str = "") -> str:
    return next(iter(stored_list(name)), default)
