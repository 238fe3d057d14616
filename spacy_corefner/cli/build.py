"""`corefner build`: texts in, concept graph out."""

import argparse
from pathlib import Path

from ..graph.store.settings import MERGES, SCOPES
from .console import Console
from .options import add_annotation_options, options_of

_DESCRIPTION = """\
Annotate the texts, and join their concepts into a graph in one DuckDB file.
An existing graph gains the new documents and has the changed ones replaced, so a build
that was stopped goes on where it was. With no INPUT, its concepts are only merged again."""

_EXAMPLES = """\
examples:
  corefner build papers/ -o graph.duckdb
  corefner build abstracts.jsonl -o graph.duckdb --workers 4
  corefner build annotated.jsonl -o graph.duckdb --model none
  corefner build -o graph.duckdb --scope in-domain --synonyms synonyms.csv"""


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(
        "build",
        help="make a concept graph from texts, or add to one",
        description=_DESCRIPTION,
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="GRAPH", help="the graph's file"
    )
    add_annotation_options(parser)
    inputs = next(action for action in parser._actions if action.dest == "inputs")
    inputs.nargs, inputs.required = "*", False
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="run the model on the workers of this Dask cluster"
    )
    parser.add_argument(
        "--reannotate",
        action="store_true",
        help="change the graph's model: annotate the stored documents again with this one",
    )
    merging = parser.add_argument_group("merging (a change runs no model)")
    merging.add_argument(
        "--scope",
        choices=SCOPES,
        help="whether a concept may span domains (default: cross-domain)",
    )
    merging.add_argument(
        "--merge",
        choices=MERGES,
        help="join names by the rule and a trained model, or by the rule alone (default: learned)",
    )
    merging.add_argument("--no-coref", action="store_true", help="ignore coreference clusters")
    merging.add_argument(
        "--ignore-labels",
        metavar="LABELS",
        help="make no concepts of entities with these labels, such as DATE,MONEY",
    )
    for flag, what in (("--synonyms", "are one concept"), ("--never-merge", "must stay apart")):
        merging.add_argument(
            flag,
            type=Path,
            metavar="FILE",
            help=f"a CSV or tab-separated file: the names on each line {what}; the graph keeps it",
        )
    merging.add_argument(
        "--terms",
        type=Path,
        metavar="FILE",
        help="your own terms and your edits, as `corefner terms -o` writes them, or a VOSviewer "
        "thesaurus; the graph keeps it",
    )
    return parser


def run(args: argparse.Namespace, console: Console) -> None:
    from ..build.building import build_graph

    build_graph(args.output, args.inputs or None, args.model, options_of(args), console)
