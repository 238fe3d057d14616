"""One document's concepts, with all that merging them across documents needs to know."""

import re
from collections import Counter
from typing import Any

from spacy.tokens import Doc

from ...concepts.collapse import collapse
from ...concepts.identity import Found, Identity
from ...concepts.keys import display_name, is_generic, name_key
from ...concepts.proper import read_proper
from ...records.concepts import Concept
from ..store.settings import Settings
from .rules import Rules

_BEFORE_SENTENCE = re.compile(r"(?:\A|[.!?:]\s|\n\s*\n)\s*\Z")
_CAPITALISED = re.compile(r"[A-Z][a-z]+\b")


def derive_concepts(doc: Doc, settings: Settings, rules: Rules) -> list[dict[str, Any]]:
    """The Doc's concepts, as the table `_waiting` holds them."""
    text = doc.text
    found = collapse(doc, settings.coref == "yes", settings.ignore_labels.split(","))
    if rules.apart:
        found = _parted(doc, found, rules)
    rows = []
    for number, (identity, concept, reasons) in enumerate(found, 1):
        bounds = sorted((span.start_char, span.end_char) for span in concept.mentions)
        rows.append(
            {
                "number": number,
                "name": concept.name,
                "label": concept.label,
                "key": identity.stored,
                "generic": not identity.proper.kind and is_generic(concept.name),
                "case_unsure": _case_unsure(concept.name, [start for start, _ in bounds], text),
                "aliases": concept.aliases,
                "alias_keys": [name_key(alias) for alias in concept.aliases],
                "alias_reasons": [reasons[alias] for alias in concept.aliases],
                "starts": [start for start, _ in bounds],
                "ends": [end for _, end in bounds],
                "texts": [text[start:end] for start, end in bounds],
            }
        )
    return rows


def _case_unsure(name: str, starts: list[int], text: str) -> bool:
    """Whether the name's capital is seen only at the start of sentences, and so shows nothing."""
    word = _CAPITALISED.match(name)
    starts = [start for start in starts if word and text.startswith(word[0], start)]
    return bool(starts) and all(
        _BEFORE_SENTENCE.search(text, max(0, start - 20), start) for start in starts
    )


def _parted(doc: Doc, concepts: list[Found], rules: Rules) -> list[Found]:
    """An entity that a never-merge pair names goes to the concept of its own name.

    Left in a cluster of another name, it could meet its opposite there, in this document or any.
    """
    labels = {(entity.start, entity.end): entity.label_ for entity in doc.ents}
    found: dict[Identity, Found] = {}

    def home(identity: Identity, name: str, label: str) -> Found:
        identity = identity._replace(spelling=Identity.of(rules.key(name)).spelling)
        return found.setdefault(identity, Found(identity, Concept(name, label, [], []), {}))

    homes = [home(identity, concept.name, concept.label) for identity, concept, _ in concepts]
    for kept, (_, concept, reasons) in zip(homes, concepts, strict=True):
        own = rules.key(concept.name)
        # A short form means what its document says, unless that is what the user forbade.
        leaving = {
            key
            for alias, reason in reasons.items()
            if (key := rules.key(alias)) != own and key in rules.apart
            if own in rules.apart[key] or reason != "abbreviation"
        }
        kept.concept.aliases += [a for a in concept.aliases if rules.key(a) not in leaving]
        kept.reasons.update(reasons)
        for span in concept.mentions:
            label, name = labels.get((span.start, span.end)), display_name(span.text)
            if label and rules.key(name) in leaving:
                identity = Identity(name_key(name), proper=read_proper(name, label))
                home(identity, name, label).concept.mentions.append(span)
            else:
                kept.concept.mentions.append(span)
    for _, concept, _ in found.values():
        votes = Counter(labels.get((span.start, span.end)) for span in concept.mentions)
        if not votes[concept.label]:
            concept.label = next((label for label in votes if label), concept.label)
    return [each for each in found.values() if each.concept.mentions]
