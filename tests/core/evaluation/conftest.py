import pytest

import lingoscope
from tests.studies import TINY, cut_corpus


@pytest.fixture(scope="session")
def manifest(tmp_path_factory):
    return cut_corpus(tmp_path_factory.mktemp("corpus"))


@pytest.fixture(scope="session")
def gmm(manifest):
    return lingoscope.train(manifest, method="gmm", settings=TINY)


@pytest.fixture(autouse=True)
def no_png(monkeypatch):
    """A PNG holds what its SVG does, and takes as long again. The command's tests draw them."""
    monkeypatch.setattr("lingoscope.evaluation.export.PICTURE_SUFFIXES", (".svg",))
