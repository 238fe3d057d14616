import spacy

from spacy_corefner.models.linking import Anaphor, link
from spacy_corefner.text.reading import Reading


def clusters(text, anaphors, threshold=0.4):
    chains = link(Reading(spacy.blank("en")(text)), [Anaphor(*a) for a in anaphors], threshold)
    return [(sorted(chain.spans), chain.confidence) for chain in chains]


def test_a_cluster_gathers_the_probability_of_all_its_mentions():
    ada, cook, eve, she = ((i, i) for i in range(4))
    anaphors = [(cook, [(ada, 0.8)]), (she, [(ada, 0.3), (cook, 0.3), (eve, 0.35)])]
    assert clusters("Ada cook Eve she", anaphors) == [([ada, cook, she], 0.7)]
    assert clusters("Ada cook Eve she", anaphors, threshold=0.7) == [([ada, cook], 0.8)]


def test_he_and_she_never_share_a_cluster():
    kim, sam, he, she = ((i, i) for i in range(4))
    anaphors = [(he, [(kim, 0.9)]), (she, [(kim, 0.55), (sam, 0.45)])]
    assert clusters("Kim Sam he she", anaphors) == [([kim, he], 0.9), ([sam, she], 0.45)]


def test_of_two_guesses_at_one_mention_the_surer_stays():
    anaphors = [((2, 4), [((0, 0), 0.9)]), ((3, 4), [((0, 0), 0.5)])]
    ((spans, _),) = clusters("Zinc , this soft metal", anaphors)
    assert spans == [(0, 0), (2, 4)]


def test_names_that_share_no_word_need_a_sure_link():
    text, curie, irene, short = "Marie Curie met Irene and Curie", (0, 1), (3, 3), (5, 5)
    anaphors = [(irene, [(curie, 0.6)]), (short, [(curie, 0.6)])]
    assert clusters(text, anaphors) == [([curie, short], 0.6)]
    assert clusters(text, [(irene, [(curie, 0.95)])]) == [([curie, irene], 0.95)]
