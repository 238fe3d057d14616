"""From all documents' phrases to the terms. They are counted afresh, so no history shows."""

import json
from collections import defaultdict
from dataclasses import dataclass
from hashlib import sha256
from itertools import islice

from duckdb import DuckDBPyConnection as Connection

from ...records.clusters import merge_groups
from ...terms.names import Spelling, broader_key, choose_names
from ...terms.ranking import AS_NOUN_PHRASE, BOUND, FEW_PAPERS, Evidence, is_term, score
from ...terms.shapes import Shape
from ...terms.words import name_words, term_key
from ..query.read import stream
from ..store.file import read_meta, set_meta
from ..store.schema import insert, temporary
from ..store.settings import TERMS
from .phrases import HASH, add_phrases, read_phrases, unread, without_collector
from .rules import stored_rules
from .term_rules import HIDE, NAME, OWN, SYNONYM, TYPE, TermRule, stored_term_rules
from .write import stored_records

# A sentence is a notice once this many papers have it. Copies of one paper count once.
REPEATED = 3
# The type of a term that stands in no entity, such as a keyword that no text has.
NO_TYPE = "Other"

_ASIDES = f"""
CREATE OR REPLACE TEMP TABLE repeated AS
SELECT doc, sentence, starts[1] AS start_char, ends[-1] AS end_char FROM _sentences
WHERE sentence > 0 AND mark IN (
    SELECT mark FROM _sentences JOIN _read USING (doc) WHERE sentence > 0
    GROUP BY mark HAVING count(DISTINCT wording) >= {REPEATED}
);
INSERT INTO _unranked
SELECT concept FROM mentions m
SEMI JOIN (FROM _notes UNION ALL SELECT doc, start_char, end_char FROM repeated) a
    ON a.doc = m.doc AND m.start_char < a.end_char AND a.start_char < m.end_char
JOIN concepts c ON id = concept GROUP BY concept, c.mentions HAVING 2 * count(*) > c.mentions;
CREATE OR REPLACE TEMP VIEW kept AS FROM _phrases ANTI JOIN repeated USING (doc, sentence);
"""

# What a short form means in a paper that does not say: what two thirds of the others do, or NULL.
_AGREED = """
CREATE OR REPLACE TEMP TABLE agreed AS
SELECT key, if(3 * max(n) >= 2 * sum(n), arg_max(meaning, n), NULL) AS meaning FROM (
    SELECT key, meaning, count(DISTINCT doc) AS n FROM kept WHERE meaning IS NOT NULL GROUP BY ALL
) GROUP BY key
"""

# Names such as "quality of life" are no run of words, and the user's may be any words at all.
# They are looked for in the sentences, by their first two. That the user has renamed or retyped a
# term is no sign that it stands alone, and must not lift its score.
_SOUGHT = f"""
CREATE OR REPLACE TEMP TABLE sought AS
WITH names AS (
    SELECT key, words, min(name) AS name, bool_or(whole) AS whole FROM (
        SELECT key, string_split(sought, ' ') AS words, name, true AS whole
        FROM kept WHERE sought IS NOT NULL
        UNION ALL SELECT {HASH}(key), words, name, is_own FROM listed
        WHERE {HASH}(key) NOT IN (SELECT key FROM spelt)
    ) WHERE len(words) > 0 GROUP BY ALL
), pairs AS (
    SELECT rowid AS place, unnest(keys) AS a, unnest(keys[2:]) AS b,
        generate_subscripts(keys, 1) AS i
    FROM _sentences WHERE EXISTS (FROM names)
), begun AS MATERIALIZED (
    SELECT place, i, names.* FROM pairs JOIN names ON a = words[1] AND b = words[2]
    UNION ALL SELECT place, i, names.* FROM pairs JOIN (FROM names WHERE len(words) = 1) names
    ON a = words[1]
)
SELECT doc, field, sentence, starts[i] AS start_char, ends[i + len(words) - 1] AS end_char, name,
    key, {Shape.OTHER} AS shape, whole
FROM begun JOIN _sentences s ON s.rowid = place ANTI JOIN repeated USING (doc, sentence)
WHERE keys[i : i + len(words) - 1] = words;
-- A short form that its paper defines has been found already, with that meaning.
DELETE FROM sought s USING _phrases p WHERE p.meaning IS NOT NULL
    AND s.doc = p.doc AND s.field = p.field AND s.start_char = p.start_char AND s.key = p.key;
"""

