"""`coref_resolver`: span-ranking coreference, written to `doc.spans`."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model

from .. import extensions  # noqa: F401 - registers the `._` attributes
from ..errors import CorefnerError
from ..models.bridge import Job, shim_of
from ..models.encoder import DEFAULT_ENCODER
from ..models.linking import Chain, find_anaphors, join_distant, link
from ..models.resolver import CONTEXT, make_passages, partial_passages
from ..models.threads import within_share
from ..models.word_forms import gold_to_words
from ..nn.ranker import SINGLETON
from ..records.clusters import Bounds, read_clusters, write_clusters
from ..records.docs import MENTIONS, is_partial
from ..records.links import Link, write_links
from ..records.record import Offsets
from ..text.reading import Reading
from .head_pipe import HeadPipe
from .scorers import score_coref


class Prediction(NamedTuple):
    clusters: list[tuple[list[Bounds], float]]  # each one's mentions, and its confidence
    links: list[Link]


class CorefResolver(HeadPipe):
    factory = "coref_resolver"

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "coref_resolver",
        *,
        pretrained: str = "general",
        threshold: float = 0.4,
        scorer: Callable | None = score_coref,
    ) -> None:
        if not 0 <= threshold <= 1:
            raise CorefnerError(f"{name}: threshold must be from 0 to 1, not {threshold}")
        super().__init__(vocab, model, name, pretrained, scorer)
        self.threshold = threshold

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        start_from: str | None = None,
        feature_cache: str | None = None,
    ) -> None:
        weights = self.read_source(start_from)[1] if start_from else None
        self.build_head(get_examples, nlp, feature_cache)
        if weights:
            shim = shim_of(self.model)
            shim.load(shim.cfg, weights)

    @within_share()
    def predict(self, docs: Iterable[Doc]) -> list[Prediction]:
        self.ensure_weights()
        readings = self.read(docs)
        longest = self.model.attrs["longest_mention"]
        results = self.model.predict([Job(r.doc, make_passages(r, longest)) for r in readings])
        predictions = []
        for reading, passages in zip(readings, results, strict=True):
            anaphors = (anaphor for links in passages for anaphor in find_anaphors(links))
            chains = self._with_distant_names(reading, link(reading, anaphors, self.threshold))
            predictions.append(_in_tokens(reading, chains))
        return predictions

    def _with_distant_names(self, reading: Reading, chains: list[Chain]) -> list[Chain]:
        if len(reading.words) <= CONTEXT:
            return chains
        from ..coref.matcher import match_names

        names = (reading.to_words(group) for group in match_names(reading))
        return join_distant(reading, chains, names, CONTEXT, self.threshold)

    def set_annotations(self, docs: Iterable[Doc], scores: list[Prediction]) -> None:
        for doc, (clusters, links) in zip(docs, scores, strict=True):
            write_clusters(doc, [spans for spans, _ in clusters], [score for _, score in clusters])
            write_links(doc, links)

    def training_job(self, example: Example, reading: Reading) -> Job:
        """Entities, and the spans in `doc.spans["mentions"]`, teach it what a mention is."""
        reference = example.reference
        others = [(s.start, s.end) for s in (*reference.ents, *reference.spans.get(MENTIONS, ()))]
        to_words = gold_to_words(example, reading)
        gold = dict.fromkeys(to_words(others), SINGLETON)
        for number, cluster in enumerate(read_clusters(reference), 1):
            gold.update(dict.fromkeys(to_words(cluster), number))
        longest = self.model.attrs["longest_mention"]
        make = partial_passages if is_partial(reference) else make_passages
        return Job(reading.doc, make(reading, longest, gold))


def _in_tokens(reading: Reading, chains: list[Chain]) -> Prediction:
    clusters, links = [], []
    for chain in chains:
        tokens = {span: reading.to_tokens(*span) for span in chain.spans}
        clusters.append((sorted(tokens.values()), chain.confidence))
        offsets = {span: _offsets(reading.doc, *bounds) for span, bounds in tokens.items()}
        links += [
            Link(offsets[span], [(offsets[other], round(p, 4)) for other, p in options])
            for span, options in chain.links.items()
        ]
    return Prediction(sorted(clusters), sorted(links))


def _offsets(doc: Doc, start: int, end: int) -> Offsets:
    span = doc[start:end]
    return span.start_char, span.end_char


@Language.factory(
    "coref_resolver",
    assigns=["doc.spans"],
    default_config={
        "model": {"@architectures": "spacy_corefner.SpanRanker.v1", "encoder": DEFAULT_ENCODER},
        "pretrained": "general",
        "threshold": 0.4,
        "scorer": {"@scorers": "spacy_corefner.coref_scorer.v1"},
    },
    default_score_weights={"coref_f": 1.0, "coref_p": 0.0, "coref_r": 0.0},
)
def make_coref_resolver(
    nlp: Language,
    name: str,
    model: Model,
    pretrained: str,
    threshold: float,
    scorer: Callable | None,
) -> CorefResolver:
    return CorefResolver(
        nlp.vocab, model, name, pretrained=pretrained, threshold=threshold, scorer=scorer
    )
