"""Finding the same audio twice: a repeated row, a copied file, or a file saved again in another form."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from lingoscope.arrays import Floats
from lingoscope.audio.decode import AudioFile
from lingoscope.corpus.recordings import AudioHeader, Survey
from lingoscope.errors import AudioError
from lingoscope.progress import Monitor
from lingoscope.segments import Clip

_SAME_LENGTH_SECONDS = 0.15  # lossy encoders pad a little
_NEIGHBOURS = 24  # keeps a corpus of equally long clips from comparing all with all
_OUTLINE_SECONDS = 8
_FRAME_SECONDS = 0.02
_LEAST_FRAMES = 75  # shorter outlines, a word or two, are alike by chance
_SHIFTS = range(-3, 4)
_SAME_OUTLINE = 0.98


def duplicate_groups(found: Survey, monitor: Monitor) -> list[list[Clip]]:
    """Groups of clips that mostly cover the same sound."""
    originals = _originals(found, monitor)
    by_sound = defaultdict(list)
    for clip in found.clips:
        digest = found.recordings[clip.path].digest
        by_sound[originals.get(digest, digest), clip.channel].append(clip)
    return [group for clips in by_sound.values() if len(clips) > 1 for group in _overlapping(clips, found)]


def _overlapping(clips: list[Clip], found: Survey) -> Iterator[list[Clip]]:
    first, *others = sorted(clips, key=found.span)
    group = [first]
    for earlier, later in pairwise([first, *others]):
        shared = min(found.span(earlier)[1], found.span(later)[1]) - found.span(later)[0]
        if shared <= 0.5 * max(found.seconds(earlier), found.seconds(later)):
            if len(group) > 1:
                yield group
            group = []
        group.append(later)
    if len(group) > 1:
        yield group


def _originals(found: Survey, monitor: Monitor) -> dict[str, str]:
    """For the digest of each file that is another one saved again, that one's digest.

    Decoding a whole corpus would take minutes, so only files of one length are listened to, and only where
    their rate or codec differs.
    """
    distinct = {recording.digest: (recording, path) for path, recording in found.recordings.items()}
    ordered = sorted(distinct.values(), key=lambda pair: (pair[0].seconds, pair[0].digest))
    outlines: dict[Path, Floats] = {}
    originals: dict[str, str] = {}
    for index, (recording, path) in enumerate(ordered):
        monitor.report(index / len(ordered), "Looking for repeated audio")
        for earlier, earlier_path in ordered[max(index - _NEIGHBOURS, 0) : index]:
            if _may_be_copy(earlier, recording):
                outlines |= {each: _outline(each) for each in (earlier_path, path) if each not in outlines}
                if _alike(outlines[earlier_path], outlines[path]):
                    originals[recording.digest] = originals.get(earlier.digest, earlier.digest)
                    break
    return originals


def _may_be_copy(shorter: AudioHeader, longer: AudioHeader) -> bool:
    same_form = (shorter.rate, shorter.codec) == (longer.rate, longer.codec)
    return not same_form and longer.seconds - shorter.seconds <= _SAME_LENGTH_SECONDS


def _outline(path: Path) -> Floats:
    """The loudness of a file's first seconds, frame by frame."""
    try:
        sound = AudioFile(path).read(0, _OUTLINE_SECONDS)
    except AudioError:
        return np.zeros(0)
    samples = sound.data[0]
    edges = np.arange(0, len(samples), _FRAME_SECONDS * sound.rate).astype(int)
    loudness: Floats = np.sqrt(np.add.reduceat(samples**2, edges))[:-1]
    return loudness


def _alike(one: Floats, other: Floats) -> bool:
    margin, count = _SHIFTS[-1], min(len(one), len(other))
    if count < _LEAST_FRAMES:
        return False
    rows = np.stack(
        [one[margin : count - margin], *(other[margin + s : count - margin + s] for s in _SHIFTS)]
    )
    rows -= rows.mean(axis=1, keepdims=True)
    rows /= np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-20)
    return bool((rows[1:] @ rows[0]).max() > _SAME_OUTLINE)
