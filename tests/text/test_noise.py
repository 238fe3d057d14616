"""Tags, entities, labels and notices are hidden from the models, and real words never are."""

import pickle
import textwrap
import unicodedata

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_corefner.pipeline import tokenizer  # noqa: F401 (registers it)
from spacy_corefner.text.latex import plain_text
from spacy_corefner.text.noise import hide_noise
from spacy_corefner.text.words import read_words

STOCK = spacy.blank("en")
QUIET = spacy.blank(
    "en", config={"nlp": {"tokenizer": {"@tokenizers": "spacy_corefner.Tokenizer.v1"}}}
)
BODY = "Zinc melts. It flows."


def words(doc):
    return [(word.text, word.spaced, word.sentence) for word in read_words(doc)]


INLINE = [
    ("H<sub>2</sub>O and CO<inf>2</inf> mix", "H2O and CO2 mix"),
    ("<i>E. coli</i> cells", "E. coli cells"),
    ("an R&amp;D lab, R&amp;amp;D too", "an R&D lab, R&D too"),
    ("&alpha; helix, &#946; and &#x3b3;\u00a0forms", "α helix, β and γ forms"),
    ("&lt;i&gt;in situ&lt;/i&gt; tests", "in situ tests"),
    ('<jats:p>See <a href="http://a.b/c?d=1">the data</a> now</jats:p>', "See the data now"),
    ("one<br/>two <!-- a note --> three", "one two three"),
    ("Schro\u0308dinger cats", "Schrödinger cats"),
    ("**Zinc** in *E. coli* and [the data](https://a.b/c) too", "Zinc in E. coli and the data too"),
]


@pytest.mark.parametrize(("noisy", "clean"), INLINE)
def test_marks_change_no_word_and_no_name(noisy, clean):
    assert words(STOCK(noisy)) == words(QUIET(noisy)) == words(STOCK(clean))
    assert plain_text(noisy) == clean


@pytest.mark.parametrize(
    ("noisy", "clean"),
    [
        ("<p>Zinc melts.</p><p>It flows.</p>", BODY),
        ("<jats:title>Abstract</jats:title><jats:p>Zinc melts. It flows.</jats:p>", BODY),
        ("<h4>Aims</h4>Zinc melts.<h4>Results</h4>It flows.", BODY),
        ("<b>Background:</b> Zinc melts. <b>Results</b>: It flows.", BODY),
        ("a&nbsp;thin &alpha;-helix", "a thin α-helix"),
        ("© 2016 IEEE. WE CAST A NEW ALLOY.", "WE CAST A NEW ALLOY."),
        ("## Abstract\nZinc melts. It flows.", BODY),
        ("(<i>Zea</i>), Ca<sup>2+</sup>-rich, p&lt;0.05.", "(Zea), Ca2+-rich, p<0.05."),
        ("In a cafe\u0301. A high-\nspeed test", "In a café. A high-speed test"),
        ("BACKGROUND AND PURPOSE: Zinc melts. MAIN RESULTS: It flows.", BODY),
        ("AIM: Zinc melts. ANIMALS USED: It flows. RESULTS: Ice", f"{BODY} Ice"),
        ("Background and Purpose- Zinc melts. Results- It flows.", BODY),
        ("Objective. Zinc melts. Design/methodology/approach – It flows.", BODY),
        ("Purpose Zinc melts. Materials and Methods It flows.", BODY),
        ("Methods Patients ran. Conclusion The zinc melts.", "Patients ran. The zinc melts."),
        ("OBJECTIVEZinc melts.RESULTSIt flows.", BODY),
        ("AbstractZinc melts. It flows.", BODY),
        ("Abstract Background: Zinc melts. Setting: It flows.", BODY),
        ("© 2016 Elsevier B.V.Zinc melts. It flows.", BODY),
        ("© 2016 IEEE. E. coli grows.", "E. coli grows."),
    ],
)
def test_the_tokenizer_gives_the_clean_texts_words(noisy, clean):
    doc = QUIET(noisy)
    assert doc.text == noisy and words(doc) == words(STOCK(clean))


