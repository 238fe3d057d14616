"""`corefner report`: a graph as one HTML page."""

import argparse
from pathlib import Path

from spacy_corefner.build.messages import tell
from spacy_corefner.cli.options import at_least, check_paths
from spacy_corefner.cli.reading import graph_parser, opened, printable


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = graph_parser(
        subparsers,
        "report",
        "write a page on which to explore a graph",
        "Write one HTML page that needs no network: search, charts by type, domain and year, each "
        "concept's neighbours as a network, and its mentions in their sentences.",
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
        default=40_000,
        metavar="N",
        help="quote at most N mentions; a larger graph keeps its commonest concepts, and the page "
        "says so (default: 40000)",
    )
    parser.set_defaults(func=run)


def run(args: argparse.Namespace) -> int:
    from spacy_corefner.files.output import whole_file
    from spacy_corefner.pages.report import report_page

    with opened(args.graph) as graph:
        output = args.output or args.graph.with_suffix(".html")
        check_paths([args.graph], output)
        with whole_file(output) as temporary:
            page, left_out = report_page(graph, printable(args.graph.stem), args.max_mentions)
            temporary.write_text(page, "utf-8", newline="\n")
    tell(f"wrote {output}; open it in a browser")
    if left_out:
        tell(f"{left_out} A higher --max-mentions adds more.")
    return 0
