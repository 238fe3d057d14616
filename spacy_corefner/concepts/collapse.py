"""The concepts of one Doc, by the rule of Brack et al. (2021, section 3.3)."""

import re
from bisect import bisect
from collections import defaultdict
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..records.clusters import Bounds, read_clusters
from ..records.concepts import Concept
from ..text.capitals import Capitals
from ..text.heads import is_content
from ..text.lexicon import DEMONSTRATIVES, POSSESSIVES
from ..text.phrases import Phrase
from ..text.plurals import singular_short_form
from ..text.reading import Reading
from ..text.wordlists import CLASSIFIERS, INDEFINITE_PRONOUNS, NUMBERS
from ..text.words import is_bare_formula
from .glossary import Glossary
from .keys import display_name, is_generic, name_key
from .votes import commonest

_NUMBER = re.compile(r"[-+−~≈<>±]?\s*\d[\d\s.,]*(?:[-–±]\s*\d[\d\s.,]*)?%?")
_NO_NAMES = NUMBERS | INDEFINITE_PRONOUNS
_POINTERS = DEMONSTRATIVES | POSSESSIVES | {"such"}


class _Name(NamedTuple):
    """What one entity would call its concept."""

    text: str  # with the Doc's short forms spelt out
    key: str
    spellings: list[str]  # as written
    defined: bool  # it has a short form in the Doc
    rank: tuple[bool, bool, bool, int]


class _Group(NamedTuple):
    entities: list[int]  # places in doc.ents
    others: list[Bounds]  # mentions that are no entity, such as pronouns


def find_concepts(doc: Doc, use_clusters: bool = True) -> list[Concept]:
    """Join the entities that share a cluster, then the groups whose names have the same key.

    Concepts, and the mentions of each, are in text order. The Doc is not changed.
    """
    entities = list(doc.ents)
    if not entities:
        return []
    reading = Reading(doc)
    capitals = Capitals(reading)
    glossary = Glossary(doc, capitals)
    written = [_written(entity, capitals) for entity in entities]
    glossary.infer([name for name in written if name])
    names = [
        _name(entity, name, glossary) if name else None
        for entity, name in zip(entities, written, strict=True)
    ]
    merged: dict[str, _Group] = defaultdict(lambda: _Group([], []))
    for group in _groups(reading, entities, read_clusters(doc) if use_clusters else []):
        if named := [name for i in group.entities if (name := names[i])]:
            best = max(named, key=lambda name: name.rank)
            for i in group.entities:
                own = name if (name := names[i]) and _is_another(best, name) else best
                merged[own.key].entities.append(i)
            merged[best.key].others.extend(group.others)
    concepts = []
    for key, group in merged.items():
        places = sorted(group.entities)
        named = [name for i in places if (name := names[i])]
        text = commonest([name.text for name in named if name.key == key])
        spellings = dict.fromkeys(s for name in named for s in [name.text, *name.spellings])
        bounds = {(entities[i].start, entities[i].end) for i in places}.union(group.others)
        concepts.append(
            Concept(
                name=text,
                label=commonest([entities[i].label_ for i in places]),
                mentions=[doc[start:end] for start, end in sorted(bounds)],
                aliases=[s for s in spellings if s != text and not is_generic(s)],
            )
        )
    return sorted(concepts, key=lambda concept: (concept.mentions[0].start, concept.name))


def _is_another(best: _Name, name: _Name) -> bool:
    """Whatever a resolver says, terms that the text defines with two short forms are two."""
    if not best.defined or best.key == name.key:
        return False
    ours, theirs = (set(map(singular_short_form, each.spellings)) for each in (best, name))
    return (name.defined and ours.isdisjoint(theirs)) or _only_modifies(best, name)


def _only_modifies(term: _Name, name: _Name) -> bool:
    """Whether the name is to a defined term as "black hole growth" is to "black hole".

    A resolver readily links "BH" to the whole of "the black hole (BH) growth".
    """
    after = f" {name.key}".partition(f" {term.key} ")[2].split()
    if not (term.defined and after and (word := after[0]).isalpha()):
        return False
    repeats = word in term.key.split()  # "GEO orbit"
    return is_content(word) and not (word.endswith("ed") or word in CLASSIFIERS or repeats)


def _groups(reading: Reading, entities: list[Span], clusters: list[list[Bounds]]) -> list[_Group]:
    """Each cluster with its entities, then each other entity alone.

    An entity goes to the one mention that fits it best, so it never chains two clusters together.
    """
    starts = [entity.start for entity in entities]
    exact = {(entity.start, entity.end): i for i, entity in enumerate(entities)}
    best: dict[int, tuple[int, Bounds]] = {}
    for bounds in (bounds for cluster in clusters for bounds in cluster):
        if bounds in exact:
            best[exact[bounds]] = (0, bounds)
            continue
        mention = Phrase(reading, *bounds)
        i = bisect(starts, mention.head) - 1
        if i < 0 or mention.head >= entities[i].end:
            continue
        if mention.names(own := Phrase(reading, entities[i].start, entities[i].end)):
            fit = (mention.distance(own), bounds)
            best[i] = min(fit, best.get(i, fit))
    entity_of = {bounds: i for i, (_, bounds) in best.items()}
    groups = [
        _Group(
            [entity_of[bounds] for bounds in cluster if bounds in entity_of],
            [bounds for bounds in cluster if bounds not in entity_of],
        )
        for cluster in clusters
    ]
    return groups + [_Group([i], []) for i in range(len(entities)) if i not in best]


def _written(entity: Span, capitals: Capitals) -> str | None:
    raw = entity.text
    return capitals.name(entity, display_name(raw)) if _can_name(entity, raw, capitals) else None


def _name(entity: Span, written: str, glossary: Glossary) -> _Name:
    text, short_forms = glossary.spell_out(written, entity.start_char)
    first, *rest = entity.text.lower().split()
    # "this alloy" and "the planet" point to something that the text names better elsewhere.
    points = bool(rest) and (first in _POINTERS or (first == "the" and " " not in text))
    rank = (not is_generic(text), bool(short_forms), not (points and text.islower()), len(text))
    return _Name(text, name_key(text), short_forms or [written], bool(short_forms), rank)


def _can_name(entity: Span, raw: str, capitals: Capitals) -> bool:
    """Formulas, numbers and pronouns name nothing."""
    if _NUMBER.fullmatch(raw.strip()) or is_bare_formula(raw):
        return False
    if len(raw) == 2 and raw.istitle() and raw not in ("It", "We"):  # He, As, In
        return is_content(raw) or not capitals.opens_sentence(entity[0])
    return any(is_content(word) and word.lower() not in _NO_NAMES for word in raw.split())
