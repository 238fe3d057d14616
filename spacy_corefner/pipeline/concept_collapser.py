"""The `concept_collapser` component: entities and clusters become `doc._.concepts`."""

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..concepts.extensions import set_concepts


class ConceptCollapser(Pipe):
    """Brack et al.'s rule within one Doc. It has no weights."""

    def __init__(self, name: str = "concept_collapser", *, use_clusters: bool = True) -> None:
        self.name = name
        self.use_clusters = use_clusters

    def __call__(self, doc: Doc) -> Doc:
        from ..concepts.collapse import find_concepts  # kept off the path of every Language()

        set_concepts(doc, find_concepts(doc, self.use_clusters))
        return doc


@Language.factory(
    "concept_collapser",
    default_config={"use_clusters": True},
    requires=["doc.ents"],
    assigns=["doc._.concepts"],
)
def make_concept_collapser(nlp: Language, name: str, use_clusters: bool) -> ConceptCollapser:
    return ConceptCollapser(name, use_clusters=use_clusters)