@pytest.mark.parametrize(
    "tail",
    [
        "© 2020",
        "&copy; 2020, The Author(s).",
        "© Springer-Verlag Berlin Heidelberg 2013.",
        "© 2011 Ito et al; licensee BioMed Central Ltd.",
        "© The Author 2007. Published by Oxford University Press. All rights reserved.",
        "Crown Copyright (C) 2008 Published by Elsevier Inc. All rights reserved.",
        "(c) 2005 Elsevier B.V. All rights\nreserved.",
        "Copyright © 2016 S. Karger AG, Basel.",
        "(©) RSNA, 2016.",
        "(PsycINFO Database Record (c) 2019 APA, all rights reserved)",
        "This article is protected by copyright. All rights reserved.",
        "© 2019 Ito. This is an open access article under the terms of a licence that allows use.",
    ],
)
def test_a_copyright_tail_is_hidden(tail):
    assert words(STOCK(f"{BODY} {tail}")) == words(QUIET(f"{BODY} {tail}")) == words(STOCK(BODY))


@pytest.mark.parametrize(
    "text",
    [
        "If a < b and c > d, or a<b and c>d, then A <-> B.",
        "The <a> and <c+a> dislocations, <110> wires, a List<T> and the <unk> token.",
        "AT&T and R&D; A* and B* search, 2*3*4, *p < .05, **p < .01.",
        "Copyright law protects authors. Copyright 2020 was a meeting about it.",
        "The sign © marks a work. © is older than the web.",
        "We did (a) this. (c) 2000 patients were seen.",
        "Published by Penguin in 1990, the book sold well.",
        "Results show that it works. Methods of this kind fail. Background noise grew.",
        "Abstract Meaning Representation is a graph. Design Thinking is not.",
        "BERT: a model. We give two results: one good. MethodFinder ran.",
        "Patients were seen. Analysis of the data followed. Setting A was hard.",
        "Both low-\nand high-speed tests ran.",
    ],
)
def test_what_only_looks_like_noise_is_left_alone(text):
    assert hide_noise(text) is None


def test_a_word_holds_its_subscript_whole_and_no_other_tag():
    doc = QUIET("<i>Zea</i> takes CO<sub>2</sub>.</p>")
    spans = [doc[word.start : word.end].text for word in read_words(doc)]
    assert spans == ["Zea", "takes", "CO<sub>2</sub>", "."]


def test_wrapped_and_decomposed_abstracts_read_as_the_originals(abstracts):
    for text in abstracts:
        noisy = unicodedata.normalize("NFD", textwrap.fill(text, 47)).replace(". ", ".  ")
        assert words(QUIET(noisy)) == words(QUIET(text))


def test_a_noisy_abstract_has_the_clean_ones_concepts(science):
    clean = "Escherichia coli cells take up CO2. We used high-speed microscopy on the R&D films."
    noisy = (
        "<p>BACKGROUND: <i>Escherichia coli</i> cells take up CO<sub>2</sub>.</p><p>METHODS: We "
        "used high-\nspeed&nbsp;microscopy on the R&amp;D films.</p> © 2020 Elsevier B.V."
    )
    names = [[concept.name for concept in science(text)._.concepts] for text in (clean, noisy)]
    assert names[0] == names[1] != []


def test_the_tokenizer_can_be_saved_and_pickled(tmp_path):
    QUIET.to_disk(tmp_path)
    for nlp in (spacy.load(tmp_path), pickle.loads(pickle.dumps(QUIET))):
        assert [doc[0].text for doc in nlp.pipe(["cells.</p>"])] == ["cells"]


PARTS = (
    "<i> </i> </sub> <p> &amp; &nbsp; &fjlig; &#0; e\u0301 * [ ](#a) $ - . a B 2 © 2020 Results:"
)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from([*PARTS.split(), " ", "\n", "# "]), max_size=14).map("".join))
def test_the_text_is_kept_and_words_stay_in_order(text):
    for doc in (STOCK(text), QUIET(text)):
        assert doc.text == text
        position = 0
        for word in read_words(doc):
            assert position <= word.start < word.end <= len(doc) and word.text.strip()
            position = word.end
