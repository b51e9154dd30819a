"""`lingoscope cache`: show or clear the cache of features and results."""

import argparse

from lingoscope.locations import cache_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--clear", action="store_true", help="empty it; models and projects are not touched")


def run(arguments: argparse.Namespace) -> int:
    from lingoscope import cache

    if arguments.clear:
        cache.clear()
    print(f"{cache_folder()}: {cache.size() / 2**20:.1f} MB of at most {cache.LIMIT_BYTES >> 20} MB")
    return 0
