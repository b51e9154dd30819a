import re
import shutil

import pytest

from lingoscope_app.cli.main import main
from tests.corpora import write_corpus


@pytest.fixture
def corpus(tmp_path):
    return write_corpus(tmp_path / "corpus")


def rows(text):
    return {cells[0]: cells[1:] for cells in (re.split(r"\s{2,}", line) for line in text.splitlines())}


def test_our_figures_stand_beside_the_published_ones(corpus, capsys):
    assert (
        main(["experiments", str(corpus), "--only", "Mixtures, normalisation", "--languages", "en,it"]) == 0
    )
    printed = capsys.readouterr().out
    found = rows(printed)
    assert (found["training"][:3], found["test"][:3]) == (["2", "2", "4"], ["2", "2", "2"])
    assert "Training and test share 2 speakers" in printed
    assert found["64 full, with regression"][:2] == ["100.0%", "87.9%"]
    assert found["hmm+trigram, with"][3] == "57.5%" and "hmm, 5 states" not in found


def test_a_corpus_keeps_its_own_split_and_a_bad_row_is_named_once(corpus, capsys):
    listed = [
        f"{path},{path.parts[-3]},{'test' if path.stem == '2' else 'train'}" for path in corpus.rglob("*.wav")
    ]
    (corpus / "en" / "broken.wav").write_text("no sound")
    manifest = corpus / "split.csv"
    manifest.write_text(
        "\n".join(["path,language,split", *listed, "en/broken.wav,en,train"]), encoding="utf-8"
    )
    assert main(["experiments", str(manifest), "--only", "states"]) == 1
    printed = capsys.readouterr()
    assert rows(printed.out)["test"][:3] == ["3", "-", "3"]
    assert printed.err.count("broken.wav") == 1


def test_what_cannot_be_run_is_explained(corpus, capsys):
    assert main(["experiments", str(corpus), "--only", "state"]) == 2
    assert "“state” is not an experiment" in capsys.readouterr().err
    assert main(["experiments", str(corpus), "--seed", "-1"]) == 2
    shutil.move(corpus / "rows.csv", corpus.parent)
    for take in corpus.rglob("[12].wav"):
        take.unlink()
    assert main(["experiments", str(corpus)]) == 1
    assert "add recordings" in capsys.readouterr().err
