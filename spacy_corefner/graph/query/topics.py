"""Topics: the communities of the map, each with its name and its papers."""

from collections import Counter, defaultdict
from math import log, sqrt
from statistics import median
from typing import NamedTuple

import networkx
from duckdb import DuckDBPyConnection as Connection

from ...terms.ranking import quality
from ..store.schema import temporary
from .filters import EVERYTHING, Filter
from .network import MAP_TERMS, Link, Network, Node, fragments, term_network
from .read import stream

_SEEDS = range(20)
_LINKS_A_TERM = 10
_IN_A_NAME = 3

# A paper is of the topic on whose terms it dwells most. Vague ones alone do not place it: a paper
# on sharks may speak of a "pattern".
_PAPERS = """
WITH weights AS (
    SELECT doc, year, topic, round(sum(weight * sqrt(uses)), 9) AS weight FROM (
        SELECT doc, year, term, count(*) AS uses FROM selected_uses
        SEMI JOIN members USING (term) GROUP BY ALL
    ) JOIN members USING (term) GROUP BY ALL HAVING NOT bool_and(vague)
)
SELECT topic, doc, year FROM weights
QUALIFY 1 = row_number() OVER (PARTITION BY doc ORDER BY weight DESC, topic)
ORDER BY weight DESC, doc
"""


class Topic(NamedTuple):
    number: int  # from 1, for the topic with most papers
    name: str
    terms: list[str]  # ids, the most telling first
    papers: list[str]  # the most typical first; a paper is in one topic at most
    years: dict[int, int]  # its papers in each year that has any


class Map(NamedTuple):
    network: Network
    topics: list[Topic]

    def topic_of(self) -> dict[str, Topic]:
        """By a term's id."""
        return {term: topic for topic in self.topics for term in topic.terms}


def topic_map(
    graph: Connection,
    where: Filter = EVERYTHING,
    top: int | None = MAP_TERMS,
    min_count: int | None = None,
    resolution: float = 1.0,
) -> Map:
    network = term_network(graph, where, top, min_count)
    groups = _communities(network, resolution)
    papers = _assign_papers(graph, groups, network.papers)
    used = _papers_of_terms(graph)
    parts = fragments(graph, [node.id for node in network.nodes])
    nested = {frozenset(link[:2]) for link in network.links if link.nested}

    topics = []
    for number, place in enumerate(sorted(range(len(groups)), key=lambda i: -len(papers[i])), 1):
        own = papers[place]
        terms = _most_telling(groups[place], set(own), used, network.papers)
        years = Counter(sorted(year for year in own.values() if year is not None))
        name = _name([term for term in terms if term.id not in parts] or terms, nested)
        topics.append(Topic(number, name, [term.id for term in terms], list(own), dict(years)))
    return Map(network, topics)


def _communities(network: Network, resolution: float) -> list[list[Node]]:
    """Louvain's best of a few seeded runs."""
    if not network.links:
        return []
    # Numbers, since the order of a set of strings differs from one process to the next.
    places = {node.id: place for place, node in enumerate(network.nodes)}
    net = networkx.Graph()
    net.add_nodes_from(places.values())
    for link in _strongest(network.links):
        net.add_edge(places[link.source], places[link.target], weight=_weight(link))
    runs = (
        networkx.community.louvain_communities(net, "weight", resolution, seed=s) for s in _SEEDS
    )
    best = max(runs, key=lambda run: networkx.community.modularity(net, run, "weight", resolution))
    return [[network.nodes[place] for place in group] for group in sorted(map(sorted, best))]


def _strongest(links: list[Link]) -> list[Link]:
    """Each term's best few. Its many weak links are mostly chance, and would blur the topics."""
    seen, kept = Counter[str](), []
    for link in sorted(links, key=_weight, reverse=True):
        if min(seen[link.source], seen[link.target]) < _LINKS_A_TERM:
            kept.append(link)
        seen.update(link[:2])
    return kept


def _weight(link: Link) -> float:
    """Counts alone let the commonest terms join all, and strength alone lets two papers decide."""
    return max(log(link.strength), 0.01) * sqrt(link.shared - 0.9)


def _assign_papers(
    graph: Connection, groups: list[list[Node]], total: int
) -> dict[int, dict[str, int | None]]:
    """Each group's papers, with their years. It leaves the groups in the temporary `members`."""
    worth = {node.id: quality(node.score, node.documents) for group in groups for node in group}
    usual = median(worth.values()) if worth else 0
    rows = (
        (id_, place, min(worth[id_], usual) * log((total + 1) / size), worth[id_] < usual / 2)
        for place, group in enumerate(groups)
        for id_, _, _, size, *_ in group
    )
    columns = {"term": "VARCHAR", "topic": "INTEGER", "weight": "DOUBLE", "vague": "BOOLEAN"}
    temporary(graph, "members", rows, **columns)
    papers: defaultdict[int, dict[str, int | None]] = defaultdict(dict)
    for place, doc, year in stream(graph, _PAPERS):
        papers[place][doc] = year
    return papers


def _papers_of_terms(graph: Connection) -> dict[str, set[str]]:
    sql = """
        SELECT term, list(DISTINCT doc) FROM selected_uses SEMI JOIN members USING (term)
        GROUP BY term
    """
    return {term: set(docs) for term, docs in stream(graph, sql)}


def _most_telling(
    terms: list[Node], papers: set[str], used: dict[str, set[str]], total: int
) -> list[Node]:
    """Good terms that are in many of the topic's papers, and in few others."""

    def telling(term: Node) -> float:
        inside = len(used[term.id] & papers)
        outside = (term.documents - inside) / max(total - len(papers), 1)
        lead = inside / max(len(papers), 1) - outside
        return lead * inside / term.documents * quality(term.score, term.documents)

    return sorted(terms, key=telling, reverse=True)


def _name(terms: list[Node], nested: set[frozenset[str]]) -> str:
    chosen: list[Node] = []
    for term in terms:
        if len(chosen) < _IN_A_NAME and not any({term.id, c.id} in nested for c in chosen):
            chosen.append(term)
    return "; ".join(term.name for term in chosen)
