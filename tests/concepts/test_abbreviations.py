import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_corefner.concepts.abbreviations import find_abbreviations

nlp = spacy.blank("en")


@pytest.mark.parametrize(
    "text, short, long",
    [
        ("We used {} ({}) on each film.", "AFM", "atomic force microscopy"),
        ("Films of {1} ({0}) were cast.", "PVA", "poly(vinyl alcohol)"),
        ("{1} ({0}) were grown.", "CNTs", "Carbon nanotubes"),
        ("An {1} ({0}) was run.", "AAA", "atomic absorption analysis"),
        ("We train a {1}\n({0}).", "SVM", "support  vector\n  machine"),
        ("We use {1} ({0}; Kohn, 1965).", "DFT", "density functional theory"),
        ("The {1} ({0}, 2011) agrees.", "WHO", "World Health Organization"),
        ('The {1} (hereafter "{0}") is cold.', "ISM", "interstellar medium"),
        ("It has six {1} ({0}).", "dof", "degrees of freedom"),
        ("A {1} ({0}) sheet.", "2D", "two-dimensional"),
        ("We add {1} ({0}).", "DNP", "2,4-dinitrophenol"),
        ("Smoking and {1} ({0}) are linked.", "SAH", "subarachnoid hemorrhage"),
        ("Drugs (such as {1} [{0}]) work.", "ASA", "acetylsalicylic acid"),
        ("Then {1} ({0})-activated cells grew.", "IL-2", "interleukin-2"),
        ("We used {1}({0}) here.", "AFM", "atomic force microscopy"),
        ("They were given {1} ({0}).", "P", "placebo"),
        ("It has a high {1} ({0}).", "Tc", "critical temperature"),
        ("We add {1} ({0}).", "TCDD", "2,3,7,8-tetrachlorodibenzo-p-dioxin"),
        ("We block {1} ({0}).", "cdks", "cyclin-dependent kinases"),
        ("We grew <i>{1}</i> ({0}).", "EC", "Escherichia coli"),
        ("We saw {1} ({0}).", "GRBs", "$\\gamma$-ray bursts"),
    ],
)
def test_definitions(text, short, long):
    pairs = find_abbreviations(nlp(text.format(short, long)))
    assert [(a.text, b.text) for a, b in pairs] == [(short, long)]


@pytest.mark.parametrize(
    "text",
    [
        "",
        " \n",
        "Zinc",
        "(AB)",
        "Growth slowed in acidic soils (Sandoval and Iqbal, 2011).",
        "It depends on light intensity (Li, 2011).",
        "By (7), the map f(g(x), y) is constant (ii).",
        "It is an invariant idea (ii).",
        "We reduced ionic iron (II) salts.",
        "The film is growing (Fig. 2).",
        "We list the mean pressure applied (MPa).",
        "We grew monolayers (MoS2).",
        "Take $a b (AB)$ as given.",
        "We test air (A), brine (B) and coal (C).",
        "We cut a bar. Cracks (ABC) grew.",
        "We find a conversion function using the [CII] line.",
        "A copolymer of PS and PMMA (P(S-r-MMA)) was cast.",
    ],
)
def test_no_definition(text):
    assert find_abbreviations(nlp(text)) == []


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*'()[]$,"\n ', " (AB)", "alpha ", "beta ", "AB "]), max_size=16))
def test_the_two_forms_never_overlap_and_the_doc_is_untouched(parts):
    doc = nlp("".join(parts))
    for short, long in find_abbreviations(doc):
        assert short.end <= long.start or long.end <= short.start
    assert not doc.user_data and not doc.spans
