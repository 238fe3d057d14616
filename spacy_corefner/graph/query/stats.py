"""A graph in figures: Table 8 of Brack et al. (2021), and the top concepts."""

from collections import Counter, defaultdict
from typing import NamedTuple

from duckdb import DuckDBPyConnection as Connection

from .read import DOMAIN, NO_DOMAIN, stream

# DuckDB's limit for n in max(x, n).
_MOST_MAXIMA = 999_999

_DOMAINS = f"SELECT id AS doc, {DOMAIN} AS domain FROM documents"

_SIZES = f"""
SELECT domain, count(*), coalesce(sum(mentions), 0), coalesce(sum(coreferent), 0)
FROM ({_DOMAINS})
LEFT JOIN (SELECT doc, count(*) AS mentions FROM mentions GROUP BY doc) USING (doc)
LEFT JOIN (SELECT doc, count(*) AS coreferent FROM clusters GROUP BY doc) USING (doc)
GROUP BY domain ORDER BY domain = '{NO_DOMAIN}', domain
"""

_SPREAD = f"""
CREATE TEMP TABLE IF NOT EXISTS spread AS
SELECT concept, domain, count(DISTINCT doc) AS documents, sum(mentions) AS mentions
FROM doc_concepts JOIN ({_DOMAINS}) USING (doc) GROUP BY concept, domain
"""

# A concept of several domains has no home.
_HOMES = """
SELECT home, label, count(*) FROM concepts JOIN (
    SELECT concept, CASE WHEN count(*) = 1 THEN min(domain) END AS home
    FROM spread GROUP BY concept
) ON concept = id GROUP BY ALL
"""


class DomainRow(NamedTuple):
    domain: str
    documents: int | None
    mentions: int | None
    coreferent_mentions: int | None
    concepts: int  # those that no other domain has
    reduction: float | None
    in_domain_concepts: int | None  # with those that it shares
    in_domain_reduction: float | None
    labels: Counter[str]  # of `concepts`


class TopConcept(NamedTuple):
    domain: str | None
    id: str
    name: str
    label: str
    documents: int
    mentions: int


def add_spread(graph: Connection) -> None:
    """Make the temporary table `spread`: each concept's documents and mentions in each domain."""
    graph.execute(_SPREAD)


def domain_table(graph: Connection) -> list[DomainRow]:
    """A row for each domain, then MIX for the concepts of several, then the total."""
    add_spread(graph)
    labels: defaultdict[str | None, Counter[str]] = defaultdict(Counter)
    for home, label, count in stream(graph, _HOMES):
        labels[home][label] = count
    used = dict(stream(graph, "SELECT domain, count(*) FROM spread GROUP BY domain"))
    sizes = {domain: rest for domain, *rest in stream(graph, _SIZES)}

    def row(domain: str, size: list[int], own: Counter[str], all_: int) -> DomainRow:
        documents, mentions, coreferent = size
        cuts = [1 - n / mentions if mentions else None for n in (own.total(), all_)]
        return DomainRow(
            domain, documents, mentions, coreferent, own.total(), cuts[0], all_, cuts[1], own
        )

    totals = [sum(size[i] for size in sizes.values()) for i in range(3)]
    return [
        *(row(domain, size, labels[domain], used.get(domain, 0)) for domain, size in sizes.items()),
        DomainRow("MIX", None, None, None, labels[None].total(), None, None, None, labels[None]),
        row("Total", totals, sum(labels.values(), Counter()), sum(used.values())),
    ]


def top_concepts(
    graph: Connection, limit: int, *, by_domain: bool, by_label: bool, generic: bool
) -> list[TopConcept]:
    """The concepts in most documents: `limit` of them in all, or for each domain or label."""
    if limit < 1:
        return []
    if by_domain:
        add_spread(graph)
        counted = "SELECT s.*, name, label, generic FROM spread s JOIN concepts ON id = concept"
    else:
        counted = "SELECT id AS concept, '' AS domain, * FROM concepts"
    group = "domain, label" if by_label else "domain"
    rank = "documents DESC, mentions DESC, name, concept"
    # Finding each group's lowest count first spares sorting a million concepts.
    sql = f"""
        WITH counted AS (
            FROM ({counted}) WHERE $generic OR NOT (generic OR concept IN (FROM _unranked))
        ), floors AS (
            SELECT {group}, list_min(max(documents, {min(limit, _MOST_MAXIMA)})) AS lowest
            FROM counted GROUP BY {group}
        )
        SELECT nullif(domain, ''), concept, name, label, documents, mentions
        FROM counted JOIN floors USING ({group}) WHERE documents >= lowest
        QUALIFY $limit >= row_number() OVER (PARTITION BY {group} ORDER BY {rank})
        ORDER BY domain = '{NO_DOMAIN}', {group}, {rank}
    """
    return [TopConcept(*row) for row in stream(graph, sql, limit=limit, generic=generic)]
