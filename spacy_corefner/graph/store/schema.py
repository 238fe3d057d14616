"""The graph's tables, and rows in and out of them in bulk. docs/graph.md describes them."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from duckdb import DuckDBPyConnection as Connection

Row = tuple[Any, ...]

_TEXT, _NUMBER, _HASH = "VARCHAR", "INTEGER", "UBIGINT"
_OFFSETS = {"start_char": _NUMBER, "end_char": _NUMBER}
_SIZES = {"documents": _NUMBER, "mentions": _NUMBER}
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
    "aliases": {"concept": _TEXT, "alias": _TEXT, "key": _TEXT, "documents": _NUMBER},
    "merges": {
        **dict.fromkeys(("concept", "name", "other", "reason"), _TEXT),
        "score": "DOUBLE",
        "doc": _TEXT,
    },
    # What lets a build do only the work that is new.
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
    "_blocks": {"block": _HASH, "name_id": _HASH},
    "_links": {
        "block": _HASH,
        **dict.fromkeys(("domain", "first", "second"), _TEXT),
        "score": "DOUBLE",
        "documents": _NUMBER,
    },
    "_merger": {"weights": "BLOB"},
}

_EDGES = "CREATE VIEW edges AS SELECT doc, concept, count(*) AS count FROM mentions GROUP BY ALL"


def create_tables(graph: Connection) -> None:
    for table in TABLES:
        create_table(graph, table)
    graph.execute(_EDGES)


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
