import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_corefner.records.record import Entity, Record
from spacy_corefner.terms.asides import is_english
from spacy_corefner.terms.phrases import Paper
from spacy_corefner.terms.words import term_key


@pytest.mark.parametrize(
    "spellings",
    [
        ("well-being", "Wellbeing", "well being"),
        ("harm minimisation", "HARM MINIMIZATION"),
        ("tumour fibres", "tumor fiber"),
        ("γ-alumina", "gamma alumina"),
        ("MoS$_2$ layers", "MoS<sub>2</sub> layer", "MoS2 layer"),
        ("Schrödinger's cat", "schrodinger cat", 'Schr\\"odinger cat', 'Schr{\\"{o}}dinger cat'),
        ("Co-occurrence", "cooccurrence"),
        ("Part-Of-Speech", "part of speech"),
        ("sulphur analogues", "sulfur analog"),
        ("Zel'dovich effect", "Zel’dovich effect", "Zeldovich effect"),
    ],
)
def test_spellings_share_a_key(spellings):
    assert len(set(map(term_key, spellings))) == 1


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("We map the thermal Sunyaev-Zel'dovich effect.", "thermal Sunyaev-Zel'dovich effect"),
        ("We solve the d’Alembert equation.", "d’Alembert equation"),
        ("We've found Ly{\\alpha} absorption.", "Lyα absorption"),
        ("We found H\\beta emission.", "Hβ emission"),
    ],
)
def test_an_apostrophe_or_a_command_cuts_no_word(text, name):
    assert name in [phrase.name for phrase in Paper(Record(text)).phrases()]


@pytest.mark.parametrize("pair", [("Co", "CO"), ("AIDS", "aids"), ("C", "C++"), ("Co/Pd", "CoPd")])
def test_different_things_do_not(pair):
    assert term_key(pair[0]) != term_key(pair[1])


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("El zinc se funde.", False),
        ("Мы изучили свойства FePt.", False),
        ("Tutkimme sinkin ominaisuuksia eri lämpötiloissa. " * 6, False),
        ("Zinc melts.", True),
        ("The van der Waals force of de novo films is weak in the bulk.", True),
    ],
)
def test_languages(text, english):
    assert is_english(text) == english


PIECES = [
    "zinc",
    "Co",
    "ZO",
    "oxide",
    "and",
    "of",
    "non",
    "2",
    " ",
    " ",
    "-",
    "/",
    " (",
    ") ",
    ". ",
]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.lists(
        st.sampled_from([*PIECES, "$_2$", "\\mu", "<i>", "&amp;", "\n", "\u0301", "ß"]), min_size=1
    )
)
def test_every_phrase_lies_in_its_text(pieces):
    text = "".join(pieces)
    record = Record(
        text, title=text, ents=[Entity(0, len(text), "M")], extra={"keywords": [text, 1]}
    )
    phrases = list(Paper(record).phrases())
    assert phrases or not term_key(text)
    for phrase in phrases:
        assert phrase.key
        assert phrase.field == "keywords" or 0 <= phrase.start < phrase.end <= len(text)
