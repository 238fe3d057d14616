"""From the documents' concepts to the graph's: only what a change has touched is redone.

A *name* is all the documents' concepts that have one key (Brack et al.'s rule), within one domain
or across them. A concept is a tree of names that the model's or the user's links join.
"""

import json
from hashlib import sha256

from duckdb import DuckDBPyConnection as Connection

from ...concepts.identity import OF_DOCUMENT, SPLIT
from ...merging.variants import SOME_OF_A_KIND
from ...records.clusters import merge_groups
from ..store.file import read_meta, set_meta, unfinished
from ..store.schema import temporary
from ..store.settings import Settings
from .links import chosen_links, stored_merger, update_links
from .rules import Rules, stored_rules
from .write import forget_concepts

DOCUMENTS_A_STEP = 4096
_ALIASES_A_NAME = 8  # all that the merger reads

_MACROS = """
CREATE OR REPLACE TEMP MACRO scoped(domain) AS {domain};
CREATE OR REPLACE TEMP MACRO name_hash(domain, key) AS
    ('0x' || left(sha256(scoped(domain) || chr(30) || key), 16))::UBIGINT;
CREATE OR REPLACE TEMP MACRO own_id(name_id) AS 'c' || lpad(lower(hex(name_id)), 16, '0');
"""

_CHANGE_SCOPE = """
INSERT INTO _stale SELECT name_id FROM _names;
UPDATE doc_concepts SET name_id = name_hash(domain, key) FROM documents WHERE id = doc;
INSERT INTO _stale SELECT DISTINCT name_id FROM doc_concepts;
"""

# Most names are a concept of their own, so a row starts with that id, and few have to change.
_TAKE_WAITING = """
CREATE OR REPLACE TEMP TABLE arriving AS
SELECT w.*, name_hash(domain, key) AS name_id, own_id(name_hash(domain, key)) AS concept
FROM (
    SELECT doc, c.* EXCLUDE (key), c.key || if(ends_with(c.key, '{short}'), doc, '') AS key FROM (
        SELECT doc, unnest(concepts) AS c FROM _waiting
        WHERE derivation != '' AND rowid BETWEEN {first} AND {last}
    )
) w JOIN documents ON id = doc
ORDER BY doc, number;
INSERT INTO doc_concepts
SELECT doc, number, concept, name, label, aliases, case_unsure, len(starts), generic,
    key, alias_keys, alias_reasons, name_id
FROM arriving;
INSERT INTO mentions
SELECT doc, number, concept, unnest(starts), unnest(ends), unnest(texts) FROM arriving;
INSERT INTO _stale SELECT DISTINCT name_id FROM arriving;
"""

# Every ordering ends on the value itself, so that the order of the input decides nothing.
# Between spellings that are equally usual, "solar cell" wins over "Solar Cells". A full name wins
# over a short one, and "tracks" over "three tracks", however usual those are.
_SUMMARY = r"""
WITH spellings AS (
    SELECT {by}, name, bool_and(generic) AS generic FROM members GROUP BY {by}, name
    QUALIFY 1 = row_number() OVER (
        PARTITION BY {by}
        ORDER BY bool_and(contains(key, '{short}')), regexp_matches(name, '{some}'),
            count(*) FILTER (NOT case_unsure) DESC, count(*) DESC,
            length(regexp_replace(name, '\P{{Lu}}', '', 'g')), length(name), name
    )
), labels AS (
    SELECT {by}, label FROM members GROUP BY {by}, label
    QUALIFY 1 = row_number() OVER (
        PARTITION BY {by} ORDER BY sum(mentions) DESC, count(*) DESC, label
    )
), sizes AS (
    SELECT {by}, count(DISTINCT doc) AS documents, sum(mentions) AS mentions
    FROM members GROUP BY {by}
)
SELECT {by}, name, label, documents, mentions, generic
FROM spellings JOIN labels USING ({by}) JOIN sizes USING ({by})
"""


def _summary(by: str) -> str:
    return _SUMMARY.format(by=by, short=OF_DOCUMENT, some=SOME_OF_A_KIND)


