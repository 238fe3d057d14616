"""`corefner remove`: take documents out of a graph."""

import argparse
from pathlib import Path

from .console import Console


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(
        "remove",
        help="take documents out of a graph",
        description="Take documents out of a graph, as if they had never been added. "
        "No model runs.",
        epilog="example: corefner remove graph.duckdb paper-17 10.1000/xyz123",
    )
    parser.add_argument("graph", type=Path, metavar="GRAPH", help="a file made by `corefner build`")
    parser.add_argument("ids", nargs="+", metavar="ID", help="a document's id or DOI")
    return parser


def run(args: argparse.Namespace, console: Console) -> None:
    from ..build.building import remove_documents

    remove_documents(args.graph, args.ids, console)
