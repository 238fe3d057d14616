"""`corefner export`: a graph as files for other programs."""

import argparse
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TextIO

from spacy_corefner.build.messages import tell
from spacy_corefner.cli.options import check_paths
from spacy_corefner.cli.reading import graph_parser, opened
from spacy_corefner.errors import CorefnerError

_BY_EXTENSION = {
    ".jsonl": "jsonl",
    ".csv": "csv",
    ".parquet": "parquet",
    ".graphml": "graphml",
    ".ttl": "turtle",
}


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = graph_parser(
        subparsers,
        "export",
        "write a graph as JSONL, CSV, Parquet, GraphML, Turtle or for Neo4j",
        "Write a graph's papers, concepts and edges for another program. JSONL holds the concepts "
        "only, each with its aliases and mentions.",
        "-o concepts.jsonl",
        "-o graph.graphml",
        "-o concepts.csv --table concepts",
        "-o import/ --format neo4j",
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="FILE",
        help=f"the file to write ({', '.join(_BY_EXTENSION)}), or a folder for Neo4j",
    )
    parser.add_argument(
        "--format", choices=[*_BY_EXTENSION.values(), "neo4j"], help="default: by FILE's extension"
    )
    parser.add_argument(
        "--table",
        choices=["edges", "concepts", "papers", "mentions"],
        help="what a row of CSV or Parquet is (default: edges, each with its paper and concept)",
    )
    parser.set_defaults(func=run)


def run(args: argparse.Namespace) -> int:
    kind = args.format or _BY_EXTENSION.get(args.output.suffix.lower())
    if kind is None:
        endings = ", ".join(_BY_EXTENSION)
        args.usage_error(f"{args.output}: end the name in one of {endings}, or give --format")
    if args.table and kind not in ("csv", "parquet"):
        args.usage_error("--table is only for CSV and Parquet")
    try:
        if kind == "neo4j":
            _export_folder(args.graph, args.output)
        else:
            _export_file(args.graph, args.output, str(kind), args.table or "edges")
    except OSError as error:
        # A write that fails, as on a full disk, does not say to which file.
        error.filename = error.filename or args.output
        raise
    return 0


def _export_file(path: Path, output: Path, kind: str, table: str) -> None:
    check_paths([path], output)

    from spacy_corefner.files.output import whole_file
    from spacy_corefner.graph.exports.graphml import write_graphml
    from spacy_corefner.graph.exports.jsonl import write_jsonl
    from spacy_corefner.graph.exports.tabular import write_csv, write_parquet
    from spacy_corefner.graph.exports.turtle import write_turtle

    writers = {"jsonl": write_jsonl, "graphml": write_graphml, "turtle": write_turtle}
    with whole_file(output) as temporary, opened(path, temporary) as graph:
        if kind == "parquet":
            write_parquet(graph, temporary, table)
        else:
            with _text_file(temporary) as file:
                if kind == "csv":
                    write_csv(graph, file, table)
                else:
                    writers[kind](graph, file)
    tell(f"wrote {output}")


def _export_folder(path: Path, folder: Path) -> None:
    from spacy_corefner.files.output import whole_file
    from spacy_corefner.graph.exports.neo4j import FILES, IMPORT_COMMAND, write_neo4j

    if folder.exists() and not folder.is_dir():
        raise CorefnerError(f"{folder}: this is a file; Neo4j's three files need a folder")
    # No file takes its place before all are complete.
    with opened(path) as graph, ExitStack() as finished:
        for name in FILES:
            check_paths([path], folder / name)
            with _text_file(finished.enter_context(whole_file(folder / name))) as file:
                write_neo4j(graph, file, name)
    tell(f"wrote {', '.join(FILES)} to {folder}. There, run: {IMPORT_COMMAND}")


@contextmanager
def _text_file(path: Path) -> Iterator[TextIO]:
    from tqdm import tqdm

    with (
        path.open("w", encoding="utf-8", newline="") as file,
        tqdm.wrapattr(file, "write", leave=False, disable=None) as counted,
    ):
        yield counted