# Never-merge pairs. Two spellings of one key each get a term of their own, and a short form no
# longer stands for what the other name means.
_PARTING = f"""
CREATE OR REPLACE TEMP TABLE spelt AS
SELECT DISTINCT {HASH}(a) AS key,
    bool_or(lower(name) = lower(other)) OVER (PARTITION BY a) AS cased,
    if(cased, name, lower(name)) AS spelling, {HASH}(a || ' ' || spelling) AS term
FROM never WHERE a = b;
CREATE OR REPLACE TEMP TABLE apart AS
SELECT DISTINCT {HASH}(a) AS key, coalesce(meaning, {HASH}(b)) AS other
FROM never LEFT JOIN agreed ON agreed.key = {HASH}(b) WHERE a != b;
SELECT DISTINCT name FROM never
WHERE (a = b AND a != '') OR {HASH}(a) IN (SELECT key FROM agreed) ORDER BY name
"""
_PARTED = "parted"

# A short form is written as one: a "smart" phone is not what a paper calls SMART.
_RESOLVED = rf"""
CREATE OR REPLACE TEMP VIEW resolved AS
WITH meant AS (
    SELECT p.*, CASE
        WHEN p.meaning IS NOT NULL THEN p.meaning
        WHEN a.key IS NULL THEN p.key
        WHEN NOT regexp_matches(name, '.\p{{Lu}}|^\p{{Lu}}.?\b') THEN p.key
        ELSE coalesce(a.meaning, if(p.key IN (SELECT key FROM joined), p.key, NULL))
    END AS meant
    FROM (FROM kept UNION ALL BY NAME FROM sought) p LEFT JOIN agreed a USING (key)
), ruled AS (
    SELECT m.* REPLACE (coalesce(s.term, a.key, meant) AS meant),
        m.key != meant AND a.key IS NULL AS is_short
    FROM meant m LEFT JOIN apart a ON a.key = m.key AND a.other = meant
    LEFT JOIN spelt s ON s.key = m.key AND spelling = if(cased, name, lower(name))
)
SELECT m.*, coalesce(j.term, meant) AS term, j.term IS NOT NULL AS is_listed
FROM ruled m LEFT JOIN joined j ON j.key = meant
WHERE meant IS NOT NULL;
CREATE OR REPLACE TEMP TABLE used AS FROM resolved WHERE term IN (
    SELECT term FROM resolved GROUP BY term
    HAVING bool_or(is_listed) OR max(shape) = {Shape.GIVEN}
        OR (max(shape) >= {Shape.GRADED} AND count(*) >= $fewest)
)
"""

