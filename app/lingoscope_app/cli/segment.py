"""`lingoscope segment`: a recording's language timeline as a label file."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from lingoscope.annotations.formats import FORMATS, format_by_suffix, render_segments, write_segments
from lingoscope.errors import UsageError
from lingoscope.outputs import check_output, check_suffix, output
from lingoscope.segments import Segment
from lingoscope_app.cli.console import clear_progress, console_monitor, say
from lingoscope_app.cli.options import add_force, add_languages, add_model, add_track


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="the recording")
    add_model(parser)
    add_languages(parser)
    add_track(parser)
    parser.add_argument(
        "--speakers", metavar="auto|N", help="also find who speaks when: N people, or estimate N"
    )
    parser.add_argument(
        "--format", choices=list(FORMATS), type=str.lower, help="by default that of -o's suffix, or json"
    )
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, help="instead of standard output")
    add_force(parser)


def run(arguments: argparse.Namespace) -> int:
    from lingoscope.analysis.batch import identify

    media, target = arguments.file, None if arguments.output == Path("-") else arguments.output
    format = _format(target, arguments.format)
    if target:
        check_output(target, force=arguments.force)
    result = identify(
        media,
        model=arguments.model,
        languages=arguments.languages,
        track=arguments.track,
        speakers=arguments.speakers,
        monitor=console_monitor(),
    )
    clear_progress()
    if message := result.warning or (f"{media} has no speech." if not result.segments else None):
        say(message)
    segments = result.segments if format == "json" else _one_track(result.segments, media)
    duration, turns = result.duration or 0, result.speakers
    if target:
        with output(target, force=arguments.force):
            write_segments(target, segments, format, duration=duration, media=media, turns=turns)
    else:
        print(render_segments(segments, format, duration=duration, media=media, turns=turns), end="")
    return 0


def _one_track(segments: Sequence[Segment], media: Path) -> Sequence[Segment]:
    """Only JSON can say which track a segment is on."""
    first, *others = sorted({segment.track for segment in segments}) or [0]
    if others:
        say(f"{media} has speech on {len(others) + 1} tracks. This is track {first}: --track takes another.")
    return [segment for segment in segments if segment.track == first]


def _format(target: Path | None, named: str | None) -> str:
    if target is None or not target.suffix:
        return named or "json"
    if named:
        # Every label format is text, and Praat and Audacity users often name theirs .txt.
        check_suffix(target, [FORMATS[named].suffix, ".txt"], FORMATS[named].title)
        return named
    try:
        return format_by_suffix(target)
    except UsageError as error:
        raise UsageError(f"{error} Change its name, or give --format.") from None
