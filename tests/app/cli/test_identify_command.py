import csv
import io
import json
import os
import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest
from python_calamine import CalamineWorkbook

from lingoscope.analysis import batch
from lingoscope_app.cli.commands import COMMANDS
from lingoscope_app.cli.main import main
from tests.sounds import save, silence, speech

COMMAND = [sys.executable, "-m", "lingoscope_app"]


@pytest.fixture
def archive(tmp_path):
    (tmp_path / "calls" / "old").mkdir(parents=True)
    save(tmp_path / "calls" / "a.wav", speech("french", 5))
    (tmp_path / "calls" / "b.wav").write_text("not audio")
    (tmp_path / "calls" / "notes.txt").write_text("left out")
    save(tmp_path / "calls" / "c.WAV", silence(2))
    save(tmp_path / "calls" / "old" / "d.wav", speech("russian", 5))
    return tmp_path / "calls"


def records(capsys):
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_folder_goes_on_past_a_bad_file(archive, capsys):
    assert main(["identify", str(archive), "--format", "jsonl"]) == 1
    found = records(capsys)
    assert [(r["status"], r["language"]) for r in found] == [
        ("ok", "fr"), ("error", None), ("no_speech", None), ("ok", "ru"),
    ]  # fmt: skip
    assert "b.wav is not audio" in found[1]["error"]
    assert found[0]["duration"] == 5
    assert found[0]["shares"] == {"fr": 1}
    assert set(found[0]["segments"][0]) == {"start", "end", "track", "channel", "language", "confidence"}


def test_candidates_are_limited_and_an_outsider_is_unsure(samples, capsys):
    assert (
        main(["identify", str(samples / "russian.flac"), "--languages", "EN-us, French", "--format", "jsonl"])
        == 0
    )
    (found,) = records(capsys)
    assert found["status"] == "unsure"
    assert set(found["scores"]) <= {"en", "fr"}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "at least one"),
        (["a.wav", "--languages", "Germn"], "Did you mean German"),
        (["a.wav", "--model", "x"], "neither"),
    ],
)
def test_wrong_call(words, message, capsys):
    assert main(["identify", *words]) == 2
    assert message in capsys.readouterr().err


def test_file_name_stays_text_in_csv(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    save(tmp_path / "=1+1.wav", speech("french", 4))
    main(["identify", "=1+1.wav", "--format", "csv"])
    (row,) = csv.DictReader(io.StringIO(capsys.readouterr().out))
    assert (row["path"], row["language"]) == ("'=1+1.wav", "fr")


def test_stopped_run_goes_on_where_it_stopped(archive, monkeypatch, capsys):
    main(["identify", str(archive / "a.wav"), "--format", "jsonl"])
    (first,) = records(capsys)
    analysed, analyse = [], batch.analyse
    monkeypatch.setattr(
        batch, "analyse", lambda path, **options: analysed.append(path) or analyse(path, **options)
    )
    main(["identify", str(archive), "--format", "jsonl"])
    assert records(capsys)[0] == first
    assert sorted(file.path.name for file in analysed) == ["c.WAV", "d.wav"]


def test_result_does_not_depend_on_the_batch(archive, capsys):
    main(["identify", str(archive), "--format", "jsonl", "--no-cache"])
    together = records(capsys)[-1]
    main(["identify", together["path"], "--format", "jsonl", "--no-cache"])
    assert records(capsys) == [together]


def test_files_from_standard_input_filtered_and_copied(archive, tmp_path):
    odd = os.fsdecode(bytes(tmp_path) + b"/caf\xe9.wav")
    shutil.copy(archive / "old" / "d.wav", odd)
    listed = os.fsencode(f"{archive / 'a.wav'}\r\n\n{odd}\n")
    words = ["identify", "--files-from", "-", "--only", "contains Russian", "--copy-to", tmp_path / "out"]
    done = subprocess.run([*COMMAND, *words], input=listed, capture_output=True, check=True)
    assert [line.split()[0] for line in done.stdout.splitlines()] == [b"language", b"Russian"]
    assert [path.parent.name for path in (tmp_path / "out").rglob("*.wav")] == ["Russian"]


def test_ctrl_c_stops_without_a_traceback(samples, tmp_path):
    long = save(tmp_path / "long.wav", np.tile(speech("french"), 100), subtype="PCM_U8")
    words = [*COMMAND, "identify", samples / "french.flac", long, "--format", "jsonl"]
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        signal.signal(signal.SIGINT, inherited)
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        rest, errors = process.communicate()
    assert (process.returncode, rest) == (130, "")
    assert [line for line in errors.splitlines() if not line.startswith("Identifying")] == ["Stopped."]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert f"usage: lingoscope {command}" in capsys.readouterr().out


def test_a_catalogue_is_the_same_in_every_format(archive, tmp_path):
    shutil.copy(archive / "a.wav", archive / "=1+1.wav")
    for suffix in ("xlsx", "csv", "jsonl"):
        assert (
            main(["identify", str(archive), "--languages", "en,fr,ru", "-o", str(tmp_path / f"c.{suffix}")])
            == 1
        )
    book = CalamineWorkbook.from_path(tmp_path / "c.xlsx")
    (head, *rows), times = (
        book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in ("Files", "Times")
    )
    files = [dict(zip(head, row, strict=True)) for row in rows]
    records = [json.loads(line) for line in (tmp_path / "c.jsonl").read_text().splitlines()]
    table = list(csv.DictReader((tmp_path / "c.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [row["path"] for row in files] == [record["path"] for record in records]
    assert (files[0]["path"], table[0]["path"], files[-1]["path"]) == ("=1+1.wav", "'=1+1.wav", "old/d.wav")
    assert files[0]["confidence"] == records[0]["confidence"] == float(table[0]["confidence"])
    assert [files[0][key] for key in ("model", "candidates", "decided_by")] == ["fast", "en; fr; ru", "model"]
    assert files[0]["iso639_3"] == {"en": "eng", "fr": "fra", "ru": "rus"}[files[0]["language"]]
    assert len(times) - 1 == sum(len(record["segments"]) for record in records)
    assert str(tmp_path) not in json.dumps(records)


def test_a_catalogue_that_was_edited_is_kept(archive, tmp_path):
    (tmp_path / "c.csv").write_text("path,language\na.wav,cy\n")
    assert [main(["identify", str(archive), "-o", str(tmp_path / name)]) for name in ("c.csv", "c.pdf")] == [
        2,
        2,
    ]
    assert (tmp_path / "c.csv").read_text().endswith("cy\n")