# "Large language model" is a term because "language model" seldom comes without that word.
_EVIDENCE = f"""
WITH by_paper AS (
    SELECT term, count(*) AS uses, bool_or(shape = {Shape.GIVEN}) AS given,
        bool_or(whole) AS whole, bool_or(field != 'text') AS prominent,
        bool_or(field = 'keywords') AS keyword, count(*) FILTER (field = 'text') AS in_prose,
        count(*) FILTER (shape = {Shape.NOUN_PHRASE}) AS plain,
        count(*) FILTER (shape = {Shape.GRADED}) AS graded, count(label) AS in_entity
    FROM used GROUP BY term, doc
), sizes AS (
    SELECT term, count(*) AS papers, sum(COLUMNS(* EXCLUDE (term))::INTEGER)::INTEGER
    FROM by_paper GROUP BY term
), longer AS (
    SELECT term, whole, other, count(*) AS n, count(DISTINCT doc) AS papers FROM (
        SELECT term, doc, whole, unnest([before, after]) AS other FROM used WHERE field = 'text'
    ) WHERE other IS NOT NULL GROUP BY ALL
), bound AS (
    SELECT term, max(n) AS n FROM longer WHERE NOT whole GROUP BY term
), fixed AS (
    SELECT other FROM longer l JOIN sizes USING (term)
    WHERE l.whole AND l.papers >= 3 AND n >= {BOUND} * in_prose
), labels AS (
    SELECT term, min((-votes, label))[2] AS label FROM (
        SELECT term, label, sum(if(is_head, 10, 1)) AS votes FROM used
        WHERE label IS NOT NULL GROUP BY ALL
    ) GROUP BY term
), spellings AS (
    SELECT term, list((name, is_short, papers, in_prose)) AS spellings,
        bool_and(contains(name, ' ')) AS is_spaced
    FROM (
        SELECT term, name, bool_or(is_short) AS is_short, count(DISTINCT doc) AS papers,
            count(*) FILTER (field = 'text' AND shape != {Shape.GIVEN}) AS in_prose
        FROM used GROUP BY term, name
    ) GROUP BY term
)
SELECT term, spellings, coalesce(label, '{NO_TYPE}'), keyword,
    papers, uses, given, whole, prominent,
    if(term IN (FROM fixed), (plain + graded) / greatest(in_prose, 1),
        plain / greatest(in_prose - graded, 1)) AS noun_phrase,
    in_entity / greatest(in_prose, 1), coalesce(bound.n, 0) / greatest(in_prose, 1)
FROM sizes JOIN spellings USING (term) LEFT JOIN labels USING (term) LEFT JOIN bound USING (term)
-- Most phrases need not travel to `is_term` to be refused.
WHERE given > 0 OR term IN (SELECT term FROM joined)
    OR (noun_phrase >= {AS_NOUN_PHRASE}::DOUBLE AND (uses > 1 OR $few)
        AND (whole > 0 OR prominent > 1 OR NOT is_spaced))
"""

_STORE = """
INSERT INTO term_uses
SELECT id, doc, field, sentence, start_char, end_char, min(u.name)
FROM used u JOIN chosen_terms USING (term) GROUP BY ALL ORDER BY id, doc;
INSERT INTO terms
SELECT id, name, label, aliases, documents, uses, keywords, score, broader FROM chosen_terms
JOIN (SELECT term AS id, count(*) AS uses FROM term_uses GROUP BY term) USING (id);
DROP TABLE used; DROP TABLE chosen_terms; DROP TABLE sought;
"""
_DERIVED = ("terms", "term_uses", "_term_names", "_term_rulings", "_unranked")


@dataclass
class _Term:
    number: int
    names: list[str]
    label: str
    papers: int
    keywords: int
    score: float


def update_terms(graph: Connection) -> None:
    """Count the terms if anything has changed. Run it in a transaction, once `unread` is empty."""
    basis = [TERMS, read_meta(graph).get("merged"), _rules(graph)]
    fingerprint = sha256(json.dumps(basis).encode()).hexdigest()
    if read_meta(graph).get("terms") != fingerprint:
        _count_terms(graph)
        set_meta(graph, terms=fingerprint)


def lend_terms(graph: Connection) -> None:
    """Give a reader of an older graph its terms, in the temporary tables that stand in."""
    found = map(read_phrases, stored_records(graph, unread(graph)))
    while batch := list(islice(found, 200)):
        add_phrases(graph, batch)
    _count_terms(graph)


def _rules(graph: Connection) -> list[TermRule]:
    synonyms = (TermRule(SYNONYM, *pair) for pair in stored_rules(graph).synonyms)
    return [*stored_term_rules(graph), *synonyms]


