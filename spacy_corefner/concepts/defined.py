"""The terms that a contract defines: `Helix Analytics, Inc., a Delaware firm ("Provider")`."""

import re
from bisect import bisect
from collections.abc import Iterator

from spacy.tokens import Span

from .proper import LEGAL_FORMS

_LEAD = r"(?:(?i:hereinafter|hereafter|herein|referred\s+to|called|known|as|the|this|an?)[\s,]+)*"
_QUOTED = r"[\"“‘']([A-Z][\w&.-]*(?:\s[\w&.-]+){0,4}?)[,.]?[\"”’']"
# Without quotes it takes a "hereinafter" to tell a term from an aside: "Delft (the Netherlands)".
_UNQUOTED = rf"(?i:here(?:in)?after)[\s,]+{_LEAD}([A-Z][\w&-]*(?:\s[A-Z][\w&-]*){{0,4}})"
_DEFINITION = re.compile(
    rf"\((?:{_LEAD}{_QUOTED}(?:,?\s+or\s+{_LEAD}{_QUOTED})?|{_UNQUOTED})(?:\s*\)|,?\s+(?:or|and)\b)"
)
_LEGAL_FORM = rf"(?:,?\s+(?:&\s+)?(?i:{'|'.join(LEGAL_FORMS)})\b\.?)*\.?"
_NEXT_TO = re.compile(rf"{_LEGAL_FORM},?\s*")
_DESCRIBED = re.compile(
    rf"{_LEGAL_FORM}(?:,\s+(?:an?|of|with|whose|having)|,?\s+(?:\w+ed|residing)\s+(?:at|in|under)"
    r"|\s+of(?=\s+\d))"
    r"\s(?:(?!\b(?:between|with\s+the)\b)[^();])*"
)
_SENTENCE_END = re.compile(r"[a-z]{5}\.\s+[A-Z]|\n\s*\n")
_REACH = 250  # characters from a name to its definition


def defined_terms(text: str, entities: list[Span]) -> Iterator[tuple[str, int]]:
    """Each term, and the place among the entities of the one that it is defined as."""
    ends = [entity.end_char for entity in entities]
    for found in _DEFINITION.finditer(text):
        near = range(bisect(ends, found.start() - _REACH), bisect(ends, found.start()))
        # The first that fits is the party; later ones are in its description, as its address is.
        for i in near:
            gap = text[ends[i] : found.start()]
            described = _DESCRIBED.fullmatch(gap) and not _SENTENCE_END.search(gap)
            if described or _NEXT_TO.fullmatch(gap):
                yield from ((" ".join(term.split()), i) for term in found.groups() if term)
                break


def uses_of(term: str, text: str) -> Iterator[tuple[int, int]]:
    """Not within a longer capitalised name, such as "Provider Materials". Also in capitals."""
    spelt = "|".join(r"\s+".join(map(re.escape, each.split())) for each in (term, term.upper()))
    for found in re.finditer(rf"(?<![\w-])(?:{spelt})(?![\w-]| [A-Z][a-z])", text):
        yield found.span()
