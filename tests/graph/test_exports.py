"""Each format is read back with its usual library."""

import csv
import json
from pathlib import Path

import networkx
import pandas
import pyarrow.parquet
import pytest
import rdflib
from rdflib.namespace import DCTERMS, RDF, SKOS

from spacy_corefner.cli import main

CN = rdflib.Namespace("urn:corefner:terms:")
BIBO = rdflib.Namespace("http://purl.org/ontology/bibo/")
FILES = ["g.jsonl", "g.csv", "g.parquet", "g.graphml", "g.ttl"]


@pytest.fixture(autouse=True)
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def export(graph, name, *options):
    assert main(["export", graph, "-o", name, *options]) == 0
    return Path(name)


def records(graph):
    return list(map(json.loads, export(graph, "c.jsonl").read_text("utf-8").splitlines()))


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *body = csv.reader(file, strict=True)
    return [dict(zip(header, row, strict=True)) for row in body]


def edges(concepts):
    assert concepts
    pairs = [(mention["doc"], each["id"]) for each in concepts for mention in each["mentions"]]
    return sorted((*pair, pairs.count(pair)) for pair in set(pairs))


def test_jsonl(graph, awkward, awkward_names):
    alumina = records(graph)[2]
    assert alumina == {
        "id": alumina["id"],
        "name": "γ-alumina",
        "label": "Material",
        "domains": ["Chemistry"],
        "aliases": ["gamma-alumina"],
        "mentions": [
            {"doc": "d1", "start": 40, "end": 49, "text": "γ-alumina"},
            {"doc": "d2", "start": 32, "end": 45, "text": "gamma-alumina"},
        ],
    }
    assert {each["name"] for each in records(awkward)} > set(awkward_names)


def test_csv_shows_text_in_a_spreadsheet(awkward, awkward_paper):
    *found, unused = rows(export(awkward, "g.csv"))
    assert (unused["doc"], unused["concept"]) == ("empty", "")
    assert [row["name"] for row in found] == [
        "'" * (each["name"][0] in "=+-@") + each["name"] for each in records(awkward)
    ]
    for field in ("title", "source", "domain"):
        assert found[0][field] == "'" + awkward_paper[field]
    assert [found[0][key] for key in ("count", "doi", "year")] == ["2", "10.1000/<x>", "2020"]
    assert "line\nbreak" in [
        row["text"] for row in rows(export(awkward, "m.csv", "--table", "mentions"))
    ]


@pytest.mark.parametrize(
    ("table", "length"), [("edges", 16), ("concepts", 9), ("papers", 5), ("mentions", 20)]
)
def test_csv_and_parquet_hold_the_same_table(graph, table, length):
    from_csv = pandas.read_csv(export(graph, "t.csv", "--table", table))
    from_parquet = pandas.read_parquet(export(graph, "t.parquet", "--table", table))
    assert list(from_csv) == list(from_parquet) and len(from_csv) == len(from_parquet) == length
    assert from_csv.iloc[:5, 0].tolist() == from_parquet.iloc[:5, 0].tolist()


def test_parquet(awkward, awkward_paper):
    path = export(awkward, "it's [a] folder/g.parquet")
    *found, _ = pyarrow.parquet.read_table(path.open("rb")).to_pylist()
    concepts = records(awkward)
    assert [(row["name"], row["aliases"]) for row in found] == [
        (each["name"], each["aliases"]) for each in concepts
    ]
    assert sorted((row["doc"], row["concept"], row["count"]) for row in found) == edges(concepts)
    assert awkward_paper.items() <= {**found[0], "id": found[0]["doc"]}.items()


def test_graphml(awkward, awkward_paper):
    network, concepts = networkx.read_graphml(export(awkward, "g.graphml")), records(awkward)
    pictures = str.maketrans("\0\x01\x1b\uffff", "␀␁␛\ufffd")
    for each in concepts:
        node = network.nodes[each["id"]]
        assert (node["name"], node["type"]) == (each["name"].translate(pictures), each["label"])
    docs = networkx.get_node_attributes(network, "doc")
    assert len(network) == len(concepts) + len(docs) and len(docs) == 2
    assert sorted((docs[a], b, n) for a, b, n in network.edges(data="count")) == edges(concepts)
    [paper] = (network.nodes[each] for each in network.predecessors(concepts[0]["id"]))
    expected = {**awkward_paper, "title": awkward_paper["title"].translate(pictures)}
    assert expected.items() <= {**paper, "id": paper["doc"]}.items()


