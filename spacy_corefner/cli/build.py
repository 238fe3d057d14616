"""`corefner build`: texts in, concept graph out."""

import argparse
import json
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from hashlib import sha256
from itertools import chain
from pathlib import Path

from spacy_corefner.cli.models import NO_MODEL, check_model
from spacy_corefner.cli.options import Skipped, add_annotation_options, check_paths, tell
from spacy_corefner.errors import CorefnerError
from spacy_corefner.records import Record

_DESCRIPTION = """\
Annotate the texts, and join their concepts into a graph in one DuckDB file.
An existing graph is built afresh, and replaced once the new one is complete."""

_EXAMPLES = """\
examples:
  corefner build papers/ -o graph.duckdb
  corefner build abstracts.jsonl -o graph.duckdb --workers 4
  corefner build annotated.jsonl -o graph.duckdb --model none"""


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "build",
        help="make a concept graph from texts",
        description=_DESCRIPTION,
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="GRAPH", help="the file to write"
    )
    add_annotation_options(parser)
    parser.set_defaults(func=run)


def run(args: argparse.Namespace) -> int:
    check_paths(args.inputs, args.output)
    check_model(args.model)

    from spacy_corefner.cli.annotator import annotate_records
    from spacy_corefner.formats import read_inputs
    from spacy_corefner.formats.output import whole_file
    from spacy_corefner.graph.merge import merge_concepts
    from spacy_corefner.graph.read import count_rows
    from spacy_corefner.graph.store import add_meta, create_graph
    from spacy_corefner.graph.write import add_documents

    if args.output.exists():
        _check_replaceable(args.output)
        tell(f"{args.output} exists; building afresh, and replacing it when done")

    skipped = Skipped()
    records = _distinct(read_inputs(args.inputs, skipped), args.model == NO_MODEL, skipped)
    with closing(annotate_records(records, args, skipped)) as stream:
        first = next(stream, None)
        if first is None:
            return skipped.nothing_left(args.inputs)
        with whole_file(args.output) as temporary, create_graph(temporary, args.output) as graph:
            add_meta(graph, model_name=first.model[0], model_version=first.model[1])
            add_documents(graph, ((each.record, each.aliases) for each in chain([first], stream)))
            merge_concepts(graph)
            counts = count_rows(graph)

    sizes = (f"{name} {counts[name]:,}" for name in ("documents", "concepts", "mentions"))
    tell(f"wrote {args.output}: {', '.join(sizes)}{skipped.note}")
    if args.model == NO_MODEL and not counts["entities"]:
        tell("the input carries no entities; leave out --model none to have them found")
    return 1 if skipped.count else 0


def _check_replaceable(path: Path) -> None:
    from spacy_corefner.graph.store import log_path, open_graph

    try:
        with open_graph(path):
            pass
    except CorefnerError as error:
        raise CorefnerError(f"{error}; it is left as it was, so give -o another name") from None
    # DuckDB would replay the old file's log into the new one.
    if (log := log_path(path)).exists():
        raise CorefnerError(f"{path}: has unfinished changes in {log}; remove both to build afresh")


def _distinct(records: Iterable[Record], as_given: bool, skipped: Skipped) -> Iterator[Record]:
    """One record an id. A repeat counts once, and another record with that id is skipped."""
    from spacy_corefner.formats.jsonl import to_json

    seen: dict[str | None, tuple[bytes, str]] = {}
    for record in records:
        # Annotations that the build will not read make no difference.
        read = replace(record, concepts=None, mentions=None)
        if not as_given:
            read.ents = read.clusters = None
        digest = sha256(json.dumps(to_json(read), sort_keys=True).encode()).digest()
        if record.id not in seen:
            seen[record.id] = digest, record.place
            yield record
        elif digest != seen[record.id][0]:
            skipped(
                CorefnerError(
                    f"{record.place}: the id {record.id!r} belongs to a different record, "
                    f"at {seen[record.id][1]}; give each its own id"
                )
            )
