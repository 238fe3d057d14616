"""Pairs of names that annotated Docs show to be one concept, or two."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..concepts.abbreviations import find_definitions
from ..concepts.collapse import collapse
from ..concepts.identity import Found
from ..concepts.keys import display_name, name_key
from ..records.clusters import has_clusters
from ..text.plurals import singular_short_form
from .blocking import Name, Pair, Profile, blocks_of, candidate_pairs
from .links import collect_names
from .pair_features import likeness, pair_features
from .variants import is_short_form
from .word_vectors import WordVectors

LINKS, CLUSTERS, ABBREVIATIONS = range(3)
_KNOWN_DEFINITIONS = (1, 2, 4, 12)


class Labelled(NamedTuple):
    pair: Pair
    same: bool
    source: int


class Lesson(NamedTuple):
    """Labelled pairs as arrays, with a row each."""

    features: np.ndarray
    same: np.ndarray
    sources: np.ndarray


class Evidence(NamedTuple):
    """What one Doc has to teach."""

    concepts: list[Found]  # with its clusters
    plain: list[Found]  # without them
    identities: list[tuple[str, str]]  # a key, and the `kb_id` of an entity that has it
    clustered: dict[str, int]  # a key, and the concept that its clusters put it in
    definitions: list[tuple[str, str]]


def read_evidence(doc: Doc) -> Evidence:
    concepts, plain = (collapse(doc, clusters, use_ids=False) for clusters in (True, False))
    kb_ids = {(e.start, e.end): e.kb_id_ for e in doc.ents if e.kb_id_}
    place = {(m.start, m.end): i for i, each in enumerate(concepts) for m in each.concept.mentions}
    identities, clustered = [], {}
    for identity, concept, _ in plain:
        key, bounds = identity.stored, [(m.start, m.end) for m in concept.mentions]
        identities += [(key, kb_ids[b]) for b in bounds if b in kb_ids]
        if has_clusters(doc) and len(concepts[place[bounds[0]]].concept.mentions) > len(bounds):
            clustered[key] = place[bounds[0]]
    text = doc.text
    definitions = [
        (singular_short_form(display_name(text[a:b])), display_name(text[c:d]))
        for (a, b), (c, d) in find_definitions(text)
    ]
    return Evidence(concepts, plain, identities, clustered, definitions)


def labelled_pairs(documents: Sequence[Evidence]) -> list[Labelled]:
    """Only pairs that blocking proposes, since the model is never asked about others."""
    return [
        *_from_links(documents),
        *(pair for evidence in documents for pair in _from_clusters(evidence)),
        *_from_abbreviations(sorted(evidence.definitions for evidence in documents)),
    ]


def make_lesson(documents: Sequence[Evidence], vectors: WordVectors) -> Lesson:
    pairs = labelled_pairs(documents)
    return Lesson(
        pair_features([pair.pair for pair in pairs], vectors).astype(np.float32),
        np.array([pair.same for pair in pairs], np.float32),
        np.array([pair.source for pair in pairs], int),
    )


def _candidates(names: Sequence[Name]) -> list[Pair]:
    pairs = {
        (a.key, b.key): (a, b) for block in blocks_of(names) for a, b in candidate_pairs(block)
    }
    return [pairs[keys] for keys in sorted(pairs)]


def _from_links(documents: Sequence[Evidence]) -> Iterator[Labelled]:
    identities: dict[str, set[str]] = defaultdict(set)
    for key, kb_id in (pair for evidence in documents for pair in evidence.identities):
        identities[key].add(kb_id)
    plain = collect_names(evidence.plain for evidence in documents)
    full = collect_names(evidence.concepts for evidence in documents)
    pairs = {(a.name, b.name): (a, b) for a, b in _candidates(plain) + _candidates(full)}
    # Few aliases happen to be another document's name too, so each is tried as if it were.
    by_key = {name.key: name for name in plain}
    for name in full:
        for key in sorted(Profile(name).aliases.keys() & by_key.keys()):
            pairs |= {(a.name, b.name): (a, b) for a, b in candidate_pairs([name, by_key[key]])}
    for a, b in pairs.values():
        if identities[a.key] and identities[b.key]:
            yield Labelled((a, b), not identities[a.key].isdisjoint(identities[b.key]), LINKS)


def _from_clusters(evidence: Evidence) -> Iterator[Labelled]:
    """The names are those without the clusters, whose aliases would give the answer away."""
    place = evidence.clustered
    names = [name for name in collect_names([evidence.plain]) if name.key in place]
    for a, b in _candidates(names):
        yield Labelled((a, b), place[a.key] == place[b.key], CLUSTERS)


def _from_abbreviations(glossaries: list[list[tuple[str, str]]]) -> Iterator[Labelled]:
    meanings: dict[str, list[Name]] = defaultdict(list)
    short_forms: dict[str, set[str]] = defaultdict(set)
    names: dict[str, Name] = {}
    # A Doc that defines a short form many times is a glossary of one field.
    fields: dict[tuple[int, str], list[Name]] = defaultdict(list)
    for field, definitions in enumerate(glossaries):
        for short, long in definitions:
            if is_short_form(name_key(short)):
                key = name_key(long)
                meanings[short].append(names.setdefault(key, Name(key, long, "")))
                fields[field, short].append(names[key])
                short_forms[key].add(short.lower())
    rng = random.Random(0)
    found = [
        # Two spellings with one short form are one term. The short form is hidden from the model.
        ((a, b), not short_forms[a.key].isdisjoint(short_forms[b.key]))
        for a, b in _candidates(list(names.values()))
    ]
    for short, longs in meanings.items():
        for block in combinations(_with_alias(Counter(longs), short), 2):
            found += [((a, b), _word_for_word(a, b)) for a, b in candidate_pairs(block)]
    for (_, short), longs in fields.items():
        found += _undefined_uses(short, longs, rng)
    for (a, b), same in found:
        # A definition has no type. Types that always agreed would teach that they do not matter.
        if rng.random() < (0.15 if same else 0.4):
            b.name = b.name._replace(label="other")
        yield Labelled((a, b), same, ABBREVIATIONS)


def _with_alias(counts: Mapping[Name, int], short: str) -> list[Name]:
    return [name._replace(documents=n, aliases=((short, n),)) for name, n in counts.items()]


def _undefined_uses(
    short: str, longs: list[Name], rng: random.Random
) -> Iterable[tuple[Pair, bool]]:
    """Hide one document's definition, and see whether a few others would have given it."""
    for known in (count for count in _KNOWN_DEFINITIONS if count < len(longs)):
        hidden, *seen = rng.sample(longs, known + 1)
        bare = Name(name_key(short), short, "")
        for a, b in candidate_pairs([bare, *_with_alias(Counter(seen), short)]):
            if bare in (a.name, b.name):
                yield (a, b), _word_for_word(b if a.name == bare else a, Profile(hidden))


def _word_for_word(a: Profile, b: Profile) -> bool:
    """A weak label for two long forms of one short form: each word is nearly its counterpart."""
    if a.form == b.form:
        return True
    if len(a.core) != len(b.core):
        return likeness(a.form, b.form) > 0.9
    return all(
        x.startswith(y) or y.startswith(x) or (x[:3] == y[:3] and likeness(x, y) > 0.65)
        for x, y in zip(a.core, b.core, strict=True)
    )
