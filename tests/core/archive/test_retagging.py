"""Tagged copies, read back by FFmpeg's own programs."""

import json
import shutil
import subprocess

import pytest

from lingoscope.archive.retagging import write_tagged_copy
from lingoscope.errors import LingoscopeError
from lingoscope.progress import Monitor

pytestmark = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")
TONE = ["-f", "lavfi", "-i", "sine=d=1"]


def run(program, *words):
    return subprocess.check_output([program, "-v", "error", *map(str, words)], text=True)


def decoded(path):
    return run("ffmpeg", "-i", path, "-map", "0:a", "-map", "0:v?", "-f", "streamhash", "-")


def probe(path):
    return json.loads(run("ffprobe", "-show_streams", "-show_format", "-show_chapters", "-of", "json", path))


@pytest.mark.parametrize(("suffix", "code"), [(".mkv", "ger"), (".mp4", "deu"), (".ts", "ger")])
def test_only_the_tag_of_a_film_changes(tmp_path, suffix, code):
    film, copy, chapters = tmp_path / f"a{suffix}", tmp_path / "out" / f"a{suffix}", tmp_path / "chapters.txt"
    chapters.write_text(";FFMETADATA1\ntitle=Film\n[CHAPTER]\nTIMEBASE=1/10\nSTART=0\nEND=9\ntitle=One\n")
    sources = ["-i", chapters, "-f", "lavfi", "-i", "testsrc=s=64x64:r=10:d=1", *TONE]
    streams = "-map 1 -map 2 -map 2 -c:v libx264 -c:a aac -metadata:s:a language=eng -map_metadata 0"
    run(
        "ffmpeg",
        *sources,
        *streams.split(),
        "-aspect",
        "16:9",
        "-disposition:a:0",
        "0",
        "-disposition:a:1",
        "default",
        film,
    )
    write_tagged_copy(film, copy, {1: "de"}, Monitor())
    before, after = probe(film), probe(copy)
    assert [stream["tags"]["language"] for stream in after["streams"][1:3]] == ["eng", code]
    assert decoded(copy) == decoded(film)
    for fact in ("disposition", "display_aspect_ratio", "codec_tag"):
        assert [s.get(fact) for s in after["streams"]] == [s.get(fact) for s in before["streams"]]
    assert [c["tags"] for c in after["chapters"]] == [c["tags"] for c in before["chapters"]]


@pytest.mark.parametrize("suffix", [".mp3", ".opus", ".wav"])
def test_a_sound_file_keeps_its_sound_and_title(tmp_path, suffix):
    source, copy = tmp_path / f"a{suffix}", tmp_path / f"b{suffix}"
    run("ffmpeg", *TONE, "-metadata", "title=Side A", source)
    write_tagged_copy(source, copy, {0: "mdw"}, Monitor())
    facts = probe(copy)
    tags = facts["streams"][0].get("tags", {}) | facts["format"].get("tags", {})
    assert (tags["language"], tags["title"]) == ("mdw", "Side A")
    assert decoded(copy) == decoded(source)


def test_a_matroska_track_with_no_tag_gets_one(tmp_path):
    run("ffmpeg", *TONE, source := tmp_path / "a.mka")
    tag = b"\x22\xb5\x9c\x83und"
    assert tag in source.read_bytes()
    source.write_bytes(source.read_bytes().replace(tag, b"\xec\x85" + bytes(5)))
    write_tagged_copy(source, tmp_path / "b.mka", {0: "cy"}, Monitor())
    assert probe(tmp_path / "b.mka")["streams"][0]["tags"]["language"] == "wel"
    assert decoded(tmp_path / "b.mka") == decoded(source)


def test_what_cannot_be_tagged_leaves_no_copy(tmp_path):
    for name, track, why in (("a.aiff", 0, "cannot be written"), ("a.mov", 1, "no place for the tag")):
        run("ffmpeg", *TONE, tmp_path / name)
        with pytest.raises(LingoscopeError, match=why):
            write_tagged_copy(tmp_path / name, tmp_path / "out" / name, {track: "mdw"}, Monitor())
    assert not list(tmp_path.glob("out/*"))
