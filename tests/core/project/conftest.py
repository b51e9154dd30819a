import pytest

from lingoscope.project.editing import LabelEditor
from lingoscope.project.project import Project


@pytest.fixture
def project(tmp_path):
    return Project.create(tmp_path / "Field work #1")


@pytest.fixture
def editor(project, samples):
    """On 26.9 s of real speech."""
    return LabelEditor(project, project.recordings.add(samples / "english-then-spanish.flac").id)
