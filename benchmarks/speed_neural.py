"""The built-in models beside the peer, as whole commands with nothing cached, and teaching a language."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import peer
from benchmarks.harness import LINGOSCOPE, THE_TEN, Bench, Figure, run_process
from lingoscope.parallel import CORES
from lingoscope.tables import csv_text


def run(bench: Bench) -> Iterator[Figure]:
    count = 4 if bench.quick else 100
    if not (has_peer := peer.available()):
        print("The peer is left out: install the `reference` extra, or set LINGOSCOPE_PEER_PYTHON.")
    run_process(*LINGOSCOPE, "download", "accurate")
    for title, languages, targets in (
        ("all languages", None, {"fast": 25, "accurate": 3}),
        ("the ten", THE_TEN, {"fast": 8}),
    ):
        clips = bench.clips("commonvoice", "test", languages)
        paths = [clips[number * len(clips) // count].path for number in range(count)]
        if has_peer:
            theirs = run_process(*peer.command(bench.work, paths, CORES)).seconds
            yield Figure(f"peer, {count} clips of {title}", theirs, "s")
        limit = ("--languages", ",".join(languages)) if languages else ()
        for model, target in targets.items():
            ours = run_process(*LINGOSCOPE, "identify", *paths, "--model", model, *limit)
            name = f"{model}, {count} clips of {title}"
            yield Figure(name, ours.seconds, "s")
            if has_peer:
                yield Figure(
                    f"{name}, against the peer", theirs / ours.seconds, "times as fast", at_least=target
                )
            yield Figure(f"{name}, peak memory", ours.peak_mb, "MB")

    with tempfile.TemporaryDirectory() as folder:
        rows = [
            (clip.path, "taught", clip.speaker) for clip in bench.clips("commonvoice", "train", ["dv"])[:20]
        ]
        manifest, output = Path(folder, "manifest.csv"), Path(folder, "taught.lingomodel")
        manifest.write_text(csv_text([("path", "language", "speaker"), *rows]), encoding="utf-8")
        taught = run_process(
            *LINGOSCOPE, "train", manifest, "--method", "neural", "--extend", "fast", "-o", output
        )
        yield Figure("teaching fast a language from 20 clips", taught.seconds, "s", at_most=15)
