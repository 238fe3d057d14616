"""WordNet's nouns and PhySH's terms, as entries with their names and their broader entries."""

import zlib
from typing import NamedTuple

import rdflib
import yaml

from spacy_corefner.corpora.assets import Asset


class Entry(NamedTuple):
    id: str
    names: list[str]
    broader: list[str]
    field: str  # "physh", or one of WordNet's files: "substance", "person" ...
    is_instance: bool = False  # one person, place or event


def read_wordnet(assets):
    for path in Asset(assets, "wordnet").files("src/yaml"):
        for id, synset in yaml.load(path.read_bytes(), yaml.CBaseLoader).items():
            broader, field = synset.get("hypernym", []), path.name.split(".")[1]
            yield Entry(id, synset["members"], broader, field, "instance_hypernym" in synset)


def read_physh(assets):
    graph, skos = rdflib.Graph().parse(Asset(assets, "physh").file("physh.ttl")), rdflib.SKOS
    for term in sorted(set(graph.subjects(skos.prefLabel))):
        names = [*graph.objects(term, skos.prefLabel), *sorted(graph.objects(term, skos.altLabel))]
        broader = sorted(map(str, graph.objects(term, skos.broader)))
        yield Entry(str(term), [_uncapitalised(str(name)) for name in names], broader, "physh")


def read_terms(assets):
    """The entries of both that are no single person, place or event."""
    return [e for e in (*read_wordnet(assets), *read_physh(assets)) if not e.is_instance]


def split_of(id):
    """Of an entry: a tenth are for development, and a fifth for the test."""
    return {0: "dev", 1: "test", 2: "test"}.get(zlib.crc32(id.encode()) % 10, "train")


def _uncapitalised(name):
    """PhySH opens every name with a capital."""
    first = name.split()[0]
    return name[0].lower() + name[1:] if first[1:].islower() and len(first) > 3 else name
