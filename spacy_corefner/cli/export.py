"""`corefner export`: a graph as files for other programs."""

import argparse
from pathlib import Path

from ..build.answers import MAP_OPTIONS
from ..build.exporting import BY_EXTENSION, EXPORT_FORMATS, EXPORT_TABLES, export_graph
from .console import Console
from .options import graph_parser
from .question_options import add_filters, add_map_options, given


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    parser = graph_parser(
        subparsers,
        "export",
        "write a graph as tables, or for VOSviewer, Gephi, Neo4j or GraphRAG",
        "Write a graph's papers, concepts and edges for another program. JSONL holds the concepts "
        "only, each with its aliases and mentions. The formats vosviewer and gephi hold the map "
        "of terms. They and graphrag, which by default has all terms, take its options and the "
        "filters.",
        "-o concepts.jsonl",
        "-o graph.graphml",
        "-o concepts.csv --table concepts",
        "-o map.json --format vosviewer",
        "-o import/ --format neo4j",
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="FILE",
        help=f"the file to write ({', '.join(BY_EXTENSION)}), or a folder for Neo4j or GraphRAG",
    )
    parser.add_argument("--format", choices=EXPORT_FORMATS, help="default: by FILE's extension")
    parser.add_argument(
        "--table",
        choices=EXPORT_TABLES,
        help="what a row of CSV or Parquet is (default: edges, each with its paper and concept)",
    )
    add_map_options(parser)
    add_filters(parser)
    return parser


def run(args: argparse.Namespace, console: Console) -> None:
    options = given(args, *MAP_OPTIONS)
    export_graph(args.graph, args.output, args.format, args.table, options, console)
