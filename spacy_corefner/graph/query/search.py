"""Finding a concept by any of its names, and what the graph knows about it."""

import re
from typing import NamedTuple

from duckdb import DuckDBPyConnection as Connection

from ...concepts.keys import name_key
from ...errors import CorefnerError
from ...text.sentences import Sentences
from ..store.file import read_meta
from .read import DOMAIN, RANK, stream

# How well a name fits a query, the best first.
EXACT, CASELESS, WORDS, PART, SIMILAR = FITS = ("exact", "caseless", "words", "part", "similar")

_FOLDED = "SELECT *, strip_accents(lower(key)) AS folded FROM aliases"

# {fit} gives an alias its place in FITS, or NULL. Among whole names, a concept's own comes
# first, then the alias that most documents use, then the larger concept.
_MATCHES = f"""
WITH fitting AS MATERIALIZED (
    FROM (SELECT concept, alias, documents, {{fit}} AS fit FROM ({_FOLDED})) WHERE fit IS NOT NULL
), best AS (
    SELECT concept, min(fit) AS fit, max(documents) FILTER (fit < 2) AS uses,
        coalesce(list((fit, alias)) FILTER (fit < 2), []) AS names
    FROM fitting GROUP BY concept
), chosen AS (
    SELECT c.*, fit, list_contains(names, (fit, c.name)) AS own, if(own, 0, uses) AS used
    FROM best JOIN concepts c ON c.id = concept
    ORDER BY fit, own DESC, used DESC, generic, {RANK} LIMIT $limit
)
SELECT id, name, label, c.documents, mentions, alias, c.fit
FROM chosen c JOIN fitting f ON concept = id AND f.fit = c.fit
QUALIFY 1 = row_number() OVER (PARTITION BY id ORDER BY alias != name, f.documents DESC, alias)
ORDER BY c.fit, own DESC, used DESC, generic, {RANK}
"""

# The first two tests only spare most names the third, which is slow.
_SIMILAR = """CASE
    WHEN folded IN (SELECT strip_accents(unnest($phrases))) THEN 4
    WHEN abs(strlen(folded) - strlen($folded)) > $slips THEN NULL
    WHEN jaro_similarity(folded, $folded) < 0.7 THEN NULL
    WHEN damerau_levenshtein(folded, $folded) <= $slips THEN 4
END"""

# Most words recur, so each is measured once.
_SIMILAR_WORDS = f"""
WITH words AS MATERIALIZED (
    SELECT DISTINCT word FROM (
        SELECT unnest(string_split(folded, ' ')) AS word FROM ({_FOLDED})
        WHERE contains(' ' || folded, ' ' || $initial)
    ) WHERE starts_with(word, $initial) AND abs(strlen(word) - strlen($folded)) <= $slips
)
SELECT word FROM words WHERE damerau_levenshtein(word, $folded) <= $slips
"""
_HAS_WORD = "CASE WHEN regexp_matches(folded, $pattern) THEN 4 END"

_MENTIONS = """
WITH own AS (
    SELECT doc, list_sort(list((start_char, end_char))) AS spans
    FROM mentions WHERE concept = $concept GROUP BY doc
), chosen AS (
    SELECT doc, spans, row_number() OVER (ORDER BY len(spans) DESC, year DESC, doc) AS place
    FROM own JOIN documents ON id = doc ORDER BY place LIMIT $limit
)
SELECT id, title, doi, year, source, domain, text, grammar, spans
FROM chosen JOIN documents ON id = doc LEFT JOIN _grammar USING (doc) ORDER BY place
"""

# A tie goes to what its documents dwell on, not to a word that is common everywhere.
_NEIGHBOURS = f"""
WITH shared AS (
    SELECT concept, count(DISTINCT doc) AS shared FROM doc_concepts
    WHERE doc IN (SELECT doc FROM doc_concepts WHERE concept = $concept) AND concept != $concept
    GROUP BY concept
)
SELECT c.id, c.name, c.label, shared, c.documents FROM shared JOIN concepts c ON c.id = concept
WHERE $generic OR NOT (c.generic OR c.id IN (FROM _unranked))
ORDER BY shared DESC, c.mentions / c.documents DESC, {RANK} LIMIT $limit
"""


class Match(NamedTuple):
    id: str
    name: str
    label: str
    documents: int
    mentions: int
    alias: str  # the name that fits
    fit: str


class Mention(NamedTuple):
    doc: str
    title: str | None
    doi: str | None
    year: int | None
    source: str | None
    domain: str | None
    start: int
    end: int
    text: str
    sentence: str
    sentence_offset: int  # of the mention in it


