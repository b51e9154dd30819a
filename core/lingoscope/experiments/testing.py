"""Test clips as a trained model's own front end sees them."""

from collections.abc import Sequence

from lingoscope.errors import ModelError
from lingoscope.methods.model import Model
from lingoscope.methods.training_set import Example, Features, FrontEnd, TrainingSet
from lingoscope.progress import Monitor
from lingoscope.segments import Clip
from lingoscope.training.targets import label_of


def known_features(
    model: Model, front_end: FrontEnd, clips: Sequence[Clip], monitor: Monitor
) -> tuple[list[Features], int]:
    """The features of the clips whose label the model has, and their number, silent ones included."""
    labelled = [(clip, label_of(clip, model.info.target)) for clip in clips]
    known = [Example(c, model.labels.index(label), "") for c, label in labelled if label in model.labels]
    if not known:
        raise ModelError("No test clip has a label that the training clips have.")
    # With no labels to demand, the set does not mind that some have no clips.
    return TrainingSet((), known).features(front_end, monitor), len(known)
