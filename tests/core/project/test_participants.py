"""ELAN and Praat files with a tier for each participant, in and out, and consent through both."""

from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import parselmouth
import pytest
from parselmouth.praat import call
from pympi import Elan

from lingoscope.annotations.formats import FORMATS, read_intervals, read_tiers, render_tiers
from lingoscope.annotations.tiers import Annotation, Tier, TierChoice
from lingoscope.evaluation.corrections import Corrections
from lingoscope.project.editing import LabelEditor, label_whole
from lingoscope.project.exporting import export_labels, export_manifest
from lingoscope.project.importing import import_labels
from lingoscope.tiers import SPEAKER, TEXT, Interval, to_segments
from lingoscope.training.corpora import open_corpus
from tests import sounds

FIXTURE = Path(__file__).parents[2] / "fixtures" / "interview.eaf"
TIERS = {
    "tx@A": [(0, 6000, "bonjour, I mean hello")],
    "lang@A": [(0, 2000, "French"), (2000, 6000, "eng")],
    "tx@B": [(5000, 9000, "secret words")],
    "lang@B": [(5000, 9000, "French")],
    "gloss@B": [(5000, 9000, "secret gloss")],
    "events": [(1000, 2000, "door"), (7000, 8000, "secret event")],
}
HEARD = [(0, 2, "fr", "Ann"), (2, 6, "en", "Ann"), (5, 9, "fr", "Ben")]


@pytest.fixture
def eaf(tmp_path):
    made = Elan.Eaf()
    made.remove_tier("default")
    for name, annotations in TIERS.items():
        made.add_tier(name, part={"tx@A": "Ann", "tx@B": "Ben"}.get(name))
        for annotation in annotations:
            made.add_annotation(name, *annotation)
    made.to_file(tmp_path / "in.eaf")
    return tmp_path / "in.eaf"


def heard(segments):
    return [(s.start, s.end, s.language, s.speaker) for s in segments]


def as_elan_reads(path):
    eaf = Elan.Eaf(path, suppress_version_warning=True)
    return {name: [a[:3] for a in eaf.get_annotation_data_for_tier(name)] for name in eaf.get_tier_names()}


def consent(project, name, answer):
    project.speakers.update(replace(project.speakers.named(name), consent=answer))


def exported_clips(project, folder):
    export_manifest(project, folder / "m.csv")
    return [(clip.start, clip.end) for clip in open_corpus(folder / "m.csv").clips]


def test_participants_overlaps_and_sentences_come_in_whole(project, editor, eaf):
    assert import_labels(project, 1, eaf).warnings == []
    assert heard(project.segments(1)) == heard(to_segments(read_intervals(eaf))) == HEARD
    others = [(i.start, i.end, i.value, i.speaker) for i in project.intervals(1) if i.tier != "language"]
    assert sorted(others) == [
        (0, 6, "Ann", "Ann"), (0, 6, "bonjour, I mean hello", "Ann"),
        (5, 9, "Ben", "Ben"), (5, 9, "secret words", "Ben"),
    ]  # fmt: skip


def test_an_edited_eaf_goes_back_with_its_names_spellings_and_other_tiers(project, editor, eaf, tmp_path):
    import_labels(project, 1, eaf)
    editor.assign(8, 9, "en", speaker_id=2)
    export_labels(project, 1, tmp_path / "out.eaf", "eaf")
    assert as_elan_reads(tmp_path / "out.eaf") == TIERS | {
        "lang@B": [(5000, 8000, "French"), (8000, 9000, "eng")]
    }
    assert Elan.Eaf(tmp_path / "out.eaf").get_parameters_for_tier("lang@B")["PARTICIPANT"] == "Ben"
    editor.undo()
    editor.undo()
    editor.assign(0, 1, "de")
    export_labels(project, 1, tmp_path / "out.eaf", "eaf")
    assert list(as_elan_reads(tmp_path / "out.eaf")) == ["language"], "the import was undone"


