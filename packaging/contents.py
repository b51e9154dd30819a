"""What PyInstaller cannot find by following imports."""

from importlib.util import find_spec
from pathlib import Path

from lingoscope_resources import RESOURCES


def modules() -> list[str]:
    """All of ours, because methods, commands and workspaces are imported by name."""
    names = []
    for package in ("lingoscope", "lingoscope_app"):
        folder = _folder(package)
        paths = [path.relative_to(folder.parent) for path in sorted(folder.rglob("*.py"))]
        names += [".".join(path.with_suffix("").parts).removesuffix(".__init__") for path in paths]
    return [name for name in names if not name.endswith("__main__")]


def resources() -> list[tuple[str, str]]:
    """Each file of the resources package, and the list of the API's names, with its folder in the bundle."""
    files = [path for path in sorted(RESOURCES.rglob("*")) if path.is_file()]
    return [(str(_folder("lingoscope") / "__init__.pyi"), "lingoscope")] + [
        (str(path), path.parent.relative_to(RESOURCES.parent).as_posix())
        for path in files
        if path.suffix not in (".py", ".pyc")
    ]


def _folder(package: str) -> Path:
    spec = find_spec(package)
    assert spec and spec.origin, f"{package} is not installed"
    return Path(spec.origin).parent
