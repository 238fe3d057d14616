"""Clusters, concepts and scores when a Doc is retokenised, joined to others or written as JSON."""

import json
import pickle

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin

from spacy_corefner import resolve_text, set_clusters
from spacy_corefner.records.clusters import has_clusters, read_clusters, write_clusters

nlp = spacy.blank("en")
collapser = nlp.add_pipe("concept_collapser", config={"merge": "rule"})


def annotated(text, *clusters, score=0.5):
    """A cluster is "Tom|He", and its first mention is an entity."""
    doc = nlp.make_doc(text)
    places = [[(text.index(m), text.index(m) + len(m)) for m in c.split("|")] for c in clusters]
    doc.ents = spacy.util.filter_spans(doc.char_span(*cluster[0], "PER") for cluster in places)
    for ent in doc.ents:
        ent._.ner_score = score
    return collapser(set_clusters(doc, places, [score] * len(places)))


def stored(doc):
    data = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    return next(DocBin().from_bytes(data).get_docs(nlp.vocab))


def groups(doc):
    return [[span.text for span in group] for group in doc.spans.values()]


def merge(doc, *texts):
    with doc.retokenize() as retokenizer:
        for text in texts:
            retokenizer.merge(doc.char_span(start := doc.text.index(text), start + len(text)))
    return doc


@pytest.mark.parametrize(
    "copy", [lambda d: d, stored, Doc.copy, lambda d: pickle.loads(pickle.dumps(d))]
)
def test_groups_follow_merged_entities(copy):
    doc = annotated("Tom Lee left. We saw him", "Tom Lee|him")
    assert doc[-1]._.coref_cluster.name == "Tom Lee"
    doc = copy(spacy.blank("en").add_pipe("merge_entities")(doc))
    assert (len(doc), groups(doc)) == (6, [["Tom Lee", "him"]])
    assert (doc[-1]._.coref_cluster.main.text, doc[-1]._.coref_cluster.score) == ("Tom Lee", 0.5)
    assert resolve_text(doc) == "Tom Lee left. We saw Tom Lee"


def test_another_resolvers_groups_are_mended_when_read():
    doc = nlp.make_doc("Tom Lee left. We saw him")
    doc.spans["coref_clusters_0"] = [doc.char_span(0, 7, "X", kb_id="Q1"), doc[6:7]]
    assert resolve_text(merge(doc, "Tom Lee")) == "Tom Lee left. We saw Tom Lee"
    assert groups(doc) == [["Tom Lee", "him"]]
    assert doc.spans["coref_clusters_0"][0].kb_id_ == "Q1"


@pytest.mark.parametrize(
    ("text", "clusters", "token", "right"),
    [
        (
            "Omar rang his aunt. She came.",
            ["Omar|his", "his aunt|She"],
            "his aunt",
            [["Omar"], ["his aunt", "She"]],
        ),
        ("Oslo is big. The Bank of Oslo.", ["Oslo|big"], "The Bank of Oslo", [["Oslo", "big"]]),
        ("The Bank of Oslo shut. It is big.", ["Oslo|It"], "The Bank of Oslo", [["It"]]),
        (
            "The new alloy broke. It was weak.",
            ["alloy|It"],
            "The new alloy",
            [["The new alloy", "It"]],
        ),
        (
            "Aunt Ida came. She met him.",
            ["Aunt Ida|She", "Ida|him"],
            "Aunt Ida",
            [["Aunt Ida", "She"], ["him"]],
        ),
    ],
)
def test_a_mention_within_a_merged_token_stays_only_as_its_head(text, clusters, token, right):
    assert groups(merge(annotated(text, *clusters), token)) == right


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.sets(st.integers(0, 7)), st.sets(st.integers(0, 7)))
def test_mentions_keep_their_text_under_any_merges_and_splits(merged, split):
    doc = nlp.make_doc(" ".join(f"a{i} b{i} cd" for i in range(8)))
    write_clusters(doc, [[(3 * i, 3 * i + 2), (3 * i + 2, 3 * i + 3)] for i in range(8)])
    before = groups(doc)
    assert doc[0]._.coref_cluster is not None
    with doc.retokenize() as retokenizer:
        for i in merged:
            retokenizer.merge(doc[3 * i : 3 * i + 2])
        for token in (doc[3 * i + 2] for i in split):
            retokenizer.split(token, ["c", "d"], [(token, 0), (token, 0)])
    assert [[doc[s:e].text for s, e in cluster] for cluster in read_clusters(doc)] == before
    assert groups(doc) == before
    assert all(token.text in before[token.idx // 9][0] + "cd" for token in doc)
    assert [t._.coref_cluster.mentions[0].text for t in doc] == [before[t.idx // 9][0] for t in doc]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("copy", [lambda d: d, stored])
def test_joined_docs_keep_their_own_clusters_concepts_and_scores(copy):
    tom = annotated("Tom left. He was tired.", "Tom|He", score=0.9)
    mary = annotated("Mary Li stayed. She was not.", "Mary Li|She", score=0.6)
    inner = Doc.from_docs([copy(mary), annotated(""), annotated("Rain fell.")])
    doc = merge(copy(Doc.from_docs([tom, inner, tom])), "Mary Li")
    his, hers = "Tom left. Tom was tired.", "Mary Li stayed. Mary Li was not."
    assert resolve_text(doc) == f"{his} {hers} Rain fell. {his}"
    assert groups(doc) == [["Tom", "He"], ["Mary Li", "She"], ["Tom", "He"]]
    assert [(e._.ner_score, e._.coref_cluster.score) for e in doc.ents] == [
        (s, s) for s in (0.9, 0.6, 0.9)
    ]
    assert [[m.text for m in concept.mentions] for concept in doc._.concepts] == groups(doc)
    assert [concept.name for concept in collapser(doc)._.concepts] == ["Tom", "Mary Li"]


def test_clusters_that_are_set_after_joining_may_cross_the_parts():
    doc = Doc.from_docs([annotated("Tom left. He ran.", "Tom|He"), annotated("He fell.")])
    doc.spans["coref_clusters_1"].append(doc[6:7])
    assert resolve_text(doc) == "Tom left. Tom ran. Tom fell."


def test_json_keeps_concepts_and_scores(results):
    doc = merge(annotated("Tom Lee left. We saw him", "Tom Lee|him", score=0.75), "Tom Lee")
    plain = {"name": "Tom Lee", "label": "PER", "mentions": [[0, 7], [21, 24]], "aliases": []}
    assert json.loads(json.dumps(doc._.concepts)) == [plain]

    def through_json(doc, name):
        return Doc(nlp.vocab).from_json(json.loads(json.dumps(doc.to_json([name]))), validate=True)

    assert results(through_json(doc, "corefner")) == results(doc)
    assert results(through_json(doc, "concepts"))["concepts"] == [
        ("Tom Lee", "PER", ["Tom Lee", "him"])
    ]
    assert has_clusters(through_json(annotated("Rain."), "corefner"))
    assert not has_clusters(through_json(nlp.make_doc(""), "corefner"))
