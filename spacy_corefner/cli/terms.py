"""`corefner terms`: a graph's terms in rank order, on the screen or as a list to edit."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from ..build.answers import filter_of
from ..build.outputs import opened, write_term_list
from ..errors import UsageError
from .console import Console, print_table
from .options import at_least, graph_parser
from .question_options import add_filters, given

if TYPE_CHECKING:
    from ..graph.query.terms import Term


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    parser = graph_parser(
        subparsers,
        "terms",
        "print the terms of a graph's papers, or write them as a list to edit",
        "Print the terms that say most about the papers. With -o, write them as a CSV file in "
        "which to rename, retype, join, hide and add terms, for `corefner build --terms`.",
        "--top 30",
        "--type Method --since 2020",
        "-o terms.csv",
    )
    parser.add_argument(
        "--top", type=at_least(0), metavar="N", help="how many (default: 100, and in a file all)"
    )
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="the CSV file to write")
    add_filters(parser)
    return parser


def run(args: argparse.Namespace, console: Console) -> None:
    from ..graph.query.terms import top_terms

    where = filter_of(given(args))
    if args.output:
        if given(args):
            raise UsageError("the list to edit is of all papers and types, so -o takes no filter")
        write_term_list(args.graph, args.output, args.top, console)
        return
    with opened(args.graph, console, terms=True) as graph:
        print_terms(top_terms(graph, 100 if args.top is None else args.top, where))


def print_terms(terms: list["Term"]) -> None:
    rows = ((t.name, t.label, t.documents, t.score, "; ".join(t.aliases[:2])) for t in terms)
    print_table(("term", "type", "documents", "score", "also as"), rows, share=".1f")
