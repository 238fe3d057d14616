"""Answers from a graph: its counts, its top concepts and its concept records."""

from collections.abc import Iterator
from itertools import groupby, islice
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection as Connection

from spacy_corefner.concepts.names import is_generic

_RANK = "c.documents DESC, c.mentions DESC, c.name, c.id"

_COUNTS = {
    "documents": "count(*) FROM documents",
    "domains": "count(DISTINCT domain) FROM documents",
    "entities": "count(*) FROM entities",
    "clusters": "count(DISTINCT (doc, cluster)) FROM clusters",
    "concepts": "count(*) FROM concepts",
    "mentions": "count(*) FROM mentions",
}

_MENTIONS = f"""
SELECT c.id, c.name, c.label, d.domain, dc.name, dc.aliases,
    m.doc, m.start_char, m.end_char, m.text
FROM mentions m
JOIN concepts c ON c.id = m.concept
JOIN documents d ON d.id = m.doc
JOIN doc_concepts dc ON dc.doc = m.doc AND dc.doc_concept = m.doc_concept
ORDER BY {_RANK}, m.doc, m.start_char, m.end_char
"""


class RankedConcept(NamedTuple):
    name: str
    label: str
    documents: int
    mentions: int


def count_rows(graph: Connection) -> dict[str, int]:
    return {name: graph.execute(f"SELECT {sql}").fetchall()[0][0] for name, sql in _COUNTS.items()}


def top_concepts(graph: Connection, limit: int, generic: bool = False) -> list[RankedConcept]:
    """The concepts in most documents. Bare words like "method" count only with `generic`."""
    rows = _stream(
        graph, f"SELECT name, label, documents, mentions FROM concepts c ORDER BY {_RANK}"
    )
    ranked = (RankedConcept(*row) for row in rows)
    return list(islice((each for each in ranked if generic or not is_generic(each.name)), limit))


def concept_records(graph: Connection) -> Iterator[dict[str, Any]]:
    """Every concept with its mentions, those in most documents first."""
    for (id_, name, label), rows in groupby(_stream(graph, _MENTIONS), key=lambda row: row[:3]):
        domains, aliases, mentions = set(), set(), []
        for *_, domain, spelling, others, doc, start, end, text in rows:
            domains.add(domain)
            aliases.update([spelling, *others])
            mentions.append({"doc": doc, "start": start, "end": end, "text": text})
        yield {
            "id": id_,
            "name": name,
            "label": label,
            "domains": sorted(domains - {None}),
            "aliases": sorted(aliases - {name}),
            "mentions": mentions,
        }


def _stream(graph: Connection, sql: str) -> Iterator[tuple[Any, ...]]:
    result = graph.execute(sql)
    while rows := result.fetchmany(2048):
        yield from rows
