"""`coref_ner`: a tagger that reads coreference clusters, after Dai, Fei and Li (2019)."""

import random
import warnings
from collections.abc import Callable, Iterable

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, Shim
from torch import Tensor

from .. import extensions  # noqa: F401 - registers the `._` attributes
from ..bundled import ROBERTA
from ..errors import CorefnerError
from ..models.bridge import Job, shim_of
from ..models.bundled import bundled_file, read_facts
from ..models.encoder import DEFAULT_ENCODER
from ..models.labels import allowed_tags, only_labels_learn, relabel, with_fresh_tags
from ..models.tagger import free_tags, gold_tags, make_input, read_tags
from ..models.threads import within_share
from ..models.word_forms import gold_to_words
from ..records.clusters import Bounds, has_clusters, read_clusters
from ..text.latex import find_formulas
from ..text.reading import Reading
from ..text.words import is_bare_formula
from .head_pipe import HeadPipe
from .scorers import score_ner

# Each entity's tokens, label and probability.
Prediction = list[tuple[Bounds, str, float]]
Clusters = list[list[Bounds]]  # in words


class CorefNER(HeadPipe):
    """Once labels are added to a trained head, `cfg` lists them as `added`, and as `unmarked` the
    earlier ones that no training example has had since."""

    factory = "coref_ner"

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "coref_ner",
        *,
        pretrained: str = "general",
        clusters: str = "auto",
        cluster_dropout: float = 0.5,
        label_map: dict[str, str] | None = None,
        overwrite: bool = False,
        scorer: Callable | None = score_ner,
    ) -> None:
        if clusters not in ("auto", "doc", "matcher", "both"):
            raise CorefnerError(
                f"{name}: clusters must be auto, doc, matcher or both, not {clusters!r}"
            )
        if not 0 <= cluster_dropout <= 1:
            raise CorefnerError(f"{name}: cluster_dropout must be from 0 to 1")
        super().__init__(vocab, model, name, pretrained, scorer)
        self.clusters, self.cluster_dropout = clusters, cluster_dropout
        self.label_map, self.overwrite = dict(label_map or {}), overwrite
        self._asked: list[str] = []  # by `add_label`, since the last `initialize`

    @property
    def label_data(self) -> list[str]:
        """The model's own labels, before `label_map`."""
        if "labels" in self.cfg:
            return list(self.cfg["labels"])
        labels = read_facts(bundled_file(self.pretrained, self.factory, ROBERTA))["cfg"]["labels"]
        return labels + self._lacking(labels, self._asked)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.label_map.get(label, label) for label in self.label_data))

    def add_label(self, label: str) -> int:
        """Make room for a label. The others keep their weights. Returns 0 if it has that label."""
        if not isinstance(label, str) or not label:
            raise CorefnerError(f"{self.name}: a label is a string with some text, not {label!r}")
        is_new = bool(self._lacking(self.label_data, [label]))
        self._asked.append(label)
        self.vocab.strings.add(label)
        if self.has_weights:
            self._add_asked()
        return int(is_new)

    def ensure_weights(self) -> None:
        if not self.has_weights:
            super().ensure_weights()
            self._add_asked()

    def _lacking(self, labels: list[str], wanted: Iterable[str]) -> list[str]:
        known = {*labels, *(self.label_map.get(label, label) for label in labels)}
        return [label for label in dict.fromkeys(wanted) if label not in known]

    def _add_asked(self) -> None:
        old, shim = self.cfg["labels"], shim_of(self.model)
        if new := self._lacking(old, self._asked):
            weights = relabel(shim.head.state_dict(), old, old + new)
            shim.load({**shim.cfg, "labels": len(old + new)}, weights)
            shim.id = Shim(None).id  # an optimiser keeps moments of the old shapes under the old id
            added, unmarked = self.cfg.get("added", []), self.cfg.get("unmarked")
            if not unmarked:  # the last that were added are as old as the rest
                added, unmarked = [], list(old)
            self.cfg.update(labels=old + new, added=added + new, unmarked=unmarked)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[str] | None = None,
        start_from: str | None = None,
        feature_cache: str | None = None,
    ) -> None:
        if labels is None:
            labels = [ent.label_ for example in get_examples() for ent in example.reference.ents]
        source, weights = self.read_source(start_from) if start_from else ({}, {})
        old, wanted = source.get("labels", []), {*self._asked, *labels}
        kept = [label for label in old if {label, self.label_map.get(label)} & wanted]
        new = self._lacking(kept, sorted(wanted))
        self.cfg, self._asked = {"labels": sorted(kept + new) or old}, []
        if kept and new:
            marked = {ent.label_ for example in get_examples() for ent in example.reference.ents}
            self.cfg["added"] = new
            self.cfg["unmarked"] = [k for k in kept if not {k, self.label_map.get(k)} & marked]
        if not self.cfg["labels"]:
            warnings.warn(
                f"{self.name} was initialised with no entities, so it will find none. "
                "To use its bundled weights, do not initialise it.",
                stacklevel=2,
            )
        self.build_head(get_examples, nlp, feature_cache, labels=len(self.cfg["labels"]))
        if start_from:
            shim = shim_of(self.model)
            if new and not kept:
                weights = with_fresh_tags(weights, shim.head.state_dict())
            else:
                weights = relabel(weights, old, self.cfg["labels"])
            shim.load(shim.cfg, weights)

    @within_share()
    def predict(self, docs: Iterable[Doc]) -> list[Prediction]:
        self.ensure_weights()
        labels = [self.label_map.get(label, label) for label in self.cfg["labels"]]
        readings = self.read(docs)
        jobs = []
        for reading in readings:
            allowed = free_tags(reading, len(labels), () if self.overwrite else reading.doc.ents)
            clusters = self._clusters(reading)
            jobs.append(Job(reading.doc, make_input(self.model, reading, clusters, allowed)))
        predictions = []
        for reading, outputs in zip(readings, self.model.predict(jobs), strict=True):
            found = [
                (reading.to_tokens(*words), labels[label], score)
                for decoded in outputs
                for words, label, score in read_tags(decoded)
            ]
            if find_formulas(reading.text):
                found = [e for e in found if not is_bare_formula(reading.doc[slice(*e[0])].text)]
            predictions.append(found)
        return predictions

    def set_annotations(self, docs: Iterable[Doc], scores: list[Prediction]) -> None:
        for doc, entities in zip(docs, scores, strict=True):
            spans = [Span(doc, start, end, label=label) for (start, end), label, _ in entities]
            if self.overwrite:
                _clear_entities(doc)
            untagged = (doc.to_array("ENT_IOB") == 0).nonzero()[0].tolist()
            if len(untagged) == len(doc):
                doc.set_ents(spans)
            else:
                doc.set_ents([], outside=[doc[i : i + 1] for i in untagged], default="unmodified")
                doc.set_ents(spans, default="unmodified")
            for span, (_, _, score) in zip(spans, entities, strict=True):
                span._.ner_score = round(score, 4)

    def training_job(self, example: Example, reading: Reading) -> Job:
        """Clusters come from the predicted Doc, else from the gold one, else from the matcher."""
        reference = example.reference
        gold = None
        if has_clusters(reference):
            gold = list(map(gold_to_words(example, reading), read_clusters(reference)))
        clusters = self._clusters(reading, gold)
        # Gold clusters, and a resolver's on its own training texts, are better than any that
        # the tagger will get later.
        clusters = [c for c in clusters if random.random() >= self.cluster_dropout]
        allowed = self._gold_tags(example, reading)
        return Job(reading.doc, make_input(self.model, reading, clusters, allowed))

    def _gold_tags(self, example: Example, reading: Reading) -> Tensor:
        """The reference may call a label by its name in `label_map`, or by the model's own."""
        labels, shown = self.cfg["labels"], self.labels
        marked = sorted({ent.label_ for ent in example.reference.ents})
        if unknown := self._lacking(labels, marked):
            raise CorefnerError(f"{self.name} has no label {unknown[0]!r}: call add_label first")
        names = [
            [
                i
                for i, name in enumerate(marked)
                if name == (self.label_map.get(label, label) if name in shown else label)
            ]
            for label in labels
        ]
        unmarked = [n for n in map(labels.index, self.cfg.get("unmarked", ())) if not names[n]]
        if "unmarked" in self.cfg:
            self.cfg["unmarked"] = [labels[n] for n in unmarked]
        return allowed_tags(gold_tags(example, reading, [*marked, ""]), names, unmarked)

    def finish_update(self, sgd: Optimizer) -> None:
        """The layers that an unmarked label shares with the others stay, or it would be lost."""
        if not (unmarked := self.cfg.get("unmarked")):
            super().finish_update(sgd)
            return
        labels = self.cfg["labels"]
        added = [labels.index(label) for label in self.cfg["added"]]
        marked = [i for i, label in enumerate(labels) if label not in unmarked]
        with only_labels_learn(shim_of(self.model).head, added, marked):
            super().finish_update(sgd)

    def _clusters(self, reading: Reading, gold: Clusters | None = None) -> Clusters:
        if not self.model.attrs["reads_clusters"]:
            return []
        supplied = gold
        if has_clusters(reading.doc):
            supplied = [reading.to_words(cluster) for cluster in read_clusters(reading.doc)]
        if self.clusters == "doc" or (self.clusters == "auto" and supplied is not None):
            return supplied or []
        from ..coref.matcher import match_names

        matched = [reading.to_words(cluster) for cluster in match_names(reading)]
        return matched + supplied if supplied and self.clusters == "both" else matched


