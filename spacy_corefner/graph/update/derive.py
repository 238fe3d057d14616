"""One document's concepts, with all that merging them across documents needs to know."""

import re
from collections import Counter
from typing import Any

from spacy.tokens import Doc

from ...concepts.abbreviations import find_definitions
from ...concepts.collapse import find_concepts
from ...concepts.keys import display_name, is_generic, name_key
from ...records.concepts import Concept
from ...text.plurals import singular_short_form
from .rules import Rules

_BEFORE_SENTENCE = re.compile(r"(?:\A|[.!?:]\s|\n\s*\n)\s*\Z")
_CAPITALISED = re.compile(r"[A-Z][a-z]+\b")
_PART = re.compile(r"[\w+&]+")


def derive_concepts(doc: Doc, coref: bool, rules: Rules) -> list[dict[str, Any]]:
    """The Doc's concepts, as the table `_waiting` holds them."""
    text = doc.text
    concepts = find_concepts(doc, coref)
    short_forms = _ShortForms(text if any(concept.aliases for concept in concepts) else "")
    if rules.apart:
        concepts = _parted(doc, concepts, rules, short_forms)
    rows = []
    for number, concept in enumerate(concepts, 1):
        key = name_key(concept.name)
        bounds = sorted((span.start_char, span.end_char) for span in concept.mentions)
        rows.append(
            {
                "number": number,
                "name": concept.name,
                "label": concept.label,
                "key": rules.key(concept.name),
                "generic": is_generic(concept.name),
                "case_unsure": _case_unsure(concept.name, [start for start, _ in bounds], text),
                "aliases": concept.aliases,
                "alias_keys": [name_key(alias) for alias in concept.aliases],
                "alias_reasons": [_reason(alias, key, short_forms) for alias in concept.aliases],
                "starts": [start for start, _ in bounds],
                "ends": [end for _, end in bounds],
                "texts": [text[start:end] for start, end in bounds],
            }
        )
    return rows


class _ShortForms:
    """Holds each name that is, or has in it, a short form that the text defines."""

    def __init__(self, text: str) -> None:
        self._defined = {
            singular_short_form(display_name(text[start:end]))
            for (start, end), _ in find_definitions(text)
        }

    def __contains__(self, name: str) -> bool:
        parts = (name, *name.split(), *_PART.findall(name))
        return not self._defined.isdisjoint(map(singular_short_form, parts))


def _reason(alias: str, key: str, short_forms: _ShortForms) -> str:
    if name_key(alias) == key:
        return "rule"
    return "abbreviation" if alias in short_forms else "coreference"


def _case_unsure(name: str, starts: list[int], text: str) -> bool:
    """Whether the name's capital is seen only at the start of sentences, and so shows nothing."""
    word = _CAPITALISED.match(name)
    starts = [start for start in starts if word and text.startswith(word[0], start)]
    return bool(starts) and all(
        _BEFORE_SENTENCE.search(text, max(0, start - 20), start) for start in starts
    )


def _parted(
    doc: Doc, concepts: list[Concept], rules: Rules, short_forms: _ShortForms
) -> list[Concept]:
    """An entity that a never-merge pair names goes to the concept of its own name.

    Left in a cluster of another name, it could meet its opposite there, in this document or any.
    """
    labels = {(entity.start, entity.end): entity.label_ for entity in doc.ents}
    found = {rules.key(c.name): Concept(c.name, c.label, [], []) for c in concepts}
    for concept in concepts:
        own = rules.key(concept.name)
        # A short form means what its document says, unless that is what the user forbade.
        leaving = {
            key
            for alias in concept.aliases
            if (key := rules.key(alias)) != own and key in rules.apart
            if own in rules.apart[key] or alias not in short_forms
        }
        found[own].aliases += [a for a in concept.aliases if rules.key(a) not in leaving]
        for span in concept.mentions:
            label, name = labels.get((span.start, span.end)), display_name(span.text)
            key = rules.key(name) if label and rules.key(name) in leaving else own
            found.setdefault(key, Concept(name, label or "", [], [])).mentions.append(span)
    for concept in found.values():
        votes = Counter(labels.get((span.start, span.end)) for span in concept.mentions)
        if not votes[concept.label]:
            concept.label = next((label for label in votes if label), concept.label)
    return [concept for concept in found.values() if concept.mentions]
