"""Records through a pipeline, here, in workers or on a cluster. `annotate` and `build` share it."""

import argparse
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Generic, TypeVar

from tqdm import tqdm

from ..errors import CorefnerError
from ..records.record import Record
from .messages import Skipped, tell
from .models import NO_MODEL, load_model
from .processes import map_in_workers, usable_cores

if TYPE_CHECKING:
    from spacy.tokens import Doc

Result = TypeVar("Result")

# Small, so that the workers finish together and the progress bar moves.
BATCH_RECORDS = 8
_CHARACTERS_A_RECORD = 2_500


@dataclass
class Annotated:
    """A result as plain data, which the parent of a worker reads without spaCy."""

    record: Record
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
    """Annotate in input order, as `add_annotation_options`' arguments say."""
    make_job = partial(Annotator, args.model, args.max_length, resolve, keep_docs)
    with closing(run_job(make_job, records, skipped, args.workers)) as batches:
        yield from chain.from_iterable(batches)


def run_job(
    make_job: "Callable[[], Job[Result]]",
    records: Iterable[Record],
    on_error: Callable[[CorefnerError], None],
    workers: int | None = None,
    scheduler: str | None = None,
    size: int = BATCH_RECORDS,
) -> Generator[list[Result], None, None]:
    """Each batch's results, in input order, with a progress bar. No records load no model."""
    rest = _batches(records, size)
    if (first := next(rest, None)) is None:
        return
    batches = chain([first], rest)
    if scheduler:
        from .dask_cluster import map_on_cluster

        results = map_on_cluster(make_job, batches, scheduler)
    elif workers:
        if workers > (cores := usable_cores()):
            tell(f"--workers {workers} is more than the cores here; using {cores}")
        results = map_in_workers(make_job, batches, min(workers, cores))
    else:
        job = make_job()
        results = (job(batch) for batch in batches)
    with closing(results), tqdm(desc="annotating", unit=" docs", leave=False, disable=None) as bar:
        for batch in results:
            bar.update(len(batch))
            for result in batch:
                if isinstance(result, CorefnerError):
                    on_error(result)
            yield [result for result in batch if not isinstance(result, CorefnerError)]


def _batches(records: Iterable[Record], size: int) -> Iterator[list[Record]]:
    batch: list[Record] = []
    characters = 0
    for record in records:
        batch.append(record)
        characters += len(record.text)
        if len(batch) >= size or characters >= size * _CHARACTERS_A_RECORD:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


class Job(Generic[Result]):
    """A loaded model. It turns each record of a batch into a result, or the reason for none."""

    def __init__(self, model: str, max_length: int | None) -> None:
        self.nlp = nlp = load_model(model)
        try:
            # What a component loads late fails here, once, and not for each record.
            nlp("Does it run?")
        except CorefnerError:
            raise
        except Exception as error:
            raise CorefnerError(f"{model}: this pipeline does not run: {error}") from error
        nlp.max_length = max_length or nlp.max_length
        self.as_given = model == NO_MODEL
        factories = {name: nlp.get_pipe_meta(name).factory for name in nlp.pipe_names}
        self.collapser = next((n for n, f in factories.items() if f == "concept_collapser"), None)

    def __call__(self, batch: list[Record]) -> list[Result | CorefnerError]:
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
        from ..records.docs import record_to_doc

        length = len(record.text)
        if length > self.nlp.max_length:
            raise CorefnerError(
                f"the text has {length:,} characters, over the limit of {self.nlp.max_length:,}; "
                f"split it, or give --max-length {length}"
            )
        return record_to_doc(self.nlp, record) if self.as_given else self.nlp.make_doc(record.text)

    def _record(self, source: Record, doc: "Doc") -> Record:
        from ..records.docs import doc_to_record

        record = doc_to_record(doc, source)
        if self.as_given:
            record = replace(record, ents=source.ents, clusters=source.clusters)
        return replace(record, ents=record.ents or [], clusters=record.clusters or [])

    def _result(self, source: Record, doc: "Doc") -> Result:
        raise NotImplementedError


class Annotator(Job[Annotated]):
    def __init__(self, model: str, max_length: int | None, resolve: bool, keep_docs: bool) -> None:
        super().__init__(model, max_length)
        if not self.collapser:
            self.nlp.add_pipe("concept_collapser", name="corefner_concepts")
        self.resolve = resolve
        self.keep_docs = keep_docs

    def _result(self, source: Record, doc: "Doc") -> Annotated:
        from spacy.tokens import DocBin

        import spacy_corefner

        from ..records.docs import record_to_doc

        record = self._record(source, doc)
        if self.resolve:
            record.extra = {**record.extra, "resolved": spacy_corefner.resolve_text(doc)}
        result = Annotated(record)
        if self.keep_docs:
            # A Doc has no place of its own for an id, a title or the other fields.
            fields = replace(record, ents=None, clusters=None, mentions=None)
            doc.user_data.update(record_to_doc(self.nlp, fields).user_data)
            result.docbin = DocBin(store_user_data=True, docs=[doc]).to_bytes()
        return result
