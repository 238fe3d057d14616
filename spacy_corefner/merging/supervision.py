"""Pairs of names that annotated Docs show to be one concept, or two."""

import random
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from copy import copy
from itertools import combinations, cycle
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..concepts.abbreviations import find_definitions
from ..concepts.collapse import collapse
from ..concepts.identity import Found
from ..concepts.keys import display_name, name_key
from ..records.clusters import has_clusters
from ..records.docs import kb_id_of
from ..text.plurals import is_plural, singular_short_form
from ..text.vocabulary import is_word
from .blocking import Name, Pair, Profile, blocks_of, candidate_pairs
from .links import collect_names
from .modifiers import Opening, learn_modifiers, word_before
from .pair_features import likeness, pair_features
from .variants import first_word, is_short_form
from .word_vectors import WordVectors

LINKS, CLUSTERS, ABBREVIATIONS, THESAURI, KINDS, EMPTY = range(6)
# The label of the entities in a Doc that only lists a thesaurus's names.
THESAURUS = "THESAURUS"
_KNOWN_DEFINITIONS = (1, 2, 4, 12)
_PICKS = ("other", "various", "different", "two", "three")
_MOST_KINDS = 1000  # more would drown the few examples of empty words


class Labelled(NamedTuple):
    pair: Pair
    same: bool
    source: int


class Lesson(NamedTuple):
    """Labelled pairs as arrays, with a row each, and the modifiers that they were found with."""

    features: np.ndarray
    same: np.ndarray
    sources: np.ndarray
    modifiers: frozenset[str]


class Evidence(NamedTuple):
    """What one Doc has to teach."""

    concepts: list[Found]  # with its clusters
    plain: list[Found]  # without them
    identities: list[tuple[str, str]]  # a key, and the `kb_id` of an entity that has it
    clustered: dict[str, int]  # a key, and the concept that its clusters put it in
    definitions: list[tuple[str, str]]
    openings: list[Opening]
    is_thesaurus: bool


def read_evidence(doc: Doc) -> Evidence:
    plain = collapse(doc, use_clusters=False, use_ids=False)
    concepts = collapse(doc, use_ids=False) if has_clusters(doc) else plain
    kb_ids = {(e.start, e.end): kb_id for e in doc.ents if (kb_id := kb_id_of(e))}
    place = {(m.start, m.end): i for i, each in enumerate(concepts) for m in each.concept.mentions}
    identities, clustered = [], {}
    for identity, concept, _ in plain:
        key, bounds = identity.stored, [(m.start, m.end) for m in concept.mentions]
        identities += [(key, kb_ids[b]) for b in bounds if b in kb_ids]
        if len(concepts[place[bounds[0]]].concept.mentions) > len(bounds):
            clustered[key] = place[bounds[0]]
    text, definitions, openings = doc.text, [], []
    for (a, b), (c, d) in find_definitions(text):
        long = display_name(text[c:d])
        definitions.append((singular_short_form(display_name(text[a:b])), long))
        if c < a and (word := word_before(text, c)):
            openings.append(Opening(word, long, is_part=False))
    is_thesaurus = bool(plain) and all(each.concept.label == THESAURUS for each in plain)
    terms = [long for _, long in definitions] + [e.concept.name for e in plain if is_thesaurus]
    openings += [Opening(*parts, True) for term in terms if (parts := first_word(term.lower()))]
    return Evidence(concepts, plain, identities, clustered, definitions, openings, is_thesaurus)


def labelled_pairs(documents: Sequence[Evidence], modifiers: Container[str] = ()) -> list[Labelled]:
    """The pairs that blocking proposes, since the model is never asked about others."""
    texts, thesauri = ([e for e in documents if e.is_thesaurus == is_] for is_ in (False, True))
    glossaries = sorted(evidence.definitions for evidence in documents)
    return [
        *(Labelled(*each, LINKS) for each in _from_links(texts, modifiers)),
        *(pair for evidence in texts for pair in _from_clusters(evidence, modifiers)),
        *_untyped(_from_abbreviations(glossaries, modifiers), ABBREVIATIONS),
        *_untyped(_from_links(thesauri, modifiers), THESAURI),
    ]


def make_lesson(
    documents: Sequence[Evidence], vectors: WordVectors, known: frozenset[str] = frozenset()
) -> Lesson:
    openings = sorted({opening for evidence in documents for opening in evidence.openings})
    modifiers = learn_modifiers(openings, list(_linked_openings(documents)), known)
    pairs = labelled_pairs(documents, modifiers)
    shuffled = random.Random(0).sample(openings, len(openings))
    pairs += _untyped(_without_first_word(_kinds(shuffled)), KINDS)
    pairs += _untyped(_without_first_word(_empty(shuffled, modifiers)), EMPTY)
    return Lesson(
        pair_features([pair.pair for pair in pairs], vectors).astype(np.float32),
        np.array([pair.same for pair in pairs], np.float32),
        np.array([pair.source for pair in pairs], int),
        modifiers,
    )