_NAMES = f"""
CREATE OR REPLACE TEMP VIEW members AS FROM doc_concepts WHERE name_id IN (FROM _stale);
CREATE OR REPLACE TEMP TABLE before AS
SELECT name_id, concept FROM _names WHERE name_id IN (FROM _stale);
DELETE FROM _names WHERE name_id IN (FROM _stale);
CREATE OR REPLACE TEMP TABLE summary AS {_summary("name_id")};
INSERT INTO _names
WITH keys AS (
    SELECT DISTINCT name_id, scoped(domain) AS domain, key FROM members JOIN documents ON id = doc
), counted AS (
    SELECT name_id, alias, count(*) AS n
    FROM (SELECT name_id, unnest(aliases) AS alias FROM members) GROUP BY name_id, alias
    QUALIFY row_number() OVER (PARTITION BY name_id ORDER BY n DESC, alias) <= {_ALIASES_A_NAME}
), listed AS (
    SELECT name_id, list(alias) AS aliases, list(n) AS counts FROM counted GROUP BY name_id
)
SELECT name_id, coalesce(before.concept, plain), domain, key, name, label, documents,
    aliases, counts
FROM summary JOIN keys USING (name_id)
LEFT JOIN before USING (name_id) LEFT JOIN listed USING (name_id)
-- A name that had only its key, as in format 1, passes its id on.
LEFT JOIN (
    SELECT name_id AS plain_id, concept AS plain FROM before ANTI JOIN summary USING (name_id)
) ON plain_id = if(
    contains(key, '{SPLIT}'), name_hash(domain, split_part(key, '{SPLIT}', 1)), NULL
);
DROP TABLE summary;
"""

# An id stays with the name that it was made from, or else with its commonest name. A tree that is
# left several keeps that of the concept in most documents. A tree with none makes its own, unless
# that one has outlived an earlier use of the name.
_MOVES = """
CREATE OR REPLACE TEMP TABLE placed AS
SELECT name_id, concept, documents, coalesce(tree, name_id) AS tree
FROM _names LEFT JOIN trees USING (domain, key);
CREATE OR REPLACE TEMP TABLE moves AS
WITH heirs AS (
    SELECT concept, tree FROM placed WHERE concept IS NOT NULL
    QUALIFY 1 = row_number() OVER (
        PARTITION BY concept ORDER BY concept = own_id(name_id) DESC, documents DESC, name_id
    )
), kept AS (
    SELECT tree, concept AS id FROM heirs LEFT JOIN concepts ON id = concept
    QUALIFY 1 = row_number() OVER (PARTITION BY tree ORDER BY documents DESC, concept)
), made AS (
    SELECT tree, own_id(name_id) AS id FROM placed WHERE tree NOT IN (SELECT tree FROM kept)
    QUALIFY 1 = row_number() OVER (PARTITION BY tree ORDER BY documents DESC, name_id)
), ids AS (
    FROM kept UNION ALL
    SELECT tree, if(id IN (SELECT id FROM kept), 'c' || left(sha256(id || uuid()), 16), id)
    FROM made
)
SELECT name_id, concept AS old_id, id FROM placed JOIN ids USING (tree)
WHERE concept IS DISTINCT FROM id;
UPDATE _names SET concept = id FROM moves WHERE _names.name_id = moves.name_id;
CREATE OR REPLACE TEMP TABLE moved AS
SELECT doc, doc_concept, n.concept FROM doc_concepts d JOIN _names n USING (name_id)
WHERE d.concept != n.concept;
UPDATE doc_concepts t SET concept = m.concept FROM moved m
WHERE t.doc = m.doc AND t.doc_concept = m.doc_concept;
UPDATE mentions t SET concept = m.concept FROM moved m
WHERE t.doc = m.doc AND t.doc_concept = m.doc_concept;
CREATE OR REPLACE TEMP TABLE changed AS
SELECT concept FROM before UNION SELECT old_id FROM moves UNION SELECT id FROM moves;
DROP TABLE placed; DROP TABLE moves; DROP TABLE moved; DROP TABLE before;
"""

_KEY = f"split_part(key, '{SPLIT}', 1)"

