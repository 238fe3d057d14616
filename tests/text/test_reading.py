"""One reading of a text: where its sentences, tags and heads come from, and what follows."""

import pickle
import textwrap

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin

from spacy_corefner.concepts.keys import display_name
from spacy_corefner.models.grammar import read_docs
from spacy_corefner.text.grammar import Parsed, decode, encode
from spacy_corefner.text.lines import own_lines
from spacy_corefner.text.phrases import Phrase
from spacy_corefner.text.reading import Reading, grammar_of
from spacy_corefner.text.sentences import Sentences
from spacy_corefner.text.tags import TAGS

blank = spacy.blank("en")


def first_words(reading):
    return [word.text for word, opens in zip(reading.words, reading.opens, strict=True) if opens]


def entities(doc):
    return [ent.text for ent in doc.ents]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (
            "Lena Voss grew up in Vienna.[1] She studied in Rome,[2][3] and joined Nokia[4-6].",
            ["Lena Voss", "Vienna", "Rome", "Nokia"],
        ),
        (
            "Omar Diaz left Madrid.¹² He moved to Lima.3,4 Nobody knew.",
            ["Omar Diaz", "Madrid", "Lima"],
        ),
        ("The Oslo- based firm hired Nadia.", ["Oslo", "Nadia"]),
        ("The UK- based firm hired Nadia.", ["UK", "Nadia"]),
        ("Editor:Paula Renner;City:Porto", ["Paula Renner", "Porto"]),
        ("Jonas Weber\nMei Lin\nCarlos Ortega", ["Jonas Weber", "Mei Lin", "Carlos Ortega"]),
        ("Short note from Helen\nPeter signed the lease", ["Helen", "Peter"]),
        ("Note from Helen\nPeter signed the lease for the new office today.", ["Helen", "Peter"]),
        ("Laura\nMark approved the budget.", ["Laura", "Mark"]),
        ("Edda\nMarsh approved the budget.", ["Edda\nMarsh"]),
        ("We met Edda\nMarsh in Oslo.", ["Edda\nMarsh", "Oslo"]),
        ("The prize went to Edda\nMarsh. She thanked J. R. Smith.", ["Edda\nMarsh", "J. R. Smith"]),
    ],
)
def test_names_end_where_a_reader_ends_them(general, text, names):
    assert entities(general(text)) == names


@pytest.mark.parametrize("width", [18, 25, 33, 47, 60, 72])
def test_a_hard_wrap_changes_nothing(general, width):
    text = (
        "Chief Executive Maria Lindqvist told the New York Stock Exchange on Monday that Harbor "
        "Bank would leave San Francisco. Edda Marsh, who advises the World Health Organization, "
        "met Jonas Weber in Buenos Aires."
    )
    wrapped = general(textwrap.fill(text, width))
    assert [" ".join(name.split()) for name in entities(wrapped)] == entities(general(text))
    assert len(wrapped.ents) > 6


@pytest.mark.parametrize(
    ("text", "firsts"),
    [
        ("Uptake was raised by vitamin C. Mice then recovered.", ["Uptake", "Mice"]),
        ("Growth was blocked by CsA. Cells then died.", ["Growth", "Cells"]),
        ("Films were grown at 450 K. Samples were then annealed.", ["Films", "Samples"]),
        ("We bound the variable $x$. Graphs are then drawn.", ["We", "Graphs"]),
        ("We searched until 2019.A total of 30 trials were found.", ["We", "A"]),
        (
            "Patients took aspirin.[7] Older trials used heparin.2,5 We agree.",
            ["Patients", "Older", "We"],
        ),
        ("The grains grow (cf. Fig. 2) in E. coli, as J. Smith found.", ["The"]),
    ],
)
def test_sentences_end_after_letters_and_citations(science, text, firsts):
    doc = science(text)
    reading = Reading(doc)
    assert first_words(reading) == firsts
    assert doc.ents and not any(name.endswith((".", "]")) for name in entities(doc))
    for first, last in reading.to_words((ent.start, ent.end) for ent in doc.ents):
        assert reading.words[first].sentence == reading.words[last].sentence
    quoted = Sentences(text, grammar_of(doc)).around(len(text) - 2, len(text) - 1).text
    assert quoted.startswith(firsts[-1])


