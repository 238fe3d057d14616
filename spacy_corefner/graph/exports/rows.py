"""The rows that the formats share, each in an order that the graph's history does not change."""

from ..query.read import RANK
from ..query.terms import TERM_RANK, TERMS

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
TERM_NODES = f"SELECT id, name, label, aliases, documents, score FROM terms t ORDER BY {TERM_RANK}"
TERM_EDGES = "SELECT doc, term, count FROM term_edges ORDER BY doc, term"
BROADER = "SELECT id, broader FROM terms WHERE broader IS NOT NULL ORDER BY id"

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
    "terms": TERMS,
    "term-edges": f"""
        SELECT term, t.name, t.label, count, doc, title, doi, year, source, domain
        FROM term_edges JOIN terms t ON t.id = term JOIN documents d ON d.id = doc
        ORDER BY {TERM_RANK}, doc
    """,
    "term-uses": """
        SELECT term, t.name, label, doc, field, sentence, start_char AS start, end_char AS "end",
            coalesce(if(field = 'title', title, text)[start_char + 1 : end_char], u.name) AS text
        FROM term_uses u JOIN terms t ON t.id = term JOIN documents d ON d.id = doc
        ORDER BY doc, sentence, start_char, end_char, term
    """,
}

# The list to edit. Whatever its length, it has every term that the user has ruled on. A term that
# is theirs has no `found_name`.
TERM_LIST = f"""
WITH ruled AS (
    SELECT term, max(documents) AS documents, bool_or(kind = 'hide') AS hide,
        bool_or(kind = 'own') AS own, max(found_type) AS found_type,
        if(own, NULL, coalesce(max(found_name), min(name))) AS found,
        coalesce(max(value) FILTER (kind = 'name'), max(name) FILTER (kind = 'own'), found)
            AS shown,
        max(value) FILTER (kind = 'type') AS type,
        list(name) || coalesce(list(value) FILTER (kind IN ('name', 'synonym')), []) AS names
    FROM _term_rulings GROUP BY term
), listed AS (
    SELECT id FROM terms t ORDER BY {TERM_RANK} LIMIT {{limit}}
)
SELECT coalesce(t.name, shown) AS name, coalesce(t.label, type, found_type) AS type,
    if(hide, 'yes', NULL) AS hide,
    list_sort(list_distinct([
        n FOR n IN names IF n != coalesce(t.name, shown) AND n IS DISTINCT FROM found
    ])) AS synonyms,
    coalesce(t.documents, r.documents) AS documents,
    if(term IS NULL, t.name, found) AS found_name,
    if(term IS NULL, t.label, if(type IS NULL, found_type, nullif(found_type, type))) AS found_type
FROM terms t FULL JOIN ruled r ON term = id WHERE term IS NOT NULL OR id IN (FROM listed)
ORDER BY {TERM_RANK}, term
"""
