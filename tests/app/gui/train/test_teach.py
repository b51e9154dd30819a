import pytest

import lingoscope
from lingoscope.methods.neural.installation import missing_encoders
from lingoscope.project.editing import label_whole
from tests.sounds import save, speech


@pytest.fixture
def teach(train):
    train.switcher.buttons["teach"].click()
    return train.teach


@pytest.fixture
def name(teach, window, qtbot, settle):
    def name(text):
        teach.name.setText(text)
        qtbot.waitUntil(lambda: teach.teaching_set is not None, timeout=60_000)
        settle(window)

    return name


def listed(teach):
    rows = teach.recordings.list
    return [rows.topLevelItem(number).text(3) for number in range(rows.topLevelItemCount())]


def test_files_and_the_projects_labels_add_up_until_there_is_enough(teach, name, window, corpus, settle):
    window.open_paths([corpus / "fr", corpus / "rows.csv"])
    name("Valley dialect")
    assert "Valley dialect is new to Fast" in teach.known.text()
    assert listed(teach) == ["Cannot be read", "june", "june", "june"]
    assert "at least 10 seconds" in teach.recordings.advice.text() and not teach.teach_button.isEnabled()

    project = window.context.project
    label_whole(project, [project.recordings.add(corpus / "it/carlo/0.wav").id], "valley  Dialect")
    window.context.project_edited.emit()
    settle(window)
    assert "This project" in listed(teach) and teach.teach_button.isEnabled()

    teach.recordings.list.setCurrentItem(teach.recordings.list.topLevelItem(2))
    window.context.actions["leave-out"].trigger()
    settle(window)
    assert len(listed(teach)) == 4 and not teach.teach_button.isEnabled()


def test_a_taught_language_is_told_in_identify(teach, name, window, samples, corpus, tmp_path, settle):
    if missing_encoders("fast"):
        pytest.skip("run `lingoscope download` first")
    unheard = tmp_path / "unheard.wav"
    save(unheard, speech("english-then-spanish")[-80_000:])
    window.open_paths([samples / "spanish.flac"])
    name("Valley dialect")
    teach.teach_button.click()
    settle(window)
    assert "“Fast + Valley dialect” is ready" in teach.outcome.text()
    assert teach.base.findText("Fast + Valley dialect") >= 0
    teach.use_button.click()
    model = lingoscope.load_model(window.current.model_chooser.key)
    assert set(model.labels) == {*lingoscope.load_model("fast").labels, "valley dialect"}
    assert (
        lingoscope.identify(unheard, model=model, languages="valley dialect,en,ru").language
        == "valley dialect"
    )
    assert lingoscope.identify(samples / "russian.flac", model=model).language == "ru"
