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


def add_quick(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--quick", action="store_true", help="hear long files only in stretches, for their main language"
    )


def add_track(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--track", type=_track, metavar="N", help="only this sound track, counted from 0")


def _track(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"“{text}” is not a track's number, such as 0 or 1")
    return int(text)
