"""The `lingoscope` command. Only the chosen command's module is imported."""

import argparse
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module

from lingoscope.errors import Cancelled, LingoscopeError, UsageError
from lingoscope.version import __version__
from lingoscope_app.cli.console import prepare_streams, say

COMMANDS = {
    "open": "open recordings or a project in the window",
    "identify": "tell the language of files and folders",
    "segment": "write a recording's language timeline",
    "train": "train a model on a corpus",
    "evaluate": "measure a model on a corpus",
    "experiments": "rerun the two papers' experiments on a corpus",
    "download": "fetch a built-in model's encoder, or take it from a folder",
    "languages": "list a model's languages",
    "cache": "show or clear the cache",
}
_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    # The engine spreads work over the cores itself; BLAS's own threads would only fight it.
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    prepare_streams()
    try:
        with _interruptible():
            return _run(list(sys.argv[1:] if argv is None else argv) or ["open"])
    except LingoscopeError as error:
        say(str(error))
        return 2 if isinstance(error, UsageError) else 1
    except (KeyboardInterrupt, Cancelled):
        say("Stopped.")
        return _INTERRUPTED
    except MemoryError:
        say("There is not enough memory for that: close other programs, or use less data.")
        return 1
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            say(f"{error.filename or 'The output'}: {error.strerror or error}.")
        # Python flushes once more at exit, and would fail on the same stream again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1


@contextmanager
def _interruptible() -> Iterator[None]:
    """Libraries turn a Ctrl+C that lands in their import into errors of their own: turn those back."""
    pressed = False

    def interrupt(*_: object) -> None:
        nonlocal pressed
        if pressed:  # a second press ends the process at once, wherever it waits
            os._exit(_INTERRUPTED)
        pressed = True
        raise KeyboardInterrupt

    usual = signal.getsignal(signal.SIGINT) is signal.default_int_handler  # a background job ignores it
    if usual:
        signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    except Exception as error:
        if pressed:
            raise KeyboardInterrupt from error
        raise
    finally:
        if usual and not pressed:
            signal.signal(signal.SIGINT, signal.default_int_handler)


def _run(words: list[str]) -> int:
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
