"""What a model is to tell apart, and which clips must stay together when some are held out."""

from collections.abc import Sequence

from lingoscope.errors import UsageError
from lingoscope.languages import canonical, display_name, tidy
from lingoscope.segments import Clip

TARGETS = ("language", "speaker", "gender")


def label_of(clip: Clip, target: str = "language") -> str | None:
    """The clip's language, speaker or gender, as a model's labels spell it."""
    if target not in TARGETS:
        raise UsageError(f"“{target}” is not a target. Choose from {', '.join(TARGETS)}.")
    value: str = getattr(clip, target) or ""
    return (canonical(value) if target == "language" else tidy(value)) or None


def group_of(clip: Clip, target: str = "language", recording: str | None = None) -> str:
    """The clip's speaker. Where that is unknown, or is the very label, its recording."""
    speaker = None if target == "speaker" else label_of(clip, "speaker")
    return f"speaker {speaker}" if speaker else f"recording {recording or clip.path}"


def label_names(labels: Sequence[str], target: str = "language", most: int = 6) -> str:
    """Labels for a sentence: "English, French and 3 more"."""
    names = [display_name(label) if target == "language" else label for label in labels]
    if len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
