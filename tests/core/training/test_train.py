from dataclasses import replace

import pytest

import lingoscope
from lingoscope.errors import Cancelled, ModelError, UsageError
from lingoscope.methods.registry import METHODS
from lingoscope.progress import Monitor
from lingoscope.project.editing import label_whole
from lingoscope.project.project import Project
from lingoscope.segments import Clip
from lingoscope.training.corpora import open_corpus
from lingoscope.training.description import data_text, held_out_text
from lingoscope.training.overlap import trained_on
from lingoscope.training.settings import describe, presets, resolve
from lingoscope.training.teaching_set import collect
from tests.corpora import QUICK, write_corpus
from tests.sounds import save, silence


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("corpus"))


@pytest.fixture
def clips(corpus):
    return list(open_corpus(corpus / "rows.csv").clips)


def train(source, **options):
    return lingoscope.train(source, **{"method": "gmm", "settings": QUICK} | options)


def test_the_same_seed_gives_the_same_file_whatever_the_order_of_rows(clips, tmp_path):
    for name, rows, seed in (("a", clips, 1), ("b", clips[::-1], 1), ("c", clips, 2)):
        train(rows, seed=seed).save(tmp_path / name)
    first, again, other = ((tmp_path / name).read_bytes() for name in "abc")
    assert first == again != other


def test_a_model_records_its_data_and_knows_its_speakers_again(corpus, clips, samples):
    info = train(corpus / "rows.csv").info
    assert data_text(info) == "rows: 22 s, 9 clips, 3 speakers"
    assert "9 clips of held-out recordings. Expect less on new voices." in held_out_text(info)
    others = [Clip(samples / "spanish.flac", "es", "Ann"), Clip(samples / "russian.flac", "ru", "Irina")]
    assert trained_on(info, [clips[0], *others]) == ["recording", "speaker", None]
    assert "carlo" not in info.to_json()


def test_only_the_train_split_is_used(clips):
    rows = [replace(clip, split="test" if clip.path.stem == "2" else "train") for clip in clips]
    info = train(rows, languages="English, FR").info
    assert (info.labels, info.details["data"]["clips"]) == (("en", "fr"), 4)
    assert "recording" not in trained_on(info, [clip for clip in rows if clip.split == "test"])


@pytest.mark.parametrize(
    ("target", "labels", "answer"),
    [("speaker", ("ann", "carlo", "june"), "carlo"), ("gender", ("female", "male"), "male")],
)
def test_another_target_is_learnt_and_told_on_an_unseen_take(clips, target, labels, answer):
    model = train([c for c in clips if c.path.stem != "2"], method="vote", target=target, settings={})
    assert (model.labels, model.info.details["data"]["held_out_by"]) == (labels, "recording")
    assert lingoscope.identify(clips[-1].path, model=model).language == answer


def test_a_project_is_a_corpus(clips, tmp_path):
    project = Project.create(tmp_path / "Field work")
    for clip in clips[:6]:
        label_whole(project, [project.recordings.add(clip.path).id], clip.language)
    project.recordings.add(clips[6].path)
    info = train(project.folder).info
    assert (info.labels, data_text(info)) == (("en", "fr"), "Field work: 15 s, 6 clips")


def test_unusable_rows_are_named_and_skipped(clips, tmp_path):
    (tmp_path / "text.wav").write_text("not audio")
    save(tmp_path / "silent.wav", silence(2))
    bad = [Clip(tmp_path / name, "en") for name in ("gone.wav", "text.wav", "silent.wav")]
    warnings = []
    model = train([*clips, *bad], monitor=Monitor(on_warning=warnings.append))
    assert [model.info.details["data"][name] for name in ("clips", "unreadable", "silent")] == [9, 2, 1]
    assert all(any(clip.path.name in warning for warning in warnings) for clip in bad)


def test_too_little_data_says_what_to_add(clips, tmp_path):
    with pytest.raises(ModelError, match="only one language to learn, English: add recordings of a second"):
        train(clips[:3])
    with pytest.raises(ModelError, match="No recording of German can be read"):
        train([*clips, Clip(tmp_path / "gone.wav", "de")])
    with pytest.raises(ModelError, match="add a “gender” column"):
        train([replace(clip, gender=None) for clip in clips], target="gender")
    assert "only one recording of Italian" in held_out_text(train(clips[:7]).info)


def test_only_a_neural_model_is_extended(clips):
    with pytest.raises(UsageError, match="gmm is trained afresh"):
        train(clips, extend="fast")


def test_progress_rises_to_the_end_and_can_be_cancelled(clips):
    fractions = []
    train(clips, monitor=Monitor(on_progress=lambda fraction, _: fractions.append(fraction)))
    assert fractions == sorted(fractions) and fractions[-1] == 1
    monitor = Monitor(on_progress=lambda fraction, _: monitor.cancel() if fraction > 0.5 else None)
    with pytest.raises(Cancelled):
        train(clips, monitor=monitor)


@pytest.mark.parametrize("method", METHODS)
def test_every_default_and_preset_is_an_allowed_value(method):
    assert all(setting.checked(setting.default) == setting.default for setting in describe(method))
    for name, changes in presets(method).items():
        assert changes.items() <= resolve(method, preset=name).items()


def test_settings_are_read_as_people_type_them():
    typed = resolve("vote", {" Middle-Band": "Yes", "hidden": "8.0", "decay": "1e-3"}, "Paper")
    assert (typed["middle_band"], typed["hidden"], typed["decay"]) == (True, 8, 0.001)
    for settings in ({"hidden": "2.5"}, {"hidden": 0}, {"decay": "nan"}, {"middle_band": "maybe"}, {"x": 1}):
        with pytest.raises(UsageError, match=next(iter(settings))):
            resolve("vote", settings)


def test_a_lesson_counts_each_sound_once(corpus, clips, tmp_path):
    labelled = [replace(clips[0], language="cy", end=1), clips[3]]
    paths = [corpus / "en", clips[1].path, tmp_path / "gone.wav"]
    lesson = collect("Welsh", paths, labelled, Monitor(), left_out={clips[2].path})
    assert lesson.corpus.clips == (labelled[0], Clip(clips[1].path, "cy", "ann"))
    assert (lesson.amount.seconds, lesson.enough) == (3.5, False)
    assert [clip.path.name for clip in lesson.survey.unreadable] == ["gone.wav"]
