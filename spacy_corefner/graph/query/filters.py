"""Which papers and which terms a question is about."""

from typing import NamedTuple

from duckdb import DuckDBPyConnection as Connection

from ...errors import CorefnerError
from .read import DOMAIN, stream

_PAPERS = f"""
CREATE OR REPLACE TEMP TABLE selected AS SELECT id AS doc, year FROM documents
WHERE ($since::INTEGER IS NULL OR year >= $since) AND ($until::INTEGER IS NULL OR year <= $until)
    AND (len($domains::VARCHAR[]) = 0 OR list_contains($domains::VARCHAR[], {DOMAIN}))
"""
_TERMS = """
CREATE OR REPLACE TEMP TABLE typed AS SELECT id AS term FROM terms
WHERE len($types::VARCHAR[]) = 0 OR list_contains($types::VARCHAR[], label)
"""
_USES = "CREATE OR REPLACE TEMP VIEW selected_uses AS FROM term_uses JOIN selected USING (doc)"
_SHOWN = 20


class Filter(NamedTuple):
    """Years and domains choose papers, and types choose terms. Both years are included."""

    since: int | None = None
    until: int | None = None
    domains: tuple[str, ...] = ()
    types: tuple[str, ...] = ()


EVERYTHING = Filter()


def select(graph: Connection, where: Filter) -> int:
    """Make the temporary `selected`, `selected_uses` and `typed`. Returns the number of papers."""
    domains = _known(graph, "domain", where.domains, f"SELECT {DOMAIN} FROM documents")
    graph.execute(_PAPERS, {"since": where.since, "until": where.until, "domains": domains})
    graph.execute(_TERMS, {"types": _known(graph, "type", where.types, "SELECT label FROM terms")})
    graph.execute(_USES)
    return graph.execute("SELECT count(*) FROM selected").fetchall()[0][0]


def papers_by_year(graph: Connection) -> dict[int, int]:
    """Of those that are selected, in order."""
    sql = "SELECT year, count(*) FROM selected WHERE year IS NOT NULL GROUP BY year ORDER BY year"
    return dict(stream(graph, sql))


def _known(graph: Connection, kind: str, names: tuple[str, ...], sql: str) -> list[str]:
    """As the graph spells them. A slip must not look like an empty answer."""
    if not names:
        return []
    known = [each for (each,) in stream(graph, f"SELECT DISTINCT * FROM ({sql}) ORDER BY ALL")]
    found: list[str] = []
    for name in names:
        alike = [each for each in known if each.casefold() == name.strip().casefold()]
        if not alike and name not in known:
            listed = ", ".join(map(repr, known[:_SHOWN])) + ", …" * (len(known) > _SHOWN)
            raise CorefnerError(f"there is no {kind} {name!r}; the graph has {listed or 'none'}")
        found += [name] if name in known else alike
    return found
