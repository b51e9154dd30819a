"""Cutting stretches of a recording into WAV files, in one pass and in constant memory."""

import errno
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from lingoscope.progress import Monitor

_LARGEST_WAV_BYTES = (1 << 32) - 1024


class Cut(NamedTuple):
    start: float
    end: float
    channel: int | None
    path: Path


def cut_clips(recording: Path, cuts: Sequence[Cut], monitor: Monitor) -> None:
    """Clips keep the recording's rate, and 16-bit audio stays 16-bit. A clip is there whole or not at all."""
    import soundfile

    from lingoscope.audio.decode import AudioFile

    if not cuts:
        return
    audio = AudioFile(recording)
    subtype = "PCM_16" if audio.codec.startswith(("pcm_s16", "pcm_mulaw", "pcm_alaw")) else "PCM_24"
    waiting = sorted(cuts, key=lambda cut: cut.start, reverse=True)
    writing: dict[Cut, soundfile.SoundFile] = {}
    position = round(waiting[-1].start * audio.rate)
    try:
        for block in audio.blocks(waiting[-1].start, max(cut.end for cut in cuts)):
            following = position + block.shape[1]
            active = list(writing)
            while waiting and round(waiting[-1].start * audio.rate) < following:
                active.append(waiting.pop())
            for cut in active:
                monitor.check()
                first, last = (round(time * audio.rate) - position for time in (cut.start, cut.end))
                part = block if cut.channel is None else block[cut.channel : cut.channel + 1]
                if cut not in writing:
                    cut.path.parent.mkdir(exist_ok=True)
                    container = "WAV" if 3 * len(part) * (last - first) < _LARGEST_WAV_BYTES else "RF64"
                    writing[cut] = soundfile.SoundFile(
                        cut.path, "w", audio.rate, len(part), subtype, format=container
                    )
                writing[cut].write(part[:, max(first, 0) : last].T)
                if last <= block.shape[1]:
                    writing.pop(cut).close()
            position = following
        while writing:  # the audio may end a few samples before its last label
            writing.popitem()[1].close()
    except soundfile.SoundFileError as error:
        raise OSError(errno.EIO, "The disk is full or failing") from error
    finally:
        for cut, file in writing.items():
            with suppress(soundfile.SoundFileError):
                file.close()
            cut.path.unlink()
