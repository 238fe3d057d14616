"""The steps that change a graph. Each batch is stored as it is done, so any step may be cut off."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib import metadata
from itertools import chain
from typing import TYPE_CHECKING, NoReturn

from duckdb import DuckDBPyConnection as Connection

from ..bundled import BUNDLED
from ..errors import CorefnerError
from ..graph.store.file import read_meta, set_meta, transaction
from ..graph.store.settings import Settings
from ..graph.update import write
from ..graph.update.links import BY_LABELS, store_merger
from ..graph.update.merge import merge_concepts
from ..graph.update.phrases import Rows, add_phrases, read_phrases, unread, without_collector
from ..graph.update.rules import Rules, stored_rules
from ..graph.update.terms import update_terms
from ..merging.links import Merger
from ..records.record import Record
from .intake import GIVEN, Intake
from .jobs import Job, Result, batch_size, run_job
from .messages import Messages
from .models import NAMED, NO_MODEL, Model, identify_model
from .options import Options
from .processes import usable_cores

if TYPE_CHECKING:
    from spacy.language import Language

# Without a model, storing a small batch would take longer than making it.
_BATCH_WITHOUT_MODEL = 200
_WORTH_A_MESSAGE = 5_000  # documents


class GraphJob(Job[write.Document]):
    """Annotates the records that need it, then derives each one's concepts from the record alone.

    The model's tokens are not stored, so they have no say: deriving again from what the graph
    holds, with no model, gives the same concepts.
    """

    def __init__(
        self, model: Model, options: Options, settings: Settings, rules: Rules, expected: str
    ) -> None:
        if _versions(model if model.nlp else identify_model(model.source), settings) != expected:
            raise CorefnerError(
                f"{model.source}: this model, or spacy-corefner, differs from the one that the "
                "build uses"
            )
        super().__init__(model, options)
        self.settings, self.rules = settings, rules

    def about(self) -> str | bytes:
        """The name of a bundled merger, or the weights of the pipeline's own."""
        if self.model.source in NAMED:
            return NAMED[self.model.source][0]
        name = self.model.source != NO_MODEL and self.collapser
        if not (own := name and getattr(self.nlp.get_pipe(name), "merger", None)):
            return BY_LABELS
        same = (name for name in BUNDLED if Merger.bundled(name).fingerprint == own.fingerprint)
        return next(same, None) or own.to_bytes()

    def results(self, batch: list[Record]) -> list[write.Document]:
        found = iter(self._annotate(list(filter(self.needs_model, batch))))
        return [self._derive(next(found) if self.needs_model(each) else each) for each in batch]

    def _annotate(self, records: list[Record]) -> list[Record]:
        if not records:
            return []
        # What the collapser would add is derived afterwards, unless a later component reads it.
        idle = [name for name in self.nlp.pipe_names[-1:] if name == self.collapser]
        docs = self.nlp.pipe([self.tokens(self.nlp, record) for record in records], disable=idle)
        return [self.annotated(record, doc) for record, doc in zip(records, docs, strict=True)]

    def _derive(self, record: Record) -> write.Document:
        from ..graph.update.derive import derive_concepts
        from ..records.docs import set_annotations

        ents, clusters = record.ents or [], record.clusters or []
        record = replace(record, ents=ents, clusters=clusters, concepts=None, mentions=None)
        # A model has had its say on the length.
        plain = _plain()
        doc = (
            plain.tokenizer(record.text) if self.needs_model(record) else self.tokens(plain, record)
        )
        concepts = derive_concepts(set_annotations(doc, record), self.settings, self.rules)
        return write.Document(record, concepts)


class PhraseJob(Job[Rows]):
    def results(self, batch: list[Record]) -> list[Rows]:
        with without_collector():
            return [read_phrases(record) for record in batch]


@cache
def _plain() -> "Language":
    from ..pipeline.tokenizer import blank_english

    return blank_english()


def _versions(model: Model, settings: Settings) -> str:
    return f"{model.fingerprint} {settings.derivation} {metadata.version('spacy-corefner')}"


class _Strict(Messages):
    """For stored documents, none of which may be passed over."""

    def skip(self, error: CorefnerError) -> NoReturn:
        raise error


