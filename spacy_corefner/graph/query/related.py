"""What goes with what: a term's neighbours by association, and a table of two sets of terms."""

from collections.abc import Sequence
from math import copysign, log, sqrt
from statistics import median
from typing import NamedTuple

from duckdb import DuckDBPyConnection as Connection

from ...errors import CorefnerError
from ...terms.ranking import quality
from ..store.schema import temporary
from .filters import EVERYTHING, Filter, select
from .network import OVERLAP, association, fewest_shared, fragments
from .papers import Sentence, ask, held_sentences
from .read import stream
from .terms import find_term, named, top_terms

# "Lithography" is no neighbour of "nanoimprint lithography" for being a part of it.
_NEIGHBOURS = f"""
WITH uses AS MATERIALIZED (
    FROM term_uses SEMI JOIN matching USING (doc) SEMI JOIN typed USING (term)
    ANTI JOIN asked USING (term)
), shared AS (
    SELECT term, count(DISTINCT doc) AS shared FROM uses GROUP BY term HAVING shared >= $fewest
), overlapping AS (
    SELECT term, count(DISTINCT doc) AS nested FROM uses a SEMI JOIN own b ON {OVERLAP} GROUP BY 1
), sizes AS (
    SELECT term, count(DISTINCT doc) AS papers FROM selected_uses SEMI JOIN shared USING (term)
    GROUP BY term
), close AS (
    SELECT term, count(DISTINCT doc) AS together, list((doc, sentence)) AS places
    FROM beside SEMI JOIN shared USING (term) GROUP BY term
)
SELECT id, name, label, shared, papers, coalesce(together, 0), coalesce(places, []),
    score, documents
FROM shared JOIN sizes USING (term) JOIN terms ON id = term
LEFT JOIN overlapping USING (term) LEFT JOIN close USING (term)
WHERE 2 * coalesce(nested, 0) <= shared
"""

_BY_USES = "SELECT doc FROM matching JOIN selected USING (doc) ORDER BY count DESC, year DESC, doc"

_CELLS = """
WITH places AS MATERIALIZED (
    SELECT DISTINCT term, doc, if($same_sentence, sentence, 0) AS place FROM selected_uses
    SEMI JOIN crossed USING (term) WHERE NOT ($same_sentence AND field = 'keywords')
)
SELECT a.term, b.term, count(DISTINCT doc) FROM places a JOIN places b USING (doc, place)
GROUP BY ALL
"""


class Related(NamedTuple):
    id: str
    name: str
    label: str
    shared: int
    documents: int
    together: int  # the papers that have them in one sentence
    strength: float
    score: float
    sentences: list[Sentence]


class CrossTable(NamedTuple):
    rows: list[str]  # names
    columns: list[str]
    papers: list[list[int]]


def related_terms(
    graph: Connection,
    terms: Sequence[str],
    where: Filter = EVERYTHING,
    top: int | None = 20,
    quoted: int | None = None,
) -> list[Related]:
    """What the papers with all these ids use more than others do, each with `quoted` sentences."""
    total = ask(graph, terms, where)
    [(own,)] = graph.execute("SELECT count(*) FROM matching").fetchall()
    found, places = [], {}
    rows = list(stream(graph, _NEIGHBOURS, fewest=min(fewest_shared(total), own)))
    worths = [quality(*row[-2:]) for row in rows]
    usual = median(worths) if rows else 0
    for (id_, name, label, shared, papers, together, where_close, *_), worth in zip(
        rows, worths, strict=True
    ):
        strength = association(shared, own, papers, total)
        # "Noise" and "error" go with interference too, but say less than "media noise".
        telling = sqrt(worth / usual) if worth < usual else 1
        score = round(telling * log_likelihood(shared, own, papers, total), 4)
        found.append(Related(id_, name, label, shared, papers, together, strength, score, []))
        places[id_] = where_close
    found.sort(key=lambda each: (-each.score, -each.shared, each.name, each.id))
    found = found[: top and 3 * top]
    graph.execute("DELETE FROM selected WHERE doc NOT IN (SELECT doc FROM matching)")
    parts = fragments(graph, [*terms, *(each.id for each in found)])
    found = [each for each in found if each.id not in parts][:top]

    order = {doc: i for i, (doc,) in enumerate(stream(graph, _BY_USES))}
    for each in found:
        places[each.id].sort(key=lambda place: (not place[1], order[place[0]], place[1]))
    docs = {doc for each in found for doc, _ in places[each.id][:quoted]}
    sentences = {(each.doc, each.number): each for each in held_sentences(graph, list(docs))}
    return [r._replace(sentences=[sentences[p] for p in places[r.id][:quoted]]) for r in found]


def log_likelihood(shared: int, first: int, second: int, papers: int) -> float:
    """Dunning's G squared, which grows with the association and with the evidence for it.

    It is negative where two terms avoid each other.
    """
    cells = (
        (shared, first, second),
        (first - shared, first, papers - second),
        (second - shared, papers - first, second),
        (papers - first - second + shared, papers - first, papers - second),
    )
    size = 2 * sum(n * log(n * papers / (row * column)) for n, row, column in cells if n)
    return copysign(size, shared * papers - first * second)


def cross_table(
    graph: Connection,
    rows: Sequence[str],
    columns: Sequence[str],
    where: Filter = EVERYTHING,
    top: int = 10,
    same_sentence: bool = False,
) -> CrossTable:
    """The papers that each row shares with each column. A type stands for its `top` terms."""
    down, across = (_side(graph, names, where, top) for names in (rows, columns))
    select(graph, where)
    temporary(graph, "crossed", ((id_,) for id_ in down | across), term="VARCHAR")
    cells = {(a, b): n for a, b, n in stream(graph, _CELLS, same_sentence=same_sentence)}
    counts = [[cells.get((a, b), 0) for b in across] for a in down]
    return CrossTable(list(down.values()), list(across.values()), counts)


def _side(graph: Connection, names: Sequence[str], where: Filter, top: int) -> dict[str, str]:
    """Names by id. "Data" is a type, and so is "data" unless a term has that name."""
    types = {label for (label,) in stream(graph, "SELECT DISTINCT label FROM terms")}
    folded = {label.casefold() for label in types}
    found: dict[str, str] = {}
    for name in names:
        if name in types or (name.casefold() in folded and not named(graph, name)):
            best = top_terms(graph, 3 * top, where._replace(types=(name,)))
            parts = fragments(graph, [term.id for term in best])
            found.update([(term.id, term.name) for term in best if term.id not in parts][:top])
        else:
            try:
                id_ = find_term(graph, name)
            except CorefnerError as error:
                raise CorefnerError(f"{error}. The types are {', '.join(sorted(types))}") from None
            found.update(stream(graph, "SELECT id, name FROM terms WHERE id = $id", id=id_))
    return found
