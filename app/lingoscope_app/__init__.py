"""The two fronts of Lingoscope: the command and the window."""
