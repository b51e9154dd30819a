"""A trained model's data and held-out score in words, for the terminal and the window alike."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from lingoscope.training.targets import label_names
from lingoscope.wording import counted, duration_text

if TYPE_CHECKING:
    from lingoscope.methods.model_file import ModelInfo


def amount_text(seconds: float, clips: int, speakers: int) -> str:
    """Such as "41.2 min, 480 clips, 96 speakers"."""
    voices = [counted(speakers, "speaker")] if speakers else []
    return ", ".join([duration_text(seconds), counted(clips, "clip"), *voices])


def settings_text(settings: Mapping[str, object], separator: str = " ") -> str:
    """As `--set` takes them."""
    spelled = {
        name: ("no", "yes")[value] if isinstance(value, bool) else value for name, value in settings.items()
    }
    return separator.join(f"{name}={value}" for name, value in spelled.items())


def data_text(info: "ModelInfo") -> str:
    """What the model was trained on. Empty where its file does not say."""
    try:
        data = info.details["data"]
        amounts = amount_text(data["seconds"], data["clips"], data["speakers"])
        return f"{data['corpus']}: {amounts}" if data.get("corpus") else amounts
    except (KeyError, TypeError, ValueError):  # details are free-form, and files come from other people
        return ""


def held_out_accuracy(info: "ModelInfo") -> float | None:
    accuracy = info.details.get("held_out_accuracy")
    return accuracy if isinstance(accuracy, int | float) else None


def label_amounts(info: "ModelInfo") -> dict[str, str]:
    """How much of each label the model was trained on, where its file says."""
    try:
        return {label: amount_text(**amount) for label, amount in info.details["data"]["labels"].items()}
    except (KeyError, TypeError, ValueError, AttributeError):
        return {}


def _loss_text(info: "ModelInfo") -> str:
    """What teaching took from the languages that the model knew before."""
    lost, most = info.details.get("others_lost"), info.details.get("others_lost_most")
    if not isinstance(lost, int | float):
        return " The languages that it knew before were not tested." * ("extends" in info.details)
    losers = (
        f", above all {label_names(list(map(str, most)), 'language')}"
        if isinstance(most, list) and most
        else ""
    )
    return f" The languages that it knew before lost {100 * lost:.1f} points{losers}."


def held_out_text(info: "ModelInfo") -> str:
    """The held-out score with what it shows and does not show."""
    accuracy, clips = held_out_accuracy(info), info.details.get("held_out_clips")
    if accuracy is None or not isinstance(clips, int):
        return "There is no held-out score: that takes at least two recordings of each label." + _loss_text(
            info
        )
    data = info.details.get("data")
    data = data if isinstance(data, dict) else {}
    score = f"{accuracy:.0%} right on {counted(clips, 'clip')} of held-out"
    others = _loss_text(info)
    if data.get("held_out_by") == "speaker":
        return f"{score} speakers.{others}"
    caveat = "" if info.target == "speaker" else " Expect less on new voices."
    if isinstance(alone := data.get("one_recording"), list) and alone:
        caveat += f" There is only one recording of {label_names(list(map(str, alone)), info.target)}."
    return f"{score} recordings.{caveat}{others}"
