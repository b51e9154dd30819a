"""The window. It draws and asks; every computation is the engine's."""

from lingoscope_app.gui.overrides import guard_overrides

guard_overrides()
