"""The map: the best terms, linked by the papers that they share."""

from collections.abc import Sequence
from typing import NamedTuple

from duckdb import DuckDBPyConnection as Connection

from ...terms.ranking import BOUND, FEW_PAPERS, GROWTH
from ..store.schema import temporary
from .filters import EVERYTHING, Filter, select
from .read import stream

MAP_TERMS = 300

# For the uses `a` and `b`: whether they have a word in common.
OVERLAP = """
a.doc = b.doc AND a.sentence = b.sentence AND a.start_char < b.end_char
AND b.start_char < a.end_char
"""

# A filter lowers a term's score as it lowers its papers. Words such as "pattern" and "film" rank
# high by their numbers alone, and would be the largest on the map, so they give way to others.
_NODES = f"""
CREATE OR REPLACE TEMP TABLE mapped AS WITH counted AS MATERIALIZED (
    SELECT id, name, label, papers, score * pow(papers / documents, {GROWTH}) AS worth, mean_year,
        score / pow(documents, {GROWTH}) AS quality
    FROM terms JOIN (
        SELECT term AS id, count(*) AS papers, avg(year) AS mean_year
        FROM (SELECT DISTINCT term, doc, year FROM selected_uses SEMI JOIN typed USING (term))
        GROUP BY term HAVING papers >= $fewest
    ) USING (id)
), best AS (
    SELECT median(quality) AS usual FROM (FROM counted ORDER BY worth DESC, id LIMIT $top)
)
SELECT id, name, label, papers, worth, mean_year FROM counted, best
ORDER BY quality < usual / 4, worth DESC, papers DESC, name, id LIMIT $top
"""
_PAIRS = f"""
WITH uses AS MATERIALIZED (
    FROM selected_uses SEMI JOIN mapped ON id = term
), papers AS MATERIALIZED (
    SELECT DISTINCT term, doc FROM uses
), pairs AS (
    SELECT a.term AS first, b.term AS second, count(*) AS shared
    FROM papers a JOIN papers b ON a.doc = b.doc AND a.term < b.term GROUP BY ALL
), overlapping AS (
    SELECT a.term AS first, b.term AS second, count(DISTINCT a.doc) AS papers
    FROM uses a JOIN uses b ON {OVERLAP} AND a.term < b.term GROUP BY ALL
)
SELECT first, second, shared, 2 * coalesce(papers, 0) > shared
FROM pairs LEFT JOIN overlapping USING (first, second) WHERE shared >= $fewest
ORDER BY first, second
"""
_FRAGMENTS = f"""
WITH uses AS MATERIALIZED (
    SELECT row_number() OVER () AS use, * FROM selected_uses SEMI JOIN compared USING (term)
    WHERE field != 'keywords'
), inside AS (
    SELECT a.term, b.term AS longer, count(DISTINCT a.use) AS n FROM uses a JOIN uses b
    ON {OVERLAP} AND a.end_char - a.start_char < b.end_char - b.start_char
    WHERE a.term != b.term GROUP BY ROLLUP (a.term, b.term)
)
SELECT term FROM inside JOIN (SELECT term, count(*) AS uses FROM uses GROUP BY term) USING (term)
WHERE n >= if(longer IS NULL, 0.9, {BOUND}) * uses
"""


class Node(NamedTuple):
    id: str
    name: str
    label: str
    documents: int
    score: float
    year: float | None  # the mean of its papers'


class Link(NamedTuple):
    source: str
    target: str
    shared: int  # the papers that use both
    strength: float
    # Whether they mostly meet in one phrase, as "thin film" and "FePt thin film" do.
    nested: bool


class Network(NamedTuple):
    papers: int
    nodes: list[Node]  # in rank order
    links: list[Link]


def association(shared: int, first: int, second: int, papers: int) -> float:
    """How many times more papers two terms share than chance would give them.

    This is the association strength of van Eck and Waltman, scaled by the number of papers.
    """
    return shared * papers / (first * second)


def fewest_shared(papers: int) -> int:
    """Of so many papers, those that two terms must share for it to be worth a mention."""
    return 1 if papers <= FEW_PAPERS else 2


def choose_terms(graph: Connection, top: int | None, fewest: int) -> list[Node]:
    """The best terms of the selected papers, which are also left in the temporary `mapped`."""
    graph.execute(_NODES, {"fewest": fewest, "top": top})
    ranked = stream(graph, "FROM mapped ORDER BY worth DESC, papers DESC, name, id")
    return [Node(*row) for row in ranked]


def fragments(graph: Connection, terms: Sequence[str]) -> set[str]:
    """Those that in the selected papers are mostly a piece of one other, or seldom stand alone.

    Beside "bit-patterned media", "patterned media" says nothing more.
    """
    temporary(graph, "compared", ((id_,) for id_ in terms), term="VARCHAR")
    return {id_ for (id_,) in stream(graph, _FRAGMENTS)}


def term_network(
    graph: Connection,
    where: Filter = EVERYTHING,
    top: int | None = MAP_TERMS,
    min_count: int | None = None,
) -> Network:
    """The `top` terms, but for those that share `min_count` papers with none of the others.

    By default that is two papers, and one only if no terms share two.
    """
    papers = select(graph, where)
    found = _network(graph, papers, top, min_count or 2)
    return found if found.links or min_count else _network(graph, papers, top, 1)


def _network(graph: Connection, papers: int, top: int | None, fewest: int) -> Network:
    nodes = choose_terms(graph, top, fewest)
    sizes = {node.id: node.documents for node in nodes}
    links = [
        Link(a, b, shared, association(shared, sizes[a], sizes[b], papers), nested)
        for a, b, shared, nested in stream(graph, _PAIRS, fewest=fewest)
    ]
    # "NAND" and "NAND flash" alone would be an island, and a topic.
    linked = {id_ for link in links if not link.nested for id_ in link[:2]}
    links = [link for link in links if link.source in linked and link.target in linked]
    return Network(papers, [node for node in nodes if node.id in linked], links)
