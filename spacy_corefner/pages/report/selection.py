"""The part of a graph that fits on a page, as the lists that data.js reads."""

from collections import defaultdict
from itertools import pairwise
from typing import Any

from duckdb import DuckDBPyConnection as Connection

from ...graph.query.read import DOMAIN, NO_DOMAIN, RANK, stream
from ...graph.query.stats import add_spread
from ...text.latex import GREEK
from ...text.sentences import Sentences

_PAPERS = f"""
CREATE OR REPLACE TEMP TABLE page_papers AS
SELECT id AS doc, row_number() OVER (ORDER BY year DESC, id) - 1 AS paper,
    {DOMAIN} AS domain, year
FROM documents
"""

# The whole graph and each domain take turns to name their next concept, so that a small domain
# is on the page too. A concept's share of the quotations grows slowly with its size.
_CONCEPTS = f"""
CREATE OR REPLACE TEMP TABLE page_concepts AS
WITH in_domain AS (
    SELECT concept, row_number() OVER (
        PARTITION BY domain ORDER BY documents DESC, mentions DESC, concept
    ) * (SELECT count(DISTINCT domain) FROM page_papers) AS turn FROM spread
), turns AS (
    SELECT concept, min(turn) AS turn FROM in_domain GROUP BY concept HAVING min(turn) <= $most
), ranked AS (
    SELECT id AS concept, row_number() OVER (ORDER BY {RANK}) AS place,
        CASE WHEN $everything THEN mentions
        ELSE least(mentions, 3 + floor(sqrt(mentions) / 2), $most) END AS quota
    FROM concepts c
)
SELECT concept, place, quota FROM ranked LEFT JOIN turns USING (concept)
WHERE least(place, turn) <= $most
QUALIFY sum(quota) OVER (ORDER BY least(place, turn), place) <= $most
"""

# One mention from each paper comes before a second from any, and the domains take turns.
_QUOTED = """
WITH own AS (
    SELECT concept, doc, start_char, end_char, quota, count(*) OVER edge AS size,
        row_number() OVER (edge ORDER BY start_char, end_char) AS nth
    FROM mentions JOIN page_concepts USING (concept) WINDOW edge AS (PARTITION BY concept, doc)
), turns AS (
    SELECT *, row_number() OVER (PARTITION BY concept, domain ORDER BY nth, size DESC, doc) AS turn
    FROM own JOIN page_papers USING (doc)
), quoted AS (
    FROM turns
    QUALIFY quota >= row_number() OVER (PARTITION BY concept ORDER BY nth, turn, size DESC, doc)
)
SELECT paper, id, title, doi, source, text, (SELECT grammar FROM _grammar g WHERE g.doc = id), spans
FROM (SELECT doc, list((start_char, end_char, concept)) AS spans FROM quoted GROUP BY doc)
JOIN page_papers USING (doc) JOIN documents ON id = doc ORDER BY paper
"""

_ROWS = """
SELECT id, name, label, generic OR id IN (FROM _unranked), mentions, names, papers
FROM page_concepts JOIN concepts ON id = concept JOIN (
    SELECT concept, list((-documents, alias)) AS names
    FROM aliases SEMI JOIN page_concepts USING (concept) GROUP BY concept
) USING (concept) JOIN (
    SELECT concept, list_sort(list_distinct(list(paper))) AS papers
    FROM mentions SEMI JOIN page_concepts USING (concept) JOIN page_papers USING (doc)
    GROUP BY concept
) USING (concept)
ORDER BY place
"""

_LABELS = "SELECT label, count(*) AS n FROM concepts GROUP BY label ORDER BY n DESC, label"


def page_data(graph: Connection, most_mentions: int, mentions: int) -> dict[str, Any]:
    """A concept comes with all its papers, as numbers, so the page's own counts are exact."""
    add_spread(graph)
    graph.execute(_PAPERS)
    graph.execute(_CONCEPTS, {"most": most_mentions, "everything": mentions <= most_mentions})
    domains: dict[str, int] = {}
    papers = [
        [domains.setdefault(domain, len(domains)), year]
        for domain, year in stream(graph, "SELECT domain, year FROM page_papers ORDER BY paper")
    ]
    sentences: dict[tuple[int, int, str], int] = {}
    quoted = defaultdict(list)
    for paper, *about, text, grammar, spans in stream(graph, _QUOTED):
        papers[paper] += about
        splitter = Sentences(text, grammar)
        for start, end, concept in sorted(spans):
            sentence, first, last = splitter.around(start, end)
            number = sentences.setdefault((paper, start - first, sentence), len(sentences))
            quoted[concept].append((number, first, last))
    concepts = [
        (
            *(id_, name, label, int(generic), total),
            [alias for _, alias in sorted(names) if alias != name],
            [after - before for before, after in pairwise([0, *numbers])],
            quoted[id_],
        )
        for id_, name, label, generic, total, names, numbers in stream(graph, _ROWS)
    ]
    return {
        "noDomain": NO_DOMAIN,
        "greek": {letter: name for name, letter in GREEK.items()},
        "labels": list(stream(graph, _LABELS)),
        "domains": list(domains),
        "papers": papers,
        "sentences": [(paper, sentence) for paper, _, sentence in sentences],
        "concepts": concepts,
    }
