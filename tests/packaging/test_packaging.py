import configparser
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from lingoscope.methods.registry import METHODS

PACKAGING = Path(__file__).parents[2] / "packaging"


def test_the_bundle_gets_what_is_imported_by_name_and_the_resources():
    contents = runpy.run_path(str(PACKAGING / "contents.py"))
    by_name = {f"lingoscope.methods.{method.location.partition(':')[0]}" for method in METHODS.values()}
    by_name |= {f"lingoscope_app.cli.{command}" for command in ("open", "identify", "train")}
    assert by_name | {"lingoscope_app.gui.record.workspace"} <= set(contents["modules"]())
    files = {f"{folder}/{Path(source).name}" for source, folder in contents["resources"]()}
    assert {"lingoscope_resources/models/fast.lingomodel", "lingoscope_resources/prompts/fa.txt"} <= files
    assert "lingoscope/__init__.pyi" in files


def test_licences_are_those_of_the_packages_that_went_in(tmp_path):
    import soundfile

    write_licences = runpy.run_path(str(PACKAGING / "notices.py"))["write_licences"]
    written = write_licences(tmp_path / "licences", [("soundfile", soundfile.__file__, "PYMODULE")])
    texts = {path.stem.split()[0]: path.read_text(encoding="utf-8") for path in written}
    assert "Redistribution and use" in texts["soundfile"]
    assert "x264" in texts["README"]
    assert "numpy" not in texts


@pytest.mark.skipif(sys.platform != "linux", reason="the launcher entry is for Linux")
def test_the_launcher_entry_is_installed_and_removed_and_spares_another_installation(tmp_path):
    bundle, home = tmp_path / "My apps & tools", tmp_path / "home"
    shutil.copytree(PACKAGING / "linux", bundle)
    (bundle / "_internal").mkdir()
    for name in ("lingoscope", "lingoscope.svg"):
        (bundle / name).touch()
    entry, link = home / ".local/share/applications/lingoscope.desktop", home / ".local/bin/lingoscope"

    def install(*words):
        environment = {"HOME": str(home), "PATH": os.environ["PATH"]}
        subprocess.run(["sh", bundle / "install.sh", *words], env=environment, check=True)

    install()
    parser = configparser.ConfigParser(interpolation=None)
    parser.read(entry)
    assert parser["Desktop Entry"]["Exec"] == f'"{bundle}/lingoscope" open %F'
    assert link.resolve() == bundle / "lingoscope"
    install("--remove")
    assert not entry.exists()
    assert not link.is_symlink()
    link.write_text("installed by pip")
    install()
    install("--remove")
    assert link.read_text() == "installed by pip"
