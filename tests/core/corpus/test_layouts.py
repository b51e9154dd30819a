import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lingoscope.corpus.corpus import CorpusError, select
from lingoscope.corpus.layouts import read_corpus
from lingoscope.errors import Cancelled, UsageError
from lingoscope.progress import Monitor
from lingoscope.segments import Clip


@pytest.fixture
def read(tmp_path):
    """Lay out files, given as names or as {name: text}, and read the corpus at `at`."""

    def read(*names, texts=None, at=""):
        for name, text in (dict.fromkeys(names, "") | (texts or {})).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text.encode())
        return read_corpus(tmp_path / at, Monitor())

    return read


def facts(corpus, *fields):
    return [(clip.path.name, *(getattr(clip, field) for field in fields)) for clip in corpus.clips]


def test_folders_name_language_speaker_and_split(read):
    corpus = read(
        "English/1.WAV",
        "English/._1.wav",
        "English/notes.txt",
        "de/Ann/day 1/2.mp3",
        "fr/audio/3.flac",
        "it/test/bo/4.wav",
        "train/es/cy/5.wav",
        "stray.wav",
    )
    assert facts(corpus, "language", "speaker", "split") == [
        ("1.WAV", "en", None, None),
        ("2.mp3", "de", "ann", None),
        ("3.flac", "fr", None, None),
        ("4.wav", "it", "bo", "test"),
        ("5.wav", "es", "cy", "train"),
    ]
    assert ["stray.wav is not inside a folder" in problem for problem in corpus.problems] == [True]


def test_a_folder_with_a_manifest_is_that_manifest(read):
    corpus = read("en/1.wav", texts={"Manifest.CSV": "path,language\nen/1.wav,cy\n"})
    assert (corpus.layout, corpus.languages) == ("manifest", ("cy",))


@pytest.mark.parametrize("at", ["", "cv", "cv/zh-HK"])
def test_common_voice_is_read_by_column_name_with_no_quoting(read, at):
    texts = {
        "cv/zh-HK/train.tsv": "client_id\tpath\tsentence\tgender\n"
        'A1\t1.mp3\t"open\u2028\tmale_masculine\nB2\t2.mp3\tx\t\n',
        "cv/zh-HK/test.tsv": "client_id\tsentence_id\tpath\tlocale\nC3\t9\t3.mp3\tzh-HK\nD4\t9\t\tzh-HK\n",
        "cv/zh-HK/validated.tsv": "client_id\tpath\nA1\t1.mp3\n",
    }
    corpus = read("cv/zh-HK/clips/1.mp3", texts=texts, at=at)
    assert facts(corpus, "language", "speaker", "gender", "split") == [
        ("1.mp3", "yue", "a1", "male", "train"),
        ("2.mp3", "yue", "b2", None, "train"),
        ("3.mp3", "yue", "c3", None, "test"),
    ]
    assert corpus.clips[0].path.exists()
    assert corpus.problems[0].endswith("line 3 has no path.")


@pytest.mark.parametrize("at", ["", "de/validated.tsv"])
def test_common_voice_with_only_its_validated_table(read, at):
    corpus = read("de/clips/1.mp3", texts={"de/validated.tsv": "client_id\tpath\nA\t1.mp3\n"}, at=at)
    assert facts(corpus, "language", "split") == [("1.mp3", "de", None)]


def test_fleurs_keeps_its_splits(read):
    row = '12\t{}.wav\t"Raw\traw\tr a w\t9600\t{}\n'.format
    texts = {
        "data/cmn_hans_cn/train.tsv": row(1, "FEMALE"),
        "data/es_419/test.tsv": row(2, "MALE"),
        "data/es_419/dev.tsv": row(3, "MALE"),
    }
    corpus = read("data/cmn_hans_cn/audio/train/1.wav", "data/es_419/audio/test/2.wav", texts=texts)
    assert facts(corpus, "language", "speaker", "gender", "split") == [
        ("1.wav", "zh", None, "female", "train"),
        ("2.wav", "es", None, "male", "test"),
    ]
    assert all(clip.path.exists() for clip in corpus.clips)
    assert "unpack" in corpus.problems[0]


