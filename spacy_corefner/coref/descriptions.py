"""The mentions that only point at a thing: "the company", "this new method"."""

from ..text.lexicon import DEMONSTRATIVES
from ..text.tags import ADJECTIVES, NOUNS
from ..text.wordlists import words
from .best_names import Candidate, Naming

_LONGEST = 4  # words
_EQUALS = words("is are was were be been became become remains as 's")


def find_descriptions(naming: Naming, number: int) -> list[Candidate]:
    """None that says what a name is, as in "Ana, the chemist" and "Ana is the chemist"."""
    doc = naming.doc
    edges = {edge for mention in naming.clusters[number] for edge in mention}
    return [
        found
        for found in naming.every_name(number)
        if found.core[0].text.lower() in DEMONSTRATIVES | {"the"}
        and not found.is_proper
        and 1 < len(found.core) <= _LONGEST
        and all(piece.tag in NOUNS | ADJECTIVES for piece in found.core[1:])
        and doc[found.bounds[1] : found.mention[1]].text in ("", "'s", "’s")
        and edges.isdisjoint((found.mention[0] - 1, found.mention[1] + 1))
        and doc[max(found.bounds[0] - 1, 0)].lower_ not in _EQUALS
    ]
