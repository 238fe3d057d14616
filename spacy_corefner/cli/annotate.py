"""`corefner annotate`: texts in, and their entities, clusters and concepts out."""

import argparse
import sys
from contextlib import closing
from pathlib import Path

from .console import Console
from .options import add_annotation_options, options_of

_EXAMPLES = """\
examples:
  corefner annotate abstract.txt
  corefner annotate papers/ -o page.html --resolve
  corefner annotate abstracts.jsonl -o annotated.jsonl --workers 4"""


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(
        "annotate",
        help="find the entities, clusters and concepts of each text",
        description="Find the entities, coreference clusters and concepts of each text.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help="a .jsonl, .spacy or .html file (default: JSON Lines on stdout)",
    )
    parser.add_argument(
        "--resolve",
        action="store_true",
        help="add `resolved`: the text with its pronouns replaced by what they stand for",
    )
    add_annotation_options(parser)
    return parser


def run(args: argparse.Namespace, console: Console) -> None:
    from tqdm import tqdm

    from ..build.annotating import annotate, write_annotated

    results = annotate(
        args.inputs, args.output, args.model, options_of(args), console, args.resolve
    )
    with closing(results):
        if args.output:
            write_annotated(results, args.output, args.resolve)
            console.tell(f"wrote {args.output}{console.skipped_note}")
            return
        # JSON's escapes keep the output right where stdout is not UTF-8.
        ascii_only = (sys.stdout.encoding or "utf-8").lower() != "utf-8"
        for result in results:
            if sys.stdout.isatty():
                tqdm.write(result.line(ascii_only), end="")
            else:
                print(result.line(ascii_only), end="", flush=True)
