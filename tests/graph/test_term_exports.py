"""The terms and their network, read back as each tool's documentation describes its input."""

import csv
import html
import json
from pathlib import Path

import networkx
import pandas
import pytest
import rdflib
from rdflib.namespace import RDF, SKOS

from spacy_corefner import CorefnerError, Graph

CN = rdflib.Namespace("urn:corefner:terms:")


@pytest.fixture(autouse=True)
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_vosviewer(literature, run):
    graph = Graph(literature)
    for _ in range(2):
        run("export", literature, "-o", "map.json", "--format", "vosviewer", "--min-count", 7)
    network = json.loads(Path("map.json").read_text())["network"]
    items = {item["id"]: item for item in network["items"]}
    topics = graph.topics(min_count=7)
    assert sorted(
        [i["label"], i["cluster"], i["weights"]["Documents"]] for i in items.values()
    ) == (sorted(topics[["name", "topic", "documents"]].values.tolist()))
    clusters = {each["cluster"]: each["label"] for each in network["clusters"]}
    assert clusters == dict(topics[["topic", "topic_name"]].values) and min(clusters) == 1
    assert all(2015 < item["scores"]["Avg. pub. year"] < 2021 for item in items.values())

    shared = graph.crosstab(topics["name"], topics["name"]).stack()
    links = {
        tuple(sorted(items[link[end]]["label"] for end in ("source_id", "target_id"))): link
        for link in network["links"]
    }
    assert len(links) == len(network["links"])
    assert {pair: link["strength"] for pair, link in links.items()} == {
        (a, b): n for (a, b), n in shared.items() if a < b and n >= 7
    }
    assert links["FePt", "annealing"]["association_strength"] == round(123 / 62, 4)


def test_gephi(literature):
    graph = Graph(literature)
    network = networkx.read_graphml(graph.export("map.graphml", "gephi", since=2016))
    topics = graph.topics(since=2016).set_index("name")
    assert not network.is_directed() and len(network) == len(topics)
    for name, term in topics.iterrows():
        node = network.nodes[term["id"]]
        assert [node[key] for key in ("label", "type", "topic", "documents", "mean_year")] == [
            *(name, term["label"], term["topic"], term["documents"], term["year"])
        ]
    ids = topics["id"]
    assert network.edges[ids["FePt"], ids["annealing"]] == {
        **{"weight": 2.0, "shared": 56, "nested": False}
    }
    assert network.edges[ids["film"], ids["thin film"]]["nested"]
    assert not network.has_edge(ids["FePt"], ids["equalizer"])


def test_terms_in_turtle_and_for_neo4j(literature):
    graph = Graph(literature)
    terms = graph.terms(None)
    broader = dict(terms.dropna(subset="broader")[["name", "broader"]].values)
    assert broader["laser annealing"] == "annealing"

    triples = rdflib.Graph().parse(graph.export("g.ttl"))
    names = {n: str(triples.value(n, SKOS.prefLabel)) for n in triples.subjects(RDF.type, CN.Term)}
    assert {names[a]: names[b] for a, b in triples.subject_objects(SKOS.broader)} == broader
    assert {name: len(set(triples.subjects(CN.uses, node))) for node, name in names.items()} == (
        dict(terms[["name", "documents"]].values)
    )

    folder = graph.export("neo4j", "neo4j")
    nodes, above, uses, papers = (
        pandas.read_csv(folder / f"{name}.csv") for name in ("terms", "broader", "uses", "papers")
    )
    names = dict(nodes[["id:ID(Term)", "name"]].values)
    pairs = above[[":START_ID(Term)", ":END_ID(Term)"]].values
    assert {names[a]: names[b] for a, b in pairs} == broader
    assert set(uses[":START_ID(Paper)"]) == set(papers["id:ID(Paper)"])
    counted = uses.groupby(":END_ID(Term)")["count:int"].sum()
    assert counted.to_dict() == dict(terms[["id", "uses"]].values)


def graphrag_tables(folder):
    names = ("entities", "relationships", "text_units")
    return [pandas.read_parquet(folder / f"{name}.parquet").set_index("id") for name in names]


