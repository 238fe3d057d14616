"""The papers that use some terms, and the sentences that hold those together."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from duckdb import DuckDBPyConnection as Connection

from ...text.sentences import Sentences
from ..store.schema import temporary
from .filters import EVERYTHING, Filter, select
from .network import OVERLAP
from .read import stream
from .terms import TERM_RANK

# `held` has the sentences with all the terms, and `beside` the other terms that stand in them.
_ASK = f"""
CREATE OR REPLACE TEMP TABLE own AS FROM selected_uses SEMI JOIN asked USING (term);
CREATE OR REPLACE TEMP TABLE matching AS SELECT doc, count(*) AS count FROM own
GROUP BY doc HAVING count(DISTINCT term) = (SELECT count(*) FROM asked);
CREATE OR REPLACE TEMP TABLE held AS
SELECT doc, sentence, field, min(start_char) AS start_char, max(end_char) AS end_char FROM own
WHERE field != 'keywords' GROUP BY ALL HAVING count(DISTINCT term) = (SELECT count(*) FROM asked);
CREATE OR REPLACE TEMP VIEW beside AS SELECT DISTINCT doc, sentence, term FROM (
    FROM term_uses SEMI JOIN held USING (doc, sentence) SEMI JOIN typed USING (term)
) a ANTI JOIN own b ON {OVERLAP};
"""
_WITH_A_TYPE = "DELETE FROM held WHERE (doc, sentence) NOT IN (SELECT (doc, sentence) FROM beside)"
_IN_A_SENTENCE = "DELETE FROM matching WHERE doc NOT IN (SELECT doc FROM held)"

_ORDER = "count DESC, year DESC, id"
_PAPERS = f"""
SELECT id, title, doi, year, source, domain, count FROM documents JOIN matching ON id = doc
ORDER BY {_ORDER}
"""
_SENTENCES = f"""
WITH others AS (
    SELECT doc, sentence, list(name ORDER BY {TERM_RANK}) AS names
    FROM beside JOIN terms t ON id = term GROUP BY ALL
), found AS (
    SELECT doc, list((sentence, field, start_char, end_char, coalesce(names, []))) AS places
    FROM held LEFT JOIN others USING (doc, sentence) SEMI JOIN wanted USING (doc) GROUP BY doc
)
SELECT id, title, doi, year, source, domain, text, grammar, places
FROM found JOIN matching USING (doc) JOIN documents ON id = doc LEFT JOIN _grammar USING (doc)
ORDER BY {_ORDER}
"""


class Paper(NamedTuple):
    doc: str
    title: str | None
    doi: str | None
    year: int | None
    source: str | None
    domain: str | None
    count: int  # type: ignore[assignment]  # its uses of the terms


class Sentence(NamedTuple):
    doc: str
    title: str | None
    doi: str | None
    year: int | None
    source: str | None
    domain: str | None
    field: str  # text or title
    number: int
    sentence: str
    terms: list[str]  # the others in it, by name


class Reference(NamedTuple):
    doc: str
    title: str | None
    doi: str | None
    year: int | None
    source: str | None
    domain: str | None
    authors: list[str]
    keywords: list[str]
    abstract: str


def ask(graph: Connection, terms: Sequence[str], where: Filter) -> int:
    """Make `own`, `matching`, `held` and `beside` for these ids. Returns the selected papers."""
    total = select(graph, where)
    temporary(graph, "asked", ((id_,) for id_ in set(terms)), term="VARCHAR")
    graph.execute(_ASK)
    return total


def find_papers(
    graph: Connection, terms: Sequence[str], where: Filter = EVERYTHING, same_sentence: bool = False
) -> list[Paper]:
    """Those with most uses come first, then the newest.

    With a type, they must have another term of that type in a sentence with all of these.
    """
    ask(graph, terms, where)
    if where.types:
        graph.execute(_WITH_A_TYPE)
    if where.types or same_sentence:
        graph.execute(_IN_A_SENTENCE)
    return [Paper(*row) for row in stream(graph, _PAPERS)]


def held_sentences(graph: Connection, docs: Sequence[str]) -> list[Sentence]:
    """In these papers, those that hold all the terms that were last asked for. A title is last."""
    temporary(graph, "wanted", ((doc,) for doc in docs), doc="VARCHAR")
    found = []
    for *paper, text, grammar, places in stream(graph, _SENTENCES):
        sentences = Sentences(text, grammar)
        for number, field, start, end, names in sorted(places, key=lambda p: (not p[0], p[0])):
            quoted = paper[1] if field == "title" else sentences.around(start, end).text
            found.append(Sentence._make([*paper, field, number, quoted, names]))
    return found


def references(graph: Connection, docs: Sequence[str]) -> list[Reference]:
    """All that a reference manager wants of these papers, in the order given."""
    temporary(graph, "wanted", enumerate(docs), place="INTEGER", doc="VARCHAR")
    sql = """
        SELECT id, title, doi, year, source, domain, extra, text
        FROM documents JOIN wanted ON id = doc ORDER BY place
    """
    found = []
    for *paper, extra, text in stream(graph, sql):
        fields = json.loads(extra)
        lists = (_texts(fields.get(name)) for name in ("authors", "keywords"))
        found.append(Reference._make([*paper, *lists, text]))
    return found


def _texts(value: object) -> list[str]:
    """A record of the user's own may have anything under these names."""
    listed = value if isinstance(value, list) else [value]
    named = (each.get("name") if isinstance(each, dict) else each for each in listed)
    return [each for each in named if isinstance(each, str) and each.strip()]
