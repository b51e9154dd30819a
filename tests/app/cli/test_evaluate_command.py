import json
import subprocess
import sys

import pytest

import lingoscope
from lingoscope.evaluation.storage import stored_studies
from lingoscope.project.project import Project
from lingoscope_app.cli.main import main
from tests.studies import TINY, cut_corpus


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    manifest = cut_corpus(tmp_path_factory.mktemp("corpus"))
    lingoscope.train(manifest, method="gmm", settings=TINY).save(manifest.with_name("mine.lingomodel"))
    return manifest.parent


@pytest.fixture
def words(corpus):
    return ["evaluate", str(corpus), "--model", str(corpus / "mine.lingomodel")]


def test_json_keeps_the_contract_and_warns_of_training_speakers(words, capsys):
    assert main([*words, "--format", "json"]) == 0
    output = capsys.readouterr()
    found = json.loads(output.out)
    assert found["labels"] == ["en", "fr", "ru"]
    assert [sum(row) for row in found["confusion"]] == [3, 1, 2]
    assert found["accuracy"] == sum(found["confusion"][n][n] for n in range(3)) / 6
    assert 0 < found["cavg"] < 0.5
    assert "mine was trained on 3 speakers" in found["warnings"][0]
    assert found["warnings"][0] in output.err


def test_table_compares_models_and_the_project_keeps_the_result(words, tmp_path, capsys):
    project = Project.create(tmp_path)
    assert main([*words, *words[2:], "--training", "--project", str(tmp_path)]) == 0
    output = capsys.readouterr().out
    for expected in (
        "mine 2 against mine",
        "May be chance",
        "Accuracy on training clips",
        "Warning: mine was trained",
    ):
        assert expected in output
    assert len(stored_studies(project)) == 1


def test_an_unreadable_row_is_listed_and_fails_the_run(corpus, words, tmp_path, capsys):
    (tmp_path / "list.csv").write_text(f"Path;Language\r\n{corpus}/ru/4.wav;Russian\r\n\r\ngone.wav;fr\r\n")
    assert main(["evaluate", str(tmp_path / "list.csv"), *words[2:], "--format", "json"]) == 1
    output = capsys.readouterr()
    assert json.loads(output.out)["clips"] == 1
    assert "gone.wav" in output.err


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (["--method", "gmm"], "needs --folds"),
        (["-o", "report.pdf"], "does not end in"),
        (["-o", "nowhere/report.html"], "folder does not exist"),
        (["-o", "manifest.csv"], "--force"),
        (["--export", "."], "already in use"),
        (["--folds", "0"], "from 2 to 50"),
    ],
)
def test_a_wrong_call_is_refused_before_any_work(corpus, words, more, message, capsys, monkeypatch):
    monkeypatch.chdir(corpus)
    assert main([*words, *more]) == 2
    output = capsys.readouterr()
    assert (output.out, message in output.err) == ("", True)


def test_pictures_need_no_screen(words, tmp_path, monkeypatch):
    for variable in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(variable, raising=False)
    subprocess.run([sys.executable, "-m", "lingoscope_app", *words, "--export", tmp_path / "out"], check=True)
    assert (tmp_path / "out" / "confusion.png").read_bytes().startswith(b"\x89PNG")
    assert {path.suffix for path in (tmp_path / "out").iterdir()} == {
        ".csv",
        ".html",
        ".json",
        ".png",
        ".svg",
    }
