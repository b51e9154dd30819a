"""The Evaluate workspace, driven with the mouse and keys."""

import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QAbstractButton, QAbstractScrollArea, QComboBox, QLabel

import lingoscope
from lingoscope.evaluation import scoring, storage
from lingoscope.evaluation.heatmap import ChartColors
from lingoscope.evaluation.study import Study
from lingoscope.project.editing import label_whole
from lingoscope.project.project import Project
from lingoscope_app.cli.main import main
from lingoscope_app.gui.widgets import dialogs
from tests.studies import TINY, cut_corpus, from_pairs, random_study

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture(scope="module")
def manifest(tmp_path_factory):
    return cut_corpus(tmp_path_factory.mktemp("corpus"))


@pytest.fixture(scope="module")
def model_file(manifest, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "mine.lingomodel"
    lingoscope.train(manifest, method="gmm", settings=TINY).save(path)
    return path


@pytest.fixture
def showing(make_window, settle):
    """A window whose project has this study as its latest result."""

    def show(study):
        window = make_window()
        storage.store(window.context.project, study)
        workspace = window.show_workspace("evaluate")
        settle(window)
        return window, workspace

    return show


def click_cell(qtbot, workspace, truth, guess):
    view = workspace.results.matrix.view
    place = len(view.matrices) - 1, view.matrices[-1].find(truth, guess)
    qtbot.mouseClick(view.viewport(), LEFT, pos=view.centre_of(place).toPoint())


def count(workspace, truth, guess):
    matrix = workspace.results.matrix.view.matrices[-1]
    return matrix.counts[matrix.find(truth, guess)]


def listed(workspace):
    selection = workspace.clips.selection
    return [selection.evaluation.outcomes[index].clip.path.name for index in selection.clips]


def test_the_whole_path_from_a_corpus_to_a_corrected_label(manifest, make_window, settle, qtbot, monkeypatch):
    original, window = manifest.read_bytes(), make_window("train")
    training = window.current.corpus
    monkeypatch.setattr(dialogs, "choose_folder", lambda *_: manifest.parent)
    window.context.actions["corpus-folder"].trigger()
    settle(window)
    for method, row in training.methods.rows.items():
        row.box.setChecked(method in ("gmm", "hmm"))
    qtbot.mouseClick(training.methods.train_button, LEFT)
    settle(window)
    qtbot.mouseClick(training.runs.evaluate_button, LEFT)
    settle(window)

    workspace = window.workspaces["evaluate"]
    results = workspace.results
    assert window.current is workspace
    assert sorted(one.method for one in results.prepared.study.evaluations) == ["gmm", "hmm"]
    assert results.differences.table.rows[0][-1] == "May be chance"
    assert results.difference.view.matrices[0].counts.sum() == 0
    assert [matrix.title for matrix in results.matrix.view.matrices] == ["Training", "Test"]
    assert "was trained on 3 speakers" in results.warning.text.text()

    click_cell(qtbot, workspace, "en", "fr")
    wrong = listed(workspace)
    workspace.clips.list.setCurrentIndex(workspace.clips.list.clips.index(wrong.index("planted.wav")))
    played = []
    monkeypatch.setattr(window.context.player, "play", lambda path, *_, **__: played.append(path.name))
    qtbot.mouseClick(workspace.clips.play_button, LEFT)
    assert played == ["planted.wav"]

    qtbot.mouseClick(workspace.clips.open_button, LEFT)
    settle(window)
    identify = window.workspaces["identify"]
    qtbot.waitUntil(lambda: identify.result is not None, timeout=60_000)
    assert window.current is identify
    assert (identify.recording.path.name, identify.result.language) == ("planted.wav", "fr")
    assert identify.model_chooser.key == results.page.evaluation.source
    assert {"en", "fr"} <= set(identify.recording.curves.named)
    assert (identify.selection.own_key, identify.selection.own_languages) == ("fast", ())

    window.show_workspace("evaluate")
    right = count(workspace, "fr", "fr")
    assert workspace.clips.language.currentText() == "French"
    qtbot.mouseClick(workspace.clips.correct_button, LEFT)
    settle(window)
    assert (count(workspace, "en", "fr"), count(workspace, "fr", "fr")) == (len(wrong) - 1, right + 1)
    assert listed(workspace) == [name for name in wrong if name != "planted.wav"]
    assert manifest.read_bytes() == original

    window.close()
    later = make_window("evaluate")
    settle(later)
    assert count(later.current, "fr", "fr") == right + 1


def test_exports_equal_the_commands(manifest, model_file, make_window, settle, qtbot, tmp_path, monkeypatch):
    window = make_window("evaluate")
    workspace = window.current
    window.open_paths([manifest])
    window.open_paths([model_file])
    settle(window)
    qtbot.mouseClick(workspace.setup.run_button, LEFT)
    settle(window)
    click_cell(qtbot, workspace, "en", "fr")
    qtbot.mouseClick(workspace.clips.correct_button, LEFT)
    settle(window)
    monkeypatch.setattr(dialogs, "choose_save_path", lambda _, __, name, ___: tmp_path / name)
    monkeypatch.setattr(dialogs, "choose_folder", lambda *_: tmp_path)
    for kind in ("report", "json", "csv", "scores", "png", "svg", "all", "manifest"):
        window.context.actions[f"export-{kind}"].trigger()
    settle(window)
    assert {kind for kind, _ in window.notice.history} == {"info"}
    words = [manifest, "--model", model_file, "--training", "--project", window.context.project.folder]
    assert main(["evaluate", *map(str, words), "--export", str(tmp_path / "command")]) == 0
    for name in ("report.html", "results.json", "clips.csv", "scores.csv"):
        expected = (tmp_path / "command" / name).read_bytes()
        assert (tmp_path / name).read_bytes() == (tmp_path / "Evaluation" / name).read_bytes() == expected
    assert "Training: 100.0% of 9" in (tmp_path / "confusion.svg").read_text("utf-8")
    picture = QImage(tmp_path / "confusion.png")
    assert ChartColors.series[0] in {
        picture.pixelColor(picture.width() // 4, y).name() for y in range(picture.height())
    }
    assert (tmp_path / "corrected.csv").read_text("utf-8").count(",fr,") == 5


def test_a_project_is_cross_validated_and_its_own_label_is_corrected_and_undone(
    manifest, model_file, make_window, settle, qtbot
):
    window = make_window("evaluate")
    workspace, project = window.current, window.context.project
    for path in sorted(manifest.parent.glob("[fr][ru]/*.wav")):
        label_whole(
            project, [project.recordings.add(path).id], "ru" if path.stem == "planted" else path.parent.name
        )
    workspace.evaluate([str(model_file)])
    settle(window)
    assert workspace.results.prepared.study.basis.folds == 5
    workspace.clips.pairs.selectRow(0)
    guess = workspace.clips.outcomes()[0].guess
    qtbot.mouseClick(workspace.clips.open_button, LEFT)
    settle(window)
    assert window.current.model_chooser.currentText().startswith("mine, fold")

    window.show_workspace("evaluate")
    window.context.actions["correct-label"].trigger()
    qtbot.keyClicks(workspace.clips.language, "Breton")
    qtbot.keyClick(workspace.clips.language, Qt.Key.Key_Return)
    settle(window)
    assert [clip.language for clip in project.clips()].count("br") == count(workspace, "br", guess) == 1
    window.context.actions["undo-correction"].trigger()
    settle(window)
    assert (
        {clip.language for clip in project.clips()}
        == set(workspace.results.page.evaluation.labels)
        == {"fr", "ru"}
    )


def test_cancel_keeps_nothing_and_a_bad_corpus_says_why(
    manifest, model_file, make_window, settle, qtbot, monkeypatch
):
    window, reached, released = make_window("evaluate"), threading.Event(), threading.Event()
    setup, trained_on = window.current.setup, scoring.trained_on
    monkeypatch.setattr(
        scoring, "trained_on", lambda *rest: (reached.set(), released.wait(), trained_on(*rest))[-1]
    )
    window.current.evaluate([str(model_file)], manifest)
    qtbot.waitUntil(reached.is_set, timeout=60_000)
    qtbot.mouseClick(setup.progress.cancel_button, LEFT)
    released.set()
    settle(window)
    assert (window.current.saved.count(), setup.run_button.isEnabled()) == (0, True)
    setup.set_corpus(manifest.with_name("gone.csv"))
    settle(window)
    assert ("does not exist" in setup.summary.text(), setup.run_button.isEnabled()) == (True, False)


def test_130_languages_scroll_to_a_pair_walk_with_keys_and_fit_whole(showing, qtbot):
    window, workspace = showing(random_study(130, 1300))
    view = workspace.results.matrix.view
    (matrix,) = view.matrices
    assert view.plots[0].side >= 20
    number, cell = max(enumerate(matrix.worst_pairs), key=lambda pair: pair[1])
    assert not view.plots[0].shows(cell)
    workspace.clips.pairs.selectRow(number)
    assert view.plots[0].shows(cell)
    assert len(listed(workspace)) == matrix.counts[cell]
    view.setFocus()
    qtbot.keyClick(view, Qt.Key.Key_Up)
    assert workspace.clips.title.text() == matrix.heading((cell[0] - 1, cell[1]))
    window.context.actions["zoom-fit"].trigger()
    assert view.plots[0].shown == (130, 130)
    view.zoom(8)
    assert view.plots[0].shows(view.chosen[1])
    assert window.size().toTuple() == (1280, 720)


def test_rows_bars_and_suspects_lead_to_their_clips(showing, qtbot):
    _, workspace = showing(random_study(4, 200, [1.0, 2.0]))
    results, evaluation = workspace.results, workspace.results.page.evaluation
    results.labels.sortByColumn(3, Qt.SortOrder.AscendingOrder)
    results.labels.selectRow(0)
    assert evaluation.accuracy_of(workspace.clips.selection.clips) == min(
        row[3] for row in results.labels.table.rows
    )
    qtbot.mouseClick(workspace.clips.suspects_button, LEFT)
    assert workspace.clips.selection.clips.tolist() == evaluation.suspects.tolist() != []
    chart = results.charts[2]
    results.tabs.setCurrentWidget(chart.parentWidget())
    chart.grab()
    qtbot.mouseClick(chart, LEFT, pos=chart.box_of(chart.marks[-1]).center().toPoint())
    second = results.prepared.study.evaluations[1]
    assert workspace.clips.selection.evaluation is second
    assert workspace.clips.selection.clips.tolist() == [*second.by_length.values()][-1].tolist()


def test_results_are_deleted_restored_and_stay_with_their_project(showing, settle, tmp_path):
    window, workspace = showing(random_study(2, 20))
    first = window.context.project
    window.context.actions["delete-result"].trigger()
    assert not workspace.results.isVisible()
    first.results.restore(first.results.deleted()[0].id)
    for project, visible in ((Project.create(tmp_path), False), (first, True)):
        window.context.set_project(project)
        settle(window)
        assert workspace.results.isVisible() == visible


def test_names_stay_text_and_controls_have_names(showing, qtbot):
    markup = "<img src=x><b>bold"
    one = from_pairs([("en", markup), (markup, markup), ("unknown", "en")], ["en", markup], markup)
    _, workspace = showing(Study((replace(one, basis=replace(one.basis, name=markup)),)))
    click_cell(qtbot, workspace, "en", markup)
    shown = [label for label in workspace.findChildren(QLabel) if markup in label.text()]
    assert {label.textFormat() for label in shown} == {Qt.TextFormat.PlainText}
    tips = [label.toolTip() for label in shown] + [
        workspace.clips.list.currentIndex().data(Qt.ItemDataRole.ToolTipRole)
    ]
    assert not [tip for tip in tips if "<img" in tip]
    controls = [
        found
        for kind in (QAbstractButton, QComboBox, QAbstractScrollArea)
        for found in workspace.findChildren(kind)
    ]
    assert not [
        c
        for c in controls
        if c.isVisible() and not c.accessibleName() and c.focusPolicy() != Qt.FocusPolicy.NoFocus
    ]