@without_collector()
def _count_terms(graph: Connection) -> None:
    for table in _DERIVED:
        graph.execute(f"DELETE FROM {table}")
    [(papers,)] = graph.execute("SELECT count(*) FROM _read WHERE english").fetchall()
    graph.execute(_ASIDES + _AGREED)
    rules, is_few = _rules(graph) + _part(graph), papers <= FEW_PAPERS
    numbers = _join_listed(graph, rules)
    graph.execute(_SOUGHT + _RESOLVED.replace("$fewest", "1" if is_few else "2"))
    ruled: dict[int, dict[str, str]] = defaultdict(dict)
    for kind, name, value in rules:
        ruled[numbers[name]][kind] = name if kind == OWN else value

    found, before = [], {}
    for number, spellings, label, keywords, *counts in stream(graph, _EVIDENCE, few=is_few):
        names = choose_names([Spelling(*each) for each in spellings])
        evidence, own = Evidence(names[0], *counts), ruled.get(number, {})
        if own:
            before[number] = names[0], label, evidence.papers
            name = own.get(NAME) or own.get(OWN) or names[0]
            names = [name, *(each for each in names if each.lower() != name.lower())]
        if HIDE not in own and (own or is_term(evidence, papers)):
            label, worth = own.get(TYPE) or label, round(score(evidence, papers), 4)
            found.append(_Term(number, names, label, evidence.papers, keywords, worth))
    _store(graph, found)
    rulings = (
        (*rule, _id(numbers[rule.name]), *before.get(numbers[rule.name], (None, None, 0)))
        for rule in stored_term_rules(graph)
    )
    insert(graph, "_term_rulings", rulings)


def _part(graph: Connection) -> list[TermRule]:
    """Make `spelt` and `apart`. Returns a rule for each name that they part from another."""
    pairs = [pair[::way] for pair in stored_rules(graph).never for way in (1, -1)]
    rows = ((*pair, *map(term_key, pair)) for pair in pairs)
    temporary(graph, "never", rows, **dict.fromkeys(("name", "other", "a", "b"), "VARCHAR"))
    return [TermRule(_PARTED, name) for (name,) in graph.execute(_PARTING).fetchall()]


def _join_listed(graph: Connection, rules: list[TermRule]) -> dict[str, int]:
    """Make `listed` and `joined`. Returns the term of each name that the user has listed."""
    groups = [[r.name, r.value] if r.kind in (NAME, SYNONYM) else [r.name] for r in rules]
    names = {name for group in groups for name in group}
    own = {rule.name for rule in rules if rule.kind in (OWN, _PARTED)}
    rows = ((n, term_key(n), [word.key for word in name_words(n)], n in own) for n in names)
    text = "VARCHAR"
    temporary(graph, "listed", rows, name=text, key=text, words="VARCHAR[]", is_own="BOOLEAN")
    sql = f"""
        SELECT name, coalesce(s.term, p.key, meaning, l.key)
        FROM (SELECT name, {HASH}(key) AS key FROM listed) l LEFT JOIN agreed a USING (key)
        LEFT JOIN apart p ON p.key = l.key AND p.other = meaning
        LEFT JOIN spelt s ON s.key = l.key AND spelling = if(cased, name, lower(name))
    """
    keys = dict(graph.execute(sql).fetchall())
    joined = merge_groups([keys[name] for name in group] for group in groups)
    terms = {key: min(group) for group in joined for key in group}
    temporary(graph, "joined", terms.items(), key="UBIGINT", term="UBIGINT")
    return {name: terms[key] for name, key in keys.items()}


def _store(graph: Connection, terms: list[_Term]) -> None:
    # Where two terms share a name, it is that of the one whose own it is, or else of the larger.
    terms.sort(key=lambda term: (term.papers, term.number))
    names = [(term_key(name), i == 0, t) for t in terms for i, name in enumerate(t.names)]
    by_key = {key: term for key, _, term in sorted(names, key=lambda row: row[1])}
    rows = []
    for term in terms:
        above = by_key.get(broader_key(term.names[0], by_key) or "")
        broader = _id(above.number) if above and above is not term else None
        about = (term.names[0], term.label, term.names[1:], term.papers, term.keywords, term.score)
        rows.append((term.number, _id(term.number), *about, broader))
    text, count = "VARCHAR", "INTEGER"
    columns = {"term": "UBIGINT", "id": text, "name": text, "label": text, "aliases": "VARCHAR[]"}
    columns |= {"documents": count, "keywords": count, "score": "DOUBLE", "broader": text}
    temporary(graph, "chosen_terms", rows, **columns)
    graph.execute(_STORE)
    insert(graph, "_term_names", {(_id(term.number), key, own) for key, own, term in names})


def _id(number: int) -> str:
    return f"t{number:016x}"
