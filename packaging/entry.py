"""The bundle's first script: the `lingoscope` command, after what a frozen program needs."""

import ctypes.util
import os
import sys
from pathlib import Path

from lingoscope_app.cli.main import main

if sys.platform == "linux":
    # sounddevice asks the system's catalogue for PortAudio, which does not list the bundled copy.
    bundled, find_library = Path(__file__).with_name("libportaudio.so.2"), ctypes.util.find_library
    ctypes.util.find_library = lambda name: str(bundled) if name == "portaudio" else find_library(name)
    # Programs that we start, such as a file manager, must not load the bundle's libraries.
    os.environ["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH_ORIG", "")

if sys.stdout is None:  # a windowed program on Windows
    sys.stdout = sys.stderr = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115

sys.exit(main())
