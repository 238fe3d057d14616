"""The `._` attributes, registered on import. A Doc holds only plain data; getters build objects."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from spacy.tokens import Doc, Span, Token

from ..errors import CorefnerError
from .spans import covering

if TYPE_CHECKING:
    from .lookup import Cluster

_KEY = "corefner_concepts"
_VERSION = 1


@dataclass
class Concept:
    """One thing that a Doc speaks of. `aliases` are its other names there."""

    name: str
    label: str
    mentions: list[Span]
    aliases: list[str]


def set_concepts(doc: Doc, concepts: Iterable[Concept]) -> None:
    """Store character offsets, which stay right when tokens are merged or split later."""
    rows = [
        [c.name, c.label, [[m.start_char, m.end_char] for m in c.mentions], list(c.aliases)]
        for c in concepts
    ]
    doc.user_data[_KEY] = {"version": _VERSION, "length": _length(doc), "concepts": rows}


def get_concepts(doc: Doc) -> list[Concept]:
    stored = doc.user_data.get(_KEY)
    if stored is None:
        return []
    if stored["version"] != _VERSION:
        raise CorefnerError(
            f"doc._.concepts: stored in format {stored['version']}, and this release reads "
            f"format {_VERSION}; upgrade spacy-corefner"
        )
    if stored["length"] != _length(doc):  # Span.as_doc copied them from a longer text
        return []
    return [
        Concept(name, label, [covering(doc, offsets) for offsets in mentions], list(aliases))
        for name, label, mentions, aliases in stored["concepts"]
    ]


def get_cluster(place: Span | Token) -> "Cluster | None":
    from .lookup import find_cluster  # every Language() imports this module, and few need that one

    return find_cluster(place)


def _length(doc: Doc) -> int:
    return doc[-1].idx + len(doc[-1]) if len(doc) else 0


# Merely being installed must not take a name from a package that registered it first.
if not Span.has_extension("ner_score"):
    Span.set_extension("ner_score", default=None)
if not Doc.has_extension("concepts"):
    Doc.set_extension("concepts", getter=get_concepts, setter=set_concepts)
if not Span.has_extension("coref_cluster"):
    Span.set_extension("coref_cluster", getter=get_cluster)
if not Token.has_extension("coref_cluster"):
    Token.set_extension("coref_cluster", getter=get_cluster)
