"""The graph's tables, and rows in and out of them in bulk. docs/graph.md describes them."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from duckdb import DuckDBPyConnection as Connection

Row = tuple[Any, ...]

_TEXT, _NUMBER, _HASH = "VARCHAR", "INTEGER", "UBIGINT"
_OFFSETS = {"start_char": _NUMBER, "end_char": _NUMBER}
_SIZES = {"documents": _NUMBER, "mentions": _NUMBER}
_SENTENCE = {"doc": _TEXT, "field": _TEXT, "sentence": _NUMBER}
_TERM_RULE = {"kind": _TEXT, "name": _TEXT, "value": _TEXT}
_ALIAS = {"concept": _TEXT, "alias": _TEXT, "key": _TEXT, "documents": _NUMBER}
_DERIVED = (
    "STRUCT(number INTEGER, name VARCHAR, label VARCHAR, key VARCHAR, generic BOOLEAN, "
    "case_unsure BOOLEAN, aliases VARCHAR[], alias_keys VARCHAR[], alias_reasons VARCHAR[], "
    "starts INTEGER[], ends INTEGER[], texts VARCHAR[])[]"
)

# A new column goes last, where a migration puts it.
TABLES = {
    "meta": {"key": _TEXT, "value": _TEXT},
    # What was read, what the model found in it, and what the user has ruled.
    "documents": {
        **dict.fromkeys(("id", "title", "domain", "text", "extra", "doi"), _TEXT),
        "year": _NUMBER,
        "source": _TEXT,
    },
    "entities": {"doc": _TEXT, **_OFFSETS, "label": _TEXT, "score": "DOUBLE"},
    "kb_ids": {"doc": _TEXT, **_OFFSETS, "kb_id": _TEXT},
    "clusters": {"doc": _TEXT, "cluster": _NUMBER, **_OFFSETS},
    "_grammar": {"doc": _TEXT, "grammar": _TEXT},
    "rules": {"kind": _TEXT, "name": _TEXT, "other": _TEXT},
    # What is derived from that: each document's concepts, and the nodes that they join.
    "doc_concepts": {
        "doc": _TEXT,
        "doc_concept": _NUMBER,
        "concept": _TEXT,
        "name": _TEXT,
        "label": _TEXT,
        "aliases": "VARCHAR[]",
        "case_unsure": "BOOLEAN",
        "mentions": _NUMBER,
        "generic": "BOOLEAN",
        "key": _TEXT,
        "alias_keys": "VARCHAR[]",
        "alias_reasons": "VARCHAR[]",
        "name_id": _HASH,
    },
    "mentions": {"doc": _TEXT, "doc_concept": _NUMBER, "concept": _TEXT, **_OFFSETS, "text": _TEXT},
    "concepts": {"id": _TEXT, "name": _TEXT, "label": _TEXT, **_SIZES, "generic": "BOOLEAN"},
    "aliases": _ALIAS,
    "merges": {
        **dict.fromkeys(("concept", "name", "other", "reason"), _TEXT),
        "score": "DOUBLE",
        "doc": _TEXT,
    },
    # The terms, which are counted from the phrases below, and what the user has said of them.
    "terms": {
        **dict.fromkeys(("id", "name", "label"), _TEXT),
        "aliases": "VARCHAR[]",
        **dict.fromkeys(("documents", "uses", "keywords"), _NUMBER),
        "score": "DOUBLE",
        "broader": _TEXT,
    },
    "term_uses": {"term": _TEXT, **_SENTENCE, **_OFFSETS, "name": _TEXT},
    "term_rules": _TERM_RULE,
    "_term_names": {"term": _TEXT, "key": _TEXT, "own": "BOOLEAN"},
    "_term_rulings": {
        **_TERM_RULE,
        **dict.fromkeys(("term", "found_name", "found_type"), _TEXT),
        "documents": _NUMBER,
    },
    # The concepts that stand mostly in notices and in texts that are not English.
    "_unranked": {"concept": _TEXT},
    # What lets a build do only the work that is new.
    "_read": {"doc": _TEXT, "version": _NUMBER, "english": "BOOLEAN", "wording": _HASH},
    "_notes": {"doc": _TEXT, **_OFFSETS},
    "_sentences": {
        **_SENTENCE,
        "mark": _HASH,
        "keys": "VARCHAR[]",
        **dict.fromkeys(("starts", "ends"), "INTEGER[]"),
    },
    "_phrases": {
        **_SENTENCE,
        **_OFFSETS,
        **{"name": _TEXT, "key": _HASH, "meaning": _HASH, "shape": "TINYINT", "whole": "BOOLEAN"},
        **{"before": _HASH, "after": _HASH, "label": _TEXT, "is_head": "BOOLEAN"},
        "sought": _TEXT,
    },
    "_origins": dict.fromkeys(
        ("doc", "file", "fields", "content", "model", "folder", "given_id", "id_kind"), _TEXT
    ),
    "_waiting": {"doc": _TEXT, "derivation": _TEXT, "concepts": _DERIVED},
    "_stale": {"name_id": _HASH},
    "_names": {
        "name_id": _HASH,
        **dict.fromkeys(("concept", "domain", "key", "name", "label"), _TEXT),
        "documents": _NUMBER,
        "aliases": "VARCHAR[]",
        "alias_counts": "INTEGER[]",
    },
    # The aliases that only clusters give. They are in `aliases` unless another concept is so named.
    "_cluster_aliases": _ALIAS,
    "_blocks": {"block": _HASH, "name_id": _HASH},
    "_links": {
        "block": _HASH,
        **dict.fromkeys(("domain", "first", "second"), _TEXT),
        "score": "DOUBLE",
        "documents": _NUMBER,
    },
    "_merger": {"weights": "BLOB"},
}

VIEWS = {
    "edges": "SELECT doc, concept, count(*) AS count FROM mentions GROUP BY ALL",
    "term_edges": "SELECT doc, term, count(*) AS count FROM term_uses GROUP BY ALL",
    "term_concepts": """
        SELECT term, concept, count(DISTINCT u.doc) AS documents FROM term_uses u JOIN mentions m
        ON m.doc = u.doc AND u.end_char > m.start_char AND u.end_char <= m.end_char
        WHERE field = 'text' GROUP BY ALL
    """,
}


def create_tables(graph: Connection) -> None:
    for table in TABLES:
        create_table(graph, table)
    create_views(graph)


def create_views(graph: Connection, temporary: bool = False) -> None:
    for view, sql in VIEWS.items():
        graph.execute(f"CREATE {'TEMP ' * temporary}VIEW IF NOT EXISTS {view} AS {sql}")


def create_table(graph: Connection, table: str, temporary: bool = False) -> None:
    kind = "TEMP TABLE" if temporary else "TABLE"
    graph.execute(f"CREATE {kind} IF NOT EXISTS {table} ({_spec(TABLES[table])})")


def insert(
    graph: Connection, table: str, rows: Iterable[Row], columns: dict[str, str] | None = None
) -> None:
    # DuckDB binds Python values one by one, and slowly, so each column travels as one JSON string.
    if values := [json.dumps(column) for column in zip(*rows, strict=True)]:
        kinds = (columns or TABLES[table]).values()
        lists = ", ".join(f"unnest(from_json_strict(?, '[\"{kind}\"]'))" for kind in kinds)
        graph.execute(f"INSERT INTO {table} SELECT {lists}", values)


def temporary(graph: Connection, table: str, rows: Iterable[Row], **columns: str) -> None:
    graph.execute(f"CREATE OR REPLACE TEMP TABLE {table} ({_spec(columns)})")
    insert(graph, table, rows, columns)


def pages(graph: Connection, sql: str, by: str, size: int) -> Iterator[Sequence[Row]]:
    """A query's rows, for `size` values of the column `by` at a time. The caller may write."""
    graph.execute(
        "CREATE OR REPLACE TEMP TABLE paged AS "
        f"SELECT (dense_rank() OVER (ORDER BY {by}) - 1) // {size} AS page, * FROM ({sql}) "
        f"ORDER BY {by}"
    )
    [(count,)] = graph.execute("SELECT coalesce(max(page) + 1, 0) FROM paged").fetchall()
    for page in range(count):
        yield graph.execute(f"SELECT * EXCLUDE (page) FROM paged WHERE page = {page}").fetchall()
    graph.execute("DROP TABLE paged")


def _spec(columns: dict[str, str]) -> str:
    return ", ".join(f'"{name}" {kind}' for name, kind in columns.items())
