"""Identifying files and folders. Results are cached, so a stopped run goes on where it stopped."""

import functools
import json
import logging
import math
import os
from collections.abc import Generator, Iterable, Iterator
from dataclasses import asdict, replace
from pathlib import Path

from lingoscope import cache
from lingoscope.analysis.pipeline import Languages, ModelChoice, analyse
from lingoscope.analysis.tracks import over_tracks
from lingoscope.audio.formats import audio_files
from lingoscope.audio.source import Samples, Source
from lingoscope.decision.result import Result
from lingoscope.diarization import SpeakerCount, speaker_count
from lingoscope.errors import AudioError, Cancelled, LingoscopeError, UsageError
from lingoscope.files import (
    PathName,
    cause,
)
from lingoscope.languages import choose
from lingoscope.methods.registry import load_model
from lingoscope.parallel import CORES, ordered_map
from lingoscope.progress import Monitor
from lingoscope.segments import Clip
from lingoscope.tiers import Coverage, Interval


def identify(
    recording: PathName | Source,
    *,
    model: ModelChoice = "fast",
    languages: Languages = None,
    start: float | None = None,
    end: float | None = None,
    track: int | None = None,
    quick: bool = False,
    speakers: SpeakerCount | None = None,
    monitor: Monitor | None = None,
) -> Result:
    """The language of one recording, over all its sound tracks unless a `track` is named.

    With `quick`, a long recording is heard only in stretches, and its result is then `partial`.
    With `speakers`, their number or "auto", the result has the turns of the first track that has speech.
    Raises `LingoscopeError` if it cannot be read.
    """
    watcher = monitor or Monitor()
    loaded = functools.cache(lambda: load_model(model, watcher))  # a bad file must not cost a download
    wanted = languages if languages is None or isinstance(languages, str) else tuple(languages)

    def judge(source: PathName | Source, part: Monitor) -> Result:
        return analyse(
            source,
            model=loaded(),
            languages=wanted,
            start=start,
            end=end,
            track=track,
            quick=quick,
            diagnostics=False,
            monitor=part,
        ).result

    count = None if speakers is None else speaker_count(speakers)
    languages_part = watcher.part(0, 0.75) if count else watcher
    if track is None and isinstance(recording, str | os.PathLike):
        result = over_tracks(os.fspath(recording), judge, languages_part)
    else:
        result = judge(recording, languages_part)
    if count is None:
        return result
    from lingoscope.diarization.turns import find_speakers

    track = min((segment.track for segment in result.segments), default=track)
    turns = find_speakers(recording, count, track=track, monitor=watcher.part(0.75, 1))
    asked = Coverage([Interval(start or 0.0, math.inf if end is None else end, "")])
    return replace(result, speakers=tuple(part for turn in turns for part in asked.inside(turn)))


def identify_many(
    recordings: PathName | Samples | Iterable[PathName | Clip | Samples],
    *,
    model: ModelChoice = "fast",
    languages: Languages = None,
    track: int | None = None,
    quick: bool = False,
    use_cache: bool = True,
    monitor: Monitor | None = None,
) -> Generator[Result, None, None]:
    """A result for each file, each recording in a folder, each clip and each `Samples`, in order.

    A file is judged over all its sound tracks unless a `track` is named, and a clip by the one track
    that training takes. What cannot be read gets the status `error`, and the rest goes on.
    """
    watcher = monitor or Monitor()
    loaded = load_model(model, watcher)
    candidates = choose(languages, loaded.labels)
    items: list[str | Clip | Samples | Result] = []
    for given in [recordings] if isinstance(recordings, str | os.PathLike | Samples) else recordings:
        if not isinstance(given, str | os.PathLike | Clip | Samples):
            raise UsageError(f"Give paths or `Samples(array, rate)`, not {type(given).__name__}.")
        items += [given] if isinstance(given, Samples) else expanded([given], watcher)
    halt = watcher.child(progress=len(items) == 1)

    def judge(item: str | Clip | Samples) -> Result:
        if not isinstance(item, Clip):
            return identify(item, model=loaded, languages=candidates, track=track, quick=quick, monitor=halt)
        return analyse(
            str(item.path),
            model=loaded,
            languages=candidates,
            start=item.start,
            end=item.end,
            channel=item.channel,
            track=track,
            quick=quick,
            diagnostics=False,
            monitor=halt,
        ).result

    def run(item: str | Clip | Samples | Result) -> Result:
        if isinstance(item, Result):
            return item
        halt.check()
        if isinstance(item, Samples):
            return judge(item)
        name, clip = (item, Clip(Path(item), "")) if isinstance(item, str) else (str(item.path), item)
        asked = (candidates, clip.start, clip.end, clip.channel, track, isinstance(item, Clip))
        key = cache.file_key(clip.path, "result", loaded.fingerprint, *asked) if use_cache else None
        partial_key = cache.file_key(clip.path, "quick", key) if key and quick else None
        if stored := cache.get(key) or cache.get(partial_key):
            return replace(Result.from_fields(json.loads(stored)), path=name, model=loaded.name)
        try:
            result = judge(item)
        except AudioError as error:
            return Result(name, "error", error=str(error))
        except (LingoscopeError, Cancelled):
            raise
        except Exception as error:  # decoders meet files that nobody foresaw
            logging.getLogger(__name__).debug("Reading %s failed", name, exc_info=True)
            return Result(name, "error", error=f"{name} could not be analysed: {error!r}.")
        cache.put(partial_key if result.partial else key, json.dumps(asdict(result)).encode())
        return result

    for done, result in enumerate(ordered_map(run, items, ahead=16 * CORES, on_exit=halt.cancel), 1):
        watcher.report(done / len(items), "Identifying")
        yield result


def expanded(recordings: Iterable[PathName | Clip], monitor: Monitor) -> Iterator[str | Clip | Result]:
    """Folders replaced by their recordings, or by an error where there are none to be had."""
    for item in recordings:
        monitor.check()
        if isinstance(item, Clip):
            yield item
        elif not os.path.isdir(item):  # noqa: PTH112 - unlike Path.is_dir, it never raises
            yield os.fspath(item)
        else:
            errors: list[OSError] = []
            found = []
            for path in audio_files(Path(item), errors.append):
                monitor.check()
                found.append(str(path))
            yield from found
            for error in errors:
                yield Result(
                    error.filename, "error", error=f"{error.filename} cannot be read: {cause(error)}."
                )
            if not found and not errors:
                yield Result(os.fspath(item), "error", error=f"{os.fspath(item)} holds no audio files.")
