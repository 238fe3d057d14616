"""GraphML, for networkx, Gephi, Cytoscape and yEd."""

import re
from collections.abc import Iterable
from typing import TextIO
from urllib.parse import quote

from duckdb import DuckDBPyConnection as Connection

from ..query.read import stream
from ..query.topics import Map
from .rows import CONCEPTS, EDGES, PAPERS

# Viewers draw a node's `label`, so a concept's own label is its `type` here.
_PAPER = ("kind", "label", "doc", "title", "doi", "year", "source", "domain")
_CONCEPT = (
    *("kind", "label", "name", "type", "aliases", "domains"),
    *("documents", "mentions", "generic"),
)
_TERM = ("label", "type", "documents", "score", "mean_year", "topic", "topic_name")
_LINK = ("weight", "shared", "nested")
_TYPES = {
    **dict.fromkeys(("year", "documents", "mentions", "count", "topic", "shared"), "int"),
    **dict.fromkeys(("score", "mean_year", "weight"), "double"),
    **dict.fromkeys(("generic", "nested"), "boolean"),
}

# XML cannot hold most control characters even as references. Unicode has a picture of each.
_ESCAPES = {
    **{chr(code): chr(0x2400 + code) for code in range(32)},
    **{char: f"&#{ord(char)};" for char in "\t\n\r"},
    **dict.fromkeys("\ufffe\uffff", "\ufffd"),
    **{"&": "&amp;", "<": "&lt;", ">": "&gt;"},
}
_SPECIAL = re.compile(f"[{''.join(_ESCAPES)}]")


def write_graphml(graph: Connection, file: TextIO) -> None:
    _begin(file, "directed", dict.fromkeys(_PAPER + _CONCEPT), ["count"])
    for doc, title, *rest in stream(graph, PAPERS):
        file.write(_node(_paper_id(doc), _PAPER, ("paper", title or doc, doc, title, *rest)))
    for id_, name, *rest in stream(graph, CONCEPTS):
        file.write(_node(id_, _CONCEPT, ("concept", name, name, *rest)))
    for doc, concept, count in stream(graph, EDGES):
        file.write(
            f'<edge source="{_paper_id(doc)}" target="{concept}">'
            f'<data key="count">{count}</data></edge>\n'
        )
    file.write("</graph>\n</graphml>\n")


def write_gephi(found: Map, file: TextIO) -> None:
    """The map. Gephi draws a node's `label`, and lays out and clusters by an edge's `weight`."""
    _begin(file, "undirected", _TERM, _LINK)
    topics = found.topic_of()
    for node in found.network.nodes:
        topic = topics[node.id]
        about = (node.name, node.label, node.documents, node.score, node.year)
        file.write(_node(node.id, _TERM, (*about, topic.number, topic.name)))
    for source, target, shared, strength, nested in found.network.links:
        data = _data(_LINK, (strength, shared, nested))
        file.write(f'<edge source="{source}" target="{target}">{data}</edge>\n')
    file.write("</graph>\n</graphml>\n")


def _begin(file: TextIO, edges: str, node_keys: Iterable[str], edge_keys: Iterable[str]) -> None:
    file.write('<?xml version="1.0" encoding="UTF-8"?>\n')
    file.write('<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
    for owner, keys in (("node", node_keys), ("edge", edge_keys)):
        for key in keys:
            kind = _TYPES.get(key, "string")
            file.write(f'<key id="{key}" for="{owner}" attr.name="{key}" attr.type="{kind}"/>\n')
    file.write(f'<graph edgedefault="{edges}">\n')


def _paper_id(doc: str) -> str:
    return "paper:" + quote(doc, safe="")


def _node(id_: str, keys: Iterable[str], values: Iterable[object]) -> str:
    return f'<node id="{id_}">{_data(keys, values)}</node>\n'


def _data(keys: Iterable[str], values: Iterable[object]) -> str:
    pairs = zip(keys, map(_text, values), strict=True)
    return "".join([f'<data key="{key}">{text}</data>' for key, text in pairs if text])


def _text(value: object) -> str:
    if isinstance(value, list):
        value = " | ".join(value)
    if isinstance(value, str):
        return _SPECIAL.sub(lambda found: _ESCAPES[found[0]], value)
    return "" if value is None else str(value).lower()
