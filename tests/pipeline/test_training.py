"""The trainable components, on a tiny random encoder."""

import pickle

import numpy
import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Adam, fix_random_seed

from spacy_corefner import CorefnerError, set_clusters
from spacy_corefner.models.bridge import shim_of
from spacy_corefner.records.clusters import read_clusters
from spacy_corefner.records.docs import record_to_doc
from spacy_corefner.records.record import PARTIAL, Entity, Record

TEXTS = [
    ("Ada met Tom in Oslo. She liked him.", "Ada PER|Tom PER|Oslo LOC", "Ada She|Tom him"),
    ("Tom left  New\nYork. It was cold.", "Tom PER|New\nYork LOC", "New\nYork It"),
]
TOK2VEC = {
    "@architectures": "spacy.HashEmbedCNN.v2",
    "width": 32,
    "depth": 1,
    "embed_size": 300,
    "window_size": 1,
    "maxout_pieces": 2,
    "subword_features": True,
    "pretrained_vectors": None,
}


def place(text, part):
    return text.index(part), text.index(part) + len(part)


def example(nlp, text, ents, clusters):
    gold = nlp.make_doc(text)
    labelled = (ent.rsplit(" ", 1) for ent in ents.split("|"))
    gold.ents = [gold.char_span(*place(text, part), label) for part, label in labelled]
    set_clusters(
        gold, [[place(text, m) for m in group.split(" ")] for group in clusters.split("|")]
    )
    return Example(nlp.make_doc(text), gold)


def train(nlp, examples, steps=100):
    fix_random_seed(0)
    nlp.initialize(lambda: examples)
    optimizer = Adam(0.01, use_averages=True)
    for _ in range(steps):
        nlp.update(examples, sgd=optimizer)
    return optimizer


def pipeline(config):
    nlp = spacy.blank("en")
    nlp.add_pipe("coref_resolver", config=config)
    nlp.add_pipe("coref_ner", config=config)
    return nlp, [example(nlp, *row) for row in TEXTS]


def test_they_learn_and_survive_round_trips(tiny, tmp_path, results):
    nlp, examples = pipeline(tiny)
    train(nlp, examples)
    scores = nlp.evaluate(examples)
    assert scores["ents_f"] == scores["coref_f"] == scores["coref_lea_f"] == 1
    nlp.to_disk(tmp_path)
    copies = [
        spacy.load(tmp_path),
        pipeline(tiny)[0].from_bytes(nlp.to_bytes()),
        pickle.loads(pickle.dumps(nlp)),
    ]
    for copy in copies:
        assert copy.get_pipe("coref_ner").labels == ("LOC", "PER")
        assert results(copy(TEXTS[0][0])) == results(nlp(TEXTS[0][0]))
    alone = spacy.blank("en")
    alone.add_pipe("coref_resolver", source=copies[0])
    assert read_clusters(alone(TEXTS[0][0])) == read_clusters(examples[0].reference)


def test_any_tok2vec_fits_the_slot_and_learns():
    nlp, examples = pipeline({"model": {"width": 32, "dropout": 0.0, "encoder": TOK2VEC}})
    train(nlp, examples, steps=0)
    encoder = nlp.get_pipe("coref_ner").model.get_ref("encoder")
    before = encoder.predict([examples[0].predicted])[0]
    for _ in range(60):
        nlp.update(examples, sgd=Adam(0.003))
    assert not numpy.allclose(encoder.predict([examples[0].predicted])[0], before)
    assert nlp.evaluate(examples)["ents_f"] == 1


def test_a_listener_fits_the_slot():
    listener = {"@architectures": "spacy.Tok2VecListener.v1", "width": 32, "upstream": "*"}
    nlp, examples = pipeline({"model": {"width": 32, "dropout": 0.0, "encoder": listener}})
    nlp.add_pipe("tok2vec", config={"model": TOK2VEC}, first=True)
    train(nlp, examples)
    scores = nlp.evaluate(examples)
    assert scores["ents_f"] == scores["coref_f"] == 1


def test_the_tagger_learns_from_clusters_and_follows_them(tiny):
    """One text with two sets of labels: only the clusters can tell which is right."""
    nlp = spacy.blank("en")
    nlp.add_pipe("coref_ner", config={**tiny, "cluster_dropout": 0.0})
    text = "Ada saw Oslo and then Marsh ."
    rows = [
        ("Ada PER|Oslo LOC|Marsh PER", "Ada Marsh"),
        ("Ada PER|Oslo LOC|Marsh LOC", "Oslo Marsh"),
    ]
    examples = [example(nlp, text, *row) for row in rows]
    train(nlp, examples, steps=80)
    for name, label in [("Ada", "PER"), ("Oslo", "LOC")]:
        doc = set_clusters(nlp.make_doc(text), [[place(text, name), place(text, "Marsh")]])
        assert nlp(doc).ents[-1].label_ == label


