import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_corefner.coref.matcher import match_names
from spacy_corefner.records.clusters import has_clusters, read_clusters
from spacy_corefner.text.reading import Reading

nlp = spacy.blank("en")
nlp.add_pipe("coref_matcher")


def clusters(text):
    doc = nlp(text)
    return ["|".join(" ".join(doc[a:b].text.split()) for a, b in c) for c in read_clusters(doc)]


@pytest.mark.parametrize(
    "text, right",
    [
        ("Edda Marsh won. Marsh left, and we miss Edda.", ["Edda Marsh|Marsh|Edda"]),
        ("We met Edda\n  Marsh. Yesterday Dr. Marsh left.", ["Edda Marsh|Marsh"]),
        ("Edda Marsh runs Marsh Ltd. and Marsh Ltd. grew.", ["Marsh Ltd.|Marsh Ltd."]),
        ("Edda Marsh runs Marsh Ltd. Then Marsh quit.", ["Edda Marsh|Marsh"]),
        ("Edda J. Marsh is Edda Marsh, or Marsh.", ["Edda J. Marsh|Edda Marsh|Marsh"]),
        ("Edda Marsh met Tom Marsh. Marsh left, and Marsh ran.", []),
        ("Mr. Marsh met Mrs. Marsh.", []),
        ("Edda Marsh of Oslo said Tuesday that Marsh won.", ["Edda Marsh|Marsh"]),
        ("We sued Acme Corp. and Acme lost.", ["Acme Corp.|Acme"]),
        ("South Africa is in Africa, and the University of Oslo in Oslo.", []),
        ("New York is big. We like New York, not York.", ["New York|New York"]),
        ("The World Health Organization met. WHO agreed.", ["World Health Organization|WHO"]),
        ("The United States won. The U.S. team left.", ["United States|U.S."]),
        ("However, it fell. However, it rose. Results vary. Results matter.", []),
        ("Kelp grew. Kelp is green, as kelp should be.", []),
        ("We use CO and Co. We like $N$ and $N$.", []),
        ("GPT-4 beat GPT-3, and GPT-4 won.", ["GPT-4|GPT-4"]),
        ("MARSH WINS IN OSLO\n\nEdda Marsh won in Oslo.", ["MARSH|Edda Marsh", "OSLO|Oslo"]),
        ("LEE QUITS\nAna Lee quit.", ["LEE|Ana Lee"]),
        ("OSLO 1996-08-22 We flew to Oslo.", ["OSLO|Oslo"]),
        (
            "Carbon nanotubes (CNTs) grew. One CNT broke, as carbon nanotubes do.",
            ["Carbon nanotubes|CNTs|CNT|carbon nanotubes"],
        ),
    ],
)
def test_matches(text, right):
    assert clusters(text) == right


@pytest.mark.parametrize("text", ["", " \n", "Zinc"])
def test_nothing_to_match(text):
    doc = nlp(text)
    assert has_clusters(doc) and not doc.spans


def test_a_name_returns_after_thousands_of_words():
    text = "Ingrid Berg came. " + "then it rained and " * 2000 + "we saw Berg."
    assert clusters(text) == ["Ingrid Berg|Berg"]


WORDS = ["Edda", "Marsh", "MARSH", "EM", "(EM)", "Ltd.", "of", "The", "Mr.", "-", "7", ".", "\n\n"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(WORDS), max_size=14))
def test_no_mention_is_in_two_clusters(words):
    doc = nlp.make_doc(" ".join(words))
    found = match_names(Reading(doc))
    mentions = [bounds for cluster in found for bounds in cluster]
    assert len(mentions) == len(set(mentions))
    assert all(len(cluster) > 1 for cluster in found)
    assert all(0 <= start < end <= len(doc) for start, end in mentions)


def test_a_definition_that_ends_inside_a_token_shifts_no_mention():
    nlp = spacy.blank("en")
    nlp.add_pipe("coref_matcher")
    doc = nlp("We saw interleukin-2 (IL-2)-activated cells, and used heart rate (HR)")
    assert [span.text for span in doc.spans["coref_clusters_2"]] == ["heart rate", "HR"]