@dataclass
class Update:
    graph: Connection
    settings: Settings
    options: Options
    messages: Messages

    def add(self, records: Iterable[Record], intake: Intake, model: Model) -> None:
        """Annotate and store what is new or changed, and what is to be annotated again."""
        size = _BATCH_WITHOUT_MODEL if model.source == NO_MODEL else batch_size(self.options.gpu_id)
        todo = chain(intake.to_annotate(records), self._annotated_otherwise(intake))
        job, mergers = self._job(model, self.options), list[str | bytes]()
        noted: set[bool] = set()
        with closing(run_job(job, todo, self.options, self.messages, size, mergers.append)) as done:
            for documents in filter(None, done):
                with transaction(self.graph):
                    origins = self._store([document.record for document in documents], intake)
                    write.add_concepts(self.graph, documents, self.settings.derivation)
                    if (has_run := any(origin.model != GIVEN for origin in origins)) not in noted:
                        noted.add(has_run)
                        self._note_model(model, mergers[0], has_run)
        self._relabel(intake)

    def derive(self, leaving: Iterable[str] = ()) -> None:
        """Derive again the concepts that other settings, other rules or other code had given."""
        derivation = self.settings.derivation
        everything = read_meta(self.graph)["derivation"] != derivation
        ids = sorted(set(write.underived(self.graph, derivation, everything)).difference(leaving))
        if len(ids) >= _WORTH_A_MESSAGE:
            self.messages.tell(
                f"deriving the concepts of {len(ids):,} documents from their stored annotations"
            )
        options = self._without_model(ids)
        for documents in self._run(self._job(identify_model(NO_MODEL), options), ids, options):
            write.add_concepts(self.graph, documents, derivation)

    def merge(self, leaving: Iterable[str] = ()) -> None:
        """Bring the concepts and the terms up to date, both or neither."""
        self._read_phrases()
        [(waiting,)] = self.graph.execute("SELECT count(*) FROM _waiting").fetchall()
        if waiting >= _WORTH_A_MESSAGE:
            self.messages.tell("merging concepts")
        self.graph.execute(f"SET threads = {min(self.options.workers or 4, usable_cores())}")
        with transaction(self.graph):
            write.remove_documents(self.graph, list(leaving))
            merge_concepts(self.graph, self.settings)
            update_terms(self.graph)

    def _read_phrases(self) -> None:
        with transaction(self.graph):
            ids = unread(self.graph)
        if len(ids) >= _WORTH_A_MESSAGE:
            self.messages.tell(f"finding the terms of {len(ids):,} documents")
        options = self._without_model(ids)
        for documents in self._run(
            partial(PhraseJob, identify_model(NO_MODEL), options), ids, options
        ):
            with transaction(self.graph):
                write.forget_terms(self.graph)
                add_phrases(self.graph, documents)

    def _without_model(self, ids: list[str]) -> Options:
        # Starting workers takes longer than a few batches do.
        if len(ids) > 5 * _BATCH_WITHOUT_MODEL:
            return replace(self.options, max_length=sys.maxsize, gpu_id=-1)
        return Options(max_length=sys.maxsize)

    def _run(
        self, job: "Callable[[], Job[Result]]", ids: list[str], options: Options
    ) -> Iterator[list[Result]]:
        """A job on stored documents."""
        strict, records = _Strict(), write.stored_records(self.graph, ids)
        strict.progress = self.messages.progress
        with closing(run_job(job, records, options, strict, _BATCH_WITHOUT_MODEL)) as done:
            yield from done

    def _job(self, model: Model, options: Options) -> "partial[GraphJob]":
        rules = Rules(never=stored_rules(self.graph).never)
        expected = _versions(model, self.settings)
        if model.source and (options.workers or options.scheduler or options.gpu_id >= 0):
            model = model._replace(nlp=None)  # it is loaded where it is to run
        return partial(GraphJob, model, options, self.settings, rules, expected)

    def _note_model(self, model: Model, merger: str | bytes, has_run: bool) -> None:
        """Annotated Docs do not change a graph's model, and bundled weights may not suit them."""
        if has_run or (model.source not in NAMED and not has_model(self.graph)):
            store_merger(self.graph, merger)
            set_meta(self.graph, **model.meta)

    def _annotated_otherwise(self, intake: Intake) -> Iterable[Record]:
        # A generator, because which they are is known only once the input is read.
        yield from write.stored_records(self.graph, intake.annotated_otherwise())

    def _store(self, records: list[Record], intake: Intake) -> list[write.Origin]:
        write.remove_documents(self.graph, list(filter(None, map(intake.replaced_by, records))))
        origins = [intake.accept(record) for record in records]
        write.add_documents(self.graph, records, origins)
        return origins

    def _relabel(self, intake: Intake) -> None:
        """Give the stored annotations to the records whose text is unchanged."""
        changed = {intake.replaced_by(record) or "": record for record in intake.relabelled}
        records = [
            replace(
                changed[old.id or ""], ents=old.ents, clusters=old.clusters, grammar=old.grammar
            )
            for old in write.stored_records(self.graph, list(changed))
        ]
        with transaction(self.graph):
            self._store(records, intake)
            write.add_concepts(self.graph, [write.Document(record, []) for record in records], "")
            write.set_origins(self.graph, intake.moved)


def has_model(graph: Connection, other_than: str = GIVEN) -> bool:
    """Whether a model annotated any document, apart from the one with this fingerprint."""
    sql = "FROM _origins WHERE model NOT IN (?, ?) LIMIT 1"
    return bool(graph.execute(sql, [GIVEN, other_than]).fetchall())
