"""The arguments that several subcommands share."""

import argparse
import textwrap
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path

from ..build.models import DEFAULT_MODEL, NAMED
from ..build.options import Options
from ..readers import FORMATS

MODELS = f"{', '.join(NAMED)}, an installed spaCy pipeline or a pipeline's folder"


def options_of(args: argparse.Namespace) -> Options:
    return Options.of({field.name: getattr(args, field.name, None) for field in fields(Options)})


def add_annotation_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs",
        nargs="+",
        type=Path,
        metavar="INPUT",
        help="an export (CSV, Excel, Parquet, RIS, BibTeX, EndNote, MEDLINE, XML, JSON), a PDF, "
        "a text or .spacy file, any of them gzipped, a folder of them, or - for stdin",
    )
    parser.add_argument(
        "--model",
        default=DEFAULT_MODEL,
        metavar="M",
        help=f"{MODELS}; or none, to take the entities and clusters that the input carries "
        "(default: %(default)s)",
    )
    parser.add_argument(
        "--workers",
        type=at_least(1),
        metavar="N",
        help="run the model in N processes of one thread each, at most one a core "
        "(default: this process alone)",
    )
    parser.add_argument(
        "--max-length",
        type=at_least(1),
        metavar="N",
        help="accept texts of up to N characters (default: 1000000)",
    )
    add_gpu_option(parser)
    _add_reading_options(parser)


def add_gpu_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--gpu-id",
        type=at_least(-1),
        default=-1,
        metavar="N",
        help="run the model on this GPU, in larger batches (default: -1, the CPU)",
    )


def _add_reading_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading the inputs (by default, told from each file)")
    for name, what in (("text", "the text"), ("id", "a unique id"), ("domain", "the domain")):
        group.add_argument(
            f"--{name}-field", metavar="NAME", help=f"the column, key or tag that holds {what}"
        )
    group.add_argument("--format", choices=FORMATS, metavar="F", help=", ".join(FORMATS))
    group.add_argument(
        "--encoding", metavar="E", help="of files with no byte order mark, such as mac-roman or gbk"
    )
    group.add_argument("--separator", metavar="C", help="a table's, as one character or `tab`")
    group.add_argument("--sheet", metavar="NAME", help="the sheet to read of a workbook")
    group.add_argument(
        "--abstract-only", action="store_true", help="of a full paper, read the abstract alone"
    )


def at_least(minimum: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if int(text) < minimum:
            raise argparse.ArgumentTypeError(f"must be {minimum} or more")
        return int(text)

    return number


def graph_parser(
    subparsers: argparse._SubParsersAction, name: str, summary: str, about: str, *examples: str
) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(
        name,
        help=summary,
        description=textwrap.fill(about, 79),
        epilog=f"\n  corefner {name} graph.duckdb ".join(["examples:", *examples]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("graph", type=Path, metavar="GRAPH", help="a file from `corefner build`")
    return parser


def add_generic_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--generic", action="store_true", help='also rank bare words like "method" and "results"'
    )
