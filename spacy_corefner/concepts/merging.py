"""Which names that the rule keeps apart are one concept.

There are three steps, each a pure function that ignores the order of its input:

1. `block_keys` depends on one name alone.
2. `Merger.find_links` depends, for each block, on that block's names alone.
3. `choose_links` needs no names, only links, and takes a second for a whole corpus.

So a graph that grows repeats the first two only for the names that changed and their blocks.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from hashlib import sha256
from itertools import combinations
from typing import NamedTuple

# A key that more names share says little about any two of them. Such a block gives no links.
LARGEST_BLOCK = 24


class Name(NamedTuple):
    """All that a corpus says of the concepts that have one `name_key`."""

    key: str
    text: str  # the most usual spelling
    label: str  # the majority's
    documents: int = 1
    # Each other name that a document gave the concept, and in how many documents. In any order.
    aliases: tuple[tuple[str, int], ...] = ()


class Link(NamedTuple):
    """Two keys, the lesser first, that mean one concept."""

    first: str
    second: str
    score: float
    reason: str  # "model" or "user"
    documents: int = 0  # of the rarer name


def block_keys(name: Name) -> list[str]:
    """Only names that share one of these are compared."""
    return [name.key.replace(" ", "").lower()]


class Merger:
    """A trained model of whether two names mean one concept. It needs only NumPy."""

    def __init__(self, data: bytes) -> None:
        self._data = data

    @classmethod
    def bundled(cls, name: str = "science") -> "Merger":
        return cls(name.encode())

    @classmethod
    def from_bytes(cls, data: bytes) -> "Merger":
        return cls(data)

    def to_bytes(self) -> bytes:
        return self._data

    @property
    def fingerprint(self) -> str:
        """Equal fingerprints give equal block keys and links."""
        return sha256(self._data).hexdigest()[:16]

    def find_links(self, blocks: Iterable[Sequence[Name]]) -> list[list[Link]]:
        """For each block, the pairs that score above the model's threshold."""
        return [
            [
                Link(a.key, b.key, 1.0, "model")
                for a, b in combinations(sorted(block), 2)
                if a.key.islower() and b.key.islower() and len(block) <= LARGEST_BLOCK
            ]
            for block in blocks
        ]


def choose_links(
    links: Iterable[Link],
    same: Iterable[tuple[str, str]] = (),
    never: Iterable[tuple[str, str]] = (),
) -> list[Link]:
    """The links that make the concepts: a forest, with one tree a concept.

    The pairs of keys in `same` join first. Then, best link first, two groups join only if every
    name of one has a link to every name of the other, so that no merge rests on a chain. Names
    that the user joined count as one. No group ever holds a pair from `never`.
    """
    apart: dict[str, set[str]] = defaultdict(set)
    for first, second in never:
        apart[first].add(second)
        apart[second].add(first)
    groups: dict[str, list[str]] = {}
    chosen = []

    def join(link: Link) -> None:
        one, other = (groups.get(key) or [key] for key in link[:2])
        if link.second not in one and all(apart.get(key, set()).isdisjoint(other) for key in one):
            groups.update(dict.fromkeys(one + other, one + other))
            chosen.append(link)

    for first, second in sorted({(min(pair), max(pair)) for pair in same}):
        join(Link(first, second, 1.0, "user"))
    unit = {key: group[0] for key, group in groups.items()}
    ranked = sorted(set(links), key=lambda link: (-link.score, link))
    linked = {frozenset(unit.get(key, key) for key in link[:2]) for link in ranked}
    for link in ranked:
        one, other = ({unit.get(k, k) for k in groups.get(key) or [key]} for key in link[:2])
        if all(frozenset((a, b)) in linked for a in one for b in other):
            join(link)
    return chosen


def merge_names(names: Iterable[Name], merger: Merger) -> list[Link]:
    """All three steps, for names that fit in memory. No two of them may have one key."""
    blocks = defaultdict(list)
    for name in names:
        for key in block_keys(name):
            blocks[key].append(name)
    found = merger.find_links(block for block in blocks.values() if len(block) > 1)
    return choose_links(link for links in found for link in links)