class Neighbour(NamedTuple):
    id: str
    name: str
    label: str
    shared: int
    documents: int


class Merge(NamedTuple):
    name: str
    other: str
    reason: str
    score: float | None
    doc: str | None


def find(graph: Connection, query: str, limit: int | None) -> list[Match]:
    """The concept of this id, or those with a name that fits. Failing that, the near misses."""
    query = " ".join(query.encode(errors="replace").decode().split())
    if not query:
        raise CorefnerError("give a name to search for")
    by_id = "SELECT id, name, label, documents, mentions, name, $fit FROM concepts WHERE id = $id"
    if found := [Match(*row) for row in stream(graph, by_id, id=query, fit=EXACT)]:
        return found

    def matches(fit: str, **values: object) -> list[Match]:
        rows = stream(graph, _MATCHES.format(fit=fit), limit=limit, **values)
        return [Match._make([*row[:-1], FITS[row[-1]]]) for row in rows]

    key = name_key(query)
    folded = name_key(query.lower())
    parts = folded.split()
    words = {f"word{i}": word for i, word in enumerate(parts)}
    within = " AND ".join(f"contains(folded, strip_accents(${name}))" for name in words)
    opening = " AND ".join(f"contains(' ' || folded, ' ' || strip_accents(${n}))" for n in words)
    fit = f"""CASE
        WHEN key = $key OR alias = $query THEN 0
        WHEN folded IN (strip_accents($folded), strip_accents(lower($key))) THEN 1
        WHEN {within} THEN CASE WHEN {opening} THEN 2 ELSE 3 END
    END"""
    if found := matches(fit, query=query, key=key, folded=folded, **words):
        return found
    phrases = [" ".join(parts[i : i + n]) for i in range(len(parts)) for n in range(1, 5)]
    slips = min(3, (len(folded) + 2) // 5)
    found = matches(_SIMILAR, folded=folded, phrases=phrases, slips=slips)
    if found or len(parts) > 1:
        return found
    near = stream(graph, _SIMILAR_WORDS, folded=folded, initial=folded[:1], slips=slips)
    choices = "|".join(re.escape(word) for (word,) in near)
    return matches(_HAS_WORD, pattern=f"(^| )({choices})( |$)") if choices else []


def aliases(graph: Connection, concept: str) -> list[str]:
    """A concept's names, its own among them, the most usual first."""
    sql = "SELECT alias FROM aliases WHERE concept = $concept ORDER BY documents DESC, alias"
    return [alias for (alias,) in stream(graph, sql, concept=concept)]


def domains(graph: Connection, concept: str) -> dict[str, int]:
    """The domains of a concept's documents, the commonest first."""
    sql = """
        SELECT domain, count(*) AS n FROM documents
        WHERE id IN (SELECT doc FROM doc_concepts WHERE concept = $concept) AND domain IS NOT NULL
        GROUP BY domain ORDER BY n DESC, domain
    """
    return dict(stream(graph, sql, concept=concept))


def distinct_names(graph: Connection, names: dict[str, str]) -> dict[str, str]:
    """Names by id, each with its domain if the graph has a name's concept once in each domain."""
    if read_meta(graph).get("scope") != "in-domain":
        return names
    sql = f"""
        SELECT DISTINCT concept, {DOMAIN} FROM doc_concepts JOIN documents ON id = doc
        WHERE concept IN (SELECT unnest($ids::VARCHAR[]))
    """
    homes = stream(graph, sql, ids=list(names))
    return names | {id_: f"{names[id_]} [{domain}]" for id_, domain in homes}


def mentions(graph: Connection, concept: str, documents: int | None) -> list[Mention]:
    """The mentions in that many documents: those with most mentions, then the newest."""
    found = []
    for *paper, text, grammar, spans in stream(graph, _MENTIONS, concept=concept, limit=documents):
        sentences = Sentences(text, grammar)
        for start, end in spans:
            sentence, offset, _ = sentences.around(start, end)
            found.append(Mention._make([*paper, start, end, text[start:end], sentence, offset]))
    return found


def neighbours(
    graph: Connection, concept: str, limit: int | None, generic: bool
) -> list[Neighbour]:
    """The concepts that share most documents with this one."""
    rows = stream(graph, _NEIGHBOURS, concept=concept, limit=limit, generic=generic)
    return [Neighbour(*row) for row in rows]


def merges(graph: Connection, concept: str) -> list[Merge]:
    sql = """
        SELECT name, other, reason, score, doc FROM merges WHERE concept = $concept
        ORDER BY reason, name, other
    """
    return [Merge(*row) for row in stream(graph, sql, concept=concept)]
