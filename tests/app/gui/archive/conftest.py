import pytest

from tests import sounds
from tests.app.gui.archive.archivist import ODD, drop


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("archive") / "calls"
    english, spanish, russian = (sounds.speech(name, 6) for name in ("english", "spanish", "russian"))
    contents = {
        ODD: [spanish[:80_000]],
        "a/take.wav": [english[:70_000]],
        "b/take.wav": [english],
        "call2.wav": [russian[:60_000]],
        "call10.wav": [english, russian],
        "quiet.wav": [sounds.silence(2)],
    }
    for name, channels in contents.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        sounds.save(root / name, *channels)
    (root / "broken.wav").write_text("not a recording")
    (root / "notes.txt").write_text("not listed")
    return root


@pytest.fixture
def archive(window, folder, settle):
    view = drop(window, folder)
    settle(window)
    return view
