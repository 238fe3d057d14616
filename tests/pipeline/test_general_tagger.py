"""`coref_ner` on its general weights, alone and in other people's pipelines."""

import os

import pytest
import spacy

NEWS = "Edda Marsh sold Marsh Ltd. to Siemens for $40 million on Monday. She now lives in Oslo."


@pytest.fixture(scope="module")
def bare():
    nlp = spacy.blank("en")
    nlp.add_pipe("coref_ner")
    return nlp


def found(doc):
    return [(ent.text, ent.label_) for ent in doc.ents]


def test_it_tags_at_once_and_tells_a_person_from_her_firm(bare, general):
    assert bare.get_pipe("coref_ner").labels == ("LOC", "MISC", "ORG", "PER")
    for nlp in (bare, general):
        doc = nlp(NEWS)
        labels = ["PER", "ORG", "ORG", "LOC"]
        names = ["Edda Marsh", "Marsh Ltd.", "Siemens", "Oslo"]
        assert found(doc) == list(zip(names, labels, strict=True))
        assert all(0.5 < ent._.ner_score <= 1 for ent in doc.ents)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Ana joined Stripe.", "Ana/PER Stripe/ORG"),
        ("Nadia joined Slack in May.", "Nadia/PER Slack/ORG"),
        ("Apple said Tim Cook will visit Jordan next month.", "Apple/ORG Tim Cook/PER Jordan/LOC"),
        ("Oracle says it will hire in Lagos.", "Oracle/ORG Lagos/LOC"),
        ("Researchers said that Tesla will pay.", "Tesla/ORG"),
        ("Adams met Adam.", "Adams/PER Adam/PER"),
        ("Jordan said she will visit Paris.", "Jordan/PER Paris/LOC"),
        ("ask priya about the berlin office", "priya/PER berlin/LOC"),
        ("please mark the bill as paid and pat the dog", ""),
    ],
)
def test_first_names_firms_that_speak_and_lower_case(bare, general, text, names):
    for nlp in (bare, general):
        assert " ".join(map("/".join, found(nlp(text)))) == names


def test_a_headline_in_capitals(bare):
    doc = bare("SIEMENS BUYS A PLANT IN OSLO\n\nSiemens said that it paid in cash.")
    assert found(doc) == [("SIEMENS", "ORG"), ("OSLO", "LOC"), ("Siemens", "ORG")]


def test_a_long_token_or_no_stop_hides_no_name(bare):
    doc = bare(f"Nadia lives in Oslo. {'ACGT' * 2000} Karim works in Cairo.")
    assert found(doc)[-2:] == [("Karim", "PER"), ("Cairo", "LOC")]
    doc = bare("then Nadia flew to Oslo and " * 400)
    assert doc.ents[-1].start > len(doc) - 20


@pytest.mark.parametrize("overwrite", [False, True])
def test_a_rulers_entities_stay_unless_it_is_told_to_overwrite(overwrite):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns(
        [{"label": "SITE", "pattern": "Oslo", "id": "hq"}, {"label": "DAY", "pattern": "Monday"}]
    )
    nlp.add_pipe("coref_ner", config={"overwrite": overwrite})
    doc = nlp(NEWS)
    oslo = doc.ents[-1]
    assert (oslo.label_, oslo.id_) == (("LOC", "") if overwrite else ("SITE", "hq"))
    assert (oslo._.ner_score is None) != overwrite
    assert (("Monday", "DAY") in found(doc)) != overwrite
    assert found(doc)[0] == ("Edda Marsh", "PER")


def test_beside_en_core_web_sm():
    name = os.environ.get("EN_CORE_WEB_SM", "en_core_web_sm")
    if not (os.path.isdir(name) or spacy.util.is_package(name)):  # noqa: PTH112
        pytest.skip("needs en_core_web_sm, installed or in the folder that EN_CORE_WEB_SM names")
    nlp = spacy.load(name)
    theirs = found(nlp(NEWS))
    assert theirs
    nlp.add_pipe("coref_ner", after="ner")
    assert set(theirs) <= set(found(nlp(NEWS)))
    nlp.remove_pipe("coref_ner")
    nlp.add_pipe("coref_ner", before="ner")
    both = found(nlp(NEWS))
    assert {("Edda Marsh", "PER"), ("Oslo", "LOC"), ("Monday", "DATE")} <= set(both)
