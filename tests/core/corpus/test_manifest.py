import csv
import io
import unicodedata

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lingoscope.corpus.corpus import BadRow, CorpusError
from lingoscope.corpus.layouts import read_corpus
from lingoscope.corpus.times import parse_seconds
from lingoscope.progress import Monitor
from lingoscope.segments import Clip
from lingoscope.tables import csv_text

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)

CLEAN = """path,language,speaker,gender,split,start,end
a/one.wav,en,José,male,train,0.5,1234.25
two.wav,de,ann,female,test,,
"""


@pytest.fixture
def read(tmp_path):
    def read(content, name="list.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_corpus(tmp_path / name, Monitor())

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "sep=;\n" + CLEAN.replace(",", ";").replace("0.5", "0,5").replace("1234.25", "1.234,25"),
        "Field recordings, 2024\n\n" + CLEAN.replace("\n", ",,\n,,,\n"),
        CLEAN.replace(",", " , ").replace("1234.25", "20:34.25"),
        CLEAN.replace("a/one", "a\\one").replace("1234.25", '"1,234.25"'),
        CLEAN.replace("path,language,speaker", "File name,LANG,Speaker ID").replace("start", "Start (s)"),
        CLEAN.replace(",en,", ",English,").replace(",de,ann,female,test,,", ",DEU,Ann ,F,Testing,NA,#N/A"),
        CLEAN.replace("two.wav", "# second visit\n" + CLEAN.split("\n")[0] + "\ntwo.wav") + "Total,,,,,,9\n",
    ],
    ids="clean excel old-mac utf-16 european title spaces windows headings spellings remarks".split(),  # noqa: SIM905
)
def test_manifests_as_people_save_them_read_like_a_clean_one(read, tmp_path, content):
    corpus = read(content)
    assert corpus.problems == ()
    assert corpus.clips == (
        Clip(tmp_path / "a/one.wav", "en", "josé", "male", "train", 0.5, 1234.25),
        Clip(tmp_path / "two.wav", "de", "ann", "female", "test"),
    )


def test_bad_rows_are_listed_by_line_and_the_rest_is_kept(read):
    corpus = read(
        "path,language,start,end\n\nok.wav,en\n,en\nb.wav,\nc.wav,en,soon,\nd.wav,en,5,2\ne.wav,en,1,5,2,5\n"
    )
    assert [clip.path.name for clip in corpus.clips] == ["ok.wav"]
    causes = ["4 has no path", "5 has no language", "6 has “soon”", "7 ends at 2 s", "8 has more cells"]
    for problem, cause in zip(corpus.problems, causes, strict=True):
        assert problem.startswith(f"list.csv line {cause}")


def test_a_time_that_could_be_read_two_ways_is_not_guessed(read):
    corpus = read('path,language,end\na.wav,en,"1,250"\nb.wav,en,3\n')
    assert "may mean 1.250 or 1250" in corpus.problems[0]
    assert read('path,language,end\na.wav,en,"1,250"\nb.wav,en,"3,5"\n').clips[0].end == 1.25
    assert read('path,language,end\na.wav,en,"1,250"\nb.wav,en,3.5\n').clips[0].end == 1250
    assert read("path;language;end\na.wav;en;1,250\n").clips[0].end == 1.25
    assert read("path;language;end\na.wav;en;1.250\n").clips[0].end == 1.25


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("path,speaker\na.wav,ann\n", "no “language” column"),
        ("a.wav,en\n", "no header row"),
        ("path,language\n", "no labelled recordings"),
        ("path,language,Language\na.wav,en,de\n", "two “language” columns"),
        ('path,language\na.wav,"en\nb.wav,de\nc.wav,de\n', "line 2 opens a quote"),
    ],
)
def test_an_unusable_manifest_is_refused_with_the_cause(read, content, cause):
    with pytest.raises(CorpusError, match=cause):
        read(content)


def test_our_own_csv_guard_is_undone(read):
    clip = read(csv_text([("path", "language", "speaker"), ("-1.wav", "en", "=ann")])).clips[0]
    assert (clip.path.name, clip.speaker) == ("-1.wav", "=ann")


def test_a_name_is_found_whichever_way_its_accents_are_stored(read, tmp_path):
    (tmp_path / unicodedata.normalize("NFD", "été.wav")).touch()
    assert read("path,language\nété.wav,fr\n".encode("utf-8-sig")).clips[0].path.exists()


def test_tags_stay_apart_and_min_nan_is_not_an_empty_cell(read):
    corpus = read("path,language\na.wav,EN_us\nb.wav,en-GB\nc.wav,zh-HK\nd.wav,nan\ne.wav, My  Dialect\n")
    assert corpus.languages == ("en-GB", "en-US", "my dialect", "nan", "yue")


@seeded
@given(
    rows=st.lists(
        st.tuples(
            st.text("abc,;|'\" é語", max_size=8).map(lambda stem: f"x{stem}.wav"),
            st.sampled_from(["en", "de", "yue"]),
            st.integers(0, 10**7),
        ),
        min_size=1,
        max_size=6,
    ),
    order=st.permutations(range(4)),
    separator=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_table_that_the_csv_module_writes_is_read_back(read, rows, order, separator, quoting, encoding):
    table = [("path", "language", "start", "note"), *((n, code, ms / 1000, "a\nb") for n, code, ms in rows)]
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([row[i] for i in order] for row in table)
    clips = read(text.getvalue().encode(encoding)).clips
    assert [(c.path.name, c.language, c.start) for c in clips] == [row[:3] for row in table[1:]]


@seeded
@given(st.text('ab,;"\n\r\t0.:-#\\/~\0é', max_size=60))
def test_any_text_gives_clips_or_a_message(read, body):
    try:
        corpus = read(("path,language,start,end\nok.wav,en\n" + body).encode("utf-8-sig"))
    except CorpusError as error:
        assert "list.csv" in str(error)
    else:
        assert corpus.clips[0].path.name == "ok.wav"
        assert all(
            clip.language and (clip.end is None or clip.end > (clip.start or 0)) for clip in corpus.clips
        )


@seeded
@given(st.integers(0, 10**8))
def test_every_spelling_of_a_time_is_the_same_time(milliseconds):
    seconds = milliseconds / 1000
    minutes, rest = divmod(milliseconds, 60_000)
    english = f"{seconds:,.3f}"
    for text, mark in (
        (english, "."),
        (english.translate({44: 46, 46: 44}), ","),
        (f"{seconds:.8E}", "."),
        (f"{seconds} s", "."),
        (f"{minutes // 60}:{minutes % 60:02}:{rest / 1000:06.3f}", None),
    ):
        assert parse_seconds(text, mark) == pytest.approx(seconds, abs=1e-6)


@pytest.mark.parametrize("text", ["inf", "1e999", "1_000", "1:75", "1.2.3", "9" * 100])
def test_what_is_not_a_time_is_refused(text):
    with pytest.raises(BadRow):
        parse_seconds(text)


def test_a_name_lost_to_an_older_encoding_says_how_to_save(read):
    corpus = read("path,language\na.wav,es\nniño.wav,es\n".encode("cp1252"))
    assert len(corpus.clips) == 1 and "line 3" in corpus.problems[0] and "CSV UTF-8" in corpus.problems[0]
