"""Run benchmarks and print their figures."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

from benchmarks.harness import Bench
from lingoscope.locations import cache_folder, encoder_folder

NAMES = sorted(
    path.stem for kind in ("speed", "accuracy") for path in Path(__file__).parent.glob(f"{kind}_*.py")
)


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help=f"speed (default), accuracy, or: {', '.join(NAMES)}"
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
    parser.add_argument("--here", action="store_true", help="run in this process, for a profiler or debugger")
    arguments = parser.parse_args()
    if arguments.speech is None:
        parser.error("give --speech, or set LINGOSCOPE_SPEECH")
    wanted = arguments.names or ["speed"]
    arguments.names = [
        name for each in wanted for name in NAMES if name == each or name.startswith(f"{each}_")
    ]
    if unknown := set(wanted) - {"speed", "accuracy", *NAMES}:
        parser.error(f"there is no {', '.join(unknown)}: choose from {', '.join(NAMES)}")
    return arguments


def _run_apart(name: str, bench: Bench) -> bool:
    """In a process and a home of its own, as Qt starts once in a process and a crash should end no other."""
    places = ["--speech", bench.speech, "--debian", bench.debian, "--work", bench.work]
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {
            "LINGOSCOPE_ENCODERS": str(encoder_folder()),
            "LINGOSCOPE_DATA": f"{home}/data",
            "XDG_CONFIG_HOME": f"{home}/config",
            # An installed program does not compile its sources at each start.
            "PYTHONDONTWRITEBYTECODE": "",
            "PYTHONPYCACHEPREFIX": str(bench.work / "bytecode"),
        }
        command = [sys.executable, "-m", "benchmarks", name, "--here", *places, *["--quick"] * bench.quick]
        return subprocess.run(command, env=environment, check=False).returncode == 0


def main() -> int:
    arguments = _arguments()
    arguments.work.mkdir(parents=True, exist_ok=True)
    bench = Bench(
        arguments.speech.resolve(), arguments.debian.resolve(), arguments.work.resolve(), arguments.quick
    )
    failed = []
    for name in arguments.names:
        if arguments.here:
            for figure in import_module(f"benchmarks.{name}").run(bench):
                print(figure, flush=True)
            continue
        print(f"\n## {name}", flush=True)
        started = time.monotonic()
        if not _run_apart(name, bench):
            failed.append(name)
        print(
            f"({'failed after' if name in failed else 'took'} {time.monotonic() - started:.0f} s)", flush=True
        )
    if failed:
        print(f"\nThese did not run to their end: {', '.join(failed)}", file=sys.stderr)
    return int(bool(failed))


sys.exit(main())
