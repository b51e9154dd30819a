"""The window. It draws and asks; every computation is the engine's."""
