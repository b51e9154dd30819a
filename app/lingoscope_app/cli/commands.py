"""Choosing the command, and turning its failures into messages. Only its own module is imported."""

import argparse
import os
import sys
from importlib import import_module

from lingoscope.errors import LingoscopeError, UsageError
from lingoscope.version import __version__
from lingoscope_app.cli.console import prepare_streams, say

COMMANDS = {
    "open": "open recordings or a project in the window",
    "identify": "tell the language of files and folders",
    "segment": "write a recording's language timeline",
    "figure": "draw a recording's lanes as a picture",
    "stats": "count who speaks which language, and their switches",
    "train": "train a model on a corpus",
    "evaluate": "measure a model on a corpus",
    "experiments": "rerun the two papers' experiments on a corpus",
    "download": "fetch a built-in model's encoder, or take it from a folder",
    "languages": "list a model's languages",
    "cache": "show or clear the cache",
}


def run(words: list[str]) -> int:
    """The exit status."""
    prepare_streams()
    try:
        return _dispatch(words or ["open"])
    except LingoscopeError as error:
        say(str(error))
        return 2 if isinstance(error, UsageError) else 1
    except MemoryError:
        say("There is not enough memory for that: close other programs, or use less data.")
        return 1
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            say(f"{error.filename or 'The output'}: {error.strerror or error}.")
        # Python flushes once more at exit, and would fail on the same stream again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1


def _dispatch(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="lingoscope",
        description="Tell which language is spoken in a recording. With no command, open the window.",
    )
    parser.add_argument("--version", action="version", version=f"Lingoscope {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if name == words[0]:
            module = import_module(f"lingoscope_app.cli.{name}")
            module.add_arguments(command)
            chosen = command
    if words[0] not in COMMANDS:
        parser.parse_args(words[:1])
    parse = chosen.parse_args if "--" in words else chosen.parse_intermixed_args  # which would drop `--`
    status: int = module.run(parse(words[1:]))
    sys.stdout.flush()
    return status
