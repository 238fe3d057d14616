"""The `corefner` command. A subcommand imports spaCy, torch or DuckDB only when it runs."""

import argparse
import errno
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module, metadata

from ..build.messages import NothingToWrite, describe_os_error
from ..errors import CorefnerError, UsageError
from .console import Console, printable

_COMMANDS = (
    *("annotate", "build", "remove"),
    *("terms", "papers", "related", "crosstab", "trends", "topics"),
    *("search", "stats", "report", "export"),
    *("convert", "evaluate"),
)

_EPILOG = """\
examples:
  corefner annotate abstract.txt -o page.html      see entities and clusters on the text
  corefner build papers/ -o graph.duckdb           make a concept graph from a folder
  corefner terms graph.duckdb                      print its terms
  corefner papers graph.duckdb graphene annealing  list the papers that use both
  corefner topics graph.duckdb                     print its topics
  corefner trends graph.duckdb                     print what is rising and falling
  corefner search graph.duckdb graphene            show a concept's documents and sentences
  corefner report graph.duckdb -o report.html      explore the graph in a browser
  corefner export graph.duckdb -o concepts.jsonl   write one concept a line

Run `corefner COMMAND --help` for a command's options.
Exit status: 0 done, 1 failed or some records skipped, 2 wrong usage."""


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line and return its exit status."""
    console = Console()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name may hold a letter that the terminal's encoding lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = _dispatch(argv, console)
        sys.stdout.flush()
        return status or int(bool(console.summary.skipped))
    except KeyboardInterrupt:
        console.fail("interrupted")
    except CorefnerError as error:
        if not (isinstance(error, NothingToWrite) and console.summary.skipped):
            console.fail(str(error))
    except BrokenPipeError:  # the reader has left, as `head` does
        _drop_stdout()
    except OSError as error:
        # Every file that is written names itself in its errors.
        if error.errno == errno.ENOSPC and not error.filename:
            error.filename = "standard output"
            _drop_stdout()
        console.fail(describe_os_error(error))
    return 1


def _drop_stdout() -> None:
    """Python flushes it once more when it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _dispatch(argv: Sequence[str] | None, console: Console) -> int | None:
    # Here, so that a Ctrl-C during the imports is caught, and a worker does without them.
    commands = [import_module(f"{__name__}.{name}") for name in _COMMANDS]

    parser = argparse.ArgumentParser(
        prog="corefner",
        description="Find the entities, coreference clusters and concepts in texts,\n"
        "and join them into a concept graph.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "--version", action="version", version=f"corefner {metadata.version('spacy-corefner')}"
    )
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in commands:
        own = command.add_parser(subparsers)
        own.set_defaults(run=command.run, parser=own)
    try:
        args = parser.parse_args(argv)
        try:
            return args.run(args, console)
        except UsageError as error:
            return args.parser.error(printable(str(error)))
    except SystemExit as stop:
        # How argparse ends after --help, --version or wrong usage.
        if isinstance(stop.code, int):
            return stop.code
        raise
