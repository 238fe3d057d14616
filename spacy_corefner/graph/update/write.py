"""Documents and their annotations into the graph, out of it, and back as records.

A document's concepts wait in `_waiting` until `merge_concepts` takes them all at once.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection as Connection

from ...records.record import Entity, Record
from ..store.schema import Row, insert, temporary

_DOCUMENTS_A_READ = 1000
# What is read from each document for its terms.
READ_TABLES = ("_phrases", "_sentences", "_notes", "_read")


class Document(NamedTuple):
    """An annotated record, and what `derive_concepts` made of it."""

    record: Record
    concepts: list[dict[str, Any]]


class Origin(NamedTuple):
    """A row of `_origins`: where a document came from. The five after `doc` are hashes."""

    doc: str
    file: str  # the name of the file that it was read from
    fields: str  # what no model reads: its title, domain and so on
    content: str  # its text, and its annotations if the input gave them
    model: str
    folder: str | None  # that file's; None if it had none, or if format 1 stored the document
    given_id: str  # which `doc` is too, unless another paper had it
    id_kind: str


def add_documents(graph: Connection, records: Sequence[Record], origins: Sequence[Origin]) -> None:
    """Store annotated records whose ids the graph does not hold."""
    insert(graph, "documents", map(_fields, records))
    insert(graph, "_origins", origins)
    entities = ((r.id, e.start, e.end, e.label, e.score) for r in records for e in r.ents or [])
    insert(graph, "entities", entities)
    ids = ((r.id, e.start, e.end, e.kb_id) for r in records for e in r.ents or [] if e.kb_id)
    insert(graph, "kb_ids", ids)
    clusters = (
        (record.id, number, start, end)
        for record in records
        for number, cluster in enumerate(record.clusters or [], 1)
        for start, end in cluster
    )
    insert(graph, "clusters", clusters)
    insert(graph, "_grammar", ((r.id, r.grammar) for r in records if r.grammar))


def set_origins(graph: Connection, origins: Sequence[Origin]) -> None:
    if origins:
        temporary(graph, "moving", ((origin.doc,) for origin in origins), doc="VARCHAR")
        graph.execute("DELETE FROM _origins WHERE doc IN (FROM moving)")
        insert(graph, "_origins", origins)


def add_concepts(graph: Connection, documents: Sequence[Document], derivation: str) -> None:
    """A row with an empty `derivation` says only that the document must be derived again."""
    insert(graph, "_waiting", ((d.record.id, derivation, d.concepts) for d in documents))


def remove_documents(graph: Connection, ids: Sequence[str]) -> None:
    if not ids:
        return
    temporary(graph, "leaving", zip(ids), doc="VARCHAR")
    graph.execute("DELETE FROM documents WHERE id IN (FROM leaving)")
    for table in (
        "entities",
        "kb_ids",
        "clusters",
        "_grammar",
        "_origins",
        "_waiting",
        *READ_TABLES,
    ):
        graph.execute(f"DELETE FROM {table} WHERE doc IN (FROM leaving)")
    graph.execute("DELETE FROM term_uses WHERE doc IN (FROM leaving)")
    forget_terms(graph)
    forget_concepts(graph, "leaving")


def forget_terms(graph: Connection) -> None:
    """Note that the terms must be counted again."""
    graph.execute("DELETE FROM meta WHERE key = 'terms'")


def forget_concepts(graph: Connection, table: str) -> None:
    """Delete the concepts of the documents in `table`, and note that their names have changed."""
    where = f"WHERE doc IN (SELECT doc FROM {table})"
    graph.execute(f"INSERT INTO _stale SELECT DISTINCT name_id FROM doc_concepts {where}")
    graph.execute(f"DELETE FROM doc_concepts {where}; DELETE FROM mentions {where}")


def underived(graph: Connection, derivation: str, everything: bool) -> list[str]:
    """The documents whose concepts must be derived again. `everything` distrusts the merged."""
    graph.execute(
        "UPDATE _waiting SET derivation = '' WHERE derivation NOT IN (?, '')", [derivation]
    )
    sql = (
        "SELECT id FROM documents WHERE id NOT IN (SELECT doc FROM _waiting WHERE derivation != '')"
        if everything
        else "SELECT doc FROM _waiting WHERE derivation = '' EXCEPT "
        "SELECT doc FROM _waiting WHERE derivation != ''"
    )
    return sorted(doc for (doc,) in graph.execute(sql).fetchall())


def stored_records(graph: Connection, ids: Sequence[str]) -> Iterator[Record]:
    """The documents with their annotations. The caller may write between two of them."""
    for first in range(0, len(ids), _DOCUMENTS_A_READ):
        temporary(graph, "wanted", zip(ids[first : first + _DOCUMENTS_A_READ]), doc="VARCHAR")
        ents: dict[str, list[Entity]] = defaultdict(list)
        kb_ids = {(doc, start): kb_id for doc, start, _, kb_id in _wanted(graph, "kb_ids", "doc")}
        for doc, start, end, label, score in _wanted(graph, "entities", "doc"):
            ents[doc].append(Entity(start, end, label, score, kb_ids.get((doc, start))))
        clusters: dict[str, dict[int, list]] = defaultdict(lambda: defaultdict(list))
        for doc, number, start, end in _wanted(graph, "clusters", "doc"):
            clusters[doc][number].append((start, end))
        grammar: dict[str, str] = dict(_wanted(graph, "_grammar", "doc"))
        for doc, title, domain, text, extra, doi, year, source in _wanted(graph, "documents", "id"):
            record = Record(text, doc, title, domain, ents[doc], list(clusters[doc].values()))
            record.doi, record.year, record.source = doi, year, source
            record.extra, record.place = json.loads(extra), f"the stored document {doc!r}"
            record.grammar = grammar.get(doc)
            yield record


def _wanted(graph: Connection, table: str, column: str) -> list[Row]:
    return graph.execute(f"FROM {table} WHERE {column} IN (FROM wanted) ORDER BY ALL").fetchall()


def _fields(record: Record) -> Row:
    extra = json.dumps(record.extra, ensure_ascii=False)
    about = (record.doi, record.year, record.source)
    return record.id, record.title, record.domain, record.text, extra, *about
