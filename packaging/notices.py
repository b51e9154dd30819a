"""The licences of all that went into a bundle."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from lingoscope_resources import RESOURCES

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|credits", re.IGNORECASE)
_OURS = Path(__file__).parent / "licences"


def write_licences(folder: Path, collected: Iterable[tuple[str, str | None, str]]) -> list[Path]:
    """One text for each package behind PyInstaller's (name, source file, kind) entries."""
    sources = {Path(source).resolve() for _, source, _ in collected if source}
    texts = _python_packages(sources) | _system_packages(sources)
    texts["Python"] = _joined(
        [*Path(sysconfig.get_path("stdlib")).glob("LICENSE*"), *Path(sys.base_prefix).glob("LICENSE*")]
    )
    texts["Lingoscope's resources"] = _joined(p for p in RESOURCES.rglob("*") if _LICENCE_FILE.search(p.name))
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(_OURS, folder)
    for name, text in texts.items():
        (folder / f"{name}.txt").write_text(text, encoding="utf-8")
    return sorted(folder.iterdir())


def _python_packages(sources: set[Path]) -> dict[str, str]:
    texts = {}
    for package in metadata.distributions():
        home, facts = Path(str(package.locate_file(""))).resolve(), package.metadata
        files = [home / file for file in package.files or ()]
        if sources.intersection(files):
            terms = [
                f"{key}: {value}"
                for key, value in facts.items()
                if key in ("License", "License-Expression", "Home-page", "Project-URL")
                or value.startswith("License ::")
            ]
            own = [f for f in files if _LICENCE_FILE.search(f.name) and f.suffix not in (".py", ".pyc")]
            texts[f"{package.name} {package.version}"] = "\n".join([*terms, "", _joined(own)])
    return texts


def _system_packages(sources: set[Path]) -> dict[str, str]:
    """Libraries taken from a Debian or Ubuntu build machine."""
    libraries = [path for path in sources if path.is_relative_to("/usr/lib") and ".so" in path.name]
    if not libraries:
        return {}
    if not shutil.which("dpkg-query"):
        sys.exit("Build on Debian or Ubuntu: the licences of the system's libraries are found through dpkg.")
    patterns = [f"*/{path.parent.name}/{path.name}" for path in libraries]
    owners = subprocess.run(
        ["dpkg-query", "-S", *patterns], capture_output=True, text=True, check=True
    ).stdout
    names = {line.partition(":")[0] for line in owners.splitlines() if not line.startswith("diversion")}
    texts = {name: _joined([Path("/usr/share/doc", name, "copyright")]) for name in names}
    cited = set(re.findall(r"/usr/share/common-licenses/[\w.-]*\w", "".join(texts.values())))
    return texts | {"Licences that the system libraries cite": _joined(map(Path, cited))}


def _joined(paths: Iterable[Path]) -> str:
    return "\n".join(
        f"==== {path.parent.name}/{path.name}\n\n{path.read_text(encoding='utf-8', errors='replace')}"
        for path in sorted(paths)
        if path.is_file()
    )
