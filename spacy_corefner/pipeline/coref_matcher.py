"""The `coref_matcher` component: clusters from repeated names, short forms and acronyms."""

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from .. import extensions  # noqa: F401  (registers `._.coref_cluster`)
from ..records.clusters import write_clusters
from ..text.reading import Reading


class CorefMatcher(Pipe):
    """It has no weights, resolves no pronouns, and replaces any clusters that the Doc has."""

    def __init__(self, name: str = "coref_matcher") -> None:
        self.name = name

    def __call__(self, doc: Doc) -> Doc:
        from ..coref.matcher import match_names  # kept off the path of every Language()

        write_clusters(doc, match_names(Reading(doc)))
        return doc


@Language.factory("coref_matcher", assigns=["doc.spans"])
def make_coref_matcher(nlp: Language, name: str) -> CorefMatcher:
    return CorefMatcher(name)
