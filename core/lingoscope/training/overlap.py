"""Whether a model was trained on a clip's speaker or recording, from hashes in the model's file.

A recording is known by its content. A speaker is known by name, but `s1` or `007` turn up in unrelated
corpora: such a name counts only inside the training corpus's folder, or when that speaker also has a
recording that the model was trained on.
"""

import hashlib
import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Literal

from lingoscope.corpus.corpus import SPLITS, common_folder
from lingoscope.corpus.recordings import content_digest
from lingoscope.methods.model_file import ModelInfo
from lingoscope.progress import Monitor
from lingoscope.segments import Clip
from lingoscope.training.targets import label_of

Overlap = Literal["recording", "speaker"] | None

_NUMBERED = re.compile(
    r"([a-z]{1,3}|speaker|talker|subject|participant|person|user|voice|(fe)?male)?[\W_]*\d{1,5}|(speaker[\W_]*)?[a-z]"
)


def training_hashes(clips: Sequence[Clip]) -> tuple[str, ...]:
    """For `ModelInfo.speakers`: hashes of the clips' speakers, their recordings and their folder."""
    hashes = {_hash("speaker", name) for clip in clips if (name := label_of(clip, "speaker"))}
    hashes |= {_hash("recording", content_digest(path) or path) for path in {clip.path for clip in clips}}
    home = common_folder(clips).resolve()
    # The same corpus's test clips may lie in a folder beside `train`.
    home = next((folder.parent for folder in (home, home.parent) if folder.name.lower() in SPLITS), home)
    return tuple(sorted(hashes | {_hash("folder", home)}))


def trained_on(
    info: ModelInfo, clips: Sequence[Clip], corpus: Iterable[Clip] = (), monitor: Monitor | None = None
) -> list[Overlap]:
    """For each clip, `recording` or `speaker` if the model was trained on that, else None.

    `corpus` may give the other rows of the clips' corpus, which helps to know it again after a move.
    A model that tells speakers apart has to know them, so for it only recordings count.
    """
    known, watcher = frozenset(info.speakers), monitor or Monitor()
    if not known:
        return [None] * len(clips)

    @cache
    def heard(path: Path) -> bool:
        watcher.check()
        return _hash("recording", content_digest(path)) in known

    @cache
    def at_home(folder: Path) -> bool:
        real = folder.resolve()
        return any(_hash("folder", place) in known for place in (real, *real.parents))

    names = {label_of(clip, "speaker") for clip in clips} if info.target != "speaker" else set()
    namesakes = {name for name in names if name and _hash("speaker", name) in known}
    same = {name for name in namesakes if not _NUMBERED.fullmatch(name)}
    for clip in (*clips, *corpus) if namesakes - same else ():
        name = label_of(clip, "speaker")
        if name in namesakes and name not in same and (heard(clip.path) or at_home(clip.path.parent)):
            same.add(name)
    return [
        "recording" if heard(clip.path) else "speaker" if label_of(clip, "speaker") in same else None
        for clip in clips
    ]


def _hash(kind: str, value: object) -> str:
    return hashlib.sha256(f"{kind}:{value}".encode(errors="surrogateescape")).hexdigest()[:12]
