"""The reading of a Doc that may have nothing but tokens and clusters."""

from spacy.tokens import Doc

from ..records.clusters import Bounds
from ..text.lexicon import ARTICLES, PRONOUNS
from ..text.reading import Reading


def read_for_names(doc: Doc, clusters: list[list[Bounds]]) -> Reading:
    """The grammar model reads a Doc without tags only if a mention is more than a bare name or a
    pronoun whose form says all."""
    reading = Reading(doc)
    if reading.has_grammar or all(_is_plain(doc, cluster) for cluster in clusters):
        return reading
    from ..models.grammar import read_aside

    return read_aside(doc)


def _is_plain(doc: Doc, cluster: list[Bounds]) -> bool:
    person = any(doc[start].lower_ in ("he", "she", "him", "his") for start, _ in cluster)
    for start, end in cluster:
        first, after = doc[start], doc[end : end + 1].text
        if end - start == 1 and first.lower_ in PRONOUNS:
            plain = not after.startswith(("'", "’")) and (first.lower_ != "her" or after in ".!?")
        elif first.lower_ in ARTICLES:
            plain = end - start == 2
        else:
            plain = person and end - start < 3 and all(t.is_title for t in doc[start:end])
        if not plain:
            return False
    return True
