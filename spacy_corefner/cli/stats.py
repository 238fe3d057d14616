"""`corefner stats`: a graph's size by domain, and its top concepts."""

import argparse
from itertools import groupby
from typing import TYPE_CHECKING

from ..build.outputs import opened, point_to_terms
from .console import Console, print_table, printable, wrapped
from .options import add_generic_option, at_least, graph_parser
from .terms import print_terms

if TYPE_CHECKING:
    from ..graph.query.stats import DomainRow, TopConcept


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    parser = graph_parser(
        subparsers,
        "stats",
        "print a graph's counts, top terms and top concepts",
        "Print a graph's top terms, its counts by domain, as in Table 8 of Brack et al. (2021), "
        "and the concepts that occur in most documents: in all, by type, and by domain.",
        "",
        "--top 50 --generic",
    )
    parser.add_argument(
        "--top",
        type=at_least(0),
        metavar="N",
        help="the length of each ranking (default: 20 in all, and 5 for a type)",
    )
    add_generic_option(parser)
    return parser


def run(args: argparse.Namespace, console: Console) -> None:
    from ..graph.query.read import count_rows
    from ..graph.query.search import distinct_names
    from ..graph.query.stats import domain_table, top_concepts
    from ..graph.query.terms import top_terms
    from ..graph.store.file import read_meta

    in_all, a_type = (20, 5) if args.top is None else (args.top, args.top)
    with opened(args.graph, console) as graph:
        point_to_terms(graph, args.graph, console)
        meta, counts, table = read_meta(graph), count_rows(graph), domain_table(graph)
        terms = top_terms(graph, in_all)
        several = len(table) > 3
        top = top_concepts(graph, in_all, by_domain=False, by_label=False, generic=args.generic)
        names = distinct_names(graph, {each.id: each.name for each in top})
        by_type = [
            each
            for by_domain in ([True, False] if several else [False])
            for each in top_concepts(
                graph, a_type, by_domain=by_domain, by_label=True, generic=args.generic
            )
        ]

    model = f"{meta.get('model_name', '')} {meta.get('model_version', '')}"
    print(f"{'model':<11}{printable(model)}")
    for name in ("scope", "merge", "coref"):
        print(f"{name:<11}{meta.get(name, '')}")
    for name, count in counts.items():
        print(f"{name:<11}{count:,}")
    if terms:
        print("\nTop terms")
        print_terms(terms)
    _print_domains(table if several else table[-1:])
    if top:
        _print_by_type(by_type)
        print("\nTop concepts")
        rows = ((names[each.id], each.label, each.documents, each.mentions) for each in top)
        print_table(("concept", "type", "documents", "mentions"), rows)
    if in_all and not args.generic:
        print('\nBare words like "method" are left out of the rankings; --generic includes them.')


def _print_domains(table: list["DomainRow"]) -> None:
    print("\nBy domain")
    sizes = ("domain", "documents", "mentions", "coreferent")
    print_table(
        (*sizes, "concepts", "reduction", "in-domain", "reduction"), (row[:-1] for row in table)
    )
    if len(table) > 1:
        print("  A concept of several domains counts under MIX, and in-domain once in each.")
    if labels := sorted(table[-1].labels):
        print("\nConcepts by type")
        rows = ((row.domain, *(row.labels[label] for label in labels)) for row in table)
        print_table(("domain", *labels), rows)


def _print_by_type(top: list["TopConcept"]) -> None:
    width = max(len(printable(each.label)) for each in top)
    for domain, own in groupby(top, key=lambda each: each.domain):
        where = "" if domain is None else f" in {printable(domain)}"
        print(f"\nTop concepts by type{where}, with their documents")
        for label, ranked in groupby(own, key=lambda each: each.label):
            names = "; ".join(f"{each.name} ({each.documents:,})" for each in ranked)
            print(wrapped(names, f"  {printable(label):<{width}}  "))
