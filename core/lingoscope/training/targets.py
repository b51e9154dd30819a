"""What a model is to tell apart, and which clips must stay together when some are held out."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from lingoscope.errors import UsageError
from lingoscope.languages import canonical, display_name, tidy
from lingoscope.segments import Clip

TARGETS = ("language", "speaker", "gender")


def label_of(clip: Clip, target: str = "language") -> str | None:
    """The clip's language, speaker or gender, as a model's labels spell it."""
    if target not in TARGETS:
        raise UsageError(f"“{target}” is not a target. Choose from {', '.join(TARGETS)}.")
    return _spelled(getattr(clip, target) or "", target)


@lru_cache(maxsize=1 << 16)
def _spelled(value: str, target: str) -> str | None:
    return (canonical(value) if target == "language" else tidy(value)) or None


def by_label(clips: Iterable[Clip], target: str = "language") -> dict[str, list[Clip]]:
    """The clips that have a label, under it, in order of label."""
    groups = defaultdict(list)
    for clip in clips:
        if label := label_of(clip, target):
            groups[label].append(clip)
    return dict(sorted(groups.items()))


def group_of(clip: Clip, target: str = "language", recording: str | None = None) -> str:
    """The clip's speaker. Where that is unknown, or is the very label, its recording."""
    speaker = None if target == "speaker" else label_of(clip, "speaker")
    return f"speaker {speaker}" if speaker else f"recording {recording or clip.path}"


def label_name(label: str, target: str = "language") -> str:
    return display_name(label) if target == "language" else label


def label_names(labels: Sequence[str], target: str = "language", most: int = 6) -> str:
    """Labels for a sentence: "English, French and 3 more"."""
    names = [label_name(label, target) for label in labels]
    if len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