def test_an_eaf_keeps_its_hierarchy_and_time_origin(project, editor, tmp_path):
    def elements(path):
        return [(e.tag, e.attrib, (e.text or "").strip()) for e in ElementTree.parse(path).iter()]

    source, out = tmp_path / "in.eaf", tmp_path / "out.eaf"
    source.write_text(
        FIXTURE.read_text("utf-8").replace("MIME_TYPE", 'TIME_ORIGIN="1000" MIME_TYPE'), "utf-8"
    )
    first, _ = import_labels(project, 1, source).labels
    assert export_labels(project, 1, out, "eaf").warnings == []
    assert elements(out) == elements(source)

    editor.set_language([first.id], "en")
    editor.move(editor.tiers[TEXT][0].id, 1.2, 3.5)
    assert "“utterance (original)” keeps them" in export_labels(project, 1, out, "eaf").warnings[0]
    tiers = {tier.name: tier.intervals for tier in read_tiers(out)}
    assert tiers["words"] == [(1.5, 2.5, "buenos"), (2.5, 3.5, "días")]
    assert (tiers["code@A"][0], tiers["utterance"][0]) == ((1.5, 3.5, "eng"), (1.2, 3.5, "buenos días"))
    assert "CVE_REF" not in ElementTree.parse(out).find(".//REF_ANNOTATION").attrib
    assert sorted(read_intervals(out)) == sorted(project.intervals(1))


def test_a_textgrid_keeps_its_points_and_names_speakers_by_their_tiers(project, editor, tmp_path):
    grid = call("Create TextGrid", 0, editor.seconds, "lang-A lang-B tones", "tones")
    for tier, (start, end, text) in enumerate([(1, 4, "fr"), (3, 6, "en")], 1):
        call(grid, "Insert boundary", tier, start)
        call(grid, "Insert boundary", tier, end)
        call(grid, "Set interval text", tier, 2, text)
    call(grid, "Insert point", 3, 1.25, "H*")
    call(grid, "Save as text file", str(tmp_path / "in.TextGrid"))
    import_labels(project, 1, tmp_path / "in.TextGrid", TierChoice(("lang-A", "lang-B")))
    assert heard(project.segments(1)) == [(1, 4, "fr", "A"), (3, 6, "en", "B")]
    export_labels(project, 1, tmp_path / "out.TextGrid", "textgrid")
    assert parselmouth.read(str(tmp_path / "out.TextGrid")) == grid


@pytest.mark.parametrize("format", ["eaf", "textgrid", "audacity"])
@pytest.mark.parametrize("per_speaker", [False, True])
def test_overlapping_turns_go_out_and_come_back(project, editor, tmp_path, format, per_speaker):
    editor.assign(0, 10, "fr")
    editor.write(0, 3, "salut")
    for start, end, name in ((0, 6, "A: 1"), (5, 9, "B@home")):
        editor.add_turn(start, end, project.speakers.add(name).id)
    path, before = tmp_path / f"out{FORMATS[format].suffix}", project.segments(1)
    export_labels(project, 1, path, format, per_speaker=per_speaker)
    assert ("language@B@home" in [tier.name for tier in read_tiers(path)]) == per_speaker
    import_labels(project, 1, path)
    assert (project.segments(1), len(project.speakers.all())) == (before, 2)


@pytest.mark.parametrize("format", FORMATS)
def test_no_tier_of_an_imported_file_gives_a_withheld_speaker_away(project, editor, eaf, tmp_path, format):
    import_labels(project, 1, eaf)
    consent(project, "Ann", "given")
    consent(project, "Ben", "withheld")
    project.speakers.update(replace(project.speakers.named("Ann"), name="P01"))
    export_labels(project, 1, tmp_path / "out", format)
    text = (tmp_path / "out").read_text("utf-8")
    assert [word for word in ("secret", "Ben", "@B", 'Ann"', "Ann ", "Ann:") if word in text] == []
    assert "P01" in text
    assert ("hello" in text, "door" in text) == (format != "rttm", False)


@pytest.mark.parametrize("by_default", [False, True])
def test_withheld_time_stays_withheld_until_the_user_says_otherwise(project, editor, tmp_path, by_default):
    given, withheld = (project.speakers.add(n, consent=c).id for n, c in (("A", "given"), ("B", "withheld")))
    label_whole(project, [1], "fr")
    project.recordings.set_speaker([1], withheld if by_default else given)
    editor.add_turn(*((0, 10, given) if by_default else (10, editor.seconds, withheld)))
    (tmp_path / "a.rttm").write_text(
        "SPEAKER a 1 0 10 <NA> <NA> S0 <NA>\nSPEAKER a 1 10 10 <NA> <NA> S1 <NA>\n"
    )
    assert "stays withheld" in import_labels(project, 1, tmp_path / "a.rttm").warnings[0]
    assert exported_clips(project, tmp_path) == [(0, 10)]
    export_labels(project, 1, tmp_path / "out.rttm", "rttm")
    assert "S1" not in (tmp_path / "out.rttm").read_text()
    editor.unlabel(10, 20, tier=SPEAKER, speaker_id=withheld)
    assert exported_clips(project, tmp_path) == [(0, 10), (10, 20)]


