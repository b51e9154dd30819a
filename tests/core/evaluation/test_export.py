import csv
import re
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

from lingoscope.errors import UsageError
from lingoscope.evaluation import export
from lingoscope.evaluation.charts.svg import svg
from lingoscope.evaluation.study import Study
from lingoscope.languages import display_name
from tests.studies import BASIS, from_pairs, random_study

MARKUP = '=1+1<script src="x">&\x1b'


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def texts(picture):
    return list(ElementTree.fromstring(picture).iter("{http://www.w3.org/2000/svg}text"))


@pytest.fixture
def awkward():
    """Markup and a formula as a model's name, a label, a speaker and a file name."""
    one = from_pairs([("en", MARKUP), (MARKUP, MARKUP), ("en", None)], model=f"../{MARKUP}")
    outcomes = [
        o._replace(clip=replace(o.clip, speaker=MARKUP, path=BASIS.corpus / MARKUP)) for o in one.outcomes
    ]
    one = replace(one, outcomes=tuple(outcomes), basis=replace(BASIS, name=MARKUP, skipped=(MARKUP,)))
    return Study((one, replace(one, model=MARKUP)))


def test_report_is_self_contained_and_keeps_text_as_text(awkward):
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    page = export.report(awkward)
    parser.feed(page)
    assert not [tag for tag, attributes in tags if tag == "script" or {"src", "href"} & attributes.keys()]
    assert not re.search(r"url\(|@import|\x1b", page)
    assert "&lt;script" in page
    assert str(BASIS.corpus) not in page


def test_folder_keeps_text_as_text_and_stays_inside(awkward, tmp_path):
    export.export_all(awkward, tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    cells = [cell for path in tmp_path.glob("out/*.csv") for row in rows(path) for cell in row]
    assert f"'{MARKUP}" in cells
    assert not [cell for cell in cells if cell.startswith("=")]
    pictures = list(tmp_path.glob("out/*.svg"))
    assert len(pictures) == 10
    assert all(texts(path.read_text("utf-8")) for path in pictures)


def test_files_agree_with_the_evaluation(tmp_path):
    study = random_study(4, 80, [1.0])
    (evaluation,) = study.evaluations
    export.export_all(study, tmp_path)
    heading, *counts = rows(tmp_path / "confusion.csv")
    places = [evaluation.labels.index(label) for label in heading[1:]]
    assert [list(map(int, row[1:])) for row in counts] == evaluation.confusion[places][:, places].tolist()
    assert float(dict(rows(tmp_path / "figures.csv"))["Accuracy"]) == evaluation.accuracy
    assert [row[7] for row in rows(tmp_path / "clips.csv")[1:]] == evaluation.guesses
    assert f"{evaluation.accuracy:.1%}" in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize("languages", [2, 130])
def test_matrix_names_every_language_at_a_readable_size(languages):
    (evaluation,) = random_study(languages, 10 * languages).evaluations
    found = texts(svg(export.confusion_chart(evaluation)))
    names = [text.text.removesuffix("…") for text in found if float(text.get("font-size")) >= 11]
    for label in evaluation.labels:
        assert sum(display_name(label).startswith(name) for name in names) >= 2
    assert sum(int(text.text) for text in found if text.text.isdigit()) == 10 * languages


def test_nothing_of_the_users_is_overwritten(tmp_path):
    study, manifest = random_study(2, 8), tmp_path / "clips.csv"
    manifest.write_text("path,language\n")
    with pytest.raises(UsageError, match="already in use"):
        export.export_all(study, tmp_path)
    with pytest.raises(UsageError, match="--force"):
        export.export(study, manifest)
    assert manifest.read_text() == "path,language\n"
    for _ in range(2):
        export.export(study, tmp_path / "answers.CSV")
    assert len(rows(tmp_path / "answers.CSV")) == 9
