"""Which names that the rule keeps apart are one concept.

There are three steps, each a pure function that ignores the order of its input:

1. `block_keys` depends on one name alone.
2. `Merger.find_links` depends, for each block, on that block's names alone.
3. `choose_links` needs no names, only links, and takes a second for a whole corpus.

So a graph that grows repeats the first two only for the names that changed and their blocks.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from ..concepts.keys import name_key
from ..concepts.votes import commonest
from .blocking import LARGEST_BLOCK, Name, block_keys, blocks_of
from .merger import Link, Merger

if TYPE_CHECKING:
    from ..records.concepts import Concept

__all__ = [
    "LARGEST_BLOCK",
    "Link",
    "Merger",
    "Name",
    "block_keys",
    "choose_links",
    "collect_names",
    "merge_names",
]


def choose_links(
    links: Iterable[Link],
    same: Iterable[tuple[str, str]] = (),
    never: Iterable[tuple[str, str]] = (),
) -> list[Link]:
    """The links that make the concepts: a forest, with one tree a concept.

    The pairs of keys in `same` join first. Then, from the most used names down, two groups join
    only if every name of one has a link to every name of the other, so that no merge rests on a
    chain. Names that the user joined count as one. No group holds a pair from `never`.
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
    ranked = sorted(set(links), key=lambda link: (-link.documents, -link.score, link))
    linked = {frozenset(unit.get(key, key) for key in link[:2]) for link in ranked}
    for link in ranked:
        one, other = ({unit.get(k, k) for k in groups.get(key) or [key]} for key in link[:2])
        if all(frozenset((a, b)) in linked for a in one for b in other):
            join(link)
    return chosen


def merge_names(names: Iterable[Name], merger: Merger) -> list[Link]:
    """All three steps, for names that fit in memory. No two of them may have one key."""
    found = merger.find_links(blocks_of(list(names)))
    return choose_links(link for links in found for link in links)


def collect_names(documents: Iterable[Sequence["Concept"]]) -> list[Name]:
    """One name a key, from each document's concepts as the rule gives them."""
    by_key = defaultdict(list)
    for concepts in documents:
        for concept in concepts:
            by_key[name_key(concept.name)].append(concept)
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
