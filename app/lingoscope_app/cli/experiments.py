"""`lingoscope experiments`: the two papers' experiments, with our figures beside the published ones."""

import argparse
import re

from lingoscope_app.cli import options
from lingoscope_app.cli.console import clear_progress, console_monitor


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", metavar="CORPUS", help="a project, a corpus folder or a manifest")
    parser.add_argument(
        "--only", metavar="LIST", help="some of states, mixtures, normalisation, fusion and window"
    )
    options.add_languages(parser)
    parser.add_argument(
        "--seed", type=int, default=0, metavar="N", help="the same seed gives the same figures"
    )


def run(arguments: argparse.Namespace) -> int:
    from lingoscope.experiments.rerun import NAMES, rerun

    only = NAMES if arguments.only is None else re.findall(r"[^\s,;]+", arguments.only.lower())
    failures: list[str] = []
    for table in rerun(
        arguments.corpus,
        only=only,
        languages=arguments.languages,
        seed=arguments.seed,
        on_failure=failures.append,
        monitor=console_monitor(),
    ):
        clear_progress()
        print(table, end="\n\n", flush=True)
    return int(bool(failures))
