"""The trainable components' scorers."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.scorer import get_ner_prf
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..records.clusters import has_clusters, read_clusters
from ..records.record import Offsets
from ..scoring.metrics import CorefScore


def score_coref(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    """`coref_f` is the CoNLL score. Singletons are dropped on both sides."""
    examples = list(examples)
    score = CorefScore()
    for example in examples:
        score.add(_offsets(example.reference), _offsets(example.predicted))
    scores = {
        "coref_f": score.conll.fscore,
        "coref_p": score.conll.precision,
        "coref_r": score.conll.recall,
        **{
            f"coref_{name}_f": getattr(score, name).fscore for name in ("muc", "b3", "ceafe", "lea")
        },
    }
    annotated = any(has_clusters(example.reference) for example in examples)
    return scores if annotated else dict.fromkeys(scores)


def score_ner(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    return get_ner_prf(examples)


def _offsets(doc: Doc) -> list[list[Offsets]]:
    spans = ([doc[start:end] for start, end in cluster] for cluster in read_clusters(doc))
    return [[(s.start_char, s.end_char) for s in cluster] for cluster in spans if len(cluster) > 1]


@registry.scorers("spacy_corefner.coref_scorer.v1")
def make_coref_scorer() -> Callable[..., dict[str, Any]]:
    return score_coref


@registry.scorers("spacy_corefner.ner_scorer.v1")
def make_ner_scorer() -> Callable[..., dict[str, Any]]:
    return score_ner
