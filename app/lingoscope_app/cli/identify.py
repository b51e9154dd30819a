"""`lingoscope identify`: the language of files and folders."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from lingoscope.archive.entry import Entry, ModelSetup
from lingoscope.archive.export import FORMATS, check_catalogue_name, lines, write_catalogue
from lingoscope.archive.lists import expanded, listed_paths, read_list
from lingoscope.decision.result import Result
from lingoscope.errors import LingoscopeError, UsageError
from lingoscope.outputs import check_output, output
from lingoscope_app.cli.console import clear_progress, console_monitor, say
from lingoscope_app.cli.options import add_force, add_languages, add_model, add_quick, add_track


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="a recording, or a folder to search")
    add_model(parser)
    add_languages(parser)
    add_track(parser)
    add_quick(parser)
    parser.add_argument("--format", choices=list(FORMATS), default="table", type=str.lower)
    parser.add_argument(
        "-o", "--output", metavar="FILE", type=Path, help="also write a catalogue (.xlsx, .csv or .jsonl)"
    )
    add_force(parser)
    parser.add_argument(
        "--files-from", metavar="LIST", help="a file of paths, one to a line; - for standard input"
    )
    parser.add_argument(
        "--only", metavar="FILTER", default="", help='such as "contains Russian", unsure or mixed'
    )
    parser.add_argument(
        "--copy-to", metavar="FOLDER", type=Path, help="also copy each file to FOLDER/language"
    )
    parser.add_argument("--no-cache", action="store_true", help="neither use nor keep earlier results")


def run(arguments: argparse.Namespace) -> int:
    if not arguments.paths and not arguments.files_from:
        raise UsageError("Name at least one recording or folder, or use --files-from.")
    from lingoscope.analysis.batch import identify_many
    from lingoscope.archive.archive import common_root
    from lingoscope.archive.filters import parse_filter
    from lingoscope.archive.sorting import copy_by_language
    from lingoscope.archive.store import slimmed
    from lingoscope.languages import choose
    from lingoscope.methods.registry import load_model

    if arguments.output:
        check_catalogue_name(arguments.output)
        check_output(arguments.output, force=arguments.force)
    paths = [*expanded(arguments.paths), *_listed(arguments.files_from)]
    monitor = console_monitor()
    model = load_model(arguments.model, monitor)
    wanted = parse_filter(arguments.only, model.labels)
    setup = ModelSetup(
        arguments.model, choose(arguments.languages, model.labels) if arguments.languages else ()
    )
    if arguments.quick and wanted.needs_all:
        say("This filter needs all of each recording, so --quick is not used.")
    failed, entries = False, []

    def handled(results: Iterator[Result]) -> Iterator[Result]:
        nonlocal failed
        for result in results:
            problem = result.error
            if wanted(Entry.of(result, setup)):
                if arguments.output:
                    entries.append(Entry.of(slimmed(result), setup))
                yield result
                try:
                    if arguments.copy_to:
                        copy_by_language(result, arguments.copy_to)
                except LingoscopeError as error:
                    problem = str(error)
            failed |= problem is not None
            if message := problem or result.warning:
                say(message)

    results = identify_many(
        paths,
        model=model,
        languages=arguments.languages,
        track=arguments.track,
        quick=arguments.quick and not wanted.needs_all,
        use_cache=not arguments.no_cache,
        monitor=monitor,
    )
    with closing(results):
        for line in lines(handled(results), arguments.format):
            clear_progress()
            print(line, end="", flush=True)
    if arguments.output:
        with output(arguments.output, force=arguments.force):
            write_catalogue(entries, arguments.output, common_root(paths), monitor)
        clear_progress()
    return int(failed)


def _listed(source: str | None) -> list[str]:
    if source is None:
        return []
    return listed_paths(sys.stdin.buffer.read()) if source == "-" else read_list(Path(source))
