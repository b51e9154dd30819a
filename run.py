#!/usr/bin/env python3
"""Run Lingoscope from a checkout, setting up whatever is missing.

python3 run.py                    open the window
python3 run.py identify call.wav  any lingoscope command
python3 run.py test [ARG...]      the tests
python3 run.py check              ruff, mypy and import-linter
"""

from __future__ import annotations

import ctypes
import hashlib
import os
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
OLDEST_PYTHON = (3, 11)

INSTALLERS = {
    "apt-get": "apt-get update -q && apt-get install -y -q --no-install-recommends",
    "dnf": "dnf install -y",
    "pacman": "pacman -S --needed --noconfirm",
}
# What Qt and PortAudio need on Linux, with its package for each of the installers above.
LIBRARIES = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd-glx", "libglvnd"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs", "dbus"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig", "fontconfig"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2", "glib2"),
    "libportaudio.so.2": ("libportaudio2", "portaudio", "portaudio"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil", "xcb-util-renderutil"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb", "libxcb"),
    "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb", "libxcb"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon", "libxkbcommon"),
}


def main(words: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Lingoscope needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    task = words[0] if words else "open"
    if task in ("open", "test") and sys.platform == "linux":
        install_missing_libraries()
    set_up_environment(".[dev]" if task in ("test", "check") else ".")
    if task == "check":
        checks = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"])
        return max(subprocess.call([PROGRAMS / name, *rest], cwd=ROOT) for name, *rest in checks)
    if task == "test":
        # Fetched once here, so that no test's time limit includes a download.
        fetched = subprocess.call([PYTHON, "-m", "lingoscope_app", "download", "fast"])
        return fetched or subprocess.call([PYTHON, "-m", "pytest", "-n", "2", *words[1:]], cwd=ROOT)
    command = [str(PYTHON), "-m", "lingoscope_app", *words]
    if os.name == "nt":
        child = subprocess.Popen(command)
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the child too, which tidies up
        return child.wait()
    return os.execv(PYTHON, command)


def install_missing_libraries() -> None:
    missing = []
    for library, packages in LIBRARIES.items():
        try:
            ctypes.CDLL(library)
        except OSError:
            missing.append(packages)
    if missing:
        install_packages(missing)


def install_packages(wanted: list[tuple[str, str, str]]) -> None:
    """Install system packages where that is allowed, and otherwise print the command that does it."""
    for column, (program, install) in enumerate(INSTALLERS.items()):
        if shutil.which(program):
            command = ["sh", "-c", " ".join([install, *sorted({names[column] for names in wanted})])]
            break
    else:
        say(f"Install your system's equivalents of: {' '.join(names[0] for names in wanted)}")
        return
    sudo = [] if os.geteuid() == 0 else ["sudo"] if sys.stdin.isatty() else ["sudo", "-n"]
    say(f"Installing missing system packages: {command[-1]}")
    if (sudo and not shutil.which("sudo")) or subprocess.call([*sudo, *command], stdout=sys.stderr):
        say(f"They could not be installed. Run:\n    sudo {shlex.join(command)}")


def set_up_environment(requirement: str) -> None:
    """Make .venv and install the project into it, again whenever pyproject.toml changes."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = ENVIRONMENT / "installed"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() in (wanted + requirement, wanted + ".[dev]"):
        return
    say(f"Setting up {ENVIRONMENT}. This takes a minute or two, once.")
    create = [sys.executable, "-m", "venv", "--clear", str(ENVIRONMENT)]
    if not stamp.exists() and subprocess.call(create, stdout=subprocess.DEVNULL):
        if sys.platform == "linux":
            install_packages([("python3-venv", "python3", "python")])
        if subprocess.call(create, stdout=sys.stderr):
            sys.exit("Python could not make a virtual environment.")
    install = [str(PYTHON), "-m", "pip", "install", "--quiet", "--editable", requirement]
    if subprocess.call(install, cwd=ROOT, stdout=sys.stderr):
        sys.exit("The packages could not be installed; pip's message above says why.")
    stamp.write_text(wanted + requirement)


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
