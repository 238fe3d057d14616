"""Which names that the rule keeps apart are one concept.

There are three steps, each a pure function that ignores the order of its input:

1. `block_keys` depends on one name alone, and on the model's modifiers.
2. `Merger.find_links` depends, for each block, on that block's names alone.
3. `choose_links` needs no names, only links, and takes a second for a whole corpus.

So a graph that grows repeats the first two only for the names that changed and their blocks.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from ..concepts.identity import Found, Identity, ruled_key
from ..concepts.votes import commonest
from .blocking import LARGEST_BLOCK, Name, block_keys, blocks_of
from .merger import Link, Merger
from .short_forms import spelt_out

__all__ = [
    "LARGEST_BLOCK",
    "Link",
    "Merger",
    "Name",
    "block_keys",
    "choose_links",
    "collect_names",
    "merge_names",
    "model_links",
    "spelt_out",
]


class _Forest:
    """Groups of keys. None holds a pair that the user has parted, or two ids."""

    def __init__(self, never: Iterable[tuple[str, str]]) -> None:
        self.apart: dict[str, set[str]] = defaultdict(set)
        for first, second in never:
            self.apart[first].add(second)
            self.apart[second].add(first)
        self.groups: dict[str, _Group] = {}
        self.links: list[Link] = []

    def group(self, key: str) -> "_Group":
        if key not in self.groups:
            ruled = {ruled_key(key)} & self.apart.keys()
            self.groups[key] = _Group([key], ruled, {Identity.of(key).kb_id} - {""})
        return self.groups[key]

    def join(self, link: Link) -> None:
        small, large = sorted(map(self.group, link[:2]), key=lambda group: len(group.keys))
        if small is large or any(self.apart[key] & large.ruled for key in small.ruled):
            return
        if small.ids and large.ids and small.ids.isdisjoint(large.ids) and link.reason != "user":
            return
        large.keys.extend(small.keys)
        large.ruled.update(small.ruled)
        large.ids.update(small.ids)
        self.groups.update(dict.fromkeys(small.keys, large))
        self.links.append(link)


class _Group(NamedTuple):
    keys: list[str]
    ruled: set[str]  # those that a never-merge pair names
    ids: set[str]


def choose_links(
    links: Iterable[Link],
    same: Iterable[tuple[str, str]] = (),
    never: Iterable[tuple[str, str]] = (),
    sure: Iterable[Link] = (),
    last: Iterable[Link] = (),
) -> list[Link]:
    """The links that make the concepts: a forest, with one tree a concept.

    The pairs of keys in `same` join first, and then the `sure` links. Then, from the most used
    names down, two groups join only if every name of one has a link to every name of the other, so
    that no merge rests on a chain. Names that were joined before count as one. The `last` links
    each bring a name to the first group that it is linked to.
    """
    forest = _Forest(never)
    for first, second in sorted({(min(pair), max(pair)) for pair in same}):
        forest.join(Link(first, second, 1.0, "user"))
    for link in sure:
        forest.join(link)
    unit = {key: group.keys[0] for key, group in forest.groups.items()}
    ranked = sorted(set(links), key=lambda link: (-link.documents, -link.score, link))
    linked = {frozenset(unit.get(key, key) for key in link[:2]) for link in ranked}
    for link in ranked:
        one, other = ({unit.get(k, k) for k in forest.group(key).keys} for key in link[:2])
        if all(frozenset((a, b)) in linked for a in one for b in other):
            forest.join(link)
    for _, own in groupby(sorted(last), lambda link: link.first):
        forest.join(next(own))
    return forest.links


def model_links(names: Iterable[Name], merger: Merger) -> list[Link]:
    """The first two steps, for names that fit in memory. No two of them may have one key."""
    blocks = blocks_of(list(names), merger.modifiers)
    return [link for links in merger.find_links(blocks) for link in links]


def merge_names(names: Iterable[Name], merger: Merger) -> list[Link]:
    """All three steps."""
    names = list(names)
    keys = {name.key for name in names}
    spelt = [link for link in spelt_out(names, keys) if link.second in keys]
    return choose_links(model_links(names, merger), last=spelt)


def collect_names(documents: Iterable[Sequence[Found]]) -> list[Name]:
    """One name an identity, from each document's concepts as the rule gives them."""
    by_key = defaultdict(list)
    for identity, concept, _ in (each for found in documents for each in found):
        by_key[identity.stored].append(concept)
    return [
        Name(
            key,
            commonest(sorted(concept.name for concept in concepts)),
            commonest(sorted(concept.label for concept in concepts for _ in concept.mentions)),
            len(concepts),
            tuple(Counter(alias for concept in concepts for alias in concept.aliases).items()),
        )
        for key, concepts in by_key.items()
    ]
