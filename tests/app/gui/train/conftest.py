import pytest

from tests.corpora import write_corpus


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("voices", numbered=False))


@pytest.fixture
def window(make_window, settle):
    made = make_window("train")
    settle(made)
    return made


@pytest.fixture
def train(window):
    return window.workspaces["train"]
