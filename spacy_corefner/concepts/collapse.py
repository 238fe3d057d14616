"""The concepts of one Doc, by the rule of Brack et al. (2021, section 3.3)."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import combinations
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..records.clusters import Bounds, read_clusters
from ..records.concepts import Concept
from ..records.docs import kb_id_of
from ..text.capitals import Capitals
from ..text.heads import is_content
from ..text.lexicon import DEMONSTRATIVES, POSSESSIVES
from ..text.phrases import Phrase
from ..text.plurals import singular_short_form
from ..text.reading import Reading
from ..text.wordlists import CLASSIFIERS, INDEFINITE_PRONOUNS, NUMBERS
from ..text.words import is_bare_formula
from .defined import defined_terms, uses_of
from .formulas import formulas
from .glossary import Glossary
from .identity import Found, Identity
from .keys import display_name, is_generic, is_participle, name_key
from .proper import PERSON, abridges, contradict, read_proper, without_titles
from .votes import commonest

_NUMBER = re.compile(r"[-+−~≈<>±]?\s*\d[\d\s.,]*(?:[-–±]\s*\d[\d\s.,]*)?%?")
_NO_NAMES = NUMBERS | INDEFINITE_PRONOUNS
_POINTERS = DEMONSTRATIVES | POSSESSIVES | {"such"}


class _Name(NamedTuple):
    """What one entity would call its concept."""

    text: str  # with the Doc's short forms spelt out
    identity: Identity
    spellings: list[str]  # as written
    defined: bool  # it has a short form in the Doc
    rank: tuple[bool, ...]

    @property
    def key(self) -> str:
        return self.identity.key


class _Group(NamedTuple):
    entities: list[int]  # places in doc.ents
    others: list[Bounds]  # mentions that are no entity, such as pronouns


def find_concepts(doc: Doc, use_clusters: bool = True) -> list[Concept]:
    return [found.concept for found in collapse(doc, use_clusters)]


def collapse(
    doc: Doc, use_clusters: bool = True, ignore_labels: Collection[str] = (), use_ids: bool = True
) -> list[Found]:
    """Join the entities that share a cluster, then the groups whose names have one identity.

    Concepts, and the mentions of each, are in text order. The Doc is not changed.
    """
    entities = [entity for entity in doc.ents if entity.label_ not in ignore_labels]
    if not entities:
        return []
    reading = Reading(doc)
    capitals = Capitals(reading)
    glossary = Glossary(doc, capitals)
    written = [_written(entity, capitals) for entity in entities]
    glossary.infer([name for name in written if name])
    names = {
        i: _name(entity, name, glossary, kb_id_of(entity) if use_ids else "")
        for i, (entity, name) in enumerate(zip(entities, written, strict=True))
        if name
    }
    terms = _apply_terms(doc, entities, names)
    merged: dict[Identity, _Group] = defaultdict(lambda: _Group([], []))
    for group in _groups(reading, entities, read_clusters(doc) if use_clusters else []):
        if homes := _homes({i: names[i] for i in group.entities if i in names}):
            places = sorted(homes)
            starts = [entities[i].start for i in places]
            for i in group.entities:
                merged[homes.get(i) or homes[places[0]]].entities.append(i)
            # Where a cluster comes apart, a pronoun stays with the entity before it.
            for bounds in (bounds for bounds in group.others if bounds not in terms):
                before = places[max(bisect(starts, bounds[0]) - 1, 0)]
                merged[homes[before]].others.append(bounds)
    home_of = {i: identity for identity, group in merged.items() for i in group.entities}
    for bounds, party in terms.items():
        merged[home_of[party]].others.append(bounds)
    found = (_found(identity, group, entities, names) for identity, group in merged.items())
    return sorted(found, key=lambda each: (each.concept.mentions[0].start, each.concept.name))


def _found(
    identity: Identity, group: _Group, entities: list[Span], names: dict[int, _Name]
) -> Found:
    places = sorted(group.entities)
    named = [names[i] for i in places if i in names]
    text = commonest([name.text for name in named if name.identity == identity])
    reasons: dict[str, str] = {}
    for name in named:
        for spelling in (name.text, *name.spellings):
            if spelling != text and reasons.get(spelling, "coreference") == "coreference":
                reasons[spelling] = _reason(spelling, name, identity)
    reasons = {s: why for s, why in reasons.items() if why == "abbreviation" or not is_generic(s)}
    bounds = {(entities[i].start, entities[i].end) for i in places}.union(group.others)
    concept = Concept(
        name=text,
        label=commonest([entities[i].label_ for i in places]),
        mentions=[entities[0].doc[start:end] for start, end in sorted(bounds)],
        aliases=list(reasons),
    )
    return Found(identity, concept, reasons)


def _reason(spelling: str, name: _Name, identity: Identity) -> str:
    if name_key(spelling) == identity.key:
        return "rule"
    if name.key == identity.key and name.defined:
        return "abbreviation"
    if identity.proper.kind and name.identity.proper.kind:
        return "name" if abridges(name.identity.proper, identity.proper) else "coreference"
    return "abbreviation" if name.key == identity.key else "coreference"


def _apply_terms(doc: Doc, entities: list[Span], names: dict[int, _Name]) -> dict[Bounds, int]:
    """Give a contract's defined terms their parties' names. Returns the uses that are no entity."""
    parties = {term: i for term, i in defined_terms(doc.text, entities) if i in names}
    for term, party in parties.items():
        name = names[party]
        names[party] = name = name._replace(spellings=[*name.spellings, term], defined=True)
        for i in [i for i, own in names.items() if own.text in (term, term.upper())]:
            names[i] = name._replace(spellings=[term])
    return {use: i for term, i in parties.items() for use in _untagged(term, doc)}


def _untagged(term: str, doc: Doc) -> Iterator[Bounds]:
    for start, end in uses_of(term, doc.text):
        if (span := doc.char_span(start, end)) and not any(token.ent_type for token in span):
            yield span.start, span.end


def _homes(names: dict[int, _Name]) -> dict[int, Identity]:
    """The concept of each entity of a cluster. It is the best name's, unless the names forbid."""
    if len(identities := {name.identity for name in names.values()}) > 1:
        ids = {identity.kb_id for identity in identities} - {""}
        propers = {each.proper for each in identities if not each.kb_id or len(ids) > 1}
        if len(ids) > 1 or any(contradict(*pair) for pair in combinations(propers, 2)):
            return {i: name.identity for i, name in names.items()}
    best = max(names.values(), key=lambda name: (name.rank, len(name.text)), default=None)
    return {
        i: (name if _is_another(best, name) else best).identity for i, name in names.items() if best
    }


