"""`corefner remove`: take documents out of a graph."""

import argparse
from pathlib import Path

from spacy_corefner.build.messages import tell
from spacy_corefner.errors import CorefnerError


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "remove",
        help="take documents out of a graph",
        description="Take documents out of a graph, as if they had never been added. "
        "No model runs.",
        epilog="example: corefner remove graph.duckdb paper-17 10.1000/xyz123",
    )
    parser.add_argument("graph", type=Path, metavar="GRAPH", help="a file made by `corefner build`")
    parser.add_argument("ids", nargs="+", metavar="ID", help="a document's id or DOI")
    parser.set_defaults(func=run)


def run(args: argparse.Namespace) -> int:
    from spacy_corefner.build.updates import Update, describe
    from spacy_corefner.graph.store.file import edit_graph, read_meta
    from spacy_corefner.graph.store.settings import Settings

    with edit_graph(args.graph) as graph:
        rows = graph.execute("SELECT id, doi FROM documents").fetchall()
        known = {doi: doc for doc, doi in rows} | {doc: doc for doc, _ in rows}
        found = {given: known.get(given) or _by_doi(given, known) for given in args.ids}
        if unknown := [repr(given) for given, doc in found.items() if doc is None]:
            raise CorefnerError(
                f"{args.graph}: no document has the id or DOI {', '.join(unknown)}, "
                "so nothing was removed"
            )
        leaving = {doc for doc in found.values() if doc}
        update = Update(graph, Settings.of(read_meta(graph)))
        update.derive(leaving)
        update.merge(leaving)
        left = describe(graph)
    tell(f"removed {len(leaving):,} from {args.graph}: {left}")
    return 0


def _by_doi(given: str, known: dict[str, str]) -> str | None:
    """A DOI may be given in capitals, or as an address."""
    return known.get(given[given.index("10.") :].lower()) if "10." in given else None
