"""What the commands that read a graph share: their arguments, the graph, and plain tables."""

import argparse
import shutil
import sys
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from spacy_corefner.build.messages import tell
from spacy_corefner.cli.options import check_paths

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection as Connection

_WIDEST_CELL = 60


def graph_parser(
    subparsers: argparse._SubParsersAction, name: str, summary: str, about: str, *examples: str
) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(
        name,
        help=summary,
        description=textwrap.fill(about, 79),
        epilog=f"\n  corefner {name} graph.duckdb ".join(["examples:", *examples]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("graph", type=Path, metavar="GRAPH", help="a file from `corefner build`")
    parser.set_defaults(usage_error=parser.error)
    return parser


def add_generic_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--generic", action="store_true", help='also rank bare words like "method" and "results"'
    )


@contextmanager
def opened(path: Path, may_write: Path | None = None) -> Iterator["Connection"]:
    from spacy_corefner.graph.query.read import UNFINISHED
    from spacy_corefner.graph.store.file import open_graph, unfinished

    check_paths([path], None)
    with open_graph(path, may_write) as graph:
        if unfinished(graph):
            tell(f"{path}: {UNFINISHED}")
        yield graph


def printable(text: str) -> str:
    """One line, with nothing that a terminal would take for a command."""
    return "".join(char if char.isprintable() else "?" for char in " ".join(text.split()))


def wrapped(text: str, first: str = "  ") -> str:
    """Lines that fit the terminal. In a pipe there is one line, so that grep finds a phrase."""
    if not sys.stdout.isatty():
        return first + printable(text)
    return textwrap.fill(
        printable(text),
        min(shutil.get_terminal_size().columns, 120),
        initial_indent=first,
        subsequent_indent=" " * len(first),
        break_on_hyphens=False,
        break_long_words=False,
    )


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Text is set left, and numbers right. A float is a share."""
    body = list(rows)
    cells = [list(map(_cell, row)) for row in [header, *body]]
    for i in range(len(header)):
        width = min(_WIDEST_CELL, max(_width(row[i]) for row in cells))
        is_text = any(isinstance(row[i], str) for row in body)
        for row in cells:
            space = " " * (width - _width(row[i]))
            row[i] = row[i] + space if is_text else space + row[i]
    for row in cells:
        print(("  " + "  ".join(row)).rstrip())


def _cell(value: object) -> str:
    if isinstance(value, str):
        return printable(value)
    if value is None:
        return "-"
    return f"{value:.0%}" if isinstance(value, float) else f"{value:,}"


def _width(text: str) -> int:
    spacing = (char for char in text if not unicodedata.combining(char))
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in spacing)