def _is_another(best: _Name, name: _Name) -> bool:
    """Whatever a resolver says, terms that the text defines with two short forms are two."""
    if best.identity == name.identity or name.identity.kb_id:
        return False
    if best.identity.proper.kind and name.identity.proper.kind:
        if contradict(best.identity.proper, name.identity.proper):
            return True
    elif _has_other_formula(best, name):
        return True
    if not best.defined or best.key == name.key:
        return False
    ours, theirs = (set(map(singular_short_form, each.spellings)) for each in (best, name))
    return (name.defined and ours.isdisjoint(theirs)) or _only_modifies(best, name)


def _has_other_formula(best: _Name, name: _Name) -> bool:
    """FePtB is not FePt, nor are "FePt particles" just "particles". "CO2" may be "the gas"."""
    ours, theirs = formulas(best.text), formulas(name.text)
    return bool(theirs - ours) and (bool(ours) or name.key.endswith(f" {best.key}"))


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
        outside = i < 0 or mention.head >= entities[i].end
        if outside:
            i += 1  # the first entity after its head word
        if i == len(entities) or entities[i].start >= mention.end:
            continue
        own = Phrase(reading, entities[i].start, entities[i].end)
        if mention.introduces(own) if outside else mention.names(own):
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


def _name(entity: Span, written: str, glossary: Glossary, kb_id: str) -> _Name:
    text, short_forms = glossary.spell_out(written, entity.start_char)
    proper = read_proper(text, entity.label_, _word_before(entity))
    if proper.kind == PERSON:
        text = without_titles(text)
    first, *rest = entity.text.lower().split()
    # "this alloy" and "the planet" point to something that the text names better elsewhere.
    points = bool(rest) and (first in _POINTERS or (first == "the" and " " not in text))
    rank = (
        bool(kb_id),
        bool(proper.kind),
        bool(proper.kind) and not proper.is_short,
        not is_generic(text),
        bool(short_forms),
        not is_participle(text.lower()),
        not (points and text.islower()),
    )
    identity = Identity(name_key(text), "", proper, kb_id)
    return _Name(text, identity, short_forms or [written], bool(short_forms), rank)


def _word_before(entity: Span) -> str:
    before = [token.text for token in entity.doc[max(entity.start - 2, 0) : entity.start]]
    return next((word for word in reversed(before) if word != "."), "") if entity.start else ""


def _can_name(entity: Span, raw: str, capitals: Capitals) -> bool:
    """Formulas, numbers and pronouns name nothing."""
    if _NUMBER.fullmatch(raw.strip()) or is_bare_formula(raw):
        return False
    if len(raw) == 2 and raw.istitle() and raw not in ("It", "We"):  # He, As, In
        return is_content(raw) or not capitals.opens_sentence(entity[0])
    return any(is_content(word) and word.lower() not in _NO_NAMES for word in raw.split())
