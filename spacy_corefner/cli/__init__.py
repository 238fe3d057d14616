"""The `corefner` command. A subcommand imports spaCy, torch or DuckDB only when it runs."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module, metadata

from spacy_corefner.errors import CorefnerError

_COMMANDS = (
    *("annotate", "build", "remove"),
    *("search", "stats", "report", "export"),
    *("convert", "evaluate"),
)

_EPILOG = """\
examples:
  corefner annotate abstract.txt -o page.html      see entities and clusters on the text
  corefner build papers/ -o graph.duckdb           make a concept graph from a folder
  corefner stats graph.duckdb                      print its top concepts
  corefner search graph.duckdb graphene            show a concept's documents and sentences
  corefner report graph.duckdb -o report.html      explore the graph in a browser
  corefner export graph.duckdb -o concepts.jsonl   write one concept a line

Run `corefner COMMAND --help` for a command's options.
Exit status: 0 done, 1 failed or some records skipped, 2 wrong usage."""


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line and return its exit status."""
    try:
        status = _dispatch(argv)
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        # The reader has left, as `head` does. Python flushes stdout once more when it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except KeyboardInterrupt:
        message = "interrupted"
    except CorefnerError as error:
        message = str(error)
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    print("corefner:", *message.splitlines(), file=sys.stderr)
    return 1


def _dispatch(argv: Sequence[str] | None) -> int:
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
        command.add_parser(subparsers)
    try:
        args = parser.parse_args(argv)
        return args.func(args)
    except SystemExit as stop:
        # How argparse ends after --help, --version or wrong usage.
        if isinstance(stop.code, int):
            return stop.code
        raise
