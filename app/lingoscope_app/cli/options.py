"""Options that several commands share."""

import argparse


def add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model", default="fast", metavar="M", help="fast (default), accurate, or a model file"
    )


def add_languages(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--languages", metavar="LIST", help="only these languages, such as en,fr,German")


def add_force(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--force", action="store_true", help="let -o replace a file that is not an unchanged earlier output"
    )