def test_turtle(awkward, awkward_paper):
    triples, concepts = rdflib.Graph().parse(export(awkward, "g.ttl")), records(awkward)
    ids = {node: node.split(":")[-1] for node in triples.subjects(RDF.type, SKOS.Concept)}

    def values(node, *predicates):
        return [each.toPython() for p in predicates for each in sorted(triples.objects(node, p))]

    assert {ids[n]: values(n, SKOS.prefLabel, CN.label, SKOS.altLabel) for n in ids} == {
        each["id"]: [each["name"], each["label"], *each["aliases"]] for each in concepts
    }
    [paper] = set(triples.subjects(DCTERMS.subject))
    fields = (DCTERMS.identifier, DCTERMS.title, BIBO.doi, CN.year, DCTERMS.source, CN.domain)
    assert values(paper, *fields) == list(awkward_paper.values())
    assert edges(concepts) == sorted(
        (awkward_paper["id"], ids[triples.value(edge, RDF.object)], *values(edge, CN["count"]))
        for edge in triples.subjects(RDF.subject, paper)
    )
    triples.serialize(format="nt")  # refuses an IRI with a space or a bracket


def test_neo4j(graph, awkward, awkward_paper):
    for each in (graph, awkward):
        folder, concepts = export(each, "neo4j", "--format", "neo4j"), records(each)
        assert [
            (row["id:ID(Concept)"], row["name"], row["aliases:string[]"], row[":LABEL"])
            for row in rows(folder / "concepts.csv")
        ] == [(c["id"], c["name"], "\x1f".join(c["aliases"]), "Concept") for c in concepts]
        assert [
            (row[":START_ID(Paper)"], row[":END_ID(Concept)"], int(row["count:int"]))
            for row in rows(folder / "mentions.csv")
        ] == edges(concepts)
    paper = rows(folder / "papers.csv")[1]
    assert list(paper.values()) == [*map(str, awkward_paper.values()), "Paper"]


def test_neo4js_files_spare_a_table_of_the_same_name(run, graph):
    Path("papers.csv").write_text("id,title,abstract\n1,Zinc,Zinc melts.\n")
    assert "a table of papers" in run("export", graph, "-o", ".", "--format", "neo4j", status=1)
    assert [path.read_text()[:8] for path in Path().iterdir()] == ["id,title"]


def test_a_graph_without_concepts(empty):
    assert export(empty, "g.jsonl").read_text() == ""
    assert len(networkx.read_graphml(export(empty, "g.graphml"))) == 1
    assert len(rdflib.Graph().parse(export(empty, "g.ttl"))) == 2
    assert pandas.read_parquet(export(empty, "g.parquet", "--table", "concepts")).empty


def test_arguments(run, graph):
    assert ".graphml" in run("export", graph, "-o", "out.txt", status=2)
    run("export", graph, "-o", "g.ttl", "--table", "papers", status=2)
    assert "is an input" in run("export", graph, "-o", graph, "--format", "csv", status=1)
    assert "need a folder" in run("export", graph, "-o", graph, "--format", "neo4j", status=1)
    run("export", "absent", "-o", "out.csv", status=1)
    run("export", "absent", "-o", "out", "--format", "neo4j", status=1)
    assert not list(Path().iterdir())
    assert export(graph, "out.txt", "--format", "turtle").read_text("utf-8").startswith("@prefix")
    assert export(graph, "out.gz", "--format", "parquet").read_bytes().startswith(b"PAR1")


@pytest.mark.parametrize("output", [*([name] for name in FILES), [".", "--format", "neo4j"]])
def test_a_full_disk_leaves_the_old_files(run, graph, output):
    resource = pytest.importorskip("resource")
    old = dict.fromkeys(map(Path, [*FILES, "papers.csv"]), "old")
    for path in old:
        path.write_text("old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (400, limits[1]))
    try:
        message = run("export", graph, "-o", *output, status=1)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    name = "concepts.csv" if output[0] == "." else output[0]
    assert message == f"corefner: {name}: cannot write: File too large\n"
    assert {path: path.read_text() for path in Path().iterdir()} == old
