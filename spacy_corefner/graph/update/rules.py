"""The user's synonyms and never-merge pairs."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import combinations
from pathlib import Path

from duckdb import DuckDBPyConnection as Connection

from ...concepts.identity import SPLIT
from ...concepts.keys import display_name, name_key
from ...errors import CorefnerError
from ...files.tables import read_list
from ...records.clusters import merge_groups
from ..store.file import transaction
from ..store.schema import insert, temporary

Pair = tuple[str, str]

# As `identity.ruled_key`.
RULED_KEY = f"rtrim(regexp_extract(key, '^[^{SPLIT}]*{SPLIT}?[^{SPLIT}]*'), '{SPLIT}')"

_DERIVE_AGAIN = f"""
UPDATE _waiting SET derivation = '';
INSERT INTO _waiting
SELECT DISTINCT doc, '', NULL
FROM (
    SELECT doc, unnest(list_append(alias_keys, split_part(key, '{SPLIT}', 1))) AS key
    FROM doc_concepts
)
WHERE key IN (FROM ruled) AND doc NOT IN (SELECT doc FROM _waiting)
"""


class Rules:
    def __init__(self, synonyms: Iterable[Pair] = (), never: Iterable[Pair] = ()) -> None:
        self.synonyms, self.never = sorted(set(synonyms)), sorted(set(never))
        self._spellings: dict[str, set[str]] = defaultdict(set)
        for name, other in self.never:
            if name_key(name) == name_key(other):
                self._spellings[name_key(name)] |= {display_name(name), display_name(other)}
        # For each key in a never-merge pair, the keys that it may not join.
        self.apart: dict[str, set[str]] = defaultdict(set)
        for key, other in self.keys(self.never):
            self.apart[key].add(other)
            self.apart[other].add(key)

    def key(self, name: str) -> str:
        """The rule's key, but a spelling that the user parted from another has one of its own."""
        key = name_key(name)
        if not (spellings := self._spellings.get(key)):
            return key
        name = display_name(name)
        found = {name} & spellings or {each for each in spellings if each.lower() == name.lower()}
        return f"{key}{SPLIT}{found.pop()}" if len(found) == 1 else key

    def keys(self, pairs: Iterable[Pair]) -> list[Pair]:
        return [(self.key(name), self.key(other)) for name, other in pairs]

    def contradiction(self) -> Pair | None:
        """A never-merge pair that the synonyms join, or that is one name twice."""
        groups = merge_groups(self.keys(self.synonyms))
        first = {key: group[0] for group in groups for key in group}
        for pair, (key, other) in zip(self.never, self.keys(self.never), strict=True):
            if first.get(key, key) == first.get(other, other):
                return pair
        return None


def read_pairs(path: Path, on_note: Callable[[str], None]) -> list[Pair]:
    """Every pair of names that share a row."""
    pairs: list[Pair] = []
    for number, cells in read_list(path, on_note):
        names = dict.fromkeys(filter(None, cells))
        if len(names) < 2:
            raise CorefnerError(
                f"{path}:{number}: give two or more different names, with tabs or commas between"
            )
        pairs += combinations(names, 2)
    return pairs


def stored_rules(graph: Connection) -> Rules:
    sql = "SELECT name, other FROM rules WHERE kind = ?"
    return Rules(*(graph.execute(sql, [kind]).fetchall() for kind in ("synonym", "never")))


def store_rules(graph: Connection, rules: Rules) -> None:
    """Replace the stored rules. Documents that a never-merge pair touches are derived again."""
    before = stored_rules(graph)
    if (before.synonyms, before.never) == (rules.synonyms, rules.never):
        return
    with transaction(graph):
        graph.execute("DELETE FROM rules")
        for kind, pairs in (("synonym", rules.synonyms), ("never", rules.never)):
            insert(graph, "rules", ((kind, *pair) for pair in pairs))
        if changed := set(before.never) ^ set(rules.never):
            keys = ((name_key(name),) for pair in changed for name in pair)
            temporary(graph, "ruled", keys, key="VARCHAR")
            graph.execute(_DERIVE_AGAIN)


def unknown_names(graph: Connection, pairs: Iterable[Pair]) -> list[str]:
    """The listed names that no document gives a concept, which may be misspelt."""
    rules, names = stored_rules(graph), {name for pair in pairs for name in pair}
    if not names:
        return []
    temporary(graph, "listed", ((n, rules.key(n)) for n in names), name="VARCHAR", key="VARCHAR")
    sql = f"SELECT name FROM listed WHERE key NOT IN (SELECT {RULED_KEY} FROM _names)"
    rows = graph.execute(sql).fetchall()
    return sorted(name for (name,) in rows)
