"""Dai et al.'s model: its words, its encoder, and its config."""

from pathlib import Path

import numpy
import pytest
import spacy
from spacy.cli.train import train
from spacy.tokens import Doc, DocBin
from thinc.api import Adam

from spacy_corefner import CorefnerError
from spacy_corefner.models.char_word import build_char_word_encoder
from spacy_corefner.models.cluster_words import cluster_words
from spacy_corefner.text.reading import Reading

TEXT = "the new alloy broke it and Edda Marsh met Marsh or Edda in the US"


@pytest.mark.parametrize(
    ("clusters", "mention_words", "mask", "groups"),
    [
        ([[(0, 2), (4, 4)]], "first", True, []),
        ([[(0, 2), (4, 4)]], "first", False, [[1, 4]]),
        ([[(0, 2), (4, 4)]], "all", False, [[2, 4]]),
        ([[(6, 7), (9, 9)], [(9, 9), (11, 11)]], "first", True, [[6, 9, 11]]),
        ([[(6, 7), (9, 9)]], "all", True, [[7, 9]]),
        ([[(6, 7), (6, 9)]], "first", True, []),
        ([[(2, 2), (14, 14)]], "first", True, [[2, 14]]),
    ],
)
def test_which_words_a_cluster_joins(clusters, mention_words, mask, groups):
    reading = Reading(Doc(spacy.blank("en").vocab, TEXT.split()))
    assert cluster_words(reading, TEXT.split(), clusters, mention_words, mask) == groups


def with_vectors(width):
    nlp = spacy.blank("en")
    for i, word in enumerate(["ada", "oslo", "left", "0000"]):
        nlp.vocab.set_vector(word, numpy.random.default_rng(i).normal(size=width).astype("f"))
    return nlp


def test_the_encoder_has_the_papers_width_and_reads_digits_as_0():
    vocab = with_vectors(7).vocab
    words = ["1996", "2024", "Oslo", "Oslo", "oslo", "Oslu"]
    doc = Doc(vocab, words, tags=["CD", "CD", "NNP", "VB", "NNP", "NNP"])
    encoder = build_char_word_encoder().initialize(X=[doc])
    empty, rows = encoder.predict([Doc(vocab), doc])
    assert (empty.shape[0], rows.shape) == (0, (6, 50 + 100 + 15 + 5))

    def differing(i, j):
        parts = numpy.split(~numpy.isclose(rows[i], rows[j], atol=1e-6), [50, 150, 165])
        names = ["characters", "vector", "tag", "capitals"]
        return {name for name, part in zip(names, parts, strict=True) if part.any()}

    assert differing(0, 1) == set()
    assert differing(2, 3) == {"tag"}
    assert differing(2, 4) == {"characters", "capitals"}
    assert differing(2, 5) == {"characters", "vector"}


def test_the_encoder_can_mark_where_a_sentence_starts():
    doc = Doc(with_vectors(7).vocab, ["Oslo"] * 3, sent_starts=[True, False, True], tags=["X"] * 3)
    rows = build_char_word_encoder(grammar_width=4).initialize(X=[doc]).predict([doc])[0]
    assert numpy.allclose(rows[0], rows[2]) and not numpy.allclose(rows[0], rows[1])


def test_learnt_words_tell_apart_two_words_that_have_no_vector():
    doc = Doc(with_vectors(7).vocab, ["Akram", "AKRAM", "Wasim"])
    encoder = build_char_word_encoder(0, 0, 5, 0, 0, learnt_words=500).initialize(X=[doc])
    (rows,), backprop = encoder.begin_update([doc])
    assert numpy.allclose(rows[0], rows[2])
    backprop([numpy.eye(3, 5, dtype="f")])
    encoder.finish_update(Adam(0.1))
    rows = encoder.predict([doc])[0]
    assert numpy.allclose(rows[0], rows[1]) and not numpy.allclose(rows[0], rows[2])


def test_without_vectors_it_says_what_to_set():
    doc = spacy.blank("en")("Ada left")
    with pytest.raises(CorefnerError, match="paths.vectors"):
        build_char_word_encoder().initialize(X=[doc])
    assert (
        build_char_word_encoder(word_width=0).initialize(X=[doc]).predict([doc])[0].shape[1] == 70
    )


@pytest.mark.parametrize(
    ("layer", "regulariser"), [("equation1", "cosine"), ("equation2", "euclidean")]
)
def test_the_papers_config_trains_and_loads(tmp_path, layer, regulariser):
    lender = with_vectors(9)
    gold = Doc(
        lender.vocab,
        ["Ada", "left", "Oslo", "and", "Ada", "wept"],
        tags=["NNP", "VBD", "NNP", "CC", "NNP", "VBD"],
        ents=["B-PER", "O", "B-LOC", "O", "B-PER", "O"],
    )
    lender.to_disk(tmp_path / "lender")
    DocBin(docs=[gold]).to_disk(tmp_path / "a.spacy")
    overrides = {
        "paths.train": str(tmp_path / "a.spacy"),
        "paths.dev": str(tmp_path / "a.spacy"),
        "paths.vectors": str(tmp_path / "lender"),
        "components.coref_ner.model.layer": layer,
        "components.coref_ner.model.regulariser": regulariser,
        "training.max_steps": 90,
        "training.optimizer.learn_rate.initial_rate": 0.01,
    }
    train(Path(__file__).parents[2] / "configs/paper.cfg", tmp_path / "out", overrides=overrides)
    doc = spacy.load(tmp_path / "out/model-last")(gold.text)
    assert [(e.text, e.label_) for e in doc.ents] == [(e.text, e.label_) for e in gold.ents]
