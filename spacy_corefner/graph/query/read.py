"""What every answer from a graph starts with: its counts, its ranking, and rows as a stream."""

from collections.abc import Iterator
from typing import Any

from duckdb import DuckDBPyConnection as Connection

# The order of concepts everywhere, for `concepts c`. It ends on the id, so that nothing ties.
RANK = "c.documents DESC, c.mentions DESC, c.name, c.id"
NO_DOMAIN = "(no domain)"
DOMAIN = f"coalesce(nullif(domain, ''), '{NO_DOMAIN}')"
UNFINISHED = "a build was interrupted, so some documents have no concepts yet; run it again"

_COUNTS = {
    "documents": "count(*) FROM documents",
    "domains": "count(DISTINCT domain) FROM documents",
    "entities": "count(*) FROM entities",
    "clusters": "count(DISTINCT (doc, cluster)) FROM clusters",
    "concepts": "count(*) FROM concepts",
    "mentions": "count(*) FROM mentions",
}


def count_rows(graph: Connection) -> dict[str, int]:
    return {name: graph.execute(f"SELECT {sql}").fetchall()[0][0] for name, sql in _COUNTS.items()}


def stream(graph: Connection, sql: str, **values: object) -> Iterator[tuple[Any, ...]]:
    """A query's rows, a few at a time. The connection must run nothing else meanwhile."""
    result = graph.execute(sql, values)
    while rows := result.fetchmany(1024):
        yield from rows
