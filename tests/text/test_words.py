import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_corefner.text.heads import guess_head
from spacy_corefner.text.words import LONGEST_SENTENCE, is_bare_formula, read_words

nlp = spacy.blank("en")


def shown(doc):
    """What the encoder reads, with | at each new sentence."""
    text, sentence = "", 0
    for word in read_words(doc):
        text += " |" * (word.sentence != sentence) + " " * word.spaced + word.text
        sentence = word.sentence
    return text.strip()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "  A hard\nwrap,  two\u00a0spaces.\r\nNext one.\n",
            "A hard wrap, two spaces. | Next one.",
        ),
        ("A title\n \nIts text", "A title | Its text"),
        (
            'Dr. Ito left (e.g. now). "Why?" He knew.',
            'Dr. Ito left (e.g. now). | "Why?" | He knew.',
        ),
        (r"MoS$_2$ has $\alpha$-sites at $T_c$.", "MoS2 has α-sites at Tc."),
        ("so $\\sum_{i=1}^n x_i =\n\\frac{a}{b}$ holds", "so X holds"),
        (r"an \emph{odd} {\it in situ} Schr\"{o}dinger cat", "an odd in situ Schrödinger cat"),
        ("It cost $5 and then $10.", "It cost $5 and then $10."),
        ("tokenised , as in a corpus ( it 's so )", "tokenised, as in a corpus (it's so)"),
        ("", ""),
        (" \n\t", ""),
    ],
)
def test_what_the_models_see(text, expected):
    assert shown(nlp(text)) == expected


def test_a_docs_own_sentences_are_used():
    doc = Doc(nlp.vocab, ["a", ".", "B", "\n", "c"], sent_starts=[True, False, False, True, False])
    assert shown(doc) == "a. B | c"


def test_remembered_words_follow_a_change_to_the_doc():
    doc = nlp("New York grew fast")
    assert read_words(doc) is read_words(doc)
    doc[2].is_sent_start = True
    assert shown(doc) == "New York | grew fast"
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    assert [word.text for word in read_words(doc)] == ["New York", "grew", "fast"]


def test_text_without_stops_still_has_sentences():
    words = read_words(nlp("and so on " * 200))
    assert words[-1].sentence == (len(words) - 1) // LONGEST_SENTENCE > 0


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(alphabet="ab A.$\\{}()_\n\t\u200b\x00é1", max_size=40))
def test_words_are_in_order_and_none_is_blank(text):
    doc = nlp(text)
    position, words = 0, read_words(doc)
    assert sum(word.text.count("A") for word in words) == text.count("A")
    for word in words:
        assert position <= word.start < word.end <= len(doc)
        assert word.text.strip()
        position = word.end


@pytest.mark.parametrize("text", ["$x$", r"the $\alpha + 1$", "$a$ and $b$", r"\(n^2\)"])
def test_bare_formulas(text):
    assert is_bare_formula(text)


@pytest.mark.parametrize("text", ["MoS$_2$", "$p$-adic matrices", "$5", "vitamin A"])
def test_not_bare_formulas(text):
    assert not is_bare_formula(text)


@pytest.mark.parametrize(
    ("mention", "head"),
    [
        ("the new alloy that we cast", "alloy"),
        ("a state-of-the-art method for parsing", "method"),
        ("samples taken in May", "samples"),
        ("Ana's brother, a cook", "brother"),
        ("a new, fast method", "method"),
        ("deep learning for images", "learning"),
        ("it", "it"),
    ],
)
def test_heads(mention, head):
    words = [token.text for token in nlp(mention)]
    assert words[guess_head(words)] == head
