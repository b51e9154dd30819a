"""Labels in a corpus that look like slips for a language, such as "Spansh"."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from lingoscope.corpus.corpus import Corpus
from lingoscope.languages import display_name, near_miss


def near_misses(labels: Iterable[str]) -> dict[str, str]:
    """What each doubtful label probably means."""
    return {label: meant for label in labels if (meant := near_miss(label))}


def question(label: str, meant: str) -> str:
    return f"“{display_name(label)}” is not a known language. Did you mean {display_name(meant)}?"


def respelled(corpus: Corpus, spellings: Mapping[str, str]) -> Corpus:
    """The corpus with some labels changed. Its files stay as they are."""
    clips = (
        replace(clip, language=spellings[clip.language]) if clip.language in spellings else clip
        for clip in corpus.clips
    )
    return replace(corpus, clips=tuple(clips)) if spellings else corpus
