"""Which of a graph's terms, concepts and texts fit on a page, as temporary tables."""

from collections.abc import Sequence

import numpy
from duckdb import DuckDBPyConnection as Connection
from scipy.sparse import csr_array

from ...graph.query.read import DOMAIN, RANK, stream
from ...graph.query.terms import TERM_RANK
from ...graph.store.schema import temporary

# A page that is not whole has one term, and one concept, for this many mentions that it may quote.
_MENTIONS_A_TERM, _MENTIONS_A_CONCEPT = 10, 50
_FEWEST_ENTRIES = 10
_ROUNDS = 20

# A text in which the model found little still takes room.
_PAPERS = f"""
CREATE OR REPLACE TEMP TABLE page_papers AS
SELECT id AS doc, row_number() OVER (ORDER BY year DESC, id) - 1 AS paper, {DOMAIN} AS domain,
    greatest(coalesce(size, 0), length(text) // 50) AS size
FROM documents LEFT JOIN (SELECT doc AS id, count(*) AS size FROM mentions GROUP BY doc) USING (id)
"""

# The whole graph and each domain take turns to name their next commonest, so that a small domain
# is on the page too.
_ENTRIES = """
CREATE OR REPLACE TEMP TABLE page_{kind}s AS
WITH edges AS MATERIALIZED (
    SELECT DISTINCT {kind} AS id, paper, domain FROM {uses} JOIN page_papers USING (doc)
), in_domain AS (
    SELECT id, row_number() OVER (PARTITION BY domain ORDER BY count(*) DESC, id)
        * (SELECT count(DISTINCT domain) FROM page_papers) AS turn
    FROM edges GROUP BY id, domain
), chosen AS (
    SELECT id, row_number() OVER (ORDER BY {rank}) AS rank,
        id IN (SELECT unnest($kept::VARCHAR[])) AS kept,
        least(row_number() OVER (ORDER BY documents DESC, {rank}), turn) AS turn
    FROM {table} JOIN (SELECT id, min(turn) AS turn FROM in_domain GROUP BY id) USING (id)
), held AS (
    FROM chosen QUALIFY kept OR coalesce(row_number() OVER (ORDER BY turn, rank) <= $most, true)
)
SELECT id, row_number() OVER (ORDER BY rank) - 1 AS number, list_sort(list(paper)) AS papers
FROM held JOIN edges USING (id) GROUP BY id, rank
"""


def choose(graph: Connection, most_mentions: int, mapped: Sequence[str]) -> None:
    """Make `page_papers`, which has them all, `page_terms`, `page_concepts` and `page_texts`."""
    graph.execute(_PAPERS)
    sizes = [size for (size,) in stream(graph, "SELECT size FROM page_papers ORDER BY paper")]
    is_whole = sum(sizes) <= most_mentions
    for kind, table, uses, rank, share, kept in [
        ("term", "terms t", "term_uses", TERM_RANK, _MENTIONS_A_TERM, mapped),
        ("concept", "concepts c", "mentions", RANK, _MENTIONS_A_CONCEPT, []),
    ]:
        most = None if is_whole else max(most_mentions // share, _FEWEST_ENTRIES)
        sql = _ENTRIES.format(kind=kind, table=table, uses=uses, rank=rank)
        graph.execute(sql, {"most": most, "kept": kept})
    quoted = range(len(sizes)) if is_whole else _telling_papers(graph, sizes, most_mentions)
    temporary(graph, "page_texts", ((paper,) for paper in quoted), paper="INTEGER")


def _telling_papers(graph: Connection, sizes: list[int], room: int) -> list[int]:
    """Those that quote most entries for their size. An entry counts less once it is quoted."""
    sql = """
        SELECT unnest(papers) AS paper, 2 * number AS entry FROM page_terms
        UNION ALL SELECT unnest(papers), 2 * number + 1 FROM page_concepts
    """
    rows, entries = graph.execute(sql).fetchnumpy().values()
    shape = (len(sizes), entries.max(initial=0) + 1)
    uses = csr_array((numpy.ones(len(rows)), (rows, entries)), shape=shape)
    # Without the constant, a title with two words of text would be the best paper of all.
    costs = numpy.array(sizes) + numpy.median(sizes) + 1
    taken, left = numpy.zeros(len(sizes)), room
    for turn in reversed(range(_ROUNDS)):
        worth = uses @ (1 / (1 + uses.T @ taken) ** 2) / costs
        for paper in numpy.argsort(-worth.round(9), kind="stable"):
            if left <= room * turn / _ROUNDS:
                break
            if not taken[paper] and 0 < sizes[paper] <= left:
                taken[paper], left = 1, left - sizes[paper]
    return numpy.flatnonzero(taken).tolist()
