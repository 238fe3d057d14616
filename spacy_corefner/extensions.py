"""The `._` attributes, registered on import."""

from typing import TYPE_CHECKING

from spacy.tokens import Doc, Span, Token

from .records.concepts import get_concepts, set_concepts
from .records.doc_json import get_plain, set_plain

if TYPE_CHECKING:
    from .coref.lookup import Cluster


def get_cluster(place: Span | Token) -> "Cluster | None":
    # Every Language() imports this module, and few need that one.
    from .coref.lookup import find_cluster

    return find_cluster(place)


# Merely being installed must not take a name from a package that registered it first.
if not Span.has_extension("ner_score"):
    Span.set_extension("ner_score", default=None)
if not Doc.has_extension("concepts"):
    Doc.set_extension("concepts", getter=get_concepts, setter=set_concepts)
if not Doc.has_extension("corefner"):
    Doc.set_extension("corefner", getter=get_plain, setter=set_plain)
if not Span.has_extension("coref_cluster"):
    Span.set_extension("coref_cluster", getter=get_cluster)
if not Token.has_extension("coref_cluster"):
    Token.set_extension("coref_cluster", getter=get_cluster)
