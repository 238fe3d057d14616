"""The learned links between names. Only the blocks of names that changed are scored again."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from itertools import groupby

from duckdb import DuckDBPyConnection as Connection

from ...concepts.identity import SPLIT, Identity
from ...merging.links import LARGEST_BLOCK, Link, Merger, Name, block_keys, choose_links, spelt_out
from ...merging.proper_names import Use, proper_links
from ..store.file import read_meta, set_meta
from ..store.schema import Row, insert, pages, temporary
from ..store.settings import DERIVATION
from .rules import RULED_KEY, Pair, Rules

_NAME = "domain, key, name, label, documents, aliases, alias_counts"
NAMES_A_PAGE = 20_000
BLOCKS_A_PAGE = 2_000
_OWN = "own"
# In a merger's place: the bundled one that suits the labels of the graph's entities.
BY_LABELS = "by-labels"
# The labels of CoNLL-2003, OntoNotes and their like, which are for everyday text.
_EVERYDAY = "PER|PERSON|ORG|ORGANI[SZ]ATION|LOC|LOCATION|MISC|GPE|NORP|FAC|DATE|CARDINAL|MONEY"

_BLOCKS_OF_STALE_NAMES = "SELECT DISTINCT block FROM _blocks WHERE name_id IN (FROM _stale)"

_BLOCKS_TO_SCORE = f"""
SELECT block, {_NAME} FROM _blocks JOIN _names USING (name_id)
WHERE block IN (
    SELECT block FROM _blocks WHERE block IN (FROM stale_blocks)
    GROUP BY block HAVING count(*) BETWEEN 2 AND {LARGEST_BLOCK}
)
"""

# The concepts that have a kind or an id, and those that have the same key and neither.
_PROPER_USES = f"""
WITH special AS MATERIALIZED (FROM _names WHERE contains(key, '{SPLIT}'))
SELECT n.domain, doc, n.key, d.aliases FROM doc_concepts d JOIN (
    FROM special UNION ALL
    FROM _names WHERE key IN (SELECT split_part(key, '{SPLIT}', 1) FROM special)
) n USING (name_id)
"""

_WITH_SHORT_FORM = f"""
SELECT {_NAME} FROM _names
WHERE regexp_matches(array_to_string(aliases, '|'), '(^|[|])[^ |]+[A-Z][^ |]*([|]|$)')
"""

_LISTED = f"""
SELECT domain, {RULED_KEY} AS ruled, list(key ORDER BY documents DESC, key) FROM _names
WHERE EXISTS (FROM listed) AND {RULED_KEY} IN (FROM listed) GROUP BY ALL
"""


def store_merger(graph: Connection, merger: str | bytes) -> None:
    """Keep a bundled merger's name, or a pipeline's own weights, so that no merge needs it."""
    graph.execute("DELETE FROM _merger")
    if isinstance(merger, bytes):
        graph.execute("INSERT INTO _merger VALUES (?)", [merger])
    set_meta(graph, merger=merger if isinstance(merger, str) else _OWN)


def stored_merger(graph: Connection) -> Merger:
    name = read_meta(graph).get("merger", "science")
    if name == _OWN:
        return Merger.from_bytes(graph.execute("FROM _merger").fetchall()[0][0])
    return Merger.bundled(suited_weights(graph) if name == BY_LABELS else name)


def suited_weights(graph: Connection) -> str:
    """The bundled weights for text like the graph's, to judge by its entities' labels."""
    sql = "SELECT 2 * count(*) FILTER (regexp_full_match(label, ?, 'i')) > count(*) FROM entities"
    return "general" if graph.execute(sql, [_EVERYDAY]).fetchall()[0][0] else "science"


def update_links(graph: Connection, merger: Merger | None) -> None:
    """Bring `_links` up to date with `_names`. Without a merger there are none."""
    fingerprint, changed = f"{merger.fingerprint}-{DERIVATION}" if merger else "", "FROM _stale"
    if read_meta(graph).get("links_by") != fingerprint:
        graph.execute("DELETE FROM _blocks; DELETE FROM _links")
        set_meta(graph, links_by=fingerprint)
        changed = "SELECT name_id FROM _names"
    if merger is None:
        return
    graph.execute(
        f"CREATE OR REPLACE TEMP TABLE stale_blocks AS {_BLOCKS_OF_STALE_NAMES};"
        "DELETE FROM _blocks WHERE name_id IN (FROM _stale)"
    )
    names = f"SELECT name_id, {_NAME} FROM _names WHERE name_id IN ({changed})"
    for rows in pages(graph, names, "name_id", NAMES_A_PAGE):
        blocks = ((block, row[0]) for row in rows for block in _blocks(row, merger))
        insert(graph, "_blocks", blocks)
    graph.execute(
        f"INSERT INTO stale_blocks SELECT block FROM _blocks WHERE name_id IN ({changed});"
        "DELETE FROM _links WHERE block IN (FROM stale_blocks)"
    )
    for rows in pages(graph, _BLOCKS_TO_SCORE, "block", BLOCKS_A_PAGE):
        insert(graph, "_links", _score(rows, merger))
    graph.execute("DROP TABLE stale_blocks")


def chosen_links(graph: Connection, rules: Rules, learned: bool) -> dict[str, list[Link]]:
    """For each domain, the links that make its concepts. Across domains there is one, ''."""
    links = defaultdict(list)
    rows = graph.execute("SELECT DISTINCT * EXCLUDE (block) FROM _links").fetchall()
    for domain, first, second, score, documents in rows:
        links[domain].append(Link(first, second, score, "model", documents))
    same, never = rules.keys(rules.synonyms), rules.keys(rules.never)
    uses = defaultdict(list)
    for domain, doc, key, aliases in graph.execute(_PROPER_USES).fetchall():
        uses[domain].append(Use(doc, key, tuple(aliases)))
    temporary(graph, "listed", {(key,) for pair in same for key in pair}, key="VARCHAR")
    listed: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for domain, key, stored in graph.execute(_LISTED).fetchall():
        listed[domain][key] = stored
    spelt = _spelt_out(graph) if learned else {}
    return {
        domain: choose_links(
            links[domain],
            _synonyms(same, listed[domain]),
            never,
            proper_links(uses[domain]),
            spelt.get(domain, ()),
        )
        for (domain,) in graph.execute("SELECT DISTINCT domain FROM _names").fetchall()
    }


def _spelt_out(graph: Connection) -> dict[str, list[Link]]:
    """From each name with a short form in it, to the name that spells that out, if there is one."""
    names, keys, links = defaultdict(list), defaultdict(list), defaultdict(list)
    for row in graph.execute(_WITH_SHORT_FORM).fetchall():
        names[row[0]].append(_name(row))
    for domain, key in graph.execute(
        "SELECT domain, key FROM _names WHERE key != lower(key)"
    ).fetchall():
        keys[domain].append(key)
    rows = (
        (domain, *link[:2]) for domain in names for link in spelt_out(names[domain], keys[domain])
    )
    temporary(graph, "spelt", rows, domain="VARCHAR", short="VARCHAR", key="VARCHAR")
    for domain, *pair in graph.execute(
        "FROM spelt SEMI JOIN _names USING (domain, key)"
    ).fetchall():
        links[domain].append(Link(pair[0], pair[1], 1.0, "abbreviation"))
    return links


def _synonyms(pairs: list[Pair], stored: dict[str, list[str]]) -> Iterator[Pair]:
    """A listed name may be a person's and a place's. It means the kind that its synonym has too,
    or else the commonest."""
    for pair in pairs:
        kinds = [[Identity.of(each).proper.kind for each in stored.get(key, [key])] for key in pair]
        shared = set(kinds[0]) & set(kinds[1]) - {""}
        keys = [
            each
            for key, own in zip(pair, kinds, strict=True)
            for each, kind in zip(stored.get(key, [key]), own, strict=True)
            if kind in (shared or own[:1])
        ]
        yield from ((keys[0], key) for key in keys[1:])


def _name(row: Row) -> Name:
    *_, key, text, label, documents, aliases, counts = row
    return Name(key, text, label, documents, tuple(zip(aliases or (), counts or (), strict=True)))


def _blocks(row: Row, merger: Merger) -> set[int]:
    return {
        int.from_bytes(blake2b(f"{row[1]}\0{key}".encode(), digest_size=8).digest())
        for key in block_keys(_name(row), merger.modifiers)
    }


def _score(rows: Sequence[Row], merger: Merger) -> list[Row]:
    blocks = {
        place: [_name(row) for row in members]
        for place, members in groupby(sorted(rows, key=lambda row: row[:3]), lambda row: row[:2])
    }
    return [
        (*place, link.first, link.second, link.score, link.documents)
        for place, links in zip(blocks, merger.find_links(blocks.values()), strict=True)
        for link in links
    ]
