"""`corefner convert`: annotated corpora to `.spacy` or document records."""

import argparse
from pathlib import Path

from ..build.converting import Counts, convert_corpus, convert_files
from ..corpora.splits import CORPORA
from ..errors import UsageError
from ..readers import FORMATS
from .console import Console, printable

_EPILOG = """\
examples:
  corefner convert my_brat_folder/ -o train.spacy
  corefner convert dev.conllu -o dev.jsonl
  corefner convert assets --corpus stm -o corpus/stm"""


def add_parser(subparsers: "argparse._SubParsersAction") -> argparse.ArgumentParser:
    parser = subparsers.add_parser(
        "convert",
        help="convert an annotated corpus to .spacy or .jsonl",
        description="Convert brat, CoNLL-U, CoNLL-2012, SciERC, .jsonl or .spacy files to one\n"
        "file, or a known corpus to its train, dev and test files.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "inputs",
        metavar="INPUT",
        nargs="+",
        type=Path,
        help="files or folders; with --corpus, the folder that holds the assets",
    )
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        type=Path,
        help="a .spacy or .jsonl file; with --corpus, a folder",
    )
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument(
        "--format", choices=FORMATS, help="the inputs' format (default: by name and content)"
    )
    kind.add_argument("--corpus", choices=CORPORA, help="convert a known corpus, split by split")
    parser.add_argument(
        "--no-check",
        action="store_true",
        help="with --corpus, skip the checksums, to convert another release",
    )
    return parser


def run(args: argparse.Namespace, console: Console) -> None:
    if not args.corpus:
        _print(args.output, convert_files(args.inputs, args.output, args.format, console))
    elif len(args.inputs) > 1:
        raise UsageError("--corpus takes one INPUT, the folder that holds the assets")
    else:
        for path, counts in convert_corpus(
            args.corpus, args.inputs[0], args.output, not args.no_check
        ):
            _print(path, counts)


def _print(path: Path, counts: Counts) -> None:
    print(printable(f"{path}:"), ", ".join(f"{name} {count:,}" for name, count in counts.items()))
