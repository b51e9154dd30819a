import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lingoscope.errors import LingoscopeError, UsageError
from lingoscope.project.project import Project
from lingoscope.recording.guided import GuidedSession, SessionSettings, interrupted_speaker
from lingoscope.recording.prompts import install_prompts, prompts_for, read_prompts, remove_prompts
from lingoscope.recording.wav import SoundFormat

SCRIPTS = dict.fromkeys(["en", "fr", "de", "es", "vi"], "LATIN") | {
    "fa": "ARABIC",
    "ja": "HIRAGANA",
    "ko": "HANGUL",
    "zh": "CJK",
    "ta": "TAMIL",
}
ANA, BEN = 1, 2
OWN = ["Přečtěte, prosím; tuto větu.", "שלום, מה שלומך?"]


def plan_session(project, speaker, languages, **options):
    return GuidedSession(project, speaker, SessionSettings(tuple(languages), **options)).steps


def record(session):
    take = session.step.begin(session.project, SoundFormat())
    take.append(np.zeros((9600, 1)))
    take.finish()
    session.advance(take.keep())


@pytest.fixture
def project(tmp_path):
    made = Project.create(tmp_path / "project")
    assert [made.speakers.add(name).id for name in ("Ana", "Ben")] == [ANA, BEN]
    return made


@pytest.mark.parametrize(("language", "script"), SCRIPTS.items())
def test_built_in_prompts_are_passages_and_questions_in_their_own_script(tmp_path, language, script):
    prompts = prompts_for(language, tmp_path)
    assert [prompt.is_question for prompt in prompts] == [False, True] * 4
    for prompt in prompts:
        assert prompt.model_written
        assert prompt.right_to_left == (language == "fa")
        assert any(unicodedata.name(character).startswith(script) for character in prompt.text)


def test_languages_take_turns_and_a_returning_speaker_gets_new_prompts(project):
    steps = plan_session(project, ANA, ["English", "es-MX", "EN", "Welsh"], takes=2)
    assert [step.language for step in steps] == ["en", "es-MX", "cy"] * 2
    assert [step.prompt is None for step in steps] == [False, False, True] * 2
    assert {step.seconds for step in steps} == {12.5}
    take = steps[0].begin(project, SoundFormat())
    take.append(np.zeros((9600, 1)))
    take.finish()
    assert take.keep().name == "English 1"
    assert [(clip.language, clip.speaker) for clip in project.clips()] == [("en", "Ana")]
    assert plan_session(project, ANA, ["en", "es"])[0].prompt == steps[3].prompt
    assert plan_session(project, BEN, ["en", "es"])[0].prompt == steps[0].prompt


def test_a_session_resumes_with_its_own_prompts_until_its_last_take(project):
    session = GuidedSession(project, ANA, SessionSettings(("en", "Upper Valley"), takes=2, seconds=5))
    assert GuidedSession.resumed(project, ANA) is interrupted_speaker(project) is None
    record(session)
    session.advance()
    assert (interrupted_speaker(project), GuidedSession.resumed(project, BEN)) == (ANA, None)
    again = GuidedSession.resumed(project, ANA)
    assert (again.steps, again.settings, again.position) == (session.steps, session.settings, 2)
    assert again.last_take.name == "English 1"
    record(again)
    record(again)
    assert [r.name for r in project.recordings.all()] == ["English 1", "English 2", "Upper valley 2"]
    assert again.step is GuidedSession.resumed(project, ANA) is None


@pytest.mark.parametrize("damage", ["", "[]", '{"settings": {"languages": [1]}, "earlier": {}}'])
def test_a_damaged_record_of_progress_does_not_block_the_speaker(project, damage):
    record(GuidedSession(project, ANA, SessionSettings(("en",))))
    (project.folder / "sessions" / f"{ANA}.json").write_text(damage)
    assert GuidedSession.resumed(project, ANA) is None


@pytest.mark.parametrize("style", ["passages", "questions"])
def test_one_kind_of_prompt_can_be_chosen(project, style):
    steps = plan_session(project, ANA, ["ja", "fa"], takes=6, style=style)
    assert {step.prompt.is_question for step in steps} == {style == "questions"}


@pytest.mark.parametrize(
    ("speaker", "languages", "options", "cause"),
    [
        (None, ["en", "es"], {}, "speaker"),
        (ANA, [" "], {}, "one or more languages"),
        (ANA, ["en", "es"], {"takes": 0}, "1 to 200"),
        (ANA, ["en", "es"], {"seconds": float("nan")}, "lasts"),
    ],
)
def test_an_impossible_session_is_refused(project, speaker, languages, options, cause):
    with pytest.raises(UsageError, match=cause):
        plan_session(project, speaker, languages, **options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_own_prompts_replace_the_built_in_ones_however_they_were_saved(tmp_path, encoding, ending):
    (tmp_path / "own.txt").write_bytes(ending.join(["# mine", OWN[0], "", f" {OWN[1]} "]).encode(encoding))
    install_prompts(tmp_path / "own.txt", "en", tmp_path)
    prompts = prompts_for("en", tmp_path)
    assert [(p.text, p.is_question, p.right_to_left, p.model_written) for p in prompts] == [
        (OWN[0], False, False, False),
        (OWN[1], True, True, False),
    ]
    remove_prompts("en", tmp_path)
    assert prompts_for("en", tmp_path)[0].model_written


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"# nothing\n\n", "no prompts"), (b"{\\rtf1 hello}", "plain text"), (b"word " * 500, "longer than")],
)
def test_unusable_prompt_files_are_refused(tmp_path, content, cause):
    (tmp_path / "own.txt").write_bytes(content)
    with pytest.raises(LingoscopeError, match=cause):
        read_prompts(tmp_path / "own.txt")


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.text(st.characters(categories=["L", "Nd"]), min_size=1), min_size=1, max_size=5))
def test_prompts_in_any_script_come_back(tmp_path_factory, lines):
    folder = tmp_path_factory.mktemp("prompts")
    (folder / "own.txt").write_text("\n".join(lines), encoding="utf-8-sig")
    install_prompts(folder / "own.txt", "../own label", folder)
    found = [prompt.text for prompt in prompts_for("../own label", folder)]
    assert found == [unicodedata.normalize("NFC", line) for line in lines]
