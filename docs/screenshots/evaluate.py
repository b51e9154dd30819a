"""The Evaluate workspace on Common Voice: the built-in model beside two classic ones."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import lingoscope
from benchmarks.harness import THE_TEN
from lingoscope.corpus.corpus import select
from lingoscope.tables import csv_text
from lingoscope.training.corpora import open_corpus


def shoot(studio) -> None:
    if not studio.speech:
        print("evaluate: set LINGOSCOPE_SPEECH to a folder with commonvoice/")
        return
    for picture in (_three_models, _many_languages):
        picture(studio, studio.speech / "commonvoice")


def _three_models(studio, corpus) -> None:
    window = studio.open("evaluate")
    workspace, project = window.current, window.context.project
    results = workspace.results
    keys = [
        str(project.models.add(lingoscope.train(corpus, method=method, languages=THE_TEN), method).path)
        for method in ("gmm", "hmm")
    ]
    workspace.evaluate(["fast", *keys], corpus)
    studio.settle()

    results.model.setCurrentIndex(1)
    results.model.activated.emit(1)
    view = results.matrix.view
    cell = view.centre_of((1, view.matrices[1].worst_pairs[0])).toPoint()
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=cell)
    studio.save("evaluate")

    results.tabs.setCurrentWidget(results.charts[0].parentWidget())
    studio.save("evaluate-plots", dark=True)

    results.tabs.setCurrentWidget(results.compare_tab)
    results.differences.selectRow(2)
    studio.save("evaluate-compare")


def _many_languages(studio, corpus) -> None:
    """A third of the test clips shows as much, in a third of the time."""
    window = studio.open("evaluate")
    workspace = window.current
    clips = select(open_corpus(corpus).clips, split="test")[::3]
    rows = [("path", "language", "speaker"), *((clip.path, clip.language, clip.speaker) for clip in clips)]
    manifest = studio.folder / "commonvoice sample.csv"
    manifest.write_text(csv_text(rows), encoding="utf-8")
    workspace.evaluate(["fast"], manifest)
    studio.settle()
    assert not window.notice.history, window.notice.history
    workspace.clips.pairs.selectRow(0)
    studio.save("evaluate-many", dark=True)
