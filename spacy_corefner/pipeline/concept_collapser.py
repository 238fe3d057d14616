"""The `concept_collapser` component: entities and clusters become `doc._.concepts`.

Every `Language()` imports this module, so the concepts' code is imported where it is used.
"""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.util import registry
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from .. import extensions  # noqa: F401 - registers the `._` attributes
from ..bundled import BUNDLED, check_bundled
from ..errors import CorefnerError
from ..merging.network import probability
from ..models.name_scorer import get_weights, read_piece_vectors
from ..records.concepts import Concept, set_concepts
from .resuming import trained_pipe

if TYPE_CHECKING:
    from ..merging.merger import Merger
    from ..merging.supervision import Lesson
    from ..merging.word_vectors import WordVectors

_THRESHOLD = 0.7


class ConceptCollapser(TrainablePipe):
    """Brack et al.'s rule within one Doc, then a model of which names mean the same.

    It uses its bundled weights unless it has been initialised or loaded.
    """

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "concept_collapser",
        *,
        pretrained: str = "general",
        merge: str = "learned",
        use_clusters: bool = True,
        threshold: float = _THRESHOLD,
        ignore_labels: Iterable[str] = (),
        scorer: Callable | None = None,
    ) -> None:
        check_bundled(pretrained, f"{name}: pretrained")
        if merge not in ("learned", "rule"):
            raise CorefnerError(f"{name}: merge is learned or rule, not {merge!r}")
        if not 0.5 <= threshold <= 1:
            raise CorefnerError(f"{name}: threshold is from 0.5 to 1, not {threshold}")
        self.vocab, self.model, self.name, self.scorer = vocab, model, name, scorer
        self.pretrained, self.merge = pretrained, merge
        self.use_clusters, self.threshold = use_clusters, threshold
        self.ignore_labels = frozenset(ignore_labels)
        self.cfg: dict[str, Any] = {}
        self._vectors: WordVectors | None = None
        self._modifiers: frozenset[str] = frozenset()
        # The last batch's Docs and their pairs: every step of a training may have the same batch.
        self._batch: tuple[list[Doc], Lesson] | None = None

    @property
    def merger(self) -> "Merger":
        """The model as it is now, for merging across documents."""
        from ..merging.merger import Merger

        vectors = self._ensure_weights()
        weights = {k: v.astype("float16") for k, v in get_weights(self.model).items()}
        return Merger(vectors, weights, self.threshold, self._modifiers)

    def predict(self, docs: Iterable[Doc]) -> list[list[Concept]]:
        from ..concepts.collapse import collapse
        from ..merging.within_doc import join_concepts

        merger = None if self.merge == "rule" else self.merger
        found = (collapse(doc, self.use_clusters, self.ignore_labels) for doc in docs)
        return [join_concepts(concepts, merger) for concepts in found]

    def set_annotations(self, docs: Iterable[Doc], found: list[list[Concept]]) -> None:
        for doc, concepts in zip(docs, found, strict=True):
            set_concepts(doc, concepts)

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Any:
        return super().pipe(stream, batch_size=1)  # a batch would only hold Docs back

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        start_from: str | None = None,
        encoder: str = "FacebookAI/roberta-base",
    ) -> None:
        """A fresh model takes its word vectors from `encoder`, and merges nothing until trained."""
        from ..merging.pair_features import CLUES, NEAR_CLUES
        from ..merging.word_vectors import WordVectors

        validate_get_examples(get_examples, "ConceptCollapser.initialize")
        if start_from:
            self._take(self._source(start_from))
            return
        vectors = WordVectors(*read_piece_vectors(encoder, self.model.attrs["vector_width"]))
        self._vectors, self._modifiers, self._batch = vectors, frozenset(), None
        self.model.initialize(X=self.model.ops.alloc2f(0, CLUES + vectors.width + NEAR_CLUES))

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from the pairs of names within this batch, so the larger it is, the better."""
        from ..merging.supervision import make_lesson, read_evidence

        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        validate_examples(examples, "ConceptCollapser.update")
        docs, vectors = [example.reference for example in examples], self._ensure_weights()
        if self._batch is None or set(map(id, self._batch[0])) != set(map(id, docs)):
            evidence = [read_evidence(doc) for doc in docs]
            self._batch = docs, make_lesson(evidence, vectors, self._modifiers)
        losses[self.name] += self.learn(self._batch[1], sgd)
        return losses

    def learn(self, lesson: "Lesson", sgd: Optimizer | None) -> float:
        """One step, and its loss. A source of labels counts as the square root of its size."""
        self._modifiers = lesson.modifiers
        if not len(lesson.same):
            return 0.0
        weights = np.bincount(lesson.sources)[lesson.sources] ** -0.5
        weights /= weights.sum()
        ops = self.model.ops
        features: Any = lesson.features
        output, backprop = self.model.begin_update(ops.asarray2f(features))
        logits = ops.to_numpy(output)[:, 0]
        errors = probability(logits) - lesson.same
        backprop(ops.asarray2f((errors * weights)[:, None]))
        if sgd:
            self.finish_update(sgd)
        return float((np.logaddexp(0, logits) - lesson.same * logits) @ weights)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        if self.scorer is None or self.merge == "rule":
            return {}
        return self.scorer(examples, **kwargs, merger=self.merger)

    # What is saved holds its own weights, so that a later release's cannot change its results.

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self.merger.to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "ConceptCollapser":
        from ..merging.merger import Merger

        self._take(Merger.from_bytes(data))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        from ..merging.merger import FILE

        Path(path).mkdir(parents=True, exist_ok=True)
        (Path(path) / FILE).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "ConceptCollapser":
        from ..merging.merger import FILE, Merger

        if Path(path).exists():  # else it was added to a saved pipeline's config
            self._take(Merger.from_file(Path(path) / FILE))
        return self

    def _ensure_weights(self) -> "WordVectors":
        return self._vectors or self._take(self._source(self.pretrained))

    def _take(self, merger: "Merger") -> "WordVectors":
        if len(merger.weights["hidden.b"]) != self.model.attrs["width"]:
            raise CorefnerError(f"{self.name}: these weights have another model's widths")
        ops: Any = self.model.ops
        for name, value in merger.weights.items():
            self.model.set_param(name, ops.asarray(value.astype("float32")))
        self._vectors, self._modifiers, self._batch = merger.vectors, merger.modifiers, None
        return merger.vectors

    def _source(self, source: str) -> "Merger":
        from ..merging.merger import Merger

        if source in BUNDLED:
            return Merger.bundled(source)
        return trained_pipe(source, "concept_collapser", self.name).merger


def score_merges(examples: Iterable[Example], *, merger: "Merger", **_: Any) -> dict[str, Any]:
    """Over the pairs that blocking proposes among the reference Docs' names, and they decide."""
    from ..merging.supervision import labelled_pairs, read_evidence

    evidence = [read_evidence(example.reference) for example in examples]
    pairs = labelled_pairs(evidence, merger.modifiers)
    merged = [score > merger.threshold for score in merger.score([p.pair for p in pairs])]
    right = sum(pair.same and said for pair, said in zip(pairs, merged, strict=True))
    said, same = sum(merged), sum(pair.same for pair in pairs)
    scores = {
        "merge_p": right / (said or 1),
        "merge_r": right / (same or 1),
        "merge_f": 2 * right / (said + same or 1),
    }
    return scores if pairs else dict.fromkeys(scores)


@registry.scorers("spacy_corefner.merge_scorer.v1")
def make_merge_scorer() -> Callable[..., dict[str, Any]]:
    return score_merges


@Language.factory(
    "concept_collapser",
    default_config={
        "model": {"@architectures": "spacy_corefner.NameScorer.v1"},
        "pretrained": "general",
        "merge": "learned",
        "use_clusters": True,
        "threshold": _THRESHOLD,
        "ignore_labels": [],
        "scorer": {"@scorers": "spacy_corefner.merge_scorer.v1"},
    },
    requires=["doc.ents"],
    assigns=["doc._.concepts"],
    default_score_weights={"merge_f": 1.0, "merge_p": 0.0, "merge_r": 0.0},
)
def make_concept_collapser(
    nlp: Language,
    name: str,
    model: Model,
    pretrained: str,
    merge: str,
    use_clusters: bool,
    threshold: float,
    ignore_labels: list[str],
    scorer: Callable | None,
) -> ConceptCollapser:
    return ConceptCollapser(
        nlp.vocab,
        model,
        name,
        pretrained=pretrained,
        merge=merge,
        use_clusters=use_clusters,
        threshold=threshold,
        ignore_labels=ignore_labels,
        scorer=scorer,
    )
