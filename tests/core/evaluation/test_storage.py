from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lingoscope.evaluation import storage
from lingoscope.evaluation.study import Study
from lingoscope.project.project import Project
from lingoscope.segments import Clip, Segment
from tests.studies import BASIS, answered

TEXT = st.text(min_size=1, max_size=6)
TIMES = st.none() | st.floats(0, 1e5)
CLIPS = st.builds(
    Clip,
    st.text("aé字 \udcff", min_size=1).map(BASIS.corpus.joinpath),
    TEXT,
    st.none() | TEXT,
    start=TIMES,
    end=TIMES,
    channel=st.none() | st.integers(0, 7),
)
TIMELINES = st.none() | st.lists(st.builds(Segment, st.floats(0, 9), st.floats(0, 9), TEXT), max_size=2).map(
    tuple
)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return Project.create(tmp_path_factory.mktemp("project"))


@settings(derandomize=True, max_examples=30, deadline=None, database=None)
@given(st.lists(CLIPS, min_size=1, max_size=4), TEXT, TIMELINES)
def test_a_stored_study_comes_back_the_same(project, clips, name, timeline):
    one = answered(clips, ["en", name], np.random.default_rng(0).normal(size=(len(clips), 2)), name)
    one = replace(one, outcomes=tuple(outcome._replace(timeline=timeline) for outcome in one.outcomes))
    (back,) = storage.load(
        project, storage.store(project, Study((replace(one, training=one),))).id
    ).evaluations
    for part in (back, back.training):
        assert (part.model, part.basis, part.candidates, part.outcomes) == (
            name,
            BASIS,
            one.candidates,
            one.outcomes,
        )
        assert np.array_equal(part.log_scores, one.log_scores)
