"""Adding a label to a tagger that is trained, and training under `label_map`."""

import pytest
import spacy
from spacy.training import Example
from thinc.api import fix_random_seed

from spacy_corefner import CorefnerError
from spacy_corefner.models.encoder import keep_features

NEWS = "Edda Marsh sold a German plant to Siemens and moved to Oslo."
DRUGS = ["aspirin", "ibuprofen", "metformin", "Lipitor", "warfarin", "insulin"]
FRAMES = ["She took {} for a week.", "A dose of {} eased the pain.", "Tom Lee bought {} in Oslo."]
TEXTS = [FRAMES[i % 3].format(drug) for i, drug in enumerate(DRUGS)]
ONLY_DRUGS = dict.fromkeys(DRUGS, "DRUG")


def tagging(**config):
    fix_random_seed(0)
    nlp = spacy.blank("en")
    tagger = nlp.add_pipe("coref_ner", config=config)
    keep_features([tagger.model], None)
    return nlp, tagger


def examples(nlp, labels, texts=TEXTS):
    def ents(text):
        found = ((text.find(name), name) for name in labels)
        return [(i, i + len(name), labels[name]) for i, name in found if i >= 0]

    return [Example.from_dict(nlp.make_doc(text), {"entities": ents(text)}) for text in texts]


def train(nlp, batch, steps=25):
    optimizer = nlp.resume_training()
    for _ in range(steps):
        nlp.update(batch, sgd=optimizer)


def found(nlp, text):
    return {ent.text: ent.label_ for ent in nlp(text).ents}


@pytest.mark.parametrize("state", ["fresh", "used", "loaded"])
def test_a_label_is_learnt_from_texts_that_mark_no_other(state, tmp_path):
    before = found(tagging()[0], NEWS)
    assert set(before.values()) == {"PER", "MISC", "ORG", "LOC"}
    nlp, tagger = tagging()
    if state == "used":
        nlp(NEWS)
    if state == "loaded":
        nlp.to_disk(tmp_path)
        nlp = spacy.load(tmp_path)
        tagger = nlp.get_pipe("coref_ner")
        keep_features([tagger.model], None)
    assert [tagger.add_label(label) for label in ("DRUG", "DRUG", "PER")] == [1, 0, 0]
    assert set(tagger.labels) == {*before.values(), "DRUG"}
    assert found(nlp, NEWS) == before
    train(nlp, examples(nlp, ONLY_DRUGS))
    nlp.to_disk(tmp_path)
    for each in (nlp, spacy.load(tmp_path)):
        assert found(each, NEWS) == before
        assert found(each, TEXTS[2]) == {"Tom Lee": "PER", "metformin": "DRUG", "Oslo": "LOC"}
        assert found(each, "He took codeine for a month.") == {"codeine": "DRUG"}


def test_an_earlier_label_learns_once_it_is_marked_and_one_optimiser_serves_throughout():
    nlp, tagger = tagging()
    tagger.add_label("DRUG")
    train(nlp, examples(nlp, ONLY_DRUGS), steps=2)
    tagger.add_label("SYMPTOM")
    train(nlp, examples(nlp, {**ONLY_DRUGS, "pain": "SYMPTOM", "Tom Lee": "PER"}), 40)
    assert found(nlp, TEXTS[0]) == {"aspirin": "DRUG"}
    assert found(nlp, TEXTS[1]) == {"ibuprofen": "DRUG", "pain": "SYMPTOM"}
    assert found(nlp, TEXTS[2]) == {"Tom Lee": "PER", "metformin": "DRUG", "Oslo": "LOC"}
    # Now an O counts against PER, and still not against LOC.
    no_oslo, no_tom = {"Tom Lee": "PER", **ONLY_DRUGS}, {"Oslo": "LOC", **ONLY_DRUGS}
    losses = [tagger.update(examples(nlp, e, TEXTS[2:3]))["coref_ner"] for e in (no_oslo, no_tom)]
    assert losses[0] < 1 < losses[1]


def test_start_from_keeps_the_labels_that_are_shared():
    before = found(tagging()[0], NEWS)
    nlp, tagger = tagging(label_map={"PER": "PERSON"})
    batch = examples(nlp, {**ONLY_DRUGS, "Tom Lee": "PERSON"})
    labels = ["DRUG", "LOC", "MISC", "ORG", "PERSON"]
    tagger.initialize(lambda: batch, nlp=nlp, labels=labels, start_from="general")
    assert list(tagger.labels) == labels
    assert found(nlp, NEWS) == {**before, "Edda Marsh": "PERSON"}
    tagger.initialize(lambda: batch, nlp=nlp, start_from="general")
    assert tagger.labels == ("DRUG", "PERSON")
    assert found(nlp, NEWS)["Edda Marsh"] == "PERSON"


def test_labels_added_before_initialize_are_the_only_ones_beside_the_examples(tiny):
    nlp, tagger = tagging(**tiny)
    tagger.add_label("PER")
    nlp.initialize(lambda: examples(nlp, ONLY_DRUGS))
    assert tagger.labels == ("DRUG", "PER")


def test_training_reads_labels_through_the_label_map():
    def loss(labels, **label_map):
        nlp, tagger = tagging(label_map=label_map)
        tagger.ensure_weights()
        fix_random_seed(0)
        return tagger.update(examples(nlp, labels, TEXTS[2:3]))["coref_ner"]

    right = loss({"Tom Lee": "PER", "Oslo": "LOC"})
    assert loss({"Tom Lee": "LOC", "Oslo": "PER"}) > right + 1
    assert loss({"Tom Lee": "PERSON", "Oslo": "LOC"}, PER="PERSON") == right
    assert loss({"Tom Lee": "PER", "Oslo": "LOC"}, PER="PERSON") == right
    assert loss({"Tom Lee": "LOC", "Oslo": "PER"}, PER="LOC", LOC="PER") == right
    assert loss({"Tom Lee": "NAME", "Oslo": "NAME"}, PER="NAME", LOC="NAME") <= right
    assert tagging(label_map={"PER": "PERSON"})[1].add_label("PERSON") == 0
    with pytest.raises(CorefnerError, match="no label 'DRUG': call add_label"):
        loss(ONLY_DRUGS)
    with pytest.raises(CorefnerError, match="a label is a string"):
        tagging()[1].add_label(7)
