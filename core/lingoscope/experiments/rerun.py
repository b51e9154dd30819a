"""Both papers' experiments on one corpus."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from lingoscope.corpus.corpus import select, splits_of
from lingoscope.corpus.recordings import Survey, survey
from lingoscope.errors import LingoscopeError, UsageError
from lingoscope.evaluation.cross_validation import deal
from lingoscope.experiments import markov, voting
from lingoscope.experiments.table import Cell, ExperimentTable
from lingoscope.progress import Monitor
from lingoscope.segments import Clip
from lingoscope.training.audit import amount
from lingoscope.training.corpora import CorpusLike, open_corpus
from lingoscope.training.train import check_seed
from lingoscope.wording import counted, duration_text

NAMES = (*markov.EXPERIMENTS, "window")
_FOLDS = 4


def rerun(
    corpus: CorpusLike,
    *,
    only: Iterable[str] = NAMES,
    languages: str | Iterable[str] | None = None,
    seed: int = 0,
    on_failure: Callable[[str], None] | None = None,
    monitor: Monitor | None = None,
) -> Iterator[ExperimentTable]:
    """A table on the data, then those of each experiment as it is done.

    `on_failure` hears of each row that cannot be read, which is skipped.
    """
    wanted = set(only)
    if not wanted or wanted - set(NAMES):
        unknown = min(wanted - set(NAMES), default="")
        raise UsageError(f"“{unknown}” is not an experiment. Choose from {', '.join(NAMES)}.")
    check_seed(seed)
    watcher = _warning_once(monitor or Monitor())
    opened = open_corpus(corpus, watcher.part(0, 0))
    found = survey(select(opened.clips, split="all", languages=languages), watcher.part(0, 0.01))
    for problem in (*opened.problems, *found.unreadable.values()):
        watcher.warn(f"Skipped: {problem}")
        if on_failure:
            on_failure(problem)
    train, test = _split(found.clips, seed, watcher.part(0.01, 0.01))
    yield _data_table(train, test, found)
    names = [name for name in markov.EXPERIMENTS if name in wanted]
    middle = len(names) / len(wanted)
    yield from markov.tables(names, train, test, seed, watcher.part(0.01, 1).part(0, middle))
    if "window" in wanted:
        yield from voting.tables(train, test, seed, watcher.part(0.01, 1).part(middle, 1))


def _warning_once(monitor: Monitor) -> Monitor:
    """Every model meets the same bad clips."""
    said: set[str] = set()

    def warn(message: str) -> None:
        if message not in said:
            said.add(message)
            monitor.warn(message)

    return replace(monitor, on_warning=warn)


def _split(clips: Sequence[Clip], seed: int, monitor: Monitor) -> tuple[list[Clip], list[Clip]]:
    """The corpus's own split, or else about a quarter held out by speaker or by recording."""
    splits = splits_of(clips)
    train = select(clips, split="train" if "train" in splits else "all")
    trained = {clip.language for clip in train}
    for name in ("test", "dev") if "train" in splits else ():
        if test := [clip for clip in clips if clip.split == name and clip.language in trained]:
            return train, test
    folds, kept, _ = deal(train, _FOLDS, "language", seed, monitor)
    # A fold can be the test only if every language is left to train on.
    for test in sorted(folds, key=lambda fold: -len({clip.language for clip in fold})):
        rest = [*kept, *(clip for fold in folds if fold is not test for clip in fold)]
        if {clip.language for clip in test} <= {clip.language for clip in rest}:
            return rest, test
    raise LingoscopeError("No speakers can be held out for testing: add recordings of more speakers.")


def _data_table(train: Sequence[Clip], test: Sequence[Clip], found: Survey) -> ExperimentTable:
    rows: list[list[Cell]] = []
    for name, clips in (("training", train), ("test", test)):
        some, count = amount(clips, found), len({clip.language for clip in clips})
        rows.append(
            [name, str(count), str(some.speakers or "-"), str(some.clips), duration_text(some.seconds)]
        )
    shared = {clip.speaker for clip in train} & {clip.speaker for clip in test}
    if not all(clip.speaker for clip in test):
        note = "Not all speakers are named, so test voices may have been heard in training."
    elif shared:
        note = f"Training and test share {counted(len(shared), 'speaker')}: expect less on new voices."
    else:
        note = "No test speaker was heard in training."
    return ExperimentTable("The data", ("part", "languages", "speakers", "clips", "audio"), rows, note)
