"""How much speech a corpus has, and what would make a result on it misleading."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lingoscope.corpus.duplicates import duplicate_groups
from lingoscope.corpus.recordings import AudioHeader, Survey, survey
from lingoscope.progress import Monitor
from lingoscope.segments import Clip
from lingoscope.training.targets import by_label, label_names, label_of
from lingoscope.wording import counted

ENOUGH_SECONDS = 60
_LOPSIDED = 10
_SPARE_SECONDS = 1
_OWN_FORM_GAP = 0.6
_LOSSLESS = ("pcm_s", "pcm_f", "pcm_u", "flac", "alac", "wavpack", "shorten", "tta", "ape")
_CODEC_NAMES = {"pcm_mulaw": "µ-law", "pcm_alaw": "A-law", "opus": "Opus", "vorbis": "Vorbis"}


class Amount(NamedTuple):
    seconds: float
    clips: int
    speakers: int


@dataclass(frozen=True)
class LabelAmounts:
    """Some clips, with their commonest rate and codec. `speakers` divides them, the most heard first."""

    clips: Sequence[Clip]
    amount: Amount
    form: str
    speakers: Mapping[str, "LabelAmounts"]


@dataclass(frozen=True)
class Finding:
    """A warning. `kind` is a fixed word for programs; `clips` are those to look at."""

    kind: str
    message: str
    clips: tuple[Clip, ...] = ()


@dataclass(frozen=True)
class Audit:
    total: Amount
    labels: Mapping[str, LabelAmounts]
    findings: tuple[Finding, ...]
    unreadable: Mapping[Clip, str]
    survey: Survey


def amount(clips: Sequence[Clip], found: Survey) -> Amount:
    speakers = {label_of(clip, "speaker") for clip in clips} - {None}
    return Amount(round(sum(map(found.seconds, clips)), 1), len(clips), len(speakers))


def audit(
    clips: Sequence[Clip],
    *,
    target: str = "language",
    others: Sequence[Clip] = (),
    monitor: Monitor | None = None,
) -> Audit:
    """Check the clips to train on. `others` may hold the whole corpus, to compare its test split with."""
    watcher = monitor or Monitor()
    chosen = set(clips)
    languages = {clip.language for clip in clips}
    tests = [c for c in others if c.split == "test" and c.language in languages and c not in chosen]
    found = survey([*clips, *tests], watcher.part(0, 0.8))
    readable = [clip for clip in clips if clip not in found.unreadable]
    groups = by_label(readable, target)
    labels = {
        label: _summary(some, found, watcher, divide=target != "speaker") for label, some in groups.items()
    }
    findings = (
        *_repeats(duplicate_groups(found, watcher.part(0.8, 1)), chosen, target),
        *_own_form("rate", "sample rate", _rate, groups, found, target),
        *_own_form("codec", "codec", _codec, groups, found, target),
        *(_voices(labels, amount(readable, found), target) if target != "speaker" else ()),
        *(_leaked_speakers(readable, tests) if target != "speaker" else ()),
        *_past_the_end(readable, found),
        *_amounts(labels, target),
    )
    unreadable = {clip: reason for clip, reason in found.unreadable.items() if clip in chosen}
    return Audit(amount(readable, found), labels, findings, unreadable, found)


def _summary(clips: Sequence[Clip], found: Survey, monitor: Monitor, *, divide: bool) -> LabelAmounts:
    monitor.check()
    recordings = (found.recordings[clip.path] for clip in clips)
    forms = Counter(f"{_rate(recording)} {_codec(recording)}" for recording in recordings)
    form = forms.most_common(1)[0][0] + (", and others" if len(forms) > 1 else "")
    voices = by_label(clips, "speaker") if divide else {}
    speakers = [(name, _summary(some, found, monitor, divide=False)) for name, some in voices.items()]
    speakers.sort(key=lambda pair: -pair[1].amount.seconds)
    return LabelAmounts(clips, amount(clips, found), form, dict(speakers))


def _rate(recording: AudioHeader) -> str:
    return f"{recording.rate / 1000:g} kHz"


def _codec(recording: AudioHeader) -> str:
    codec = recording.codec
    return "lossless" if codec.startswith(_LOSSLESS) else _CODEC_NAMES.get(codec, codec.upper())


def _repeats(groups: Sequence[Sequence[Clip]], chosen: set[Clip], target: str) -> Iterator[Finding]:
    by_harm = defaultdict(list)
    for group in groups:
        if chosen.isdisjoint(group):
            continue
        if len({label_of(clip, target) for clip in group}) > 1:
            harm = f"under different {target}s, so one label is wrong"
        elif len({clip.split for clip in group}) > 1:
            harm = "in different splits, which flatters the test"
        else:
            harm = "and so counts double"
        by_harm[harm].append(group)
    for harm, some in by_harm.items():
        example = " and ".join(dict.fromkeys(clip.path.name for clip in some[0][:2]))
        more = f", and {len(some) - 1:,} more" if len(some) > 1 else ""
        message = f"The same audio occurs twice {harm}: {example}{more}."
        yield Finding("duplicate", message, tuple(clip for group in some for clip in group))


def _own_form(
    kind: str,
    noun: str,
    describe: Callable[[AudioHeader], str],
    groups: Mapping[str, Sequence[Clip]],
    found: Survey,
    target: str,
) -> Iterator[Finding]:
    """A form that most of one label's clips have and few of another's is a short cut for any model."""
    counts = {
        label: Counter(describe(found.recordings[c.path]) for c in some) for label, some in groups.items()
    }
    for value in sorted({value for count in counts.values() for value in count}):
        shares = [count[value] / count.total() for count in counts.values()]
        if max(shares) - min(shares) >= _OWN_FORM_GAP:
            usual = defaultdict(list)
            for label, count in counts.items():
                usual[count.most_common(1)[0][0]].append(label)
            sides = sorted(usual.items(), key=lambda side: len(side[1]))
            listed = "; ".join(f"{label_names(labels, target, 4)}: {form}" for form, labels in sides[:4])
            message = f"The {noun} differs by {target} ({listed}). A model may learn that, not the {target}."
            yield Finding(kind, message)
            return


def _voices(labels: Mapping[str, LabelAmounts], total: Amount, target: str) -> Iterator[Finding]:
    alone = [label for label, summary in labels.items() if summary.amount.speakers == 1]
    unknown = [label for label, summary in labels.items() if summary.amount.speakers == 0]
    if total.speakers == 1 and len(alone) > 1:
        message = (
            "One person speaks throughout. Scores will hold for this voice, and say little about others."
        )
        yield Finding("one speaker", message)
    elif alone:
        message = (
            f"There is only one speaker of {label_names(alone, target)}. "
            f"A model may learn the voice, not the {target}: add other speakers."
        )
        yield Finding("one speaker", message)
    if unknown:
        which = "" if len(unknown) == len(labels) else f" for {label_names(unknown, target)}"
        message = f"No speakers are named{which}, so a score may rest on voices that the model has heard."
        yield Finding("no speakers", message)


def _leaked_speakers(clips: Sequence[Clip], tests: Sequence[Clip]) -> Iterator[Finding]:
    trained = by_label(clips, "speaker")
    if leaked := tuple(clip for clip in tests if label_of(clip, "speaker") in trained):
        speakers = counted(len(by_label(leaked, "speaker")), "training speaker")
        yield Finding("leak", f"The test split shares {speakers}, which flatters the test.", leaked)


def _past_the_end(clips: Sequence[Clip], found: Survey) -> Iterator[Finding]:
    def overshoot(clip: Clip) -> float:
        return (clip.end or clip.start or 0) - found.span(clip)[1]

    if late := tuple(clip for clip in clips if overshoot(clip) > _SPARE_SECONDS):
        message = (
            f"The times of {counted(len(late), 'clip')} lie beyond the end of the recording, as in "
            f"{late[0].path.name}. Times must be in seconds, not milliseconds or samples."
        )
        yield Finding("times", message, late)


def _amounts(labels: Mapping[str, LabelAmounts], target: str) -> Iterator[Finding]:
    seconds = {label: summary.amount.seconds for label, summary in labels.items()}
    if little := [label for label in seconds if seconds[label] < ENOUGH_SECONDS]:
        message = (
            f"There is under a minute of {label_names(little, target)}. A few minutes each work far better."
        )
        yield Finding("little", message)
    elif seconds and max(seconds.values()) > _LOPSIDED * min(seconds.values()):
        least, *_, most = (label_names([label], target) for label in sorted(seconds, key=seconds.__getitem__))
        yield Finding("lopsided", f"There is over {_LOPSIDED} times as much {most} as {least}.")
