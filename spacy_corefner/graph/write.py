"""Annotated records into the graph's tables, many rows at a time."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from duckdb import DuckDBPyConnection as Connection

from spacy_corefner.graph.merge import case_unsure, concept_id
from spacy_corefner.graph.store import TABLES
from spacy_corefner.records import Record

Row = tuple[Any, ...]

_ROWS_AN_INSERT = 10_000


def add_documents(
    graph: Connection, documents: Iterable[tuple[Record, Sequence[Sequence[str]]]]
) -> None:
    """Store a stream of records with distinct ids, each with its concepts' aliases."""
    waiting: dict[str, list[Row]] = {table: [] for table in TABLES}
    for record, aliases in documents:
        for table, row in _rows(record, aliases):
            waiting[table].append(row)
        if sum(map(len, waiting.values())) >= _ROWS_AN_INSERT:
            _flush(graph, waiting)
    _flush(graph, waiting)


def _rows(record: Record, aliases: Sequence[Sequence[str]]) -> Iterator[tuple[str, Row]]:
    doc, text = record.id, record.text
    extra = json.dumps(record.extra, ensure_ascii=False)
    yield "documents", (doc, record.title, record.domain, text, extra)
    for ent in record.ents or []:
        yield "entities", (doc, ent.start, ent.end, ent.label, ent.score)
    for number, cluster in enumerate(record.clusters or [], 1):
        for start, end in cluster:
            yield "clusters", (doc, number, start, end)
    for number, (concept, names) in enumerate(zip(record.concepts or [], aliases, strict=True), 1):
        key = (doc, number, concept_id(concept.name))
        unsure, size = case_unsure(concept, text), len(concept.mentions)
        yield "doc_concepts", (*key, concept.name, concept.label, names, unsure, size)
        for start, end in concept.mentions:
            yield "mentions", (*key, start, end, text[start:end])


def _flush(graph: Connection, waiting: dict[str, list[Row]]) -> None:
    # DuckDB binds Python values one by one, and slowly, so the rows travel as one JSON string.
    graph.begin()
    for table, rows in waiting.items():
        if rows:
            columns = TABLES[table]
            graph.execute(
                f"INSERT INTO {table} SELECT row.* FROM "
                f"(SELECT unnest(from_json_strict(?, '{json.dumps([columns])}')) AS row)",
                [json.dumps([dict(zip(columns, row, strict=True)) for row in rows])],
            )
            rows.clear()
    graph.commit()
