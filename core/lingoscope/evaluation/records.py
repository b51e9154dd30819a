"""What an evaluation keeps of each clip. Every figure is derived from these, so labels can change later."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from lingoscope.decision.result import Status
from lingoscope.segments import Clip, Segment
from lingoscope.training.overlap import Overlap


class Outcome(NamedTuple):
    """One model's answer on one clip.

    `given` is the clip's language before any correction. `timeline` is what the model found within a
    clip that has times, when it heard the recording around that clip too. `fold` numbers the
    cross-validation model that answered.
    """

    clip: Clip
    given: str
    status: Status
    guess: str | None
    speech_seconds: float
    trained_on: Overlap = None
    fold: int | None = None
    timeline: tuple[Segment, ...] | None = None
    shortlist: tuple[str, ...] = ()


@dataclass(frozen=True)
class Basis:
    """Where the clips came from. `skipped` has a sentence for each row that could not be read, and
    `left_out` one for each kind of readable clip that could not be used."""

    corpus: Path
    name: str
    split: str
    folds: int | None = None
    skipped: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()

    def place(self, clip: Clip) -> str:
        """A clip in a few words that give away nothing of the folders around the corpus."""
        home = next(
            (folder for folder in (self.corpus, self.corpus.parent) if clip.path.is_relative_to(folder)), None
        )
        words = [clip.path.relative_to(home).as_posix() if home else "/".join(clip.path.parts[-2:])]
        return " ".join(filter(None, [*words, stretch_text(clip)]))

    def shortened(self, message: str) -> str:
        """A message without the path of the corpus's folder."""
        for folder in (self.corpus, self.corpus.parent):
            message = message.replace(f"{folder}{os.sep}", "")
        return message

    def __str__(self) -> str:
        rows = "all rows" if self.split == "all" else f"{self.split} split"
        folds = f"{self.folds}-fold cross-validation" if self.folds else ""
        return ", ".join(filter(None, [self.name, rows, folds]))


def stretch_text(clip: Clip) -> str:
    """Such as `12.5–16.0 s`. Empty for a whole recording."""
    end = "end" if clip.end is None else f"{clip.end:.1f} s"
    times = f"{clip.start or 0:.1f}–{end}" if clip.start or clip.end else ""
    return ", ".join(filter(None, [times, "" if clip.channel is None else f"channel {clip.channel + 1}"]))
