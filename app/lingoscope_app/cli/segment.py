"""`lingoscope segment`: a recording's language timeline as a label file."""

import argparse
from pathlib import Path

from lingoscope.annotations.formats import FORMATS, render_segments, write_segments
from lingoscope_app.cli.console import clear_progress, console_monitor, say
from lingoscope_app.cli.options import add_languages, add_model


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="the recording")
    add_model(parser)
    add_languages(parser)
    parser.add_argument(
        "--format", choices=list(FORMATS), type=str.lower, help="by default that of -o's suffix, or json"
    )
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, help="instead of standard output")


def run(arguments: argparse.Namespace) -> int:
    from lingoscope.analysis.batch import identify

    media, output = arguments.file, arguments.output
    by_suffix = {form.suffix.lower(): name for name, form in FORMATS.items()}
    format = arguments.format or by_suffix.get(output and output.suffix.lower(), "json")
    result = identify(media, model=arguments.model, languages=arguments.languages, monitor=console_monitor())
    clear_progress()
    if message := result.warning or (f"{media} has no speech." if not result.segments else None):
        say(message)
    if output:
        write_segments(output, result.segments, format, duration=result.duration or 0, media=media)
    else:
        print(render_segments(result.segments, format, duration=result.duration or 0, media=media), end="")
    return 0