def test_a_label_is_quoted_with_the_sentence_that_follows_it(science):
    parts = ["Methods: We asked 40 adults.", "Results: Most had gambled."]
    text = " ".join(parts)
    sentences = Sentences(text, grammar_of(science(text)))
    assert [sentences.around(at, at + 2).text for at in (9, len(text) - 4)] == parts


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (
            "We used scanning electron microscopy ( SEM ) on each film .",
            ["scanning electron microscopy"],
        ),
        (
            "We measured blood pressure (BP) and heart rate (HR) in adults.",
            ["blood pressure", "heart rate"],
        ),
        (
            "We noted the body mass index (BMI), waist circumference (WC), and grip strength (GS).",
            ["body mass index", "waist circumference", "grip strength"],
        ),
    ],
)
def test_each_defined_term_is_one_concept(science, text, names):
    assert set(names) <= {concept.name for concept in science(text)._.concepts}


@pytest.mark.parametrize(
    ("wrapped", "name"),
    [
        ("knowl-\nedge base", "knowledge base"),
        ("neural net-\r\n  work", "neural network"),
        ("lithogra-\nphy", "lithography"),
        ("magnet-\nization", "magnetization"),
        ("self-\nassembly", "self-assembly"),
        ("perovskite-\nbased cell", "perovskite-based cell"),
        ("IL-\n6", "IL-6"),
        ("Cl- ions", "Cl- ions"),
    ],
)
def test_a_hyphen_at_a_lines_end(wrapped, name):
    assert display_name(wrapped) == name


@pytest.mark.parametrize("row", ["*" * 8000, "a " + "=-" * 4000 + "b", "(" * 8000 + "a"])
def test_a_long_row_of_marks_is_one_token(science, row):
    doc = science(row)
    assert doc.text == row and len(doc) <= 3


@pytest.mark.parametrize("by_model", [True, False])
@pytest.mark.parametrize(
    ("phrase", "head"),
    [
        ("a method widely used in optics", "method"),
        ("the new alloy that we cast", "alloy"),
        ("the tin oxide (TO) films", "films"),
        ("Edda Marsh", "Marsh"),
        ("cells growing in soil", "cells"),
    ],
)
def test_the_model_and_the_rule_give_one_head(phrase, head, by_model):
    doc = blank(f"We wrote about {phrase}.")
    reading = read_docs([doc])[0] if by_model else Reading(doc)
    assert doc[Phrase(reading, 3, len(doc) - 1).head].text == head


def test_the_model_tags_by_context():
    (reading,) = read_docs([blank("They control the flow, and the control flows well.")])
    assert [reading.tags[i] for i in (1, 3, 7)] == ["VBP", "NN", "NN"]


def test_a_docs_own_annotation_comes_first():
    doc = Doc(blank.vocab, ["Ducks", "fly", ".", "Geese", "too"])
    read_docs([doc])
    assert first_words(Reading(doc)) == ["Ducks", "Geese"]
    for token, head in zip(doc, [0, 0, 0, 0, 3], strict=True):
        token.head, token.dep_ = doc[head], "dep" if token.i else "ROOT"
    doc[0].tag_, doc[1].pos_ = "NNP", "ADJ"
    own = Reading(doc)
    assert (first_words(own), own.tags[:2], own.head(3, 4)) == (["Ducks"], ["NNP", "JJ"], 3)
    assert decode(grammar_of(doc), doc.text)[0] == Parsed(True, "NNP", 99)


def test_the_grammar_travels_with_its_doc_and_never_to_another_text(science):
    doc = science("Growth was blocked by vitamin D. Cells then died.")
    assert not any(map(doc.has_annotation, ["SENT_START", "TAG", "POS", "DEP"]))
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    (loaded,) = DocBin().from_bytes(stored).get_docs(doc.vocab)
    for copy in (loaded, pickle.loads(pickle.dumps(doc))):
        assert Reading(copy).has_grammar and Reading(copy).tags == Reading(doc).tags
    assert not Reading(doc[:3].as_doc(copy_user_data=True)).has_grammar
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[4:6])
    assert first_words(Reading(doc)) == ["Growth", "Cells"]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.dictionaries(
        st.integers(0, 10**6),
        st.builds(Parsed, st.booleans(), st.sampled_from(TAGS), st.integers(0, 99)),
    )
)
def test_the_stored_form_loses_nothing(words):
    stored = encode("text", dict(sorted(words.items())))
    assert decode(stored, "text") == words
    assert decode(stored, "test") == {}


def test_no_line_of_a_wrapped_abstract_is_taken_for_the_writers(abstracts):
    wrapped = [textwrap.fill(text, width) for text in abstracts for width in range(20, 120, 7)]
    assert [text for text in wrapped if list(own_lines(text))] == []
    assert list(own_lines("Anna Schmidt\n  Wei Zhang")) == [(15, True)]
