"""The errors that users are meant to read."""


class LingoscopeError(Exception):
    """A failure whose message names the cause in words that a user can act on."""


class UsageError(LingoscopeError):
    """The request itself is wrong, such as an unknown language or setting."""


class AudioError(LingoscopeError):
    """A recording cannot be read."""


class ModelError(LingoscopeError):
    """A model cannot be fetched, read or trained."""


class Cancelled(Exception):
    """Work was stopped on request. Not a `LingoscopeError`, so that skipping bad files never hides it."""
