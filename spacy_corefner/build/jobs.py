"""Records through a pipeline, here, in workers or on a cluster. `annotate` and `build` share it."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from tqdm import tqdm

from ..errors import CorefnerError
from ..records.record import Record
from .messages import Messages
from .models import NO_MODEL, Model, load_model, use_gpu
from .options import Options
from .processes import map_in_workers, usable_cores

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

Result = TypeVar("Result")

_CHARACTERS_A_RECORD = 2_500


def batch_size(gpu_id: int) -> int:
    """Small on a CPU, so that the workers finish together and the progress bar moves."""
    return 128 if gpu_id >= 0 else 8


def run_job(
    make_job: "Callable[[], Job[Result]]",
    records: Iterable[Record],
    options: Options,
    messages: Messages,
    size: int,
    on_start: Callable[[Any], None] | None = None,
) -> Generator[list[Result], None, None]:
    """Each batch's results, in input order. No records make no job.

    `on_start` is given what the job says `about` itself, which only its own process knows.
    """
    rest = _batches(records, size)
    if (first := next(rest, None)) is None:
        return
    batches = chain([None] if on_start else [], [first], rest)
    if options.scheduler:
        from .dask_cluster import map_on_cluster

        results = map_on_cluster(make_job, batches, options.scheduler, messages.warn)
    elif workers := options.workers:
        if workers > (cores := usable_cores()):
            messages.tell(f"--workers {workers} is more than the cores here; using {cores}")
        results = map_in_workers(make_job, batches, min(workers, cores))
    else:
        job = make_job()
        results = (job(batch) for batch in batches)
    hidden = None if messages.progress else True
    with (
        closing(results),
        tqdm(desc="annotating", unit=" docs", leave=False, disable=hidden) as bar,
    ):
        if on_start:
            on_start(next(results))
        for batch in results:
            bar.update(len(batch))
            for result in batch:
                if isinstance(result, CorefnerError):
                    messages.skip(result)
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
    """Turns each record of a batch into a result, or the reason for none.

    The model loads when a record first needs it. A user's pipeline is only called, never changed.
    """

    def __init__(self, model: Model, options: Options) -> None:
        use_gpu(options.gpu_id)
        self.model, self.max_length = model, options.max_length

    @cached_property
    def nlp(self) -> "Language":
        nlp = self.model.nlp or load_model(self.model.source)
        try:
            # What a component loads late fails here, once, and not for each record.
            nlp("Does it run?")
        except CorefnerError:
            raise
        except Exception as error:
            name = self.model.source or self.model.name
            raise CorefnerError(f"{name}: this pipeline does not run: {error}") from error
        return nlp

    @property
    def collapser(self) -> str | None:
        factories = {name: self.nlp.get_pipe_meta(name).factory for name in self.nlp.pipe_names}
        return next((name for name, each in factories.items() if each == "concept_collapser"), None)

    def __call__(self, batch: list[Record] | None) -> Any:
        if batch is None:
            return self.about()
        if any(map(self.needs_model, batch)):
            self.nlp  # noqa: B018 (a model that does not load is no fault of a record)
        try:
            return self.results(batch)
        except Exception as error:
            # One record must not cost the others their results, whatever a component raises.
            if len(batch) > 1:
                return [result for record in batch for result in self([record])]
            place, cause = batch[0].place, str(error)
            if not isinstance(error, CorefnerError):
                cause = f"the model failed on this text: {type(error).__name__}: {cause}"
            return [CorefnerError(f"{place}: {cause.removeprefix(f'{place}: ')}")]

    def about(self) -> object:
        return None

    def results(self, batch: list[Record]) -> list[Result]:
        raise NotImplementedError

    def needs_model(self, record: Record) -> bool:
        return self.model.source != NO_MODEL and not (record.from_doc and record.ents is not None)

    def tokens(self, nlp: "Language", record: Record) -> "Doc":
        length, limit = len(record.text), self.max_length or nlp.max_length
        if length > limit:
            raise CorefnerError(
                f"the text has {length:,} characters, over the limit of {limit:,}; "
                f"split it, or give --max-length {length}"
            )
        return nlp.make_doc(record.text) if length <= nlp.max_length else nlp.tokenizer(record.text)

    def annotated(self, source: Record, doc: "Doc") -> Record:
        """The record with what the pipeline found, in the place of all that it is not to keep."""
        from ..records.docs import doc_to_record

        record = doc_to_record(doc, source)
        if not self.needs_model(source):
            record = replace(record, ents=source.ents, clusters=source.clusters)
        elif source.from_doc and source.clusters is not None:
            record = replace(record, clusters=source.clusters)
        return replace(record, ents=record.ents or [], clusters=record.clusters or [])
