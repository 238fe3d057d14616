"""`corefner convert`: annotated corpora to `.spacy` or document records."""

import argparse
import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from spacy_corefner.build.messages import Skipped
from spacy_corefner.corpora.splits import CORPORA
from spacy_corefner.errors import CorefnerError
from spacy_corefner.files.output import check_not_input, whole_file
from spacy_corefner.readers import FORMATS, read_inputs
from spacy_corefner.records import docbin, jsonl
from spacy_corefner.records.record import Record

if TYPE_CHECKING:
    from spacy.language import Language

_EPILOG = """\
examples:
  corefner convert my_brat_folder/ -o train.spacy
  corefner convert dev.conllu -o dev.jsonl
  corefner convert assets --corpus stm -o corpus/stm"""


def add_parser(subparsers: "argparse._SubParsersAction") -> None:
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
    parser.set_defaults(func=run, parser=parser)


def run(args: argparse.Namespace) -> int:
    if args.corpus and len(args.inputs) > 1:
        args.parser.error("--corpus takes one INPUT, the folder that holds the assets")
    if not args.corpus and args.output.suffix.lower() not in (".spacy", ".jsonl"):
        args.parser.error(f"{args.output}: the output must end in .spacy or .jsonl")
    if args.corpus:
        splits = CORPORA[args.corpus](args.inputs[0], not args.no_check)
        nlp = _tokenizer()
        for stem, records in splits.items():
            _write(args.output / f"{stem}.spacy", records, nlp)
        return 0
    return _convert_files(args.inputs, args.output, args.format)


def _convert_files(inputs: Sequence[Path], output: Path, format: str | None) -> int:
    check_not_input(output, inputs)
    skipped = Skipped()
    records = read_inputs(inputs, skipped, format)
    first = next(records, None)
    if first is None:
        if not skipped.count:
            raise CorefnerError(f"{inputs[0]}: found no documents")
        return 1
    nlp = _tokenizer() if output.suffix.lower() == ".spacy" else None
    _write(output, chain([first], records), nlp)
    return 1 if skipped.count else 0


def _tokenizer() -> "Language":
    import spacy

    nlp = spacy.blank("en")
    # The limit guards a model's memory, and no model runs here.
    nlp.max_length = sys.maxsize
    return nlp


def _write(path: Path, records: Iterable[Record], nlp: "Language | None") -> None:
    """Write a DocBin, or without `nlp` document records, and print what it holds."""
    counts = dict.fromkeys(("documents", "entities", "clusters"), 0)

    def counted() -> Iterator[Record]:
        for record in records:
            counts["documents"] += 1
            counts["entities"] += len(record.ents or ())
            counts["clusters"] += len(record.clusters or ())
            yield record

    if nlp is None:
        with whole_file(path) as temporary, temporary.open("w", encoding="utf-8") as file:
            for record in counted():
                print(json.dumps(jsonl.to_json(record), ensure_ascii=False), file=file)
    else:
        from spacy_corefner.records.docs import record_to_doc

        docbin.write(path, (record_to_doc(nlp, record) for record in counted()))
    print(f"{path}:", ", ".join(f"{name} {count:,}" for name, count in counts.items()))
