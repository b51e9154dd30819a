"""Build the desktop bundle for this system:  python packaging/build.py [FOLDER]"""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from lingoscope.version import __version__
from lingoscope_resources import RESOURCES

HERE = Path(__file__).resolve().parent
ICON = RESOURCES / "icons" / "lingoscope.svg"


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the desktop bundle for this system.")
    parser.add_argument("folder", nargs="?", type=Path, default=HERE.parent / "dist", help="default: dist")
    folder = parser.parse_args().folder.resolve()
    work, bundle = folder / "pyinstaller", folder / "lingoscope"
    if bundle.exists() and not (bundle / "_internal").is_dir():
        sys.exit(f"{bundle} is not an earlier bundle, and would be replaced: choose another folder.")
    draw_icons(work)
    places = ["--distpath", folder, "--workpath", work]
    if subprocess.call(
        [sys.executable, "-m", "PyInstaller", "--noconfirm", *places, HERE / "lingoscope.spec"]
    ):
        sys.exit("The bundle could not be built; PyInstaller's message above says why.")
    if sys.platform != "darwin":
        shutil.move(bundle / "_internal" / "licences", bundle)
    if sys.platform == "linux":
        shutil.copytree(HERE / "linux", bundle, dirs_exist_ok=True)
        shutil.copy(ICON, bundle)
    if sys.platform == "win32":
        script = (HERE / "windows" / "installer.iss").read_text(encoding="utf-8")
        (folder / "installer.iss").write_text(f'#define Version "{__version__}"\n{script}', encoding="utf-8")
    print(f"Built {folder / 'Lingoscope.app' if sys.platform == 'darwin' else bundle}")


def draw_icons(folder: Path) -> None:
    """The one drawing, in the forms that Windows and macOS want."""
    folder.mkdir(parents=True, exist_ok=True)
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    _ = QGuiApplication.instance() or QGuiApplication([])
    for suffix, size in (("ico", 256), ("icns", 1024)):
        image = QImage(size, size, QImage.Format.Format_ARGB32)
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            QSvgRenderer(str(ICON)).render(painter)
        if not image.save(str(folder / f"lingoscope.{suffix}")):
            sys.exit(f"The icon cannot be written in {folder}.")


if __name__ == "__main__":
    main()
