import csv
import re
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree import ElementTree

import pandas
import pytest

from lingoscope.errors import UsageError
from lingoscope.evaluation import export
from lingoscope.evaluation.matrix import matrices
from lingoscope.evaluation.pictures import picture
from lingoscope.evaluation.study import Study
from lingoscope.languages import display_name
from tests.studies import BASIS, from_pairs, random_study

MARKUP = '=1+1<script src="x">&\x1b'


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def texts(svg):
    return list(ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text"))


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
    assert "script" not in dict(tags)
    links = [value for _, found in tags for name, value in found.items() if name.endswith(("src", "href"))]
    assert all(link.startswith("#") for link in links)
    assert not re.search(r"url\([^#]|@import|\x1b", page)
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
    study = random_study(languages, 5 * languages)
    (evaluation,) = study.evaluations
    svg = picture(export.confusion_heatmap(study, evaluation), ".svg")
    assert b", recognised: 5 of 5 clips (100%)</title>" in svg
    found = texts(svg)
    names = [text.text.removesuffix("…") for text in found if "11px" in text.get("style")]
    for label in evaluation.labels:
        assert sum(display_name(label).startswith(name) for name in names) >= 2
    assert sum(int(text.text) for text in found if text.text.isdigit()) == 5 * languages


def test_scores_are_a_tidy_table_of_numbers(tmp_path):
    study = random_study(3, 30, [1.0, 2.0])
    export.export_scores(study, tmp_path / "scores.csv")
    table = pandas.read_csv(tmp_path / "scores.csv")
    for one in study.evaluations:
        scores = table[table.model == one.model]
        wide = scores.pivot(index="path", columns="candidate", values="log_probability")
        clips = [str(outcome.clip.path) for outcome in one.outcomes]
        assert wide.loc[clips, list(one.candidates)].to_numpy() == pytest.approx(one.log_scores, rel=1e-5)
        assert scores.groupby("path").probability.sum().to_numpy() == pytest.approx(1, abs=1e-4)


def test_the_matrices_of_a_comparison_share_one_order():
    study = random_study(12, 240, [0.5, 2.0])
    assert len({matrices(one)[0].rows for one in study.evaluations}) == 2
    heatmaps = [export.confusion_heatmap(study, one) for one in study.evaluations]
    heatmaps.append(export.difference_heatmap(study, study.differences[0]))
    assert len({heatmap.matrices[0].rows for heatmap in heatmaps}) == 1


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
