"""Run benchmarks and print their figures."""

import argparse
import os
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.harness import Bench
from lingoscope.locations import cache_folder, encoder_folder


def main() -> None:
    names = sorted(
        path.stem for kind in ("speed", "accuracy") for path in Path(__file__).parent.glob(f"{kind}_*.py")
    )
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help=f"speed (default), accuracy, or: {', '.join(names)}"
    )
    parser.add_argument(
        "--speech", type=Path, default=os.environ.get("LINGOSCOPE_SPEECH"), help="folder of corpora"
    )
    parser.add_argument(
        "--debian",
        type=Path,
        default=os.environ.get("LINGOSCOPE_DEBIAN", "/"),
        help="root of Debian's speech packages",
    )
    parser.add_argument(
        "--work",
        type=Path,
        default=os.environ.get("LINGOSCOPE_BENCH", cache_folder() / "benchmarks"),
        help="folder for made inputs",
    )
    parser.add_argument("--quick", action="store_true", help="smaller inputs")
    arguments = parser.parse_args()
    if arguments.speech is None:
        parser.error("give --speech, or set LINGOSCOPE_SPEECH")
    chosen = [name for wanted in arguments.names or ["speed"] for name in names if name.startswith(wanted)]
    if not chosen:
        parser.error(f"choose from {', '.join(names)}")
    arguments.work.mkdir(parents=True, exist_ok=True)
    bench = Bench(
        arguments.speech.resolve(), arguments.debian.resolve(), arguments.work.resolve(), arguments.quick
    )
    os.environ["LINGOSCOPE_ENCODERS"] = str(encoder_folder())
    for name in chosen:
        print(f"\n## {name}", flush=True)
        with tempfile.TemporaryDirectory() as home:
            for variable in ("LINGOSCOPE_DATA", "XDG_CONFIG_HOME"):
                os.environ[variable] = str(Path(home, variable))
            for figure in import_module(f"benchmarks.{name}").run(bench):
                print(figure, flush=True)


main()
