"""`lingoscope download`: install the encoders that models need, ahead of their first use."""

import argparse

from lingoscope.methods.neural import encoders, installation
from lingoscope_app.cli.console import clear_progress, console_monitor, say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "models", nargs="*", metavar="M", help="fast (default), accurate, a model file or an encoder"
    )
    parser.add_argument(
        "--from",
        dest="folder",
        metavar="FOLDER",
        help="take model.safetensors from here, without the network",
    )


def run(arguments: argparse.Namespace) -> int:
    names = [name for model in arguments.models or ["fast"] for name in installation.needed_encoders(model)]
    if not names:
        say("That model needs no encoder.")
    for name in dict.fromkeys(names):
        installation.discard_if_damaged(name)
        installation.install(name, console_monitor(), arguments.folder)
        clear_progress()
        print(f"{name} is installed in {encoders.ENCODERS[name].folder}")
    return 0
