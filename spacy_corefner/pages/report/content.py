"""What the page holds, as the lists that js/data.js reads. Rows refer to each other by number."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from duckdb import DuckDBPyConnection as Connection

from ...graph.query.network import Network
from ...graph.query.papers import references
from ...graph.query.read import NO_DOMAIN, stream
from ...graph.query.topics import Map, topic_map
from ...graph.query.trends import FEWEST
from ...graph.store.file import read_meta
from ...terms.ranking import BOUND, FEW_PAPERS, GROWTH
from ...text.latex import GREEK
from ...text.sentences import Sentences
from ...text.spelling import AMERICAN
from ..names import distinct
from ..style import hue
from .layout import lay_out
from .selection import choose

_LINES_A_TERM = 2

_PAPERS = """
SELECT p.domain, year, id, title, doi, source FROM page_papers p JOIN documents ON id = doc
ORDER BY paper
"""
_TERMS = """
SELECT t.id, name, label, aliases, p.papers, score, b.number
FROM page_terms p JOIN terms t USING (id) LEFT JOIN page_terms b ON b.id = broader ORDER BY p.number
"""
_CONCEPTS = """
SELECT id, name, label, aliases, papers, mentions, (generic OR id IN (FROM _unranked))::INTEGER
FROM page_concepts JOIN concepts USING (id) JOIN (
    SELECT concept AS id, list(alias ORDER BY documents DESC, alias) AS aliases
    FROM aliases SEMI JOIN page_concepts ON id = concept GROUP BY concept
) USING (id) ORDER BY number
"""
# A mark is its start, its length, its entry and its field. The fields are data.js's.
_TEXTS = """
WITH quoted AS (FROM page_texts JOIN page_papers USING (paper)), marks AS (
    SELECT doc, number, list_position(['text', 'title', 'keywords'], field) - 1 AS field,
        coalesce(start_char, 0) AS first, coalesce(end_char, 0) AS last
    FROM term_uses SEMI JOIN quoted USING (doc) JOIN page_terms ON id = term
    UNION ALL SELECT doc, number + (SELECT count(*) FROM page_terms), 0, start_char, end_char
    FROM mentions SEMI JOIN quoted USING (doc) JOIN page_concepts ON id = concept
)
SELECT paper, id, grammar, coalesce(own, []) FROM quoted JOIN documents ON id = doc
LEFT JOIN _grammar USING (doc) LEFT JOIN (
    SELECT doc, flatten(list_sort(list([first, last - first, number, field]))) AS own
    FROM marks GROUP BY doc
) USING (doc) ORDER BY paper
"""


def page_data(graph: Connection, most_mentions: int) -> dict[str, Any]:
    """A term or a concept comes with all its papers, so the page's own counts are exact."""
    found = topic_map(graph)
    choose(graph, most_mentions, [node.id for node in found.network.nodes])
    domains: dict[str, int] = {}
    papers = [(domains.setdefault(d, len(domains)), *rest) for d, *rest in stream(graph, _PAPERS)]
    terms, concepts = list(_entries(graph, _TERMS)), list(_entries(graph, _CONCEPTS))
    labels = sorted({label for _, _, label, *_ in terms + concepts})
    return {
        "noDomain": NO_DOMAIN,
        "inDomain": read_meta(graph).get("scope") == "in-domain",
        "greek": {letter: name for name, letter in GREEK.items()},
        "spellings": [(british.pattern, american) for british, american in AMERICAN],
        "rules": {"fewest": FEWEST, "growth": GROWTH, "bound": BOUND, "fewPapers": FEW_PAPERS},
        "hues": [(label, hue(label)) for label in labels],
        "domains": list(domains),
        "papers": papers,
        "terms": terms,
        "concepts": concepts,
        "texts": list(_texts(graph)),
        **_map(found, _numbers(terms, 0), _numbers(papers, 2)),
    }


def _entries(graph: Connection, sql: str) -> Iterator[tuple[Any, ...]]:
    for id_, name, label, aliases, papers, *rest in stream(graph, sql):
        steps = [after - before for before, after in pairwise([0, *papers])]
        yield id_, name, label, distinct([name, *aliases])[1:], steps, *rest


def _texts(graph: Connection) -> Iterator[tuple[Any, ...]]:
    rows = graph.execute(_TEXTS).fetchall()
    found = references(graph, [id_ for _, id_, _, _ in rows])
    for (number, _, grammar, marks), paper in zip(rows, found, strict=True):
        edges = Sentences(paper.abstract, grammar).edges
        yield number, paper.abstract, edges, marks, paper.authors, paper.keywords


def _numbers(rows: Sequence[tuple[Any, ...]], id_column: int) -> dict[str, int]:
    return {row[id_column]: number for number, row in enumerate(rows)}


def _map(found: Map, terms: dict[str, int], papers: dict[str, int]) -> dict[str, Any]:
    places = zip(found.network.nodes, lay_out(found).round(4).tolist(), strict=True)
    return {
        "nodes": [(terms[node.id], x, y) for node, (x, y) in places],
        "lines": [(terms[a], terms[b]) for a, b in _strongest_links(found.network)],
        "topics": [
            (topic.name, [terms[id_] for id_ in topic.terms], [papers[id_] for id_ in topic.papers])
            for topic in found.topics
        ],
    }


def _strongest_links(network: Network) -> list[tuple[str, str]]:
    """Each term's closest few. That "thin film" comes with "FePt thin film" is no news."""
    own = defaultdict(list)
    for a, b, shared, strength, nested in network.links:
        for end in (a, b):
            own[end].append((nested, -shared * strength, a, b))
    return sorted({link[2:] for links in own.values() for link in sorted(links)[:_LINES_A_TERM]})
