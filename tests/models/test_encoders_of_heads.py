"""Which encoder a head runs on: the one that its config names, or else that of its weights."""

import pytest
import spacy
from spacy.training import Example

import spacy_corefner
from spacy_corefner.bundled import ROBERTA
from spacy_corefner.models.encoder import settings_of

TEXT = "Edda Marsh grew graphene films in Oslo. She annealed them."


def tagger(encoder=None, **config):
    nlp = spacy.blank("en")
    return nlp, nlp.add_pipe("coref_ner", config={**config, "model": {"encoder": encoder or {}}})


@pytest.mark.parametrize(
    ("pretrained", "encoder", "expected", "found"),
    [
        ("science", {}, "small", "graphene films"),
        ("science", {"name": ROBERTA}, ROBERTA, "graphene films"),
        ("science", {"layers": [4, 6, 8]}, ROBERTA, "graphene films"),
        ("general", {}, ROBERTA, "Oslo"),
        ("general", {"name": "small"}, "small", "Oslo"),
    ],
)
def test_bundled_weights_have_heads_for_both(pretrained, encoder, expected, found, tmp_path):
    nlp, pipe = tagger(encoder, pretrained=pretrained)
    entities = [ent.text for ent in nlp(TEXT).ents]
    assert found in entities
    assert settings_of(pipe.model).name == pipe.cfg["encoder"] == expected
    nlp.to_disk(tmp_path)
    assert [ent.text for ent in spacy.load(tmp_path)(TEXT).ents] == entities


def test_loaded_weights_bring_their_encoder():
    old, pipe = tagger({"name": ROBERTA}, pretrained="science")
    expected = [ent.text for ent in old(TEXT).ents]
    del pipe.cfg["encoder"]  # as release 0.1.0 saved them
    nlp, fresh = tagger(pretrained="science")
    fresh.from_bytes(pipe.to_bytes())
    assert [ent.text for ent in nlp(TEXT).ents] == expected != []


def test_training_goes_on_with_the_encoder_of_its_start(tmp_path):
    nlp, pipe = tagger()
    example = Example.from_dict(nlp.make_doc(TEXT), {"entities": [(16, 30, "Material")]})
    pipe.initialize(lambda: [example], start_from="science")
    pipe.update([example])
    nlp.to_disk(tmp_path)
    assert settings_of(spacy.load(tmp_path).get_pipe("coref_ner").model).name == "small"


def test_load_refuses_an_encoder_that_it_has_no_heads_for():
    with pytest.raises(spacy_corefner.CorefnerError, match="encoder must be auto, small or"):
        spacy_corefner.load(encoder="bert-base-cased")
