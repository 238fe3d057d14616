"""Annotated corpora to `.spacy` files or document records."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from ..corpora.splits import CORPORA
from ..errors import UsageError
from ..files.output import check_output, whole_file
from ..readers import read_inputs
from ..records import docbin, jsonl
from ..records.record import Record
from .messages import Messages, NothingToWrite

if TYPE_CHECKING:
    from spacy.language import Language

_KINDS = {".spacy": "spacy", ".jsonl": "records"}

# A file's documents, entities and clusters.
Counts = dict[str, int]


def convert_corpus(
    name: str, assets: Path, folder: Path, check: bool
) -> Iterator[tuple[Path, Counts]]:
    """Write a known corpus's splits, and yield each as it is done."""
    splits, nlp = CORPORA[name](assets, check), _tokenizer()
    for stem, records in splits.items():
        check_output(path := folder / f"{stem}.spacy", "spacy")
        yield path, _write(path, records, nlp)


def convert_files(
    inputs: Sequence[Path], output: Path, format: str | None, messages: Messages
) -> Counts:
    if not (kind := _KINDS.get(output.suffix.lower())):
        raise UsageError(f"{output}: the output must end in .spacy or .jsonl")
    check_output(output, kind, inputs)
    records = read_inputs(inputs, messages.skip, format)
    if (first := next(records, None)) is None:
        raise NothingToWrite(inputs[0])
    return _write(output, chain([first], records), _tokenizer() if kind == "spacy" else None)


def _tokenizer() -> "Language":
    import spacy

    nlp = spacy.blank("en")
    # The limit guards a model's memory, and no model runs here.
    nlp.max_length = sys.maxsize
    return nlp


def _write(path: Path, records: Iterable[Record], nlp: "Language | None") -> Counts:
    """Write a DocBin, or without `nlp` document records."""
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
        from ..records.docs import record_to_doc

        docbin.write(path, (record_to_doc(nlp, record) for record in counted()))
    return counts
