"""`corefner papers`: the papers that use all of some terms."""

import argparse

from ..build.outputs import opened
from .console import Console, print_table
from .options import graph_parser


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    parser = graph_parser(
        subparsers,
        "papers",
        "list the papers that use all of some terms",
        "List the papers that use every one of these terms, in their text, title or keywords. "
        "Those with most uses come first, then the newest.",
        "FePt",
        '"thin film" sputtering',
    )
    parser.add_argument("terms", nargs="+", metavar="TERM", help="a term's name, alias or id")
    return parser


def run(args: argparse.Namespace, console: Console) -> None:
    from ..graph.query.terms import papers

    with opened(args.graph, console, terms=True) as graph:
        found = papers(graph, args.terms)
    rows = ((p.doc, p.year and str(p.year), p.count, p.title) for p in found)
    print_table(("paper", "year", "uses", "title"), rows)
    console.tell(f"papers: {len(found):,}")