def _clear_entities(doc: Doc) -> None:
    for ent in doc.ents:
        ent._.ner_score = None
        for token in ent:
            token.ent_id = token.ent_kb_id = 0
    doc.set_ents([])


@Language.factory(
    "coref_ner",
    assigns=["doc.ents", "token.ent_iob", "token.ent_type"],
    default_config={
        "model": {"@architectures": "spacy_corefner.CorefTagger.v1", "encoder": DEFAULT_ENCODER},
        "pretrained": "general",
        "clusters": "auto",
        "cluster_dropout": 0.5,
        "label_map": {},
        "overwrite": False,
        "scorer": {"@scorers": "spacy_corefner.ner_scorer.v1"},
    },
    default_score_weights={"ents_f": 1.0, "ents_p": 0.0, "ents_r": 0.0, "ents_per_type": None},
)
def make_coref_ner(
    nlp: Language,
    name: str,
    model: Model,
    pretrained: str,
    clusters: str,
    cluster_dropout: float,
    label_map: dict[str, str],
    overwrite: bool,
    scorer: Callable | None,
) -> CorefNER:
    # That resolver leaves no mark on a Doc in which it finds no cluster.
    earlier = {nlp.get_pipe_meta(other).factory for other in nlp.component_names}
    if clusters == "auto" and "experimental_coref" in earlier:
        clusters = "doc"
    return CorefNER(
        nlp.vocab,
        model,
        name,
        pretrained=pretrained,
        clusters=clusters,
        cluster_dropout=cluster_dropout,
        label_map=label_map,
        overwrite=overwrite,
        scorer=scorer,
    )
