"""The rows that the formats share, each in an order that the graph's history does not change."""

from ..query.read import RANK

_CONCEPT_COLUMNS = """
    c.id, c.name, c.label, coalesce(a.aliases, []) AS aliases, coalesce(s.domains, []) AS domains,
    c.documents, c.mentions, c.generic
"""
_ALIASES = """(
    SELECT concept, list_sort(list(alias)) AS aliases
    FROM aliases JOIN concepts ON id = concept WHERE alias != name GROUP BY concept
)"""
_CONCEPT_TABLES = f"""
concepts c LEFT JOIN {_ALIASES} a ON a.concept = c.id LEFT JOIN (
    SELECT concept, list_sort(list_distinct(list(domain))) AS domains
    FROM doc_concepts JOIN documents ON id = doc GROUP BY concept
) s ON s.concept = c.id
"""

CONCEPTS = f"SELECT {_CONCEPT_COLUMNS} FROM {_CONCEPT_TABLES} ORDER BY {RANK}"
PAPERS = "SELECT id, title, doi, year, source, domain FROM documents ORDER BY id"
EDGES = "SELECT doc, concept, count FROM edges ORDER BY doc, concept"

CONCEPT_MENTIONS = f"""
SELECT c.id, c.name, c.label, coalesce(s.domains, []), coalesce(a.aliases, []), m.spans
FROM {_CONCEPT_TABLES} JOIN (
    SELECT concept, list((doc, start_char, end_char, text)) AS spans FROM mentions GROUP BY concept
) m ON m.concept = c.id
ORDER BY {RANK}
"""

# What `--table` chooses from. The first holds the whole graph, a paper without concepts included.
TABLES = {
    "edges": f"""
        SELECT c.id AS concept, c.name, c.label, e.count, d.id AS doc, d.title, d.doi, d.year,
            d.source, d.domain, c.generic, coalesce(a.aliases, []) AS aliases
        FROM documents d LEFT JOIN edges e ON e.doc = d.id LEFT JOIN concepts c ON c.id = e.concept
        LEFT JOIN {_ALIASES} a ON a.concept = c.id
        ORDER BY {RANK}, d.id
    """,
    "concepts": CONCEPTS,
    "papers": PAPERS,
    "mentions": """
        SELECT concept, name, label, doc, start_char AS start, end_char AS "end", text
        FROM mentions JOIN concepts ON id = concept ORDER BY doc, start_char, end_char, concept
    """,
}