def test_missing_tags_teach_nothing(tiny):
    nlp = spacy.blank("en")
    tagger = nlp.add_pipe("coref_ner", config=tiny)
    tagger.add_label("PER")
    unknown = Example(nlp.make_doc("Ada left"), nlp.make_doc("Ada left"))
    nlp.initialize(lambda: [unknown])
    assert tagger.update([unknown])["coref_ner"] == pytest.approx(0, abs=1e-4)
    unknown.reference.set_ents([])
    assert tagger.update([unknown])["coref_ner"] > 0.1


def test_gold_with_other_tokens_and_empty_docs(tiny):
    nlp, _ = pipeline(tiny)
    words = ["Ada-Lee", "left", ".", "She", "wept"]
    gold = Doc(nlp.vocab, words, ents=["B-PER", "O", "O", "O", "O"])
    gold.spans["coref_clusters_0"] = [gold[:1], gold[3:4]]
    examples = [Example(nlp.make_doc(doc.text), doc) for doc in (nlp.make_doc(""), gold)]
    examples.append(Example(nlp.make_doc(" "), nlp.make_doc(" ")))
    train(nlp, examples)
    doc = nlp(gold.text)
    assert [ent.text for ent in doc.ents] == ["Ada-Lee"]
    assert [span.text for span in doc.spans["coref_clusters_1"]] == ["Ada-Lee", "She"]


def test_averages_reach_the_head(tiny):
    nlp, examples = pipeline(tiny)
    optimizer = train(nlp, examples, steps=5)
    own = nlp.to_bytes()
    with nlp.use_params(optimizer.averages):
        assert nlp.to_bytes() != own
    assert nlp.to_bytes() == own


def test_start_from_a_trained_pipeline(tiny, tmp_path):
    nlp, examples = pipeline(tiny)
    train(nlp, examples)
    nlp.to_disk(tmp_path)
    fresh, examples = pipeline(tiny)
    fresh.config["initialize"]["components"] = {
        name: {"start_from": str(tmp_path)} for name in fresh.pipe_names
    }
    fresh.initialize(lambda: examples)
    scores = fresh.evaluate(examples)
    assert scores["ents_f"] == scores["coref_f"] == 1


def test_start_from_bundled_weights_with_new_labels(science):
    nlp = spacy.blank("en")
    tagger, bundled = nlp.add_pipe("coref_ner"), science.get_pipe("coref_ner")
    bundled.ensure_weights()
    examples = [example(nlp, *row) for row in TEXTS]
    theirs = shim_of(bundled.model).head.reader.project.weight
    tagger.initialize(lambda: examples, nlp=nlp)
    assert not shim_of(tagger.model).head.reader.project.weight.equal(theirs)
    tagger.initialize(lambda: examples, nlp=nlp, start_from="science")
    assert shim_of(tagger.model).head.reader.project.weight.equal(theirs)
    assert tagger.labels == ("LOC", "PER")
    with pytest.raises(CorefnerError, match="neither a trained pipeline nor bundled"):
        tagger.initialize(lambda: examples, nlp=nlp, start_from="sceince")


@pytest.mark.parametrize(
    ("factory", "config", "message"),
    [
        ("coref_ner", {"clusters": "gold"}, "auto, doc, matcher or both"),
        ("coref_ner", {"pretrained": "legal"}, "science or general"),
        ("coref_ner", {"model": {"dropout": 1.5}}, "dropout"),
        ("coref_resolver", {"threshold": 40.0}, "from 0 to 1"),
        ("coref_resolver", {"model": {"width": 7}}, "even"),
    ],
)
def test_bad_settings_fail_at_once(factory, config, message):
    with pytest.raises(ValueError, match=message):
        spacy.blank("en").add_pipe(factory, config=config)


def test_bundled_weights_refuse_another_model(tiny):
    for config, message in [(tiny, "default encoder"), ({"model": {"width": 64}}, "another model")]:
        with pytest.raises(CorefnerError, match=message):
            pipeline(config)[0]("Ice floats.")


def test_partial_clusters_teach_a_pronouns_choice_and_nothing_else(tiny):
    nlp, examples = pipeline(tiny)
    nlp.remove_pipe("coref_ner")
    train(nlp, examples, steps=40)
    text = "Ada met Tom in Oslo. She liked him."

    def partial(*mentions, clusters):
        marked = [Entity(*place(text, mention), "") for mention in mentions]
        groups = [[place(text, mention) for mention in cluster] for cluster in clusters]
        record = Record(text, mentions=marked, clusters=groups, extra={PARTIAL: True})
        return [Example(nlp.make_doc(text), record_to_doc(nlp, record))]

    no_pronoun = partial("Ada", "Tom", "Oslo", clusters=[["Ada", "Oslo"]])
    assert nlp.get_pipe("coref_resolver").update(no_pronoun) == {"coref_resolver": 0}
    assert [(0, 1), (6, 7)] in read_clusters(nlp(text))
    optimizer, other = Adam(0.003), partial("Ada", "Oslo", "She", clusters=[["Oslo", "She"]])
    losses = [nlp.update(other, sgd=optimizer)["coref_resolver"] for _ in range(30)]
    before = partial("Ada", "Oslo", "She", clusters=[["Ada", "She"]])
    assert losses[-1] < 0.5 < min(losses[0], nlp.update(before, sgd=False)["coref_resolver"])
