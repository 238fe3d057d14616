"""`corefner crosstab`: the papers that each of some terms shares with each of others."""

import argparse

from ..build.answers import check_saving, crossed_table, filter_of, save_table
from ..build.outputs import opened
from .console import Console, print_table
from .options import graph_parser
from .question_options import add_filters, add_output, add_same_sentence, add_top, given


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    parser = graph_parser(
        subparsers,
        "crosstab",
        "count the papers that two sets of terms share",
        "Count the papers that each of some terms shares with each of others: which methods are "
        "used with which materials. A type stands for its best terms.",
        "--rows Method --columns Material",
        "--rows Process --columns FePt Co/Pd -o table.csv",
    )
    for side in ("--rows", "--columns"):
        parser.add_argument(
            side, nargs="+", action="extend", required=True, metavar="NAME", help="terms or types"
        )
    add_top(parser, 10, "the terms that a type stands for")
    add_same_sentence(parser)
    add_output(parser, "the table as .csv")
    add_filters(parser, None)
    return parser


def run(args: argparse.Namespace, console: Console) -> None:
    from ..graph.query.related import cross_table

    where = filter_of(given(args))
    if args.output:
        check_saving(args.output, args.graph)
    with opened(args.graph, console, terms=True) as graph:
        found = cross_table(graph, args.rows, args.columns, where, args.top, args.same_sentence)
    table = crossed_table(found)
    if args.output:
        save_table(table, args.output, console)
        return
    if not (found.rows and found.columns):
        console.tell("the papers that the filter keeps have no term of that type")
        return
    # Names are too wide for a row of headings.
    keys = [f"({number})" for number in range(1, len(found.columns) + 1)]
    print_table(("shared papers", *keys), table.rows)
    print()
    print_table(("column", "term"), zip(keys, found.columns, strict=True))
