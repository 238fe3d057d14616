"""`corefner export`: a graph's concepts as a file for other programs."""

import argparse
import json
from pathlib import Path

from spacy_corefner.cli.options import check_paths, tell


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "export",
        help="write a graph's concepts to a file",
        description="Write each concept of a graph, with its aliases and mentions, "
        "as one line of JSON.",
        epilog="example: corefner export graph.duckdb -o concepts.jsonl",
    )
    parser.add_argument("graph", type=Path, metavar="GRAPH", help="a file from `corefner build`")
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="FILE", help="the file to write"
    )
    parser.add_argument("--format", choices=["jsonl"], help="default: by FILE's extension")
    parser.set_defaults(func=run, usage_error=parser.error)


def run(args: argparse.Namespace) -> int:
    if not args.format and args.output.suffix.lower() != ".jsonl":
        args.usage_error(f"{args.output}: end the name in .jsonl, or give --format")
    check_paths([args.graph], args.output)

    from tqdm import tqdm

    from spacy_corefner.formats.output import whole_file
    from spacy_corefner.graph.read import concept_records, count_rows
    from spacy_corefner.graph.store import open_graph

    with (
        open_graph(args.graph) as graph,
        whole_file(args.output) as temporary,
        temporary.open("w", encoding="utf-8", newline="\n") as file,
    ):
        total = count_rows(graph)["concepts"]
        concepts = concept_records(graph)
        for concept in tqdm(concepts, total=total, unit=" concepts", leave=False, disable=None):
            file.write(json.dumps(concept, ensure_ascii=False) + "\n")
    tell(f"wrote {total:,} concepts to {args.output}")
    return 0
