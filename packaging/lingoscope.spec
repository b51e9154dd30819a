# PyInstaller's settings. build.py runs this, after drawing the icons into the work folder.
import re
import sys
from importlib import metadata
from pathlib import Path

sys.path.insert(0, SPECPATH)
from contents import modules, resources
from notices import write_licences
from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from lingoscope.version import __version__

work = Path(workpath).parent
# Optional imports of our dependencies, which a development environment would satisfy.
UNUSED = ["tkinter", "pandas", "torch", "pytest", "IPython", "setuptools", "rich"]
UNUSED += ["PySide6.QtNetwork", "PySide6.QtQml", "PySide6.QtQuick", "hypothesis", "mypy", "sympy"]
UNUSED += ["readline", "curses", "dbm", "yaml", "sklearn"]
# The Linux libraries that a desktop may lack. The rest must be the computer's own, to suit its graphics
# drivers, fonts, theme and sound set-up.
CARRIED = (
    r"lib(portaudio|jack|db-|xcb-(cursor|icccm|image|keysyms|render-util|shape|util|xkb)|xkbcommon"
    r"|python|ssl|crypto|sqlite3|ffi|bz2|lzma|zstd|uuid|expat|mpdec)"
)


def is_carried(name, source, kind):
    of_the_system = kind == "BINARY" and re.match(r"(/usr)?/lib(64)?/(?!python)", source)
    return not of_the_system or re.match(CARRIED, name)


data = [*resources(), *collect_data_files("iso639"), *collect_data_files("chardet")]
# chardet is compiled by mypyc, so its imports cannot be seen, and its shared library is named by a hash.
compiled = [file.name.partition(".")[0] for file in metadata.files("chardet") if "__mypyc" in file.name]
hidden = [*modules(), *collect_submodules("chardet"), *compiled]
analysis = Analysis(
    ["entry.py"],
    hiddenimports=hidden,
    datas=data,
    excludes=UNUSED,
    hooksconfig={"matplotlib": {"backends": ["Agg", "SVG", "PDF"]}},
)
binaries = [entry for entry in analysis.binaries if is_carried(*entry)]
archive = PYZ(analysis.pure)


def program(name, console):
    icon = {"win32": str(work / "lingoscope.ico"), "darwin": str(work / "lingoscope.icns")}.get(sys.platform)
    return EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon, upx=False)


programs = [program("lingoscope", console=sys.platform != "darwin")]
if sys.platform == "win32":
    programs.append(program("lingoscope-window", console=False))
licences = write_licences(work / "licences", [*analysis.pure, *binaries])
datas = analysis.datas + [(f"licences/{path.name}", str(path), "DATA") for path in licences]
folder = COLLECT(*programs, binaries, datas, name="lingoscope", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Lingoscope.app",
        icon=str(work / "lingoscope.icns"),
        bundle_identifier="org.lingoscope.Lingoscope",
        version=__version__,
        info_plist={
            "NSMicrophoneUsageDescription": "Lingoscope records speech and tells its language, on this computer.",
            "NSHighResolutionCapable": True,
            "LSBackgroundOnly": False,
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "Recording",
                    "CFBundleTypeRole": "Viewer",
                    "LSHandlerRank": "Alternate",
                    "LSItemContentTypes": ["public.audio", "public.movie", "public.folder"],
                }
            ],
        },
    )
