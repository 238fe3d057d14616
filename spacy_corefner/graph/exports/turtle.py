"""RDF as Turtle: SKOS for the concepts and the terms, and Dublin Core for the papers."""

import json
from typing import TextIO
from urllib.parse import quote

from duckdb import DuckDBPyConnection as Connection

from ..query.read import stream
from .rows import BROADER, CONCEPTS, EDGES, PAPERS, TERM_EDGES, TERM_NODES

_PREFIXES = """\
@prefix bibo: <http://purl.org/ontology/bibo/> .
@prefix dcterms: <http://purl.org/dc/terms/> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix concept: <urn:corefner:concept:> .
@prefix term: <urn:corefner:term:> .
@prefix cn: <urn:corefner:terms:> .

"""
_PAPER = (
    *("dcterms:identifier", "dcterms:title", "bibo:doi"),
    *("cn:year", "dcterms:source", "cn:domain"),
)
_CONCEPT = (
    *("skos:prefLabel", "cn:label", "skos:altLabel", "cn:domain"),
    *("cn:documents", "cn:mentions", "cn:generic"),
)
_TERM = ("skos:prefLabel", "cn:label", "skos:altLabel", "cn:documents", "cn:score")

# JSON's strings, numbers and booleans are Turtle's too.
_literal = json.JSONEncoder(ensure_ascii=False).encode


def write_turtle(graph: Connection, file: TextIO) -> None:
    file.write(_PREFIXES)
    for row in stream(graph, PAPERS):
        file.write(f"{_paper(row[0])} a bibo:Document{_properties(_PAPER, row)} .\n")
    for row in stream(graph, CONCEPTS):
        file.write(f"concept:{row[0]} a skos:Concept{_properties(_CONCEPT, row[1:])} .\n")
    for doc, concept, count in stream(graph, EDGES):
        paper = _paper(doc)
        # A triple has no room for the count, so a statement about the triple holds it.
        file.write(
            f"{paper} dcterms:subject concept:{concept} .\n"
            f"[] rdf:subject {paper} ; rdf:predicate dcterms:subject ; "
            f"rdf:object concept:{concept} ; cn:count {count} .\n"
        )
    for place, row in enumerate(stream(graph, TERM_NODES)):
        if not place:
            # A class of their own, so that a query for skos:Concept does not mix the two.
            file.write("cn:Term rdfs:subClassOf skos:Concept .\n")
        file.write(f"term:{row[0]} a cn:Term{_properties(_TERM, row[1:])} .\n")
    for term, broader in stream(graph, BROADER):
        file.write(f"term:{term} skos:broader term:{broader} .\n")
    for doc, term, _ in stream(graph, TERM_EDGES):
        file.write(f"{_paper(doc)} cn:uses term:{term} .\n")


def _paper(doc: str) -> str:
    return f"<urn:corefner:paper:{quote(doc, safe='')}>"


def _properties(predicates: tuple[str, ...], values: tuple[object, ...]) -> str:
    return "".join(
        f" ;\n  {predicate} {_literal(each)}"
        for predicate, value in zip(predicates, values, strict=True)
        for each in (value if isinstance(value, list) else [value])
        if each is not None
    )
