import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from lingoscope.methods.model_file import read_info
from lingoscope_app.cli.main import main
from tests.corpora import write_corpus

QUICK = ["--method", "gmm", "--set", "components=4", "--set", "iterations=2"]


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_corpus(tmp_path / "corpus")


def test_a_model_is_written_with_the_options_given(corpus, tmp_path, capsys):
    assert main(["train", "corpus", *QUICK, "-o", "m", "--languages", "EN,Italian", "--seed", "7"]) == 0
    info = read_info(tmp_path / "m")
    assert (info.labels, info.seed, info.settings["components"]) == (("en", "it"), 7, 4)
    printed = capsys.readouterr()
    assert printed.out.startswith("Wrote m: gmm for English and Italian.")
    assert "only one speaker of English and Italian" in printed.err


def test_a_row_that_fails_is_listed_and_the_model_still_made(corpus, tmp_path, capsys):
    (corpus / "en/ann/0.wav").write_text("not audio")
    assert main(["train", "corpus/rows.csv", *QUICK, "--target", "gender", "-o", "m"]) == 1
    assert read_info(tmp_path / "m").labels == ("female", "male")
    assert capsys.readouterr().err.count("0.wav") == 1


def test_check_describes_the_corpus(corpus, capsys):
    assert main(["train", "corpus", "--check"]) == 0
    rows = [line.split()[:4] for line in capsys.readouterr().out.splitlines()]
    assert (rows[1], rows[-1]) == (["en", "0.1", "3", "1"], ["total", "0.4", "9", "3"])


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ([*QUICK, "-o", "corpus/rows.csv"], 2, "would hold a model"),
        ([*QUICK, "-o", "missing/m"], 1, "cannot be written"),
        (["-o", "m"], 2, "Say --method"),
        ([*QUICK, "-o", "m", "--set", "components=0"], 2, "components must be a whole number from 1"),
        ([*QUICK, "-o", "m", "--preset", "best"], 2, "no preset “best”"),
        ([*QUICK, "-o", "m", "--split", "dev"], 2, "no “dev” split"),
        ([*QUICK, "-o", "m", "--languages", "en,de"], 2, "“de” is not one of"),
        ([*QUICK, "-o", "m", "--seed", "-1"], 2, "The seed must be"),
    ],
)
def test_a_wrong_call_names_its_cause_and_writes_nothing(corpus, tmp_path, capsys, words, status, cause):
    manifest = (corpus / "rows.csv").read_bytes()
    assert main(["train", "corpus", *words]) == status
    assert cause in capsys.readouterr().err
    assert (list(tmp_path.iterdir()), (corpus / "rows.csv").read_bytes()) == ([corpus], manifest)


def test_settings_are_listed(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["train", "--settings", "hmm"])
    printed = capsys.readouterr().out
    assert "  states=" in printed and "  paper: " in printed


def test_a_misspelt_language_is_asked_about(corpus, capsys, monkeypatch):
    rows = corpus / "rows.csv"
    rows.write_text(rows.read_text().replace(",fr,", ",Frensh,"))
    words = ["train", str(rows), *QUICK, "-o", "m"]
    assert main(words) == 2
    assert "Did you mean French?" in capsys.readouterr().err
    assert main([*words, "--new-label", "Frensh"]) == 0
    assert "frensh" in read_info(Path("m")).labels
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(isatty=lambda: True, readline=lambda: "Yes\n"))
    assert main(words) == 0
    assert "fr" in read_info(Path("m")).labels
