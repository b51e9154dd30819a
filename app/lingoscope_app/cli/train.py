"""`lingoscope train`: a model from a corpus."""

import argparse
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lingoscope.errors import UsageError
from lingoscope.methods.registry import METHODS
from lingoscope.outputs import check_output, check_suffix, output
from lingoscope.tables import printable, text_table
from lingoscope_app.cli import options
from lingoscope_app.cli.console import ask, clear_progress, console_monitor, say

if TYPE_CHECKING:
    from lingoscope.corpus.corpus import Corpus
    from lingoscope.training.audit import Audit


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.epilog = "methods:\n" + "\n".join(f"  {name:<13}{kind.summary}" for name, kind in METHODS.items())
    parser.add_argument("corpus", metavar="CORPUS", help="a project, a corpus folder or a manifest")
    parser.add_argument("--method", type=str.lower, choices=METHODS, metavar="METHOD", help="see below")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="the model file to write")
    options.add_force(parser)
    options.add_languages(parser)
    parser.add_argument("--split", metavar="NAME", help="train (default), another split, several, or all")
    parser.add_argument("--extend", metavar="M", help="add the languages to fast, accurate or an extension")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="the same seed gives the same model")
    parser.add_argument(
        "--target",
        type=str.lower,
        choices=("language", "speaker", "gender"),
        default="language",
        help="what to tell apart (default: language)",
    )
    parser.add_argument("--preset", metavar="NAME", help="a method's named settings, such as paper")
    parser.add_argument(
        "--set", action="append", default=[], type=_assignment, metavar="NAME=VALUE", help="change a setting"
    )
    parser.add_argument(
        "--settings",
        action=_ListSettings,
        type=str.lower,
        choices=METHODS,
        metavar="METHOD",
        help="list a method's settings and presets, and exit",
    )
    parser.add_argument(
        "--new-label",
        action="append",
        default=[],
        metavar="LABEL",
        help="a label of your own that is no slip",
    )
    parser.add_argument("--check", action="store_true", help="describe and check the corpus; train nothing")


def run(arguments: argparse.Namespace) -> int:
    from lingoscope.corpus.corpus import select
    from lingoscope.training.audit import audit
    from lingoscope.training.corpora import open_corpus
    from lingoscope.training.description import data_text, held_out_text
    from lingoscope.training.settings import resolve
    from lingoscope.training.targets import label_names
    from lingoscope.training.train import train

    method = arguments.method or ("neural" if arguments.extend else None)
    if not arguments.check:
        if not method or not arguments.output:
            raise UsageError(f"Say --method (one of {', '.join(METHODS)}) and -o with the file to write.")
        resolve(method, dict(arguments.set), arguments.preset)
        check_suffix(arguments.output, [".lingomodel"], "a model")
        check_output(arguments.output, force=arguments.force)
    monitor = console_monitor()
    corpus = open_corpus(arguments.corpus, monitor)
    if arguments.target == "language":
        corpus = _respelled(corpus, arguments)
    clips = select(corpus.clips, split=arguments.split, languages=arguments.languages)
    report = audit(clips, target=arguments.target, others=corpus.clips, monitor=monitor)
    for finding in report.findings:
        say(f"Warning: {finding.message}")
    if arguments.check:
        failures = [*corpus.problems, *dict.fromkeys(report.unreadable.values())]
        for failure in failures:
            say(f"Skipped: {failure}")
        clear_progress()
        print(text_table(list(_amount_rows(report, arguments.target))))
        return int(bool(failures))

    model = train(
        corpus,
        method=str(method),
        languages=arguments.languages,
        split=arguments.split,
        target=arguments.target,
        settings=dict(arguments.set),
        preset=arguments.preset,
        extend=arguments.extend,
        seed=arguments.seed,
        monitor=monitor,
    )
    with output(arguments.output, force=arguments.force):
        model.save(arguments.output)
    clear_progress()
    made = f"{arguments.extend} with" if arguments.extend else f"{method} for"
    for line in (
        f"Wrote {arguments.output}: {made} {label_names(list(report.labels), arguments.target, 12)}.",
        f"Trained on {data_text(model.info)}.",
        held_out_text(model.info),
    ):
        print(printable(line))
    return int(model.info.details["data"]["unreadable"] > 0)


def _respelled(corpus: "Corpus", arguments: argparse.Namespace) -> "Corpus":
    """Ask about labels such as "Spansh", before a model takes them for languages of their own."""
    from lingoscope.corpus.respelling import near_misses, question, respelled
    from lingoscope.languages import canonical, choose

    if corpus.layout == "project":  # its labels were asked about when they were typed
        return corpus
    labels = set(choose(arguments.languages, corpus.languages)) - set(map(canonical, arguments.new_label))
    spellings = {}
    for label, meant in near_misses(sorted(labels)).items():
        if arguments.check:
            say(f"Warning: {question(label, meant)}")
        elif (agreed := ask(question(label, meant))) is None:
            raise UsageError(f'{question(label, meant)} Correct it, or keep it with --new-label "{label}".')
        elif agreed:
            spellings[label] = meant
    if spellings and arguments.languages:
        arguments.languages = [
            spellings.get(label, label) for label in choose(arguments.languages, corpus.languages)
        ]
    return respelled(corpus, spellings)


def _assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"“{text}” is not NAME=VALUE, such as states=7")
    return name, value


def _amount_rows(report: "Audit", target: str) -> Iterator[Sequence[object]]:
    yield target, "minutes", "clips", "speakers", "audio"
    rows = [(label, summary.amount, summary.form) for label, summary in report.labels.items()]
    for label, amount, form in (*rows, ("total", report.total, "")):
        yield label, f"{amount.seconds / 60:.1f}", amount.clips, amount.speakers or "-", form


class _ListSettings(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, _: object, method: Any, __: object = None) -> None:
        from lingoscope.training.description import settings_text
        from lingoscope.training.settings import describe, presets

        print(f"{method}: {METHODS[method].summary}\n\nsettings, with their defaults:")
        for setting in describe(method):
            print(f"  {settings_text({setting.name: setting.default})}")
            text = f"{setting.help.rstrip('.')} ({setting.allowed})"
            print(textwrap.fill(text, 100, initial_indent=" " * 6, subsequent_indent=" " * 6))
        print("\npresets:\n  default")
        for name, changes in presets(method).items():
            print(f"  {name}: {settings_text(changes) or 'the same as default'}")
        parser.exit()
