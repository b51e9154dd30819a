import os
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pandas
import pytest
from PySide6.QtGui import QImage

from lingoscope.display.figure_size import FigureSize
from lingoscope_app.cli.main import main
from tests.sounds import save, silence

FIXTURES = Path(__file__).parents[2] / "fixtures"


def draw(*words):
    """In a process of its own, which has no display and has not been told to do without."""
    bare = {key: value for key, value in os.environ.items() if not key.endswith(("DISPLAY", "QPA_PLATFORM"))}
    command = [sys.executable, "-m", "lingoscope_app", "figure", *map(str, words)]
    done = subprocess.run(command, env=bare, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_an_svg_has_the_stretch_the_lanes_and_both_models(samples, tmp_path):
    models = ["--model", FIXTURES / "vote-1.lingomodel", "--compare", FIXTURES / "gmm-1.lingomodel"]
    view = ["--start", 2, "--end", 7, "--lanes", "Timeline, votes", "--size", "17x8cm"]
    draw(samples / "english.flac", "-o", tmp_path / "a.svg", "--curves", tmp_path / "a.csv", *models, *view)
    drawing = ElementTree.parse(tmp_path / "a.svg").getroot()
    words = {text.strip() for text in drawing.itertext()}
    assert {"Language timeline: vote-1", "Language timeline: gmm-1", "Votes", "English", "0:03"} <= words
    assert not {"Waveform", "0:01", "0:08"} & words
    assert float(drawing.get("width").removesuffix("mm")) == pytest.approx(170, abs=0.3)
    assert set(pandas.read_csv(tmp_path / "a.csv").model) == {"vote-1", "gmm-1"}


def test_a_png_and_a_pdf_have_the_size_asked_for_even_of_silence(samples, tmp_path):
    model = ["--model", FIXTURES / "gmm-1.lingomodel"]
    draw(samples / "english.flac", "-o", tmp_path / "a.PNG", "--size", "701x333", *model)
    picture = QImage(str(tmp_path / "a.PNG"))
    assert picture.size().toTuple() == (701, 333)
    assert "#0072b2" in {picture.pixelColor(350, y).name() for y in range(333)}
    draw(save(tmp_path / "quiet.wav", silence(2)), "-o", tmp_path / "a.pdf", "--size", "7x5in", *model)
    page = re.search(rb"/MediaBox \[0 0 (\S+) (\S+)\]", (tmp_path / "a.pdf").read_bytes())
    assert (float(page[1]), float(page[2])) == (7 * 72, 5 * 72)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["-o", "a.jpg"], ".png, .svg, .pdf"),
        (["--size", "17x12"], "it means pixels"),
        (["--size", "99999x500"], "8,000 pixels"),
        (["--size", "17cmx5in"], "is not a size"),
        (["--start", "5", "--end", "2"], "must come after"),
        (["--start", "nan"], "0 or more"),
        (["--start", "500"], "past the end"),
        (["--lanes", "pitch"], "waveform"),
        (["-o", "mine.png"], "--force"),
    ],
)
def test_what_cannot_be_drawn_is_refused_with_its_cause(words, cause, samples, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.png").write_text("mine")
    usual = [str(samples / "english.flac"), "-o", "a.png", "--model", str(FIXTURES / "gmm-1.lingomodel")]
    assert main(["figure", *usual, *words]) == 2
    assert cause in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_sizes_as_people_type_them():
    assert {FigureSize.parse(text) for text in ("17x8.5cm", " 17 cm × 8,5 CM", "170*85mm")} == {
        (2008, 1004, 300)
    }
    assert FigureSize.parse("1920 × 1080 px") == (1920, 1080, 192)
