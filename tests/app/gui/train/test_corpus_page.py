import threading

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QListWidget

from lingoscope.errors import UsageError
from lingoscope.methods.registry import METHODS
from lingoscope.progress import CurvePoint
from lingoscope.project.editing import label_whole
from lingoscope.training import train as training
from lingoscope.training.settings import resolve
from lingoscope_app.gui.time_left import seconds_left
from lingoscope_app.gui.train.queue import TrainingRun
from lingoscope_app.gui.widgets import dialogs
from lingoscope_app.gui.widgets.choosers import ModelChooser


@pytest.fixture
def page(window, train, corpus, settle):
    window.open_paths([corpus])
    settle(window)
    return train.corpus


def tick(page, *methods):
    for method, row in page.methods.rows.items():
        row.box.setChecked(method in methods)


def pick(choice, value):
    choice.setCurrentIndex(choice.findData(value))
    choice.activated.emit(choice.currentIndex())


def cells(tree):
    rows = (tree.topLevelItem(number) for number in range(tree.topLevelItemCount()))
    return [[item.text(column) for column in (0, 2, 3, 4)] for item in rows]


def test_an_empty_project_says_what_to_do_and_then_follows_its_labels(window, train, corpus, settle):
    page = train.corpus
    assert page.empty.isVisible() and not page.methods.train_button.isEnabled()
    project = window.context.project
    label_whole(project, [project.recordings.add(corpus / "fr/june/0.wav").id], "fr")
    window.context.project_edited.emit()
    settle(window)
    assert cells(page.tree) == [["French", "2 s", "1", "–"]]


def test_amounts_and_what_would_mislead(page, window, settle):
    assert cells(page.tree) == [[name, "8 s", "3", "1"] for name in ("English", "French", "Italian")]
    assert any("only one speaker of English, French and Italian" in text for text in page.checks.warnings)
    page.bar.languages.set_chosen(["en", "it"])
    pick(page.bar.target, "speaker")
    settle(window)
    assert [row[0] for row in cells(page.tree)] == ["ann", "carlo"]
    pick(page.bar.target, "gender")
    settle(window)
    assert "No clip has a gender" in page.summary.text() and not page.methods.train_button.isEnabled()


def test_a_number_opens_out_to_its_audio(page, window, corpus, monkeypatch):
    opened = []
    monkeypatch.setattr(window.context, "identify", lambda path, **_: opened.append(path))
    french = page.tree.topLevelItem(1)
    french.setExpanded(True)
    french.child(0).setExpanded(True)
    page.tree.setCurrentItem(french.child(0).child(2))
    window.context.actions["open-clip"].trigger()
    assert opened == [corpus / "fr/june/2.wav"]


def test_what_is_no_corpus_is_explained_and_skipped_rows_are_listed(page, window, corpus, tmp_path, settle):
    manifest = tmp_path / "rows.csv"
    manifest.write_text("path,speaker\n")
    window.open_paths([manifest])
    settle(window)
    assert "no “language” column" in page.empty.text.text() and not page.methods.train_button.isEnabled()
    manifest.write_text(f"path,language\n{corpus}/en/ann/0.wav,en\ngone.wav,en\nb.wav,\n")
    window.open_paths([manifest])
    settle(window)
    assert page.checks.warnings[0] == "2 rows cannot be used."
    page.checks.findChild(type(page.methods.rows["gmm"].settings_button)).click()
    listed = window.findChild(QListWidget, "listing")
    assert ["line 4" in listed.item(0).text(), "gone.wav" in listed.item(1).text()] == [True, True]


@pytest.mark.parametrize("method", METHODS)
def test_each_form_gives_the_defaults_and_the_presets(train, window, settle, method):
    row = train.corpus.methods.rows[method]
    row.settings_button.click()
    settle(window)
    for index in range(row.form.preset.count()):
        pick(row.form.preset, name := row.form.preset.itemData(index))
        assert row.options()["settings"] == resolve(method, preset=name)
    assert all(control.accessibleName() for control in row.form.controls.values())


def test_a_value_that_is_not_allowed_queues_nothing(page, train, window, settle):
    row = page.methods.rows["vote"]
    row.settings_button.click()
    settle(window)
    tick(page, "gmm")
    row.form.controls["decay"].setText("much")
    assert row.box.isChecked() and row.variant == "custom"
    with pytest.raises(UsageError, match="decay must be a number"):
        page.train()
    assert train.queue.runs == []


def test_two_methods_are_trained_and_ready_in_identify_at_once(page, train, window, settle):
    tick(page, "gmm", "hmm")
    page.methods.train_button.click()
    assert [run.state for run in train.queue.runs] == ["running", "waiting"]
    settle(window)
    assert [(run.name, run.state) for run in train.queue.runs] == [
        ("hmm (voices)", "done"),
        ("gmm (voices)", "done"),
    ]
    assert page.runs.current is train.queue.runs[1] and "held-out" in page.runs.outcome.text()
    assert page.runs.charts[0].isVisible() and page.runs.charts[0].series
    chart = page.runs.charts[0]
    chart.grab()
    step, value = next(iter(chart.series.values()))[-1]
    chart.plot.scene().sigMouseMoved.emit(chart.plot.getViewBox().mapViewToScene(QPointF(step, value)))
    assert chart.heading.text().endswith(f"{value:.4g} at iteration {step}")
    page.runs.use_button.click()
    assert window.current.model_chooser.currentText() == "gmm (voices)"
    choosers = window.show_workspace("record").findChildren(ModelChooser)
    assert choosers and all(chooser.findText("hmm (voices)") >= 0 for chooser in choosers)


def test_cancelling_and_failing_leave_no_model_and_the_queue_goes_on(
    page, train, window, settle, monkeypatch
):
    real, begun = training.train, threading.Event()

    def held_up(corpus, *, method, monitor, **options):
        begun.set()
        while method == "hmm":
            monitor.check()
        return real(corpus, method=method, languages="en", monitor=monitor, **options)

    monkeypatch.setattr(training, "train", held_up)
    tick(page, "hmm", "gmm", "trigram")
    page.methods.train_button.click()
    begun.wait()
    monkeypatch.setattr(dialogs, "confirm", lambda *_: False)
    assert not window.close()
    first, second, third = train.queue.runs
    for run in (second, first):
        page.runs.rows[run].cancel_button.click()
    settle(window)
    assert [run.state for run in train.queue.runs] == ["cancelled", "cancelled", "failed"]
    assert page.runs.current is third and "only one language" in page.runs.outcome.text()
    assert window.context.project.models.all() == []


def test_time_left_ignores_the_leap_over_cached_features():
    history = [(0, 0.0), *((second, 0.5 + second / 100) for second in range(1, 11))]
    assert seconds_left(history) == pytest.approx(40)
    assert seconds_left(history[:2]) is None
    assert seconds_left([(second, 0.5) for second in range(9)]) is None


def test_a_new_fit_starts_its_curve_afresh():
    run = TrainingRun("", None, (), {})
    run.add_points([CurvePoint("Loss", "en", step, value) for step, value in ((1, 9), (2, 8), (1, 7))])
    assert run.curves == {"Loss": {"en": [(1, 7)]}}
