import gc
import pickle
import sys
import weakref

import numpy
import pytest
import spacy
from spacy.tokens import DocBin, Span

from spacy_corefner.coref.offsets import set_clusters
from spacy_corefner.errors import CorefnerError
from spacy_corefner.records.clusters import read_clusters, write_clusters

nlp = spacy.blank("en")


@pytest.fixture
def doc():
    doc = nlp("Omar called his lawyer. She agreed.")
    doc.ents = [Span(doc, 0, 1, "PER")]
    return set_clusters(doc, [[(0, 4), (12, 15)], [(12, 22), (24, 27)]], scores=[0.9, 0.5])


def test_a_token_has_the_cluster_of_its_smallest_mention(doc):
    omar, lawyer = doc[2]._.coref_cluster, doc[3]._.coref_cluster
    assert (omar.name, omar.main.text, omar.label, omar.score) == ("Omar", "Omar", "PER", 0.9)
    assert (lawyer.name, lawyer.label, lawyer.score) == ("Omar's lawyer", None, 0.5)
    assert [mention.text for mention in lawyer.mentions] == ["his lawyer", "She"]
    assert doc[1]._.coref_cluster is None
    assert {omar, doc.ents[0]._.coref_cluster, lawyer} == {omar, lawyer}


def test_an_entity_finds_its_cluster_by_the_head():
    doc = nlp("The new alloy that Acme cast broke. It was weak.")
    doc.ents = [Span(doc, 2, 3, "Material"), Span(doc, 4, 5, "ORG")]
    write_clusters(doc, [[(0, 6), (8, 9)]])
    alloy, acme = (entity._.coref_cluster for entity in doc.ents)
    assert (alloy.name, alloy.label, alloy.score) == ("the new alloy", "Material", None)
    assert acme is None
    assert doc[0:0]._.coref_cluster is None


def test_a_cluster_of_pronouns_is_named_by_the_first():
    doc = set_clusters(nlp("She lost her keys."), [[(9, 12), (0, 3)]])
    assert doc[2]._.coref_cluster.name == "She"


def test_lookups_follow_changes(doc):
    assert doc[6]._.coref_cluster is None
    doc.spans["coref_clusters_1"].append(doc[6:7])
    assert doc[6]._.coref_cluster.name == "Omar"
    doc.spans["coref_clusters_1"] = [doc[0:1], doc[1:2], doc[2:3]]
    assert doc[6]._.coref_cluster is None
    doc.ents = [Span(doc, 0, 1, "PERSON")]
    assert doc[0]._.coref_cluster.label == "PERSON"
    del doc.spans["coref_clusters_1"]
    assert doc[0]._.coref_cluster is None
    doc.spans.clear()
    assert doc[5]._.coref_cluster is None


def repeated(times):
    doc = nlp("Mira won. She left. " * times)
    write_clusters(doc, [[(i, i + 1), (i + 3, i + 4)] for i in range(0, len(doc), 6)])
    return doc


def test_a_pass_over_the_tokens_is_linear():
    def calls(times):
        doc, events = repeated(times), []
        sys.setprofile(lambda *_: events.append(1))
        try:
            names = [cluster.name for token in doc if (cluster := token._.coref_cluster)]
        finally:
            sys.setprofile(None)
        assert names == ["Mira"] * 2 * times
        return len(events)

    assert calls(600) < 3.6 * calls(200)


def test_a_long_doc_follows_a_change_at_once_and_is_left_as_it_was():
    doc = repeated(1000)
    data = doc.spans.data
    assert doc[1]._.coref_cluster is None
    doc.spans["coref_clusters_1"] = [doc[0:1], doc[1:2]]
    assert doc[1]._.coref_cluster.name == "Mira"
    assert (doc[4:6]._.coref_cluster, doc[0]._.coref_cluster.label) == (None, None)
    assert doc.spans.data is data
    alive = weakref.ref(doc)
    del doc
    gc.collect()
    assert alive() is None


def test_another_resolvers_numbering_and_repeats():
    doc = nlp("Mira sold her bike and she left.")
    doc.spans["coref_clusters_0"] = [doc[0:1], doc[2:3]]
    doc.spans["coref_clusters_4"] = []
    doc.spans["coref_clusters_7"] = [doc[2:3], doc[5:6], doc[5:6]]
    assert [m.text for m in doc[5]._.coref_cluster.mentions] == ["Mira", "her", "she"]


def test_round_trips_after_a_lookup(doc):
    assert doc[5]._.coref_cluster.score == 0.5
    stored = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    (loaded,) = DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab)
    for other in (loaded, pickle.loads(pickle.dumps(doc)), doc.copy()):
        cluster = other[5]._.coref_cluster
        assert (cluster.name, cluster.score) == ("Omar's lawyer", 0.5)
        assert cluster.main.doc is other


def test_offsets_are_trimmed_and_widened():
    doc = nlp("Edda  Marsh left.\nShe ran.")
    clusters = [[], numpy.array([[1, 8], [17, 22], [18, 21]])]
    set_clusters(doc, clusters, numpy.array([0.25, 0.5], dtype="float32"))
    assert list(doc.spans) == ["coref_clusters_1"]
    assert [span.text for span in doc.spans["coref_clusters_1"]] == ["Edda  Marsh", "She"]
    assert doc.spans["coref_clusters_1"].attrs == {"score": 0.5}
    assert not set_clusters(nlp(""), []).spans


@pytest.mark.parametrize(
    "clusters, scores, message",
    [
        ([[(0, 4), (30, 99)]], None, r"clusters\[0\]\[1\]: .* outside the 35 characters"),
        ([[(-1, 4)]], None, "outside"),
        ([[(4, 4)]], None, "the end is exclusive"),
        ([[(4, 5)]], None, "only whitespace"),
        ([[(0.0, 4)]], None, "whole numbers"),
        ([[(0, 4, 5)]], None, "whole numbers"),
        ([["Omar", "his"]], None, "whole numbers"),
        ([(0, 4), (12, 15)], None, r"clusters\[0\]\[0\]: expected \(start, end\)"),
        (None, None, "a list of clusters"),
        ([[(0, 4)]], [0.1, 0.2], "2 given for 1"),
        ([[(0, 4)]], ["high"], r"scores\[0\]"),
    ],
)
def test_bad_offsets_change_nothing(doc, clusters, scores, message):
    before = read_clusters(doc)
    with pytest.raises(CorefnerError, match=message):
        set_clusters(doc, clusters, scores)
    assert read_clusters(doc) == before
