"""From ranked antecedents to clusters."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from ..nn.ranker import Links
from ..records.clusters import Bounds, merge_groups
from ..text.heads import is_content
from ..text.lexicon import PRONOUN_KINDS, PRONOUNS
from ..text.reading import Reading

_GENDER = {word: kind for kind in ("he", "she") for word in PRONOUN_KINDS[kind]}
# The confidence given to a link that rests on a repeated name alone.
_NAME_LINK = 0.8
# The probability that it takes to join two names that share no word, as "Byron" and "George".
_OTHER_NAME = 0.9


class Anaphor(NamedTuple):
    span: Bounds  # in words
    antecedents: list[tuple[Bounds, float]]  # each with its probability


@dataclass(eq=False)
class Chain:
    spans: list[Bounds]
    gender: str | None = None
    names: set[str] = field(default_factory=set)  # how the words of its proper names begin
    links: list[float] = field(default_factory=list)  # the probability of each span but the first

    @property
    def confidence(self) -> float:
        return round(fmean(self.links), 4)


def find_anaphors(links: Links) -> Iterator[Anaphor]:
    options = defaultdict(list)
    for anaphor, antecedent, probability in zip(*(part.tolist() for part in links), strict=True):
        options[tuple(anaphor)].append((tuple(antecedent), probability))
    return (Anaphor(*item) for item in options.items())


def link(reading: Reading, anaphors: Iterable[Anaphor], threshold: float) -> list[Chain]:
    """Left to right, put each anaphor in the chain that has most of its probability."""
    chains: dict[Bounds, Chain] = {}
    support: dict[Bounds, float] = defaultdict(float)  # the surest link that each span is part of

    def chain_of(span: Bounds) -> Chain:
        if span not in chains:
            gender = _GENDER.get(reading.words[span[0]].text.lower())
            names = _name_words(reading, span)
            chains[span] = Chain([span], gender if span[0] == span[1] else None, names)
        return chains[span]

    for span, antecedents in anaphors:
        own = chain_of(span)
        shares: dict[Chain, float] = defaultdict(float)
        for antecedent, probability in antecedents:
            support[antecedent] = max(support[antecedent], probability)
            chain = chain_of(antecedent)
            if not (own.gender and chain.gender and own.gender != chain.gender):
                shares[chain] += probability
        fitting = (c for c in shares if shares[c] >= _OTHER_NAME or not _other_names(own, c))
        best = max(fitting, key=shares.__getitem__, default=None)
        if best is not None and shares[best] >= threshold:
            best.spans.append(span)
            best.links.append(shares[best])
            best.gender = best.gender or own.gender
            best.names |= own.names
            chains[span] = best
            support[span] = shares[best]
    found = list(dict.fromkeys(chains.values()))
    for chain in found:
        chain.spans = _without_variants(reading, chain.spans, support)
    return [chain for chain in found if len(chain.spans) > 1]


def _name_words(reading: Reading, span: Bounds) -> set[str]:
    """The first letters of each word, if the mention is nothing but a capitalised name."""
    words = [word.text for word in reading.words[span[0] : span[1] + 1] if word.text != "'s"]
    named = all(word.istitle() and is_content(word) for word in words)
    return {word[:3] for word in words} if named else set()


def _other_names(one: Chain, other: Chain) -> bool:
    return bool(one.names and other.names) and one.names.isdisjoint(other.names)


def _without_variants(
    reading: Reading, spans: list[Bounds], support: dict[Bounds, float]
) -> list[Bounds]:
    """Two guesses at the edges of one mention can both be linked. The surer one stays."""
    kept = []
    taken: set[int] = set()
    for first, last in sorted(spans, key=support.__getitem__, reverse=True):
        if first == last and reading.words[first].text.lower() in PRONOUNS:
            kept.append((first, last))  # the girl with her dog
        elif taken.isdisjoint(words := range(first, last + 1)):
            kept.append((first, last))
            taken.update(words)
    return kept


def join_distant(
    reading: Reading,
    chains: list[Chain],
    names: Iterable[list[Bounds]],
    distance: int,
    threshold: float,
) -> list[Chain]:
    """Join the mentions of a name that are further apart than the ranker is sure to see."""
    if threshold > _NAME_LINK:
        return chains
    # Of the mentions with one head, the shortest stands for the name.
    by_head = {
        reading.head(first, last): (first, last)
        for first, last in sorted((s for c in chains for s in c.spans), key=lambda s: s[0] - s[1])
    }
    bridges = [
        Chain([by_head.get(earlier[1], earlier), by_head.get(later[1], later)], links=[_NAME_LINK])
        for mentions in names
        for earlier, later in pairwise(mentions)
        if later[0] - earlier[0] > distance
    ]
    parts = [*chains, *bridges]
    joined = [Chain(spans) for spans in merge_groups(part.spans for part in parts)]
    chain_of = {span: chain for chain in joined for span in chain.spans}
    for part in parts:
        chain_of[part.spans[0]].links += part.links
    return [chain for chain in joined if len(chain.spans) > 1]
