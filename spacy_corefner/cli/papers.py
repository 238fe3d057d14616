"""`corefner papers`: the papers that use all of some terms, and the sentences that hold them."""

import argparse
from collections import defaultdict

from ..build.answers import check_saving, filter_of, save_papers
from ..build.outputs import opened
from .console import Console, print_table
from .options import graph_parser
from .question_options import (
    add_filters,
    add_output,
    add_same_sentence,
    add_sentences,
    add_terms,
    given,
)


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    parser = graph_parser(
        subparsers,
        "papers",
        "list the papers that use all of some terms, with their sentences",
        "List the papers that use every one of these terms, in their text, title or keywords, and "
        "quote the sentences that hold them together. Those with most uses come first, then the "
        "newest.",
        "FePt",
        '"thin film" sputtering --since 2015',
        "FePt annealing -o papers.ris",
    )
    add_terms(parser)
    add_same_sentence(parser)
    add_sentences(parser, "paper")
    add_output(parser, "the papers and all their sentences as .csv or .ris")
    add_filters(parser, "only papers with another term of this type in a sentence with these")
    return parser


def run(args: argparse.Namespace, console: Console) -> None:
    from ..graph.query.filters import EVERYTHING
    from ..graph.query.papers import find_papers, held_sentences
    from ..graph.query.terms import find_term

    where = filter_of(given(args))
    if args.output:
        check_saving(args.output, args.graph, ris=True)
    with opened(args.graph, console, terms=True) as graph:
        ids = [find_term(graph, name) for name in args.terms]
        everywhere = find_papers(graph, ids) if where != EVERYTHING or args.same_sentence else []
        found = find_papers(graph, ids, where, args.same_sentence)
        if args.output:
            save_papers(graph, found, args.output, console)
        elif found:
            quoted = defaultdict(list)
            for each in held_sentences(graph, [paper.doc for paper in found if args.sentences]):
                beside = f" [{'; '.join(each.terms)}]" if where.types else ""
                if each.field == "text" or beside:
                    quoted[each.doc].append(each.sentence + beside)
            rows = ((p.doc, p.year and str(p.year), p.count, p.title) for p in found)
            below = [quoted[paper.doc][: args.sentences] for paper in found]
            print_table(("paper", "year", "uses", "title"), rows, quotations=below)
    hidden = f" (the filter hides {len(everywhere) - len(found):,})"
    console.tell(f"papers: {len(found):,}" + hidden * (len(everywhere) > len(found)))
