"""`lingoscope figure`: a recording's lanes as a picture, with no display."""

import argparse
import math
from pathlib import Path

from lingoscope.display.figure_size import FIGURE_SUFFIXES, FigureSize
from lingoscope.errors import LingoscopeError, UsageError
from lingoscope.files import write_csv, write_file
from lingoscope.outputs import check_output, check_suffix, output
from lingoscope_app.cli.console import clear_progress, console_monitor, say
from lingoscope_app.cli.options import add_force, add_languages, add_model, add_track

LANES = ("waveform", "timeline", "spectrogram", "bands", "states", "votes", "curves")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="the recording")
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, required=True, help=".png, .svg or .pdf")
    add_model(parser)
    parser.add_argument("--compare", metavar="M", help="also show this model's timeline and curves")
    add_languages(parser)
    add_track(parser)
    parser.add_argument("--start", metavar="S", type=float, default=0.0, help="from this second")
    parser.add_argument("--end", metavar="S", type=float, default=math.inf, help="up to this second")
    parser.add_argument(
        "--size", metavar="WxH", default="1920x1080", help="in pixels (1920x1080), or as 17x12cm or 7x5in"
    )
    parser.add_argument("--lanes", metavar="LIST", help=f"only some of {','.join(LANES)}")
    parser.add_argument("--curves", metavar="FILE.csv", type=Path, help="also write the curves as a table")
    add_force(parser)


def run(arguments: argparse.Namespace) -> int:
    target, table, force = arguments.output, arguments.curves, arguments.force
    if target.suffix.lower() not in FIGURE_SUFFIXES:
        raise UsageError(f"{target} does not end in one of {', '.join(FIGURE_SUFFIXES)}.")
    size, lanes = FigureSize.parse(arguments.size), _lanes(arguments.lanes)
    if not 0 <= arguments.start < arguments.end:
        raise UsageError("--start must be 0 or more, and --end must come after it.")
    check_output(target, force=force)
    if table:
        check_suffix(table, [".csv"], "a CSV table")
        check_output(table, force=force)
    try:
        from lingoscope_app.gui.headless import Shown, draw_figure
    except ImportError as error:
        raise LingoscopeError(
            f"A figure cannot be drawn, because a system library is missing: {error}."
        ) from error
    from lingoscope.display.curve_table import curve_table
    from lingoscope.display.findings import find
    from lingoscope.display.sound import FileSound
    from lingoscope.languages import choose
    from lingoscope.methods.registry import BUILT_IN, load_model

    monitor, sound = console_monitor(), FileSound(arguments.file, arguments.track)
    models = [(key, load_model(key, monitor)) for key in filter(None, (arguments.model, arguments.compare))]
    candidates = [choose(arguments.languages, model.labels) for _, model in models]
    sound.load(monitor)
    if arguments.start >= sound.seconds:
        raise UsageError(f"--start is past the end of {arguments.file}, which lasts {sound.seconds:.1f} s.")
    shown = []
    for (key, model), among in zip(models, candidates, strict=True):
        findings = find(arguments.file, model, among, (), lambda _: None, monitor, sound.file.track)
        shown.append(Shown(key.title() if key in BUILT_IN else Path(key).stem, model, findings))
    clear_progress()
    if warning := shown[0].findings.analysis.result.warning:
        say(warning)
    stretch = arguments.start, min(arguments.end, sound.seconds)
    content = draw_figure(sound, shown, stretch, lanes, size, target.suffix.lower())
    with output(target, force=force):
        write_file(target, content)
    if table:
        with output(table, force=force):
            write_csv(table, curve_table((each.name, each.findings.curves) for each in shown))
    return 0


def _lanes(typed: str | None) -> list[str]:
    names = typed.lower().replace(",", " ").split() if typed is not None else list(LANES)
    if not names or not set(names) <= set(LANES):
        raise UsageError(f"--lanes takes some of {', '.join(LANES)}, not “{typed}”.")
    return names
