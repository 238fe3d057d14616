"""The three tables that GraphRAG takes as an outside graph: terms, their pairs and sentences."""

import html
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from duckdb import DuckDBPyConnection as Connection

from ...text.sentences import Sentences
from ..query.filters import Filter, select
from ..query.network import OVERLAP, choose_terms, fewest_shared
from ..store.schema import insert, pages, temporary

_TEXTS = """
SELECT id, title, text, grammar FROM documents SEMI JOIN selected ON id = doc
LEFT JOIN _grammar g ON g.doc = id
"""
_SPANS = {"doc": "VARCHAR", "field": "VARCHAR", "first": "INTEGER", "last": "INTEGER"}

_JOIN = f"""
CREATE OR REPLACE TEMP TABLE units AS
SELECT row_number() OVER (ORDER BY doc, field DESC, first) - 1 AS unit, s.*,
    if(field = 'title', title, text)[first + 1 : last] AS text
FROM spans s JOIN documents ON id = doc;
CREATE OR REPLACE TEMP TABLE placed AS
SELECT t.number AS term, unit, u.doc, sentence, start_char, end_char, u.field
FROM term_uses u JOIN titled t ON t.id = u.term JOIN units s
ON s.doc = u.doc AND s.field = u.field AND first < end_char AND end_char <= last;
CREATE OR REPLACE TEMP TABLE pairs AS WITH met AS (
    SELECT a.term AS source, b.term AS target, a.unit, a.doc, a.field
    FROM placed a JOIN placed b ON a.unit = b.unit AND a.term < b.term WHERE NOT ({OVERLAP})
    GROUP BY ALL
)
SELECT row_number() OVER (ORDER BY source, target) - 1 AS pair, * FROM (
    SELECT source, target, count(DISTINCT doc) AS papers, list_sort(list(unit)) AS units,
        min((field, unit))[2] AS example
    FROM met GROUP BY ALL HAVING papers >= {{fewest}}
);
CREATE OR REPLACE TEMP TABLE degrees AS SELECT number, count(pair) AS degree
FROM titled LEFT JOIN (SELECT pair, unnest([source, target]) AS number FROM pairs) USING (number)
GROUP BY number;
"""
_UNIT_IDS = "['s' || each FOR each IN {}]"

# A file's name, to its rows, once `prepare` has run.
FILES = {
    "entities.parquet": f"""
        SELECT id, number AS human_readable_id, title, label AS type,
            concat_ws(' ', name || ' (' || label || '), in ' || papers || ' of the papers.',
                'Also written: ' || nullif(array_to_string(aliases, '; '), '') || '.', text
            ) AS description,
            coalesce({_UNIT_IDS.format("units")}, []) AS text_unit_ids,
            coalesce(len(units), 0) AS frequency, degree, name
        FROM titled JOIN terms USING (id) JOIN (SELECT id, papers FROM mapped) USING (id)
        JOIN degrees USING (number) LEFT JOIN (
            SELECT term AS number, list_sort(list(DISTINCT unit)) AS units,
                min((field, unit))[2] AS unit
            FROM placed GROUP BY term
        ) USING (number) LEFT JOIN units USING (unit) ORDER BY number
    """,
    "relationships.parquet": f"""
        SELECT 'r' || pair AS id, pair AS human_readable_id, a.title AS source, b.title AS target,
            text AS description, papers::DOUBLE AS weight, a.degree + b.degree AS combined_degree,
            {_UNIT_IDS.format("units")} AS text_unit_ids
        FROM pairs p JOIN units ON unit = example
        JOIN (FROM titled JOIN degrees USING (number)) a ON a.number = p.source
        JOIN (FROM titled JOIN degrees USING (number)) b ON b.number = p.target ORDER BY pair
    """,
    # GraphRAG 3 reads `document_id`, and GraphRAG 2 `document_ids`.
    "text_units.parquet": """
        SELECT 's' || unit AS id, unit AS human_readable_id, text,
            (length(text) + 3) // 4 AS n_tokens, doc AS document_id, [doc] AS document_ids,
            coalesce(entities, []) AS entity_ids,
            coalesce(['r' || each FOR each IN pairs], []) AS relationship_ids,
            []::VARCHAR[] AS covariate_ids
        FROM units LEFT JOIN (
            SELECT unit, list_sort(list(DISTINCT id)) AS entities
            FROM placed JOIN titled ON number = term GROUP BY unit
        ) USING (unit) LEFT JOIN (
            SELECT unit, list_sort(list(pair)) AS pairs
            FROM (SELECT pair, unnest(units) AS unit FROM pairs) GROUP BY unit
        ) USING (unit) ORDER BY unit
    """,
}


def prepare(graph: Connection, where: Filter, top: int | None, min_count: int | None) -> None:
    """Make the temporary tables that `FILES` reads."""
    papers = select(graph, where)
    ranked = choose_terms(graph, top, 1)
    titles = _titles([term.name for term in ranked])
    rows = ((i, term.id, title) for i, (term, title) in enumerate(zip(ranked, titles, strict=True)))
    temporary(graph, "titled", rows, number="INTEGER", id="VARCHAR", title="VARCHAR")
    temporary(graph, "spans", [], **_SPANS)
    for page in pages(graph, _TEXTS, "id", 5000):
        insert(graph, "spans", (span for paper in page for span in _spans(*paper)), _SPANS)
    graph.execute(_JOIN.format(fewest=int(min_count or fewest_shared(papers))))


def _titles(names: list[str]) -> Iterator[str]:
    """GraphRAG joins its tables on titles, after it has unescaped them and made them capitals.

    So they must be that already, and Co must still differ from CO.
    """
    seen = Counter[str]()
    for title in names:
        while title != (plain := html.unescape(title).upper().strip()):
            title = plain
        seen[title] += 1
        yield title if seen[title] == 1 else f"{title} #{seen[title]}"


def _spans(
    doc: str, title: str | None, text: str, grammar: str | None
) -> Iterator[tuple[str, str, int, int]]:
    if title:
        yield doc, "title", 0, len(title)
    for start, end in pairwise(Sentences(text, grammar).edges):
        if (sentence := text[start:end]).strip():
            yield doc, "text", end - len(sentence.lstrip()), start + len(sentence.rstrip())