def test_a_manifest_for_each_split(read):
    texts = {"train.csv": "path,language\nen/1.wav,cy\n", "Test.tsv": "language\tpath\ncy\ten/2.wav\n"}
    corpus = read("en/1.wav", "en/2.wav", texts=texts)
    assert facts(corpus, "language", "split") == [("1.wav", "cy", "train"), ("2.wav", "cy", "test")]


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\t", ";"),
        lambda text: "Checked in May\n\n" + text.replace("client_id", "Client ID"),
        lambda text: '"' + text.replace("\t", '","').replace("\n", '"\r\n"')[:-1],
        lambda text: text.replace("\n", "\t\n"),
    ],
    ids=["semicolons", "title", "quoted", "trailing"],
)
def test_published_tables_saved_again_keep_their_speakers_and_genders(read, resave):
    texts = {
        "c/de/train.tsv": resave("client_id\tpath\tgender\nA\t1.mp3\tmale\n"),
        "f/de_de/train.tsv": resave("7\t1.wav\tGut.\t9600\tMALE\n"),
    }
    voice, fleurs = (read("c/de/clips/1.mp3", "f/de_de/audio/train/1.wav", texts=texts, at=at) for at in "cf")
    assert facts(voice, "language", "speaker", "gender", "split") == [("1.mp3", "de", "a", "male", "train")]
    assert facts(fleurs, "language", "gender", "split") == [("1.wav", "de", "male", "train")]


def test_kaldi_segments_speakers_and_paths_from_the_recipe_folder(read):
    texts = {
        "data/train/wav.scp": "r1 audio/my call.wav\nr2 /opt/sph2pipe -f wav -p -c 2 audio/b.sph |\n",
        "data/train/segments": "u1 r1 0.5 2\nu2 r1 2 -1\nu3 r2 0 4\nu4 r9 0 1\nu5 r1 3 4\n",
        "data/train/utt2lang": "u1 english\nu2\tes\nu3 en\nu4 en\n",
        "data/train/utt2spk": "u1 ann\nu2 ann\nu3 u3\n",
        "data/train/spk2gender": "ann f\n",
    }
    corpus = read("audio/my call.wav", "audio/b.sph", texts=texts)
    assert facts(corpus, "language", "speaker", "gender", "split", "start", "end", "channel") == [
        ("my call.wav", "en", "ann", "female", "train", 0.5, 2, None),
        ("my call.wav", "es", "ann", "female", "train", 2, None, None),
        ("b.sph", "en", None, None, "train", 0, 4, 1),
    ]
    assert all(clip.path.exists() for clip in corpus.clips)
    assert [problem.split(" has ")[-1] for problem in corpus.problems] == [
        "no recording in wav.scp.",
        "no language.",
    ]


def test_a_kaldi_command_is_never_run(read, tmp_path):
    texts = {"wav.scp": f"a touch {tmp_path / 'ran'} |\nb b.wav\n", "utt2lang": "a en\nb en\n"}
    corpus = read(texts=texts)
    assert facts(corpus) == [("b.wav",)]
    assert "commands are never run" in corpus.problems[0]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "names",
    [
        ("calls/farsi/07/fa070nlg.wav", "calls/korean/07/ko070nlg.wav"),
        ("speech/farsi/07/FAcall-70-G.nlang.wav", "speech/korean/07/KOcall-70-G.story-bt.wav"),
    ],
)
def test_an_ogi_speaker_is_a_language_and_a_call(read, names):
    corpus = read(*names)
    assert corpus.layout == "OGI"
    assert [fact[1:] for fact in facts(corpus, "language", "speaker")] == [
        ("fa", "farsi-70"),
        ("ko", "korean-70"),
    ]


@settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.text('ur12 \t\n\r|.-"', max_size=40))
def test_damaged_lines_never_cost_the_good_rows(read, noise):
    texts = {
        "k/wav.scp": f"ok a.wav\n{noise}",
        "k/utt2lang": f"ok en\n{noise}",
        "k/segments": f"ok ok 0 1\n{noise}",
        "c/en/train.tsv": f"client_id\tpath\nA\ta.wav\n{noise}",
        "f/en_us/train.tsv": f"1\ta.wav\n{noise}",
    }
    for at in "kcf":
        corpus = read("c/en/clips/a.wav", "f/en_us/audio/train/a.wav", texts=texts, at=at)
        assert facts(corpus, "language")[0] == ("a.wav", "en")


@pytest.mark.parametrize(
    ("at", "cause"), [("gone", "does not exist"), ("a.wav", "single recording"), ("k", "no utt2lang")]
)
def test_what_is_no_corpus_is_refused_with_the_cause(read, at, cause):
    with pytest.raises(CorpusError, match=cause):
        read("a.wav", "k/wav.scp", at=at)


def test_reading_can_be_cancelled(read, tmp_path):
    read("en/1.wav")
    monitor = Monitor()
    monitor.cancel()
    with pytest.raises(Cancelled):
        read_corpus(tmp_path, monitor)


def test_selecting_splits_and_languages(tmp_path):
    rows = [
        ("en-US", "train"),
        ("en-GB", "train"),
        ("de", "train"),
        ("de", "test"),
        ("de", "dev"),
        ("de", None),
    ]
    clips = [Clip(tmp_path, language, split=split) for language, split in rows]
    warnings = []
    assert select(clips, monitor=Monitor(on_warning=warnings.append)) == clips[:3]
    assert warnings == ["Left out 1 clip with no split."]
    assert select(clips, default="test") == [clips[3]]
    assert select(clips, split="Test, validation") == clips[3:5]
    assert select(clips, split="all", languages="English") == clips[:2]
    assert select(clips[5:], default="test") == clips[5:]
    with pytest.raises(UsageError, match="Choose from: dev, test, train, all"):
        select(clips, split="eval")


def test_kaldi_segments_name_their_channel(read):
    texts = {"wav.scp": "c c.wav", "utt2lang": "a fr\nb ru", "segments": "a c 0 6 0\nb c 0 6 1"}
    assert facts(read(texts=texts), "language", "channel") == [("c.wav", "fr", 0), ("c.wav", "ru", 1)]


@pytest.mark.parametrize("at", ["", "sps-3.0-ady", "sps-3.0-ady/ss-corpus-ady.tsv"])
def test_common_voice_spontaneous_speech(read, tmp_path, at):
    table = (
        'client_id\taudio_file\tduration_ms\tprompt\tlanguage\tsplit\nx\t1.mp3\t30\t"Why\tCircassian\tdev\n'
    )
    corpus = read("sps-3.0-ady/audios/1.mp3", texts={"sps-3.0-ady/ss-corpus-ady.tsv": table}, at=at)
    assert corpus.clips == (Clip(tmp_path / "sps-3.0-ady/audios/1.mp3", "ady", "x", split="dev"),)


@pytest.mark.parametrize(
    "texts",
    [
        {"metadata.csv": "file_name,language\ndata/test/b.wav,fr\ndata/train/a.wav,en\n"},
        {
            "data/train/metadata.jsonl": '{"file_name": "a.wav", "language": "en"}',
            "data/test/metadata.csv": "file_name,label\nb.wav,fr",
        },
    ],
)
def test_hugging_face_audio_folders(read, texts):
    corpus = read("data/train/a.wav", "data/test/b.wav", texts=texts)
    assert facts(corpus, "language", "split") == [("b.wav", "fr", "test"), ("a.wav", "en", "train")]
    assert all(clip.path.exists() for clip in corpus.clips)


def test_metadata_with_no_languages_leaves_them_to_the_folders(read):
    corpus = read("en/a.wav", texts={"metadata.csv": "file_name,text\nen/a.wav,Hello"})
    assert facts(corpus, "language") == [("a.wav", "en")]
