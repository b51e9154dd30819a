"""Label files for programs that have no project."""

from pathlib import Path

from lingoscope.annotations.formats import format_by_suffix, read_intervals, write_segments
from lingoscope.annotations.tiers import TierChoice
from lingoscope.decision.result import Result
from lingoscope.errors import UsageError
from lingoscope.files import PathName
from lingoscope.outputs import output
from lingoscope.tiers import Interval


def read_labels(path: PathName, *, tiers: TierChoice | None = None) -> list[Interval]:
    """The languages, speakers and text of a TextGrid, EAF, RTTM or Audacity file."""
    return read_intervals(Path(path), tiers)


def write_labels(result: Result, path: PathName, *, force: bool = False) -> None:
    """A result's timeline, in the format that the suffix names. Only `force` replaces a person's file."""
    target = Path(path)
    format = format_by_suffix(target)
    if format != "json" and len({segment.track for segment in result.segments}) > 1:
        raise UsageError(f"{result.path} has speech on several tracks: identify one `track`, or write JSON.")
    with output(target, force=force):
        write_segments(
            target,
            result.segments,
            format,
            duration=result.duration or 0,
            media=Path(result.path),
            turns=result.speakers,
        )
