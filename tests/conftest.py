"""Fixtures for every test: private folders, and the speech that tests may use."""

import csv
import os
from pathlib import Path

import pytest

from lingoscope.locations import encoder_folder
from lingoscope_resources import RESOURCES

# Encoders are large, so tests share the user's own. Everything else is private to each test.
os.environ["LINGOSCOPE_ENCODERS"] = str(encoder_folder())
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(scope="session", autouse=True)
def session_folders(tmp_path_factory):
    """Keeps fixtures of wider scope out of the user's folders too."""
    with pytest.MonkeyPatch.context() as patch:
        _make_private(patch, tmp_path_factory.mktemp("home"))
        yield


@pytest.fixture(autouse=True)
def private_folders(tmp_path_factory, monkeypatch):
    _make_private(monkeypatch, tmp_path_factory.mktemp("home"))


def _make_private(patch, home):
    for variable in ("LINGOSCOPE_DATA", "LINGOSCOPE_CACHE", "XDG_CONFIG_HOME", "XDG_STATE_HOME"):
        patch.setenv(variable, str(home / variable.lower()))


@pytest.fixture(scope="session")
def samples():
    """The folder of bundled real speech: english.flac, spanish.flac (one speaker), french.flac and more."""
    return RESOURCES / "samples"


@pytest.fixture(scope="session")
def speech_folder():
    """The folder with commonvoice/, fleurs/ and telephone/, each with a manifest.csv."""
    if not os.environ.get("LINGOSCOPE_SPEECH"):
        pytest.skip("set LINGOSCOPE_SPEECH to a folder of speech corpora (see docs/development.md)")
    return Path(os.environ["LINGOSCOPE_SPEECH"]).resolve()


@pytest.fixture(scope="session")
def speech_rows(speech_folder):
    """speech_rows("commonvoice", split="test", language="de") gives manifest rows with absolute paths."""

    def rows(corpus, **wanted):
        with (speech_folder / corpus / "manifest.csv").open(encoding="utf-8") as file:
            found = [row for row in csv.DictReader(file) if wanted.items() <= row.items()]
        return [row | {"path": speech_folder / corpus / row["path"]} for row in found]

    return rows
