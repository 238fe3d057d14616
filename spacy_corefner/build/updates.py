"""The steps that change a graph. Each batch is stored as it is done, so any step may be cut off."""

import sys
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, NoReturn

from duckdb import DuckDBPyConnection as Connection

from ..errors import CorefnerError
from ..graph.store.file import read_meta, set_meta, transaction
from ..graph.store.settings import Settings
from ..graph.update import write
from ..graph.update.links import store_merger
from ..graph.update.merge import merge_concepts
from ..graph.update.origins import Intake
from ..graph.update.rules import Rules, stored_rules
from ..merging.links import Merger
from ..records.record import Record
from .jobs import BATCH_RECORDS, Job, run_job
from .messages import Skipped, tell
from .models import BUNDLED, NO_MODEL, Identity, identify_model, portable_name
from .processes import usable_cores

if TYPE_CHECKING:
    from spacy.tokens import Doc

# Without a model, storing a small batch would take longer than making it.
_BATCH_WITHOUT_MODEL = 200
_WORTH_A_MESSAGE = 5_000  # documents


class GraphJob(Job[write.Document]):
    """Annotates a record, and derives its concepts as they would be from the stored annotations."""

    def __init__(
        self, model: str, max_length: int | None, settings: Settings, rules: Rules, expected: str
    ) -> None:
        import spacy

        if identify_model(model).fingerprint + settings.derivation != expected:
            raise CorefnerError(
                f"{model}: this model, or spacy-corefner, differs from the one that the build uses"
            )
        super().__init__(model, max_length)
        self.plain = self.nlp if self.as_given else spacy.blank("en")
        self.plain.max_length = self.nlp.max_length
        self.coref, self.rules = settings.coref == "yes", rules
        self.merger = self._merger(model)
        if self.nlp.pipe_names[-1:] == [self.collapser]:
            self.nlp.disable_pipe(self.nlp.pipe_names[-1])

    def _merger(self, model: str) -> str | bytes:
        """The name of a bundled merger, or the weights of the pipeline's own."""
        own = self.collapser and getattr(self.nlp.get_pipe(self.collapser), "merger", None)
        if model in BUNDLED or not own:
            return model if model in BUNDLED else BUNDLED[0]
        same = (name for name in BUNDLED if Merger.bundled(name).fingerprint == own.fingerprint)
        return next(same, None) or own.to_bytes()

    def _result(self, source: Record, doc: "Doc") -> write.Document:
        from ..graph.update.derive import derive_concepts
        from ..records.docs import record_to_doc

        record = replace(self._record(source, doc), concepts=None, mentions=None)
        # The model's tokens and tags are not stored, so they must have no say.
        plain = doc if self.as_given else record_to_doc(self.plain, record)
        return write.Document(record, derive_concepts(plain, self.coref, self.rules), self.merger)


@dataclass
class Update:
    graph: Connection
    settings: Settings
    workers: int | None = None
    scheduler: str | None = None

    def add(
        self,
        records: Iterable[Record],
        intake: Intake,
        model: tuple[str, Identity],
        max_length: int | None,
        skipped: Skipped,
    ) -> None:
        """Annotate and store what is new or changed, and what another model had annotated."""
        name, identity = model
        make_job = self._job(portable_name(name), identity, max_length)
        size = _BATCH_WITHOUT_MODEL if name == NO_MODEL else BATCH_RECORDS
        todo = chain(intake.to_annotate(records, skipped), self._annotated_otherwise(intake))
        with closing(run_job(make_job, todo, skipped, self.workers, self.scheduler, size)) as done:
            for number, documents in enumerate(filter(None, done)):
                with transaction(self.graph):
                    self._store([document.record for document in documents], intake)
                    write.add_concepts(self.graph, documents, self.settings.derivation)
                    if number == 0:
                        store_merger(self.graph, documents[0].merger)
                        set_meta(self.graph, **identity.meta)
        self._relabel(intake)

    def derive(self, leaving: Iterable[str] = ()) -> None:
        """Derive again the concepts that other settings, other rules or other code had given."""
        derivation = self.settings.derivation
        everything = read_meta(self.graph)["derivation"] != derivation
        ids = sorted(set(write.underived(self.graph, derivation, everything)).difference(leaving))
        if len(ids) >= _WORTH_A_MESSAGE:
            tell(f"deriving the concepts of {len(ids):,} documents from their stored annotations")
        make_job = self._job(NO_MODEL, identify_model(NO_MODEL), sys.maxsize)
        records = write.stored_records(self.graph, ids)
        # Starting workers takes longer than a few batches do.
        few = len(ids) <= 5 * _BATCH_WITHOUT_MODEL
        place = (None, None) if few else (self.workers, self.scheduler)
        with closing(run_job(make_job, records, _fail, *place, _BATCH_WITHOUT_MODEL)) as done:
            for documents in done:
                write.add_concepts(self.graph, documents, derivation)

    def merge(self, leaving: Iterable[str] = ()) -> None:
        [(waiting,)] = self.graph.execute("SELECT count(*) FROM _waiting").fetchall()
        if waiting >= _WORTH_A_MESSAGE:
            tell("merging concepts")
        self.graph.execute(f"SET threads = {min(self.workers or 4, usable_cores())}")
        with transaction(self.graph):
            write.remove_documents(self.graph, list(leaving))
            merge_concepts(self.graph, self.settings)

    def _job(self, model: str, identity: Identity, max_length: int | None) -> "partial[GraphJob]":
        expected = identity.fingerprint + self.settings.derivation
        rules = Rules(never=stored_rules(self.graph).never)
        return partial(GraphJob, model, max_length, self.settings, rules, expected)

    def _annotated_otherwise(self, intake: Intake) -> Iterable[Record]:
        # A generator, because which they are is known only once the input is read.
        yield from write.stored_records(self.graph, intake.annotated_otherwise())

    def _store(self, records: list[Record], intake: Intake) -> None:
        write.remove_documents(self.graph, list(filter(None, map(intake.replaced_by, records))))
        write.add_documents(self.graph, records, [intake.accept(record) for record in records])

    def _relabel(self, intake: Intake) -> None:
        """Give the stored annotations to the records whose text is unchanged."""
        changed = {intake.replaced_by(record) or "": record for record in intake.relabelled}
        records = [
            replace(changed[old.id or ""], ents=old.ents, clusters=old.clusters)
            for old in write.stored_records(self.graph, list(changed))
        ]
        with transaction(self.graph):
            self._store(records, intake)
            write.add_concepts(self.graph, [write.Document(record, []) for record in records], "")


def describe(graph: Connection) -> str:
    tables = ("documents", "concepts", "mentions")
    sizes = (graph.execute(f"SELECT count(*) FROM {table}").fetchall()[0][0] for table in tables)
    return ", ".join(f"{table} {size:,}" for table, size in zip(tables, sizes, strict=True))


def _fail(error: CorefnerError) -> NoReturn:
    raise error
