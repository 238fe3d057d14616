"""`corefner stats`: a graph's size and its top concepts."""

import argparse
from pathlib import Path

from spacy_corefner.cli.options import at_least


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "stats",
        help="print a graph's counts and top concepts",
        description="Print a graph's counts, and the concepts that occur in most documents.",
        epilog="example: corefner stats graph.duckdb --top 50",
    )
    parser.add_argument("graph", type=Path, metavar="GRAPH", help="a file from `corefner build`")
    parser.add_argument(
        "--top", type=at_least(0), default=20, metavar="N", help="concepts to list (default: 20)"
    )
    parser.add_argument(
        "--generic", action="store_true", help='also list bare words like "method" and "results"'
    )
    parser.set_defaults(func=run)


def run(args: argparse.Namespace) -> int:
    from spacy_corefner.graph.read import count_rows, top_concepts
    from spacy_corefner.graph.store import open_graph, read_meta

    with open_graph(args.graph) as graph:
        meta, counts = read_meta(graph), count_rows(graph)
        top = top_concepts(graph, args.top, args.generic)

    print(f"{'model':<11}{meta['model_name']} {meta['model_version']}".rstrip())
    for name, count in counts.items():
        print(f"{name:<11}{count:,}")
    if top:
        rows = [("concept", "label", "documents", "mentions")] + [
            (_printable(each.name), _printable(each.label), f"{each[2]:,}", f"{each[3]:,}")
            for each in top
        ]
        name_width, label_width = (max(len(row[i]) for row in rows) for i in (0, 1))
        print()
        for name, label, documents, mentions in rows:
            print(f"{name:<{name_width}}  {label:<{label_width}}  {documents:>9}  {mentions:>8}")
    if args.top and not args.generic:
        print('\nBare words like "method" are left out of the list; --generic includes them.')
    return 0


def _printable(text: str) -> str:
    """One line, with nothing that a terminal would take for a command."""
    return "".join(char if char.isprintable() else "?" for char in " ".join(text.split()))
