"""`lingoscope languages`: what a model can tell apart."""

import argparse

from lingoscope.languages import display_name
from lingoscope.tables import text_table
from lingoscope_app.cli.options import add_model


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model(parser)


def run(arguments: argparse.Namespace) -> int:
    from lingoscope.methods.model_file import read_info
    from lingoscope.methods.registry import model_path

    labels = read_info(model_path(arguments.model)).labels
    print(text_table([(label, display_name(label)) for label in sorted(labels, key=display_name)]))
    return 0
