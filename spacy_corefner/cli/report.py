"""`corefner report`: a graph as one HTML page."""

import argparse
from pathlib import Path

from ..build.outputs import MAX_MENTIONS, write_report
from .console import Console
from .options import at_least, graph_parser


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    parser = graph_parser(
        subparsers,
        "report",
        "write a page on which to explore a graph",
        "Write one HTML page that needs no network: a map of the terms, their topics and trends, "
        "and the papers and sentences behind any of them.",
        "-o report.html",
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help="the file to write (default: GRAPH's name, ending in .html)",
    )
    parser.add_argument(
        "--max-mentions",
        type=at_least(1),
        default=MAX_MENTIONS,
        metavar="N",
        help="hold texts with at most N mentions in all; a larger graph keeps a sample of them and "
        "its commonest terms, and the page says so (default: %(default)s)",
    )
    return parser


def run(args: argparse.Namespace, console: Console) -> None:
    write_report(args.graph, args.output, args.max_mentions, console)
