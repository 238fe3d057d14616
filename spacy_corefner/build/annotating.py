"""Texts to annotated records, in a file or as a stream."""

import json
from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import UsageError
from ..files.output import check_output, whole_file
from ..records.jsonl import to_json
from ..records.record import Record
from .inputs import input_files, read_papers
from .jobs import Job, batch_size, run_job
from .messages import Messages, NothingToWrite
from .models import Model, check_model
from .options import Options

if TYPE_CHECKING:
    from spacy.tokens import Doc

_KINDS = {".jsonl": "records", ".spacy": "spacy", ".html": "html"}


@dataclass
class Annotated:
    """A result as plain data, which the parent of a worker reads without spaCy."""

    record: Record
    # The Doc in a DocBin, if it was asked for.
    docbin: bytes = b""

    def line(self, ascii_only: bool = False) -> str:
        return json.dumps(to_json(self.record), ensure_ascii=ascii_only) + "\n"


def annotate(
    inputs: list[Path],
    output: Path | None,
    model: str,
    options: Options,
    messages: Messages,
    resolve: bool,
) -> Generator[Annotated, None, None]:
    """The results in input order, for `output` if there is one."""
    kind = _KINDS.get(output.suffix.lower()) if output else "records"
    if kind is None:
        raise UsageError(f"{output}: end the name in .jsonl, .spacy or .html")
    files = input_files(inputs)
    if output:
        check_output(output, kind, files)
    check_model(model)
    make_job = partial(Annotator, Model(model, model, "", ""), options, resolve, kind == "spacy")
    records, count = read_papers(inputs, options, messages, output), 0
    with closing(run_job(make_job, records, options, messages, batch_size(options.gpu_id))) as done:
        for count, result in enumerate(chain.from_iterable(done), 1):  # noqa: B007
            yield result
    if not count:
        raise NothingToWrite(", ".join(map(str, inputs)))


def write_annotated(results: Iterable[Annotated], output: Path, resolved: bool) -> None:
    # A run that is refused, or has no document, does not even make the folder.
    rest = iter(results)
    results = chain([next(rest)], rest)
    kind = _KINDS[output.suffix.lower()]
    with whole_file(output) as path:
        if kind == "html":
            from ..pages.texts import write_page

            write_page((result.record for result in results), path, resolved)
        elif kind == "spacy":
            from spacy.tokens import DocBin

            docs = DocBin(store_user_data=True)
            for result in results:
                docs.merge(DocBin(store_user_data=True).from_bytes(result.docbin))
            docs.to_disk(path)
        else:
            with path.open("w", encoding="utf-8", newline="\n") as file:
                file.writelines(result.line() for result in results)


class Annotator(Job[Annotated]):
    def __init__(self, model: Model, options: Options, resolve: bool, keep_docs: bool) -> None:
        super().__init__(model, options)
        self.resolve, self.keep_docs = resolve, keep_docs
        # The pipeline is this job's own, as the model is always given by its name.
        if not self.collapser:
            self.nlp.add_pipe("concept_collapser", name="corefner_concepts")
        self.nlp.max_length = self.max_length or self.nlp.max_length

    def results(self, batch: list[Record]) -> list[Annotated]:
        docs = self.nlp.pipe([self._doc(record) for record in batch])
        return [self._result(record, doc) for record, doc in zip(batch, docs, strict=True)]

    def _doc(self, record: Record) -> "Doc":
        from ..records.docs import set_annotations

        doc = self.tokens(self.nlp, record)
        return doc if self.needs_model(record) else set_annotations(doc, record)

    def _result(self, source: Record, doc: "Doc") -> Annotated:
        from spacy.tokens import DocBin

        from .. import resolve_text
        from ..records.docs import set_fields

        record = self.annotated(source, doc)
        if self.resolve:
            record.extra = {**record.extra, "resolved": resolve_text(doc)}
        if not self.keep_docs:
            return Annotated(record)
        set_fields(doc, record)
        return Annotated(record, DocBin(store_user_data=True, docs=[doc]).to_bytes())