def _candidates(names: Sequence[Name], modifiers: Container[str]) -> list[Pair]:
    blocks = blocks_of(names, modifiers)
    pairs = {
        (a.key, b.key): (a, b) for block in blocks for a, b in candidate_pairs(block, modifiers)
    }
    return [pairs[keys] for keys in sorted(pairs)]


def _identities(documents: Sequence[Evidence]) -> dict[str, set[str]]:
    identities: dict[str, set[str]] = defaultdict(set)
    for key, kb_id in (pair for evidence in documents for pair in evidence.identities):
        identities[key].add(kb_id)
    return identities


def _from_links(
    documents: Sequence[Evidence], modifiers: Container[str]
) -> Iterator[tuple[Pair, bool]]:
    identities = _identities(documents)
    plain = collect_names(evidence.plain for evidence in documents)
    full = collect_names(evidence.concepts for evidence in documents)
    found = _candidates(plain, modifiers) + (_candidates(full, modifiers) if full != plain else [])
    # Few aliases happen to be another document's name too, so each is tried as if it were.
    by_key = {name.key: name for name in plain}
    for name in (name for name in full if name.aliases):
        for key in sorted(Profile(name).aliases.keys() & by_key.keys()):
            found += candidate_pairs([name, by_key[key]], modifiers)
    for a, b in {(a.name, b.name): (a, b) for a, b in found}.values():
        if (ours := identities[a.name.key]) and (theirs := identities[b.name.key]):
            yield (a, b), not ours.isdisjoint(theirs)


def _linked_openings(documents: Sequence[Evidence]) -> Iterator[Opening]:
    """Where a name and that name without its first word both have ids."""
    texts = [evidence for evidence in documents if not evidence.is_thesaurus]
    identities = _identities(texts)
    for name in collect_names(evidence.plain for evidence in texts):
        parts, ours = first_word(name.text), identities.get(name.key)
        if parts and ours and (theirs := identities.get(name_key(parts[1]))):
            yield Opening(*parts, ours.isdisjoint(theirs))


def _kinds(openings: list[Opening]) -> list[Opening]:
    """The hard negatives: one kind for each common first word, to set against its class."""
    kinds = {o.word: o for o in openings if o.is_part and " " in o.rest and is_word(o.word)}
    return list(kinds.values())[:_MOST_KINDS]


def _empty(openings: list[Opening], modifiers: frozenset[str]) -> Iterator[Opening]:
    """The modifiers where texts had them. Before a plural, a count or "other" is as empty."""
    picks = cycle(_PICKS)
    for opening in (o for o in openings if not o.is_part and o.word in modifiers):
        yield opening
        if is_plural(head := opening.rest.split()[-1]):
            yield from (Opening(next(picks), rest, False) for rest in (opening.rest, head))
            yield Opening(_PICKS[0], opening.rest, False)


def _without_first_word(openings: Iterable[Opening]) -> Iterator[tuple[Pair, bool]]:
    """As blocking would propose them, if it took that word for empty."""
    for word, rest, is_part in openings:
        block = [Name(name_key(text), text, "") for text in (f"{word} {rest}", rest)]
        yield from ((pair, not is_part) for pair in candidate_pairs(block, [word]))


def _from_clusters(evidence: Evidence, modifiers: Container[str]) -> Iterator[Labelled]:
    """The names are those without the clusters, whose aliases would give the answer away."""
    place = evidence.clustered
    names = [name for name in collect_names([evidence.plain]) if name.key in place]
    for a, b in _candidates(names, modifiers):
        yield Labelled((a, b), place[a.name.key] == place[b.name.key], CLUSTERS)


def _untyped(pairs: Iterable[tuple[Pair, bool]], source: int) -> Iterator[Labelled]:
    """These names have no types. Types that always agreed would teach that they do not matter."""
    rng = random.Random(0)
    for (a, b), same in pairs:
        if rng.random() < (0.15 if same else 0.4):
            b = copy(b)
            b.name = b.name._replace(label="other")
        yield Labelled((a, b), same, source)


def _from_abbreviations(
    glossaries: list[list[tuple[str, str]]], modifiers: Container[str]
) -> list[tuple[Pair, bool]]:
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
        for a, b in _candidates(list(names.values()), modifiers)
    ]
    for short, longs in meanings.items():
        for block in combinations(_with_alias(Counter(longs), short), 2):
            found += [((a, b), _word_for_word(a, b)) for a, b in candidate_pairs(block)]
    for (_, short), longs in fields.items():
        found += _undefined_uses(short, longs, rng)
    return found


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
