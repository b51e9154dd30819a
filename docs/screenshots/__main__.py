import argparse
import os
import pkgutil
import tempfile
from importlib import import_module
from pathlib import Path

from lingoscope.locations import encoder_folder

HERE = Path(__file__).parent


def main() -> None:
    modules = [m.name for m in pkgutil.iter_modules([str(HERE)]) if m.name not in ("__main__", "studio")]
    parser = argparse.ArgumentParser(description="Make the manual's pictures.")
    parser.add_argument("modules", nargs="*", default=modules, help=", ".join(modules))
    parser.add_argument("--to", type=Path, default=HERE.parent / "images")
    parser.add_argument("--scale", default="1.5", help="the screen's scale factor")
    arguments = parser.parse_args()
    arguments.to.mkdir(parents=True, exist_ok=True)
    os.environ.update(LINGOSCOPE_ENCODERS=str(encoder_folder()), QT_SCALE_FACTOR=arguments.scale)
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    speech = os.environ.get("LINGOSCOPE_SPEECH")

    from PySide6.QtCore import QSettings
    from PySide6.QtWidgets import QApplication

    from docs.screenshots.studio import Studio

    QApplication([])
    for name in arguments.modules:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["LINGOSCOPE_DATA"] = f"{folder}/data"
            QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, f"{folder}/settings")
            studio = Studio(arguments.to, Path(folder), Path(speech) if speech else None)
            try:
                import_module(f"docs.screenshots.{name}").shoot(studio)
            finally:
                studio.close()


main()
