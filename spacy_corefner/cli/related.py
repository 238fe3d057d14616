"""`corefner related`: the terms that go with some others, and the sentences that they share."""

import argparse
from typing import TYPE_CHECKING

from ..build.answers import check_saving, filter_of, related_table, save_table
from ..build.outputs import opened
from .console import Console, print_table
from .options import graph_parser
from .question_options import add_filters, add_output, add_sentences, add_terms, add_top, given

if TYPE_CHECKING:
    from ..graph.query.related import Related


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    parser = graph_parser(
        subparsers,
        "related",
        "list a term's neighbours by association, with their sentences",
        "List the terms that the papers with these terms use more than other papers do. Strength "
        "is how many times more papers they share than chance would give.",
        "FePt",
        '"inter-track interference" --type Method --sentences 3',
    )
    add_terms(parser)
    add_top(parser, 20, "how many")
    add_sentences(parser, "neighbour")
    add_output(parser, "the neighbours and all their sentences as .csv")
    add_filters(parser)
    return parser


def run(args: argparse.Namespace, console: Console) -> None:
    from ..graph.query.related import related_terms
    from ..graph.query.terms import find_term

    where = filter_of(given(args))
    if args.output:
        check_saving(args.output, args.graph)
    with opened(args.graph, console, terms=True) as graph:
        ids = [find_term(graph, name) for name in args.terms]
        found = related_terms(graph, ids, where, args.top, None if args.output else args.sentences)
    if args.output:
        save_table(related_table(found), args.output, console)
    elif found:
        print_related(found)
        if found[0].score <= 0:
            console.tell("none of these goes with that more than chance, so the order says little")
    else:
        console.tell("no other term shares enough papers with that")


def print_related(found: list["Related"]) -> None:
    print_table(
        ("term", "type", "shared papers", "of its", "in one sentence", "strength"),
        ((r.name, r.label, r.shared, r.documents, r.together, r.strength) for r in found),
        share=".1f",
        quotations=[[f"{each.sentence} ({each.doc})" for each in r.sentences] for r in found],
    )
