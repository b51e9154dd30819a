"""`lingoscope segment`: a recording's language timeline as a label file."""

import argparse
from pathlib import Path

from lingoscope.annotations.formats import FORMATS, read_tiers, render_segments, write_segments
from lingoscope.annotations.tiers import LANGUAGE
from lingoscope.audio.formats import is_audio_name
from lingoscope.errors import LingoscopeError, UsageError
from lingoscope.files import check_writable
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

    media, output = arguments.file, None if arguments.output == Path("-") else arguments.output
    if output:
        _check_output(output)
    by_suffix = {form.suffix.lower(): name for name, form in FORMATS.items()}
    format = arguments.format or by_suffix.get(output.suffix.lower() if output else "", "json")
    result = identify(media, model=arguments.model, languages=arguments.languages, monitor=console_monitor())
    clear_progress()
    if message := result.warning or (f"{media} has no speech." if not result.segments else None):
        say(message)
    if output:
        write_segments(output, result.segments, format, duration=result.duration or 0, media=media)
    else:
        print(render_segments(result.segments, format, duration=result.duration or 0, media=media), end="")
    return 0


def _check_output(path: Path) -> None:
    """An earlier timeline may be replaced, but not what only its owner could make again."""
    check_writable(path)
    if not path.is_file() or not path.stat().st_size:
        return
    if is_audio_name(path.name) or path.suffix.lower() in (".lingomodel", ".sqlite", ".csv", ".tsv"):
        raise UsageError(f"{path} exists and is not a label file: give -o another name.")
    try:
        own = [tier.name for tier in read_tiers(path) if tier.name != LANGUAGE]
    except LingoscopeError:
        return
    if own:
        raise UsageError(
            f"{path} holds a tier “{own[0]}”, which would be lost: delete it, or give -o another name."
        )
