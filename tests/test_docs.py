"""The manual's examples run, and its links lead somewhere."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import pytest

import lingoscope
from lingoscope.methods.registry import METHODS, Method
from tests.sounds import RATE, save, speech

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    return re.findall(r"^```(python|console)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


@pytest.fixture
def readers_folder(tmp_path, samples, monkeypatch):
    for sample in samples.glob("*.flac"):
        shutil.copy(sample, tmp_path)
    for code, name in (("en", "english"), ("es", "spanish")):
        (tmp_path / "corpus" / code).mkdir(parents=True)
        for take in range(4):
            save(tmp_path / "corpus" / code / f"{take}.wav", speech(name)[3 * take * RATE :][: 3 * RATE])
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


@pytest.mark.skipif(not shutil.which("bash"), reason="the examples are written for bash")
@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_examples_run(page, readers_folder):
    names = {}
    for kind, text in examples(page):
        if kind == "python":
            exec(compile(text, page.name, "exec"), names)
            continue
        for command in re.findall(r"^\$ (.*)", text.replace("\\\n", ""), re.MULTILINE):
            done = subprocess.run(["bash", "-o", "pipefail", "-c", command], capture_output=True, text=True)
            assert done.returncode == 0, f"{command}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", page.read_text("utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert not broken


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_example_of_a_new_method_works(readers_folder, monkeypatch):
    ((_, source),) = examples(ROOT / "docs" / "architecture.md")
    module = ModuleType("lingoscope.methods.spectrum")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    monkeypatch.setitem(METHODS, "spectrum", Method("spectrum:SpectrumModel", ""))
    exec(source, vars(module))
    lingoscope.train("corpus", method="spectrum").save("spectrum.lingomodel")
    assert lingoscope.identify("spanish.flac", model="spectrum.lingomodel").language == "es"
