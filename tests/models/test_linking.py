import re

import pytest
import spacy
from pytest import approx

from spacy_corefner.models.grammar import read_docs
from spacy_corefner.models.linking import Anaphor, link
from spacy_corefner.text.reading import Reading

nlp = spacy.blank("en")


def clusters(text, anaphors, threshold=0.4):
    chains = link(Reading(nlp(text)), [Anaphor(*a) for a in anaphors], threshold)
    return [(sorted(chain.spans), chain.confidence) for chain in chains]


def test_a_cluster_gathers_the_probability_of_all_its_mentions():
    ada, cook, eve, she = ((i, i) for i in range(4))
    anaphors = [(cook, [(ada, 0.8)]), (she, [(ada, 0.3), (cook, 0.3), (eve, 0.35)])]
    assert clusters("Ada cook Eve she", anaphors) == [([ada, cook, she], approx(0.7, abs=0.02))]
    assert clusters("Ada cook Eve she", anaphors, threshold=0.7) == [([ada, cook], 0.8)]


def test_he_and_she_never_share_a_cluster():
    kim, lee, he, she = ((i, i) for i in range(4))
    anaphors = [(he, [(kim, 0.9)]), (she, [(kim, 0.55), (lee, 0.45)])]
    assert [spans for spans, _ in clusters("Kim Lee he she", anaphors)] == [[kim, he], [lee, she]]


def test_of_two_guesses_at_one_mention_the_surer_stays():
    anaphors = [((2, 4), [((0, 0), 0.9)]), ((3, 4), [((0, 0), 0.5)])]
    ((spans, _),) = clusters("Zinc , this soft metal", anaphors)
    assert spans == [(0, 0), (2, 4)]


def test_names_that_share_no_word_need_a_sure_link():
    text, curie, irene, short = "Marie Curie met Irene and Curie", (0, 1), (3, 3), (5, 5)
    anaphors = [(irene, [(curie, 0.6)]), (short, [(curie, 0.6)])]
    assert clusters(text, anaphors) == [([curie, short], 0.6)]
    assert clusters(text, [(irene, [(curie, 0.95)])]) == [([curie, irene], 0.95)]


def linked(markup):
    """The clusters' texts. `{a ...}` is a candidate, and `{b>a6c3 ...}` one that the ranker gives
    0.6 of being a and 0.3 of being c."""
    text, opened, marks = "", [], {}
    for part in re.split(r"(\{\S+ |\})", markup):
        if part.startswith("{"):
            opened.append((part, len(text)))
        elif part == "}":
            mark, start = opened.pop()
            marks[mark[1]] = start, len(text), re.findall(r"([a-z])(\d)", mark[2:])
        else:
            text += part
    (reading,) = read_docs([doc := nlp(text)])
    tokens = {key: doc.char_span(*mark[:2], alignment_mode="expand") for key, mark in marks.items()}
    spans = {key: reading.to_words([(t.start, t.end)])[0] for key, t in tokens.items()}
    anaphors = [
        Anaphor(spans[key], [(spans[other], int(tenths) / 10) for other, tenths in options])
        for key, (_, _, options) in sorted(marks.items(), key=lambda item: item[1][0])
        if options
    ]
    chains = sorted(sorted(chain.spans) for chain in link(reading, anaphors, 0.4))
    return "; ".join("|".join(doc[slice(*reading.to_tokens(*s))].text for s in c) for c in chains)


AGREEMENT = [
    ("{a Peter Lund} loves {b Greta}. {c>a6b2 She} left.", "Greta|She"),
    ("{a Hannah} phoned {b Robert}. {c>a6b2 He} left.", "Robert|He"),
    ("{a Lund} phoned {b Greta}. {c>a6b2 She} left.", "Lund|She"),
    ("{a Mr. Roy} met {b>a8 Mrs. Roy}. {c>a6b3 She} left.", "Mrs. Roy|She"),
    ("{a Lady Grey} met {b Sir Kim Roy}. {c>a6b3 He} left.", "Sir Kim Roy|He"),
    ("{a Duke Energy} sued {b Acme}. {c>a6b3 It} lost.", "Duke Energy|It"),
    ("{a Chief Executive Ana Roy} met {b Lund}. {c>a5b4 She} left.", "Chief Executive Ana Roy|She"),
    ("{a The owners} sued {b Lund}. {c>a6b3 He} lost.", "Lund|He"),
    ("{a The wires} crossed {b the yard}. {c>a6b3 It} was wet.", "the yard|It"),
    ("{a The Lender} may sue if {b>a7 the Borrower} is late.", ""),
    ("{a Ana Roy} came. {b>a7 Tom Roy} left. {c>a7 Roy} stayed.", "Ana Roy|Roy"),
    ("{a Beth} left. {b>a6 I} was sad.", ""),
    ("{a {b Tom} and {c Rachel}} moved. {d>a2b2c3 They} were glad.", "Tom and Rachel|They"),
    ("{a The old {b pump}} broke. {c>a3b2 It} leaked.", "The old pump|It"),
]
OBJECTS = [
    ("{a Nora} came. {b Beth} gave {c>a3b6 her} the keys.", "Nora|her"),
    ("{a Nora} came. {b Beth} has never spoken to {c>a3b6 her}.", "Nora|her"),
    ("{a Nora} came. {b Beth} did not want to see {c>a3b6 her}.", "Nora|her"),
    ("It lets us allow {a users} to open {b files} to edit {c>a6b3 them}.", "files|them"),
    ("{a Acme} shall pay {b>a8 the firm}.", ""),
    ("{a Nora} came. {b Beth} sold {c>a3b6 her} car.", "Beth|her"),
    ("{a Nora} came. {b Beth} looked behind {c>a3b6 her}.", "Beth|her"),
    ("{a Beth} hurt {b>a8 herself}.", "Beth|herself"),
    ("{a Acme} said {b>a8 it} would pay.", "Acme|it"),
    ("The sister of {a Beth} paid {b>a8 her}.", "Beth|her"),
    ("Those who knew {a Beth} liked {b>a8 her}.", "Beth|her"),
    ("{a Beth} asked Tom to help {b>a8 her}.", "Beth|her"),
    ("The way to stop {a pests} is to pick {b>a8 them} off.", "pests|them"),
]
LAYOUT = [
    ("ANA: {a I} agree.\nTOM: {b>a9 I} do not.\nANA: {c>b9 My} turn.", "ANA|I|ANA|My; TOM|I"),
    ("[09:01] Ana Roy: {a I} agree.\n[09:02] Tom: {b>a9 I} do not.", "Ana Roy|I; Tom|I"),
    ("Ana: {a I} see {b>a9 you}.\nTom: {c>a9 I} see {d>a9 you}.", "Ana|I|you; Tom|I"),
    (
        "Ana: Did {a Robert} call me?\n{b>a9 Luis}: {c>a4b5 He} told me.",
        "Ana|me; Robert|He; Luis|me",
    ),
    ("Subject: My plan\nDate: Monday\n\n{a I} think {b>a9 I} can.", "I|I"),
    ("{a Kestrel} runs.\n\n```\nfor {b>a9 it} in items: pass\n```\n{c>a9 It} stops.", "Kestrel|It"),
    ("{a Kestrel} runs. Type `{b>a9 it} = 1` to stop {c>a9 it}.", "Kestrel|it"),
]


@pytest.mark.parametrize("markup, right", AGREEMENT + OBJECTS + LAYOUT)
def test_grammar_overrules_the_ranker_only_where_it_can_tell(markup, right):
    assert linked(markup) == right
