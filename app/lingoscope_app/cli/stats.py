"""`lingoscope stats`: who speaks which language how much, and how they switch."""

import argparse
from pathlib import Path

from lingoscope_app.cli.console import clear_progress, console_monitor, say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source",
        metavar="PROJECT|LABEL_FILE",
        type=Path,
        help="a project, or an ELAN, Praat, RTTM or Audacity file",
    )
    parser.add_argument("--format", choices=("table", "json", "csv"), type=str.lower, default="table")
    parser.add_argument("--recording", metavar="NAME", help="only this recording of the project")
    parser.add_argument("--speaker", metavar="NAME", help="only this speaker")
    parser.add_argument(
        "--audio",
        metavar="FILE",
        type=Path,
        help="a label file's recording, if it has another name or folder",
    )


def run(arguments: argparse.Namespace) -> int:
    from lingoscope.statistics.export import render
    from lingoscope.statistics.sources import stats

    found = stats(
        arguments.source,
        recording=arguments.recording,
        speaker=arguments.speaker,
        audio=arguments.audio,
        monitor=console_monitor(),
    )
    clear_progress()
    for note in found.notes if found.speakers else (*found.notes, "There is no labelled speech to count."):
        say(note)
    print(render(found, arguments.format), end="")
    return 0