def test_graphrag(literature):
    graph = Graph(literature)
    entities, links, units = graphrag_tables(graph.export("output", "graphrag"))
    for table in (entities, links, units):
        assert table.index.is_unique and list(table["human_readable_id"]) == list(range(len(table)))
        assert not table.isna().any(axis=None)
    assert list(entities.index) == list(graph.terms(None)["id"])
    assert (units["n_tokens"] > 0).all()
    for doc, title, text in graph.sql("SELECT id, title, text FROM documents").values:
        assert " ".join(units[units["document_id"] == doc]["text"]) == f"{title} {text}"

    by_title = entities.set_index("title")
    ends = pandas.concat([links["source"], links["target"]]).value_counts()
    assert by_title["degree"][lambda degree: degree > 0].to_dict() == ends.to_dict()
    for table, column in ((entities, "entity_ids"), (links, "relationship_ids")):
        forth = table["text_unit_ids"].explode().dropna().items()
        assert {(b, a) for a, b in forth} == set(units[column].explode().dropna().items())

    pairs = {frozenset((link.source, link.target)): link for link in links.itertuples()}
    link = pairs[frozenset(("FEPT", "ANNEALING"))]
    expected = sorted(graph.sentences("FePt", "annealing")["sentence"])
    assert sorted(units.loc[link.text_unit_ids, "text"]) == expected
    assert link.weight == 14 and link.description in expected
    assert link.combined_degree == ends["FEPT"] + ends["ANNEALING"]
    assert frozenset(("FILM", "THIN FILM")) not in pairs
    assert "We saw FePt" in by_title.loc["FEPT", "description"]


def test_names_stay_text(awkwardly_named, awkward_terms, run):
    graph, names = Graph(awkwardly_named), set(awkward_terms.values())
    items = json.loads(graph.export("m.json", "vosviewer").read_text())["network"]["items"]
    assert names <= {item["label"] for item in items}
    network = networkx.read_graphml(graph.export("m.graphml", "gephi"))
    assert names <= set(networkx.get_node_attributes(network, "label").values())
    triples = rdflib.Graph().parse(graph.export("g.ttl"))
    assert names <= set(map(str, triples.objects(None, SKOS.prefLabel)))
    with (graph.export("neo4j", "neo4j") / "terms.csv").open(encoding="utf-8", newline="") as file:
        assert names <= {row["name"] for row in csv.DictReader(file)}

    entities, links, units = graphrag_tables(graph.export("output", "graphrag"))
    assert names <= set(entities["name"]) and entities["title"].is_unique
    # What GraphRAG does to the ends of a relationship before it looks them up.
    ends = {html.unescape(end).upper().strip() for end in (*links["source"], *links["target"])}
    assert {"CO", "CO #2"} <= ends <= set(entities["title"])
    assert "😀 Alumina coats zinc oxide." in " ".join(units["text"])

    run("crosstab", graph.path, "--rows", "zinc", "--columns", "zinc", "tin", "-o", "t.csv")
    table = pandas.read_csv("t.csv", index_col=0)
    zinc = "'" + awkward_terms["zinc"]
    assert (list(table.index), list(table)) == ([zinc], [zinc, awkward_terms["tin"]])


def test_options_and_empty_networks(literature, empty, run):
    assert "vosviewer" in run("export", literature, "-o", "map.json", status=2)
    with pytest.raises(CorefnerError, match="min_count= is only for the formats vosviewer, gephi"):
        Graph(literature).export("g.graphml", min_count=3)
    run("export", literature, "-o", "out", "--format", "graphrag", "--domain", "Art", status=1)
    assert not list(Path().iterdir())
    assert "the map is empty" in run("export", empty, "-o", "m.graphml", "--format", "gephi")
    assert not networkx.read_graphml("m.graphml")
    entities, links, units = graphrag_tables(Graph(empty).export("out", "graphrag"))
    assert entities.empty and links.empty and list(units["text"]) == ["Nothing."]