def test_an_unknown_language_in_a_file_is_only_a_suggestion(project, editor, tmp_path):
    (tmp_path / "a.txt").write_text("0\t2\tfr\n2\t5\tund\n")
    assert "came in as suggestions" in import_labels(project, 1, tmp_path / "a.txt").warnings[0]
    assert [clip.language for clip in project.clips()] == ["fr"]


def written(path, format, **tiers):
    rows = [
        Tier.titled(name.replace("_at_", "@"), [Annotation(*a) for a in own]) for name, own in tiers.items()
    ]
    path.write_text(render_tiers(rows, format, duration=20, media=Path("a.wav")), "utf-8")
    return path


@pytest.mark.parametrize("format", ["eaf", "textgrid"])
def test_a_second_text_tier_and_unknown_languages_go_back_unchanged(project, editor, tmp_path, format):
    tiers = {
        "notes_at_A": [(0, 4, "laughs")],
        "tx_at_A": [(0, 8, "salut")],
        "lang_at_A": [(0, 4, "fr"), (5, 8, "und")],
    }
    source = written(tmp_path / "in", format, **tiers)
    assert (
        "“notes@A” is only kept"
        in import_labels(project, 1, source, TierChoice("lang", None, ("tx", "notes"))).warnings[0]
    )
    export_labels(project, 1, tmp_path / "out", format)
    assert read_tiers(tmp_path / "out") == read_tiers(source)


@pytest.mark.parametrize("answer", ["given", "withheld"])
def test_tiers_that_are_only_named_after_a_speaker_follow_their_name_and_consent(
    project, editor, tmp_path, answer
):
    tiers = {"Maria": [(0, 4, "secret")], "Jean": [(5, 9, "hi")], "words_Maria": [(10, 11, "secret")]}
    import_labels(
        project, 1, written(tmp_path / "in", "textgrid", **tiers), TierChoice(None, ("Maria", "Jean"))
    )
    project.speakers.update(replace(project.speakers.named("Maria"), name="P01", consent=answer))
    export_labels(project, 1, tmp_path / "out", "textgrid")
    text = (tmp_path / "out").read_text("utf-8")
    assert ("Maria" in text, "words_P01" in text, "secret" in text) == (
        False,
        answer == "given",
        answer == "given",
    )


def test_an_unknown_participant_may_be_the_one_who_withheld_consent(project, editor, tmp_path):
    source = written(tmp_path / "in", "eaf", utt_at_Maria=[(10, 14, "secret")], language=[(0, 14, "fr")])
    import_labels(project, 1, source)
    editor.add_turn(0, 4, project.speakers.add("P01", consent="withheld").id)
    assert "lacks 1 tier" in export_labels(project, 1, tmp_path / "out", "eaf").warnings[0]
    assert [tier.name for tier in read_tiers(tmp_path / "out")] == ["language"]


def test_a_suggested_turn_stays_withheld_until_it_is_rejected(project, editor, tmp_path):
    editor.assign(0, 20, "en")
    editor.add_turn(0, 3, project.speakers.add("W", consent="withheld").id)
    editor.suggest_turns([Interval.turn(0, 3, "1"), Interval.turn(3, 10, "2"), Interval.turn(10, 20, "1")])
    editor.suggest_turns([Interval.turn(0, 3, "1"), Interval.turn(3, 20, "2")])
    (tmp_path / "a.rttm").write_text("SPEAKER a 1 3 7 <NA> <NA> B <NA>\n")
    import_labels(project, 1, tmp_path / "a.rttm")
    assert exported_clips(project, tmp_path) == [(3, 10)]
    Corrections(project).write_manifest(open_corpus(project), tmp_path / "corrected.csv")
    assert [(c.start, c.end) for c in open_corpus(tmp_path / "corrected.csv").clips] == [(3, 10)]
    editor.suggest_turns([])
    assert exported_clips(project, tmp_path) == [(3, 10), (10, 20)]


def test_a_turn_on_one_channel_does_not_release_the_other(project, tmp_path):
    caller, agent = (project.speakers.add(n, consent=c).id for n, c in (("A", "withheld"), ("B", "given")))
    path = sounds.save(tmp_path / "call.wav", sounds.silence(9), sounds.silence(9))
    editor = LabelEditor(project, project.recordings.add(path, speaker_id=caller).id)
    editor.add_turn(0, 9, agent, 1)
    editor.write(5, 8, "secret", 0)
    export_labels(project, 1, tmp_path / "out", "audacity")
    assert [interval.value for interval in read_intervals(tmp_path / "out")] == ["B"]
