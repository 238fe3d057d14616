"""Records through a pipeline, in this process or in workers. `annotate` and `build` share it."""

import argparse
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from importlib import metadata
from typing import TYPE_CHECKING

from tqdm import tqdm

from spacy_corefner.cli.models import BUNDLED, NO_MODEL, load_model
from spacy_corefner.cli.options import Skipped, tell
from spacy_corefner.cli.workers import map_in_workers, usable_cores
from spacy_corefner.errors import CorefnerError
from spacy_corefner.records import Record

if TYPE_CHECKING:
    from spacy.tokens import Doc

# Small, so that the workers finish together and the progress bar moves.
_BATCH_RECORDS = 8
_BATCH_CHARACTERS = 20_000


@dataclass
class Annotated:
    """A result as plain data, which the parent of a worker reads without spaCy."""

    record: Record
    # One list for each of the record's concepts.
    aliases: list[list[str]]
    # The name and version of the model.
    model: tuple[str, str]
    # The Doc in a DocBin, if it was asked for.
    docbin: bytes = b""


def annotate_records(
    records: Iterable[Record],
    args: argparse.Namespace,
    skipped: Skipped,
    *,
    resolve: bool = False,
    keep_docs: bool = False,
) -> Generator[Annotated, None, None]:
    """Annotate in input order, as `add_annotation_options`' arguments say, with a progress bar."""
    make_job = partial(Annotator, args.model, args.max_length, resolve, keep_docs)
    if args.workers is None:
        results = _map_here(make_job, _batches(records))
    else:
        workers = min(args.workers, usable_cores())
        if workers < args.workers:
            tell(f"--workers {args.workers} is more than the cores here; using {workers}")
        results = map_in_workers(make_job, _batches(records), workers)
    with closing(results), tqdm(desc="annotating", unit=" docs", leave=False, disable=None) as bar:
        for batch in results:
            bar.update(len(batch))
            for result in batch:
                if isinstance(result, CorefnerError):
                    skipped(result)
                else:
                    yield result


def _map_here(
    make_job: "partial[Annotator]", batches: Iterable[list[Record]]
) -> Generator[list[Annotated | CorefnerError], None, None]:
    job = None
    for batch in batches:
        job = job or make_job()
        yield job(batch)


def _batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    batch: list[Record] = []
    for record in records:
        batch.append(record)
        characters = sum(len(each.text) for each in batch)
        if len(batch) >= _BATCH_RECORDS or characters >= _BATCH_CHARACTERS:
            yield batch
            batch = []
    if batch:
        yield batch


class Annotator:
    """A loaded model. It turns each record of a batch into a result, or the reason for none."""

    def __init__(self, model: str, max_length: int | None, resolve: bool, keep_docs: bool) -> None:
        self.nlp = nlp = load_model(model)
        if "concept_collapser" not in (nlp.get_pipe_meta(name).factory for name in nlp.pipe_names):
            nlp.add_pipe("concept_collapser", name="corefner_concepts")
        try:
            # What a component loads late fails here, once, and not for each record.
            nlp("Does it run?")
        except CorefnerError:
            raise
        except Exception as error:
            raise CorefnerError(f"{model}: this pipeline does not run: {error}") from error
        nlp.max_length = max_length or nlp.max_length
        self.as_given = model == NO_MODEL
        self.resolve = resolve
        self.keep_docs = keep_docs
        if self.as_given or model in BUNDLED:
            self.model = (model, "" if self.as_given else metadata.version("spacy-corefner"))
        else:
            self.model = (f"{nlp.meta['lang']}_{nlp.meta['name']}", nlp.meta["version"])

    def __call__(self, batch: list[Record]) -> list[Annotated | CorefnerError]:
        try:
            docs = self.nlp.pipe([self._make_doc(record) for record in batch])
            return [self._result(record, doc) for record, doc in zip(batch, docs, strict=True)]
        except Exception as error:
            # One record must not cost the others their results, whatever a component raises.
            if len(batch) > 1:
                return [result for record in batch for result in self([record])]
            place, cause = batch[0].place, str(error)
            if not isinstance(error, CorefnerError):
                cause = f"the model failed on this text: {type(error).__name__}: {cause}"
            return [CorefnerError(f"{place}: {cause.removeprefix(f'{place}: ')}")]

    def _make_doc(self, record: Record) -> "Doc":
        from spacy_corefner.docs import record_to_doc

        length = len(record.text)
        if length > self.nlp.max_length:
            raise CorefnerError(
                f"the text has {length:,} characters, over the limit of {self.nlp.max_length:,}; "
                f"split it, or give --max-length {length}"
            )
        return record_to_doc(self.nlp, record) if self.as_given else self.nlp.make_doc(record.text)

    def _result(self, source: Record, doc: "Doc") -> Annotated:
        from spacy.tokens import DocBin

        import spacy_corefner
        from spacy_corefner.docs import doc_to_record, record_to_doc

        record = doc_to_record(doc, source)
        if self.as_given:
            record = replace(record, ents=source.ents, clusters=source.clusters)
        record = replace(record, ents=record.ents or [], clusters=record.clusters or [])
        if self.resolve:
            record.extra = {**record.extra, "resolved": spacy_corefner.resolve_text(doc)}
        aliases = [list(concept.aliases) for concept in doc._.concepts]
        result = Annotated(record, aliases, self.model)
        if self.keep_docs:
            # A Doc has no place of its own for an id, a title or the other fields.
            fields = replace(record, ents=None, clusters=None, mentions=None)
            doc.user_data.update(record_to_doc(self.nlp, fields).user_data)
            result.docbin = DocBin(store_user_data=True, docs=[doc]).to_bytes()
        return result
