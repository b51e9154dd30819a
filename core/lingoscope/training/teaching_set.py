"""Recordings of one language, gathered to teach it to a model."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from lingoscope.audio.formats import audio_files
from lingoscope.corpus.corpus import Corpus
from lingoscope.corpus.folders import folder_names
from lingoscope.corpus.recordings import Survey, survey
from lingoscope.languages import canonical
from lingoscope.progress import Monitor
from lingoscope.segments import Clip
from lingoscope.training.audit import Amount, amount

LEAST_SECONDS = 10
GOOD_SECONDS = 180
GOOD_SPEAKERS = 3


@dataclass(frozen=True)
class TeachingSet:
    """`corpus` has each sound once. `given` are the clips that came as files, not as labels."""

    corpus: Corpus
    amount: Amount
    survey: Survey
    given: frozenset[Clip]

    @property
    def enough(self) -> bool:
        return self.amount.seconds >= LEAST_SECONDS

    @property
    def fullness(self) -> float:
        return min(self.amount.seconds / GOOD_SECONDS, 1.0)

    @property
    def advice(self) -> str:
        seconds, clips, speakers = self.amount
        if not self.enough:
            return f"It takes at least {LEAST_SECONDS} seconds of speech, and about three minutes work well."
        if seconds < GOOD_SECONDS:
            return "That is enough to try. With three minutes or more, it will be recognised more surely."
        if clips == 1 or 0 < speakers < GOOD_SPEAKERS:
            return "That is long enough. Add other people too, or the model may learn the voice."
        return "That is a good amount. The more speakers and microphones it has, the better."


def collect(
    language: str,
    paths: Sequence[Path],
    labelled: Iterable[Clip],
    monitor: Monitor,
    *,
    left_out: Container[Path] = (),
) -> TeachingSet:
    """The `labelled` clips of a language, and files and folders that are wholly in it.

    A folder's subfolders are its speakers. A file that is also among the labelled clips counts only there,
    as those may leave out stretches in another language.
    """
    language = canonical(language)
    own = [clip for clip in labelled if clip.language == language and clip.path not in left_out]
    given = [clip for path in paths for clip in _clips(path, language, monitor) if clip.path not in left_out]
    found = survey([*own, *given], monitor)
    clips = [clip for clip in own if clip not in found.unreadable]
    heard = {found.recordings[clip.path].digest for clip in clips}
    for clip in given:
        if clip not in found.unreadable and (digest := found.recordings[clip.path].digest) not in heard:
            heard.add(digest)
            clips.append(clip)
    return TeachingSet(Corpus(Path(), "clips", tuple(clips)), amount(clips, found), found, frozenset(given))


def _clips(path: Path, language: str, monitor: Monitor) -> Iterator[Clip]:
    for file in audio_files(path) if path.is_dir() else [path]:
        monitor.check()
        yield Clip(file, language, next(iter(folder_names(file, path)), None))
