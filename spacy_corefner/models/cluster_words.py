"""Which words of a cluster the tagger's coreference layer joins."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial

from ..records.clusters import Bounds, merge_groups
from ..text.heads import is_content
from ..text.lexicon import DETERMINERS, PRONOUNS
from ..text.reading import Reading


def cluster_words(
    reading: Reading,
    words: list[str],
    clusters: Iterable[list[Bounds]],
    mention_words: str,
    mask_pronouns: bool,
) -> list[list[int]]:
    """Groups of two words or more, in text order. Those that share a word are one."""
    choose = _first_words if mention_words == "first" else partial(_matching_words, reading)

    def unmasked(cluster: list[Bounds]) -> list[Bounds]:
        return [
            (s, e) for s, e in cluster if not (mask_pronouns and s == e and _is_pronoun(words[s]))
        ]

    groups = (group for cluster in clusters for group in choose(words, unmasked(cluster)))
    return [sorted(group) for group in merge_groups(groups) if len(group) > 1]


def _is_pronoun(word: str) -> bool:
    return word.lower() in PRONOUNS and not is_content(word)  # not US or IT


def _first_words(words: list[str], cluster: list[Bounds]) -> Iterator[list[int]]:
    """Each mention's first word after its determiner."""
    yield [
        next((i for i in range(first, last) if words[i].lower() not in DETERMINERS), last)
        for first, last in cluster
    ]


def _matching_words(
    reading: Reading, words: list[str], cluster: list[Bounds]
) -> Iterator[list[int]]:
    """The mentions' heads, and each word that recurs in them."""
    yield [reading.head(first, last) for first, last in cluster]
    places = defaultdict(list)
    for first, last in cluster:
        for i in filter(lambda i: is_content(words[i]), range(first, last + 1)):
            places[words[i].lower()].append(i)
    yield from places.values()