# One wrong cluster gives a concept no alias. What only clusters give must be a part of the name,
# or come from two documents, or from the concept's only one; and it must name no other concept.
_CONCEPTS = f"""
CREATE OR REPLACE TEMP VIEW members AS FROM doc_concepts WHERE concept IN (FROM changed);
DELETE FROM concepts WHERE id IN (FROM changed);
INSERT INTO concepts {_summary("concept")};
DELETE FROM aliases WHERE concept IN (FROM changed);
DELETE FROM _cluster_aliases WHERE concept IN (FROM changed);
CREATE OR REPLACE TEMP TABLE given AS
SELECT concept, alias, key, count(DISTINCT doc) AS documents,
    bool_and(reason = 'coreference') AS by_cluster, bool_or(contains(own, key)) AS shortens
FROM (
    SELECT concept, doc, name AS alias, {_KEY} AS key, 'rule' AS reason, '' AS own FROM members
    UNION ALL
    SELECT concept, doc, unnest(aliases), unnest(alias_keys), unnest(alias_reasons), {_KEY}
    FROM members
) GROUP BY concept, alias, key;
INSERT INTO aliases SELECT concept, alias, key, documents FROM given WHERE NOT by_cluster;
INSERT INTO _cluster_aliases
SELECT concept, alias, key, g.documents FROM given g JOIN concepts c ON id = concept
WHERE by_cluster AND (shortens OR g.documents >= least(2, c.documents));
DELETE FROM aliases USING _cluster_aliases c
WHERE aliases.concept = c.concept AND aliases.alias = c.alias;
INSERT INTO aliases FROM _cluster_aliases c WHERE NOT EXISTS (
    FROM _names n WHERE split_part(n.key, '{SPLIT}', 1) = c.key AND n.concept != c.concept
);
DROP TABLE given;
"""

_MERGES = """
DELETE FROM merges WHERE concept IN (FROM changed) OR (doc IS NULL AND reason != 'rule');
INSERT INTO merges
SELECT concept, alias, name, reason, NULL, min(doc) FILTER (reason != 'rule') FROM (
    SELECT name_id, doc, name AS alias, 'rule' AS reason FROM members
    UNION ALL SELECT name_id, doc, unnest(aliases), unnest(alias_reasons) FROM members
) JOIN _names USING (name_id)
WHERE alias != name GROUP BY concept, alias, name, reason;
INSERT INTO merges
WITH named AS (
    SELECT domain, key, coalesce(name, listed) AS name, count(name) OVER tree AS size,
        max(concept) OVER tree AS concept
    FROM trees LEFT JOIN _names USING (domain, key) WINDOW tree AS (PARTITION BY tree)
)
SELECT DISTINCT a.concept, a.name, b.name, reason, if(reason = 'model', score, NULL), NULL
FROM chosen c
JOIN named a ON a.domain = c.domain AND a.key = c.first
JOIN named b ON b.domain = c.domain AND b.key = c.second
WHERE a.size > 1 AND a.name != b.name;
"""


def merge_concepts(graph: Connection, settings: Settings) -> None:
    """Take in the concepts that wait, and bring every derived table up to date.

    Run it in a transaction, once `underived` is empty.
    """
    meta, rules = read_meta(graph), stored_rules(graph)
    merger = stored_merger(graph) if settings.merge == "learned" else None
    basis = [settings, settings.derivation, merger and merger.fingerprint]
    fingerprint = sha256(json.dumps([*basis, rules.synonyms, rules.never]).encode()).hexdigest()
    if meta.get("merged") == fingerprint and not unfinished(graph):
        return
    domain = "coalesce(domain, '')" if settings.scope == "in-domain" else "''"
    graph.execute(_MACROS.format(domain=domain))
    forget_concepts(graph, "_waiting")
    if meta["scope"] != settings.scope:
        graph.execute(_CHANGE_SCOPE)
    steps = f"SELECT DISTINCT rowid - rowid % {DOCUMENTS_A_STEP} FROM _waiting ORDER BY ALL"
    for (first,) in graph.execute(steps).fetchall():
        last = first + DOCUMENTS_A_STEP - 1
        graph.execute(_TAKE_WAITING.format(first=first, last=last, short=OF_DOCUMENT))
    graph.execute(_NAMES)
    update_links(graph, merger)
    _plant_trees(graph, rules, merger is not None)
    for sql in (_MOVES, _CONCEPTS, _MERGES, "DELETE FROM _waiting; DELETE FROM _stale"):
        graph.execute(sql)
    set_meta(graph, **settings._asdict(), derivation=settings.derivation, merged=fingerprint)


def _plant_trees(graph: Connection, rules: Rules, learned: bool) -> None:
    """Make `chosen`, the links, and `trees`, their names. The user may list names that none has."""
    forest = chosen_links(graph, rules, learned)
    links = [(domain, *link[:4]) for domain, chosen in forest.items() for link in chosen]
    text = "VARCHAR"
    temporary(
        graph, "chosen", links, domain=text, first=text, second=text, score="DOUBLE", reason=text
    )
    listed = {rules.key(name): name for pair in rules.synonyms for name in pair}
    trees = merge_groups([(domain, first), (domain, second)] for domain, first, second, *_ in links)
    names = (
        (domain, key, number, listed.get(key))
        for number, tree in enumerate(trees)
        for domain, key in tree
    )
    temporary(graph, "trees", names, domain=text, key=text, tree="UBIGINT", listed=text)
