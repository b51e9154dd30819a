"""The plan of a guided session: timed takes by one speaker, each with a language and a prompt."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from lingoscope.errors import UsageError
from lingoscope.languages import canonical, display_name
from lingoscope.project.project import Project
from lingoscope.recording.prompts import Prompt, prompts_for
from lingoscope.recording.take import Take
from lingoscope.recording.wav import SoundFormat

TAKES, TAKE_SECONDS = 4, 12.5
SHORTEST_SECONDS, LONGEST_SECONDS = 1.0, 600.0
MOST_TAKES = 200

Style = Literal["both", "passages", "questions"]


@dataclass(frozen=True)
class Step:
    """One take. With no prompt, the speaker talks freely."""

    speaker_id: int
    language: str
    number: int
    seconds: float
    prompt: Prompt | None

    def begin(self, project: Project, sound: SoundFormat) -> Take:
        """The take, labelled in advance. Its name leaves the speaker out, as file names get shared."""
        return Take.begin(
            project,
            sound,
            name=f"{display_name(self.language)} {self.number}",
            speaker_id=self.speaker_id,
            language=self.language,
            note=self.prompt.text if self.prompt else "",
        )


def plan_session(
    project: Project,
    speaker_id: int | None,
    languages: Sequence[str],
    *,
    takes: int = TAKES,
    seconds: float = TAKE_SECONDS,
    style: Style = "both",
) -> list[Step]:
    """`takes` steps for each language. The languages take turns, so that a tiring voice or a moved
    microphone is not learnt as a difference between them. A speaker who returns gets the next prompts."""
    labels = list(dict.fromkeys(canonical(language) for language in languages if language.strip()))
    needs = {"a speaker": speaker_id is None, "at least two different languages": len(labels) < 2}
    if speaker_id is None or len(labels) < 2:
        raise UsageError(f"Choose {' and '.join(need for need, unmet in needs.items() if unmet)}.")
    if not 1 <= takes <= MOST_TAKES:
        raise UsageError(f"A session has 1 to {MOST_TAKES} takes for each language, not {takes}.")
    if not SHORTEST_SECONDS <= seconds <= LONGEST_SECONDS:
        raise UsageError(f"A take lasts {SHORTEST_SECONDS:g} to {LONGEST_SECONDS:g} s, not {seconds:g} s.")
    prompts = {label: _of_style(prompts_for(label, project.folder), style) for label in labels}
    earlier = _takes_so_far(project, speaker_id)
    steps = []
    for turn in range(takes):
        for label, own in prompts.items():
            index = earlier[label] + turn
            steps.append(Step(speaker_id, label, index + 1, seconds, own[index % len(own)] if own else None))
    return steps


def _takes_so_far(project: Project, speaker_id: int) -> Counter[str]:
    """The speaker's recordings that are all in one language."""
    summaries = project.labels.summaries()
    own = [r.id for r in project.recordings.all() if r.speaker_id == speaker_id and r.id in summaries]
    return Counter(
        next(iter(summaries[number].seconds)) for number in own if len(summaries[number].seconds) == 1
    )


def _of_style(prompts: list[Prompt], style: Style) -> list[Prompt]:
    wanted = [p for p in prompts if style == "both" or p.is_question == (style == "questions")]
    return wanted or prompts
