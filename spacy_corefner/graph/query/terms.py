"""The terms in rank order, a term by any of its names, and its uses."""

from difflib import get_close_matches
from typing import NamedTuple

from duckdb import DuckDBPyConnection as Connection

from ...errors import CorefnerError
from ...terms.ranking import GROWTH
from ...terms.words import term_key
from ...text.sentences import Sentences
from .filters import EVERYTHING, Filter, select
from .read import stream

# The order of terms everywhere, for `terms t`.
TERM_RANK = "t.score DESC, t.documents DESC, t.name, t.id"

_TERMS = f"""
SELECT t.id, t.name, t.label, t.aliases, t.documents, t.score, t.uses, t.keywords,
    b.name AS broader, coalesce(n.names, []) AS narrower
FROM terms t LEFT JOIN terms b ON b.id = t.broader LEFT JOIN (
    SELECT broader, list(name ORDER BY {TERM_RANK}) AS names FROM terms t
    WHERE broader IS NOT NULL GROUP BY broader
) n ON n.broader = t.id
"""
TERMS = f"{_TERMS} ORDER BY {TERM_RANK}"

# A name outranks another term's alias, and the right case the wrong one. Then the larger is first.
_NAMED = f"""
SELECT id FROM (
    SELECT id, 0 AS fit FROM terms WHERE id = $name OR name = $name
    UNION ALL SELECT term, if(key = $key, 1, 3) + (NOT own)::INTEGER FROM _term_names
    WHERE lower(key) IN (lower($key), $folded)
) JOIN terms t USING (id)
ORDER BY fit, lower(name) != lower($name), t.documents DESC, {TERM_RANK} LIMIT 1
"""

# Those with a word that starts as the query does, then those that a slip or two would give.
_CLOSE = f"""
SELECT name, label, documents FROM (
    SELECT id, 0 AS slips FROM terms
    WHERE contains(' ' || replace(lower(name), '-', ' '), ' ' || replace(lower($name), '-', ' '))
    UNION ALL SELECT term, CASE
        WHEN abs(strlen(key) - strlen($key)) > $slips THEN NULL
        WHEN jaro_similarity(lower(key), $key) < 0.7 THEN NULL
        ELSE damerau_levenshtein(lower(key), $key)
    END FROM _term_names
) JOIN terms t USING (id) WHERE slips <= $slips GROUP BY t.id, name, label, documents, score
ORDER BY min(slips), t.documents DESC, {TERM_RANK} LIMIT $limit
"""

# A filter counts a term again, and lowers its score as it lowers its papers.
_FILTERED = f"""
SELECT t.* REPLACE (
    f.papers AS documents, round(score * pow(f.papers / t.documents, {GROWTH}), 4) AS score,
    f.uses AS uses, f.keywords AS keywords
) FROM ({_TERMS}) t JOIN (
    SELECT term AS id, count(DISTINCT doc) AS papers, count(*) AS uses,
        count(DISTINCT doc) FILTER (field = 'keywords') AS keywords
    FROM selected_uses SEMI JOIN typed USING (term) GROUP BY term
) f USING (id)
"""

_USES = """
SELECT id, title, text, grammar, list_sort(list((sentence, start_char, end_char, field, name)))
FROM term_uses u JOIN documents ON id = u.doc LEFT JOIN _grammar g ON g.doc = id
WHERE term = $term GROUP BY ALL ORDER BY id
"""


class Term(NamedTuple):
    id: str
    name: str
    label: str
    aliases: list[str]
    documents: int
    score: float
    uses: int
    keywords: int  # the papers whose authors gave it as one
    broader: str | None
    narrower: list[str]


class Use(NamedTuple):
    doc: str
    field: str
    start: int | None
    end: int | None
    text: str
    sentence: str | None


def top_terms(graph: Connection, limit: int | None, where: Filter = EVERYTHING) -> list[Term]:
    sql = TERMS
    if where != EVERYTHING:
        select(graph, where)
        sql = f"FROM ({_FILTERED}) t ORDER BY {TERM_RANK}"
    return [Term(*row) for row in stream(graph, f"{sql} LIMIT $limit", limit=limit)]


def term(graph: Connection, id_: str) -> Term:
    return Term(*next(stream(graph, f"{_TERMS} WHERE t.id = $id", id=id_)))


def named(graph: Connection, name: str) -> str | None:
    """The id of the term that has this name or id."""
    name = " ".join(name.encode(errors="replace").decode().split())
    keys = {"key": term_key(name), "folded": term_key(name.lower())}
    return next((id_ for (id_,) in stream(graph, _NAMED, name=name, **keys)), None)


def close_terms(graph: Connection, name: str, limit: int) -> list[tuple[str, str, int]]:
    """For a part of a name, or a misspelt one: the terms' names, types and papers."""
    name = " ".join(name.encode(errors="replace").decode().split())
    key = term_key(name).lower()
    slips = min(2, (len(key) + 1) // 5)
    return list(stream(graph, _CLOSE, name=name, key=key, slips=slips, limit=limit))


def find_term(graph: Connection, name: str) -> str:
    if found := named(graph, name):
        return found
    hidden = stream(graph, "SELECT name FROM term_rules WHERE kind = 'hide'")
    typed = name.encode(errors="replace").decode()
    if term_key(typed).lower() in {term_key(each).lower() for (each,) in hidden}:
        raise CorefnerError(
            f"the term {name!r} is hidden; to have it counted, empty its `hide` in your list "
            "for --terms"
        )
    near = "SELECT name FROM terms ORDER BY jaro_similarity(lower(name), $name) DESC, name LIMIT 50"
    close = get_close_matches(typed, [each for (each,) in stream(graph, near, name=typed.lower())])
    hint = f"the closest are {', '.join(map(repr, close))}. " if close else ""
    raise CorefnerError(
        f"no term is named {name!r}; {hint}{'To' if hint else 'to'} have it counted, list it in "
        "a file for --terms"
    )


def uses(graph: Connection, id_: str) -> list[Use]:
    found = []
    for doc, title, text, grammar, spans in stream(graph, _USES, term=id_):
        sentences = Sentences(text, grammar)
        for _, start, end, field, name in spans:
            if field == "keywords":
                found.append(Use(doc, field, None, None, name, None))
            elif field == "title":
                found.append(Use(doc, field, start, end, title[start:end], title))
            else:
                sentence = sentences.around(start, end).text
                found.append(Use(doc, field, start, end, text[start:end], sentence))
    return found


def concepts(graph: Connection, id_: str, limit: int) -> list[tuple[str, int]]:
    """The concepts in whose mentions it stands, each with the papers in which it does."""
    sql = """
        SELECT name, t.documents FROM term_concepts t JOIN concepts ON id = concept
        WHERE term = $id ORDER BY t.documents DESC, name LIMIT $limit
    """
    return list(stream(graph, sql, id=id_, limit=limit))
