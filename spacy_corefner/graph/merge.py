"""Brack et al.'s rule across documents: concepts whose names have one key are one node."""

import re
from hashlib import sha256

from duckdb import DuckDBPyConnection as Connection

from spacy_corefner.concepts.names import name_key
from spacy_corefner.records import RecordConcept

_BEFORE_SENTENCE = re.compile(r"(?:\A|[.!?:]\s|\n\s*\n)\s*\Z")
_CAPITALISED = re.compile(r"[A-Z][a-z]+\b")

# Every ordering ends on the value itself, so that the order of the input decides nothing.
# Between spellings that are equally usual, "solar cell" wins over "Solar Cells".
_CONCEPTS = r"""
INSERT INTO concepts
WITH spellings AS (
    SELECT concept, name FROM doc_concepts GROUP BY concept, name
    QUALIFY 1 = row_number() OVER (
        PARTITION BY concept
        ORDER BY count(*) FILTER (NOT case_unsure) DESC, count(*) DESC,
            length(regexp_replace(name, '\P{Lu}', '', 'g')), length(name), name
    )
), labels AS (
    SELECT concept, label FROM doc_concepts GROUP BY concept, label
    QUALIFY 1 = row_number() OVER (
        PARTITION BY concept ORDER BY sum(mentions) DESC, count(*) DESC, label
    )
), sizes AS (
    SELECT concept, count(DISTINCT doc) AS documents, sum(mentions) AS mentions
    FROM doc_concepts GROUP BY concept
)
SELECT concept, name, label, documents, mentions
FROM spellings JOIN labels USING (concept) JOIN sizes USING (concept)
ORDER BY concept
"""


def concept_id(name: str) -> str:
    """The node that a document's concept of this name joins, the same in every graph."""
    return "c" + sha256((name_key(name) or name).encode()).hexdigest()[:16]


def case_unsure(concept: RecordConcept, text: str) -> bool:
    """Whether the name's capital is seen only at the start of sentences, and so shows nothing."""
    word = _CAPITALISED.match(concept.name)
    starts = [start for start, _ in concept.mentions if word and text.startswith(word[0], start)]
    return bool(starts) and all(
        _BEFORE_SENTENCE.search(text, max(0, start - 20), start) for start in starts
    )


def merge_concepts(graph: Connection) -> None:
    """Fill `concepts`: each node gets its most usual spelling and its majority label."""
    graph.execute(_CONCEPTS)
