"""`corefner annotate`: texts in, and their entities, clusters and concepts out."""

import argparse
import json
import sys
from collections.abc import Iterable
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from spacy_corefner.build.messages import Skipped, tell
from spacy_corefner.build.models import check_model
from spacy_corefner.cli.options import Inputs, add_annotation_options, check_paths

if TYPE_CHECKING:
    from spacy_corefner.build.jobs import Annotated

_EXAMPLES = """\
examples:
  corefner annotate abstract.txt
  corefner annotate papers/ -o page.html --resolve
  corefner annotate abstracts.jsonl -o annotated.jsonl --workers 4"""


def add_parser(subparsers: argparse._SubParsersAction) -> None:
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
    parser.set_defaults(func=run, usage_error=parser.error)


def run(args: argparse.Namespace) -> int:
    suffix = args.output.suffix.lower() if args.output else ".jsonl"
    if suffix not in (".jsonl", ".spacy", ".html"):
        args.usage_error(f"{args.output}: end the name in .jsonl, .spacy or .html")
    check_paths(args.inputs, args.output)
    check_model(args.model)

    from spacy_corefner.build.jobs import annotate_records
    from spacy_corefner.files.output import whole_file

    skipped = Skipped()
    records = Inputs(args, skipped)
    with closing(
        annotate_records(records, args, skipped, resolve=args.resolve, keep_docs=suffix == ".spacy")
    ) as stream:
        first = next(stream, None)
        if first is None:
            records.summarise()
            return skipped.nothing_left(args.inputs)
        results = chain([first], stream)
        if args.output is None:
            _print(results)
        else:
            with whole_file(args.output) as temporary:
                _write(results, temporary, suffix, args.resolve)
            tell(f"wrote {args.output}{skipped.note}")
    records.summarise()
    return 1 if skipped.count else 0


def _line(result: "Annotated", ascii_only: bool = False) -> str:
    from spacy_corefner.records.jsonl import to_json

    return json.dumps(to_json(result.record), ensure_ascii=ascii_only) + "\n"


def _print(results: Iterable["Annotated"]) -> None:
    from tqdm import tqdm

    # JSON's escapes keep the output right where stdout is not UTF-8.
    ascii_only = (sys.stdout.encoding or "utf-8").lower() != "utf-8"
    for result in results:
        if sys.stdout.isatty():
            tqdm.write(_line(result, ascii_only), end="")
        else:
            print(_line(result, ascii_only), end="", flush=True)


def _write(results: Iterable["Annotated"], path: Path, suffix: str, resolved: bool) -> None:
    if suffix == ".html":
        from spacy_corefner.pages.texts import write_page

        write_page((result.record for result in results), path, resolved)
    elif suffix == ".spacy":
        from spacy.tokens import DocBin

        docs = DocBin(store_user_data=True)
        for result in results:
            docs.merge(DocBin(store_user_data=True).from_bytes(result.docbin))
        docs.to_disk(path)
    else:
        with path.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(map(_line, results))
