"""The batched path, which a GPU takes, gives the results and gradients of the single one."""

import random

import numpy
import pytest
import spacy
import torch
from spacy.training import Example

import spacy_corefner
from spacy_corefner.models.batching import BATCH_WORDS
from spacy_corefner.models.bridge import shim_of
from spacy_corefner.nn.crf import CRF
from spacy_corefner.records.clusters import read_clusters
from spacy_corefner.text.reading import Reading


@pytest.fixture
def as_on_a_gpu(monkeypatch):
    def switch():
        monkeypatch.setitem(BATCH_WORDS, "cpu", 4000)
        monkeypatch.setattr(CRF, "loops_in_numpy", False)

    return switch


@pytest.fixture(scope="module")
def texts(abstracts):
    """Of all lengths, and one of several passages."""
    return [*abstracts[:4], "", "Zinc", " ".join(abstracts[2:]), "We cast an alloy. It cracked."]


def test_results(texts, as_on_a_gpu, monkeypatch):
    nlp = spacy_corefner.load("science", backend="float32")
    alone = list(nlp.pipe(texts))
    as_on_a_gpu()
    sizes = {}
    for name in ("coref_resolver", "coref_ner"):
        head = shim_of(nlp.get_pipe(name).model).head
        head.register_forward_hook(
            lambda _, given, __, n=name: sizes.setdefault(n, len(given[0])) and None
        )
    together = list(nlp.pipe(texts))
    assert len(sizes) == 2 and min(sizes.values()) > 3
    for one, other in zip(alone, together, strict=True):
        assert Reading(one).tags == Reading(other).tags
        assert read_clusters(one) == read_clusters(other)
        assert [(e.start, e.end, e.label_) for e in one.ents] == [
            (e.start, e.end, e.label_) for e in other.ents
        ]
        scores = ([ent._.ner_score for ent in doc.ents] for doc in (one, other))
        numpy.testing.assert_allclose(*scores, atol=0.005)
    assert sum(len(doc.ents) for doc in alone) > 200 and read_clusters(alone[6])


@pytest.mark.parametrize("factory", ["coref_resolver", "coref_ner"])
def test_gradients(science, texts, as_on_a_gpu, factory):
    nlp = spacy.blank("en")
    config = {"pretrained": "science", "model": {"dropout": 0.0}}
    if factory == "coref_ner":  # Equation 1 draws no random numbers, as attention does.
        config["model"] |= {"layer": "equation1", "regulariser_weight": 0.1}
        config["cluster_dropout"] = 0.0
    pipe = nlp.add_pipe(factory, config=config)
    examples = [Example(nlp.make_doc(doc.text), doc) for doc in science.pipe(texts)]
    if factory == "coref_ner":
        nlp.initialize(lambda: examples)

    def gradients():
        random.seed(0)
        loss = pipe.update(examples)[factory]
        head = shim_of(pipe.model).head
        found = {name: parameter.grad for name, parameter in head.named_parameters()}
        head.zero_grad()
        return loss, found

    loss, alone = gradients()
    as_on_a_gpu()
    batched_loss, together = gradients()
    assert batched_loss == pytest.approx(loss, rel=1e-4) and loss > 1
    for name, gradient in alone.items():
        assert torch.dist(gradient, together[name]) <= 0.005 * gradient.norm() + 1e-3, name
    assert sum(bool(gradient.any()) for gradient in alone.values()) > 10
