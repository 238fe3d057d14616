"""GraphML, for networkx, Gephi, Cytoscape and yEd."""

import re
from collections.abc import Iterable
from typing import TextIO
from urllib.parse import quote

from duckdb import DuckDBPyConnection as Connection

from ..query.read import stream
from .rows import CONCEPTS, EDGES, PAPERS

# Viewers draw a node's `label`, so a concept's own label is its `type` here.
_PAPER = ("kind", "label", "doc", "title", "doi", "year", "source", "domain")
_CONCEPT = (
    *("kind", "label", "name", "type", "aliases", "domains"),
    *("documents", "mentions", "generic"),
)
_TYPES = {"year": "int", "documents": "int", "mentions": "int", "generic": "boolean"}

# XML cannot hold most control characters even as references. Unicode has a picture of each.
_ESCAPES = {
    **{chr(code): chr(0x2400 + code) for code in range(32)},
    **{char: f"&#{ord(char)};" for char in "\t\n\r"},
    **dict.fromkeys("\ufffe\uffff", "\ufffd"),
    **{"&": "&amp;", "<": "&lt;", ">": "&gt;"},
}
_SPECIAL = re.compile(f"[{''.join(_ESCAPES)}]")


def write_graphml(graph: Connection, file: TextIO) -> None:
    file.write('<?xml version="1.0" encoding="UTF-8"?>\n')
    file.write('<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
    for key in dict.fromkeys(_PAPER + _CONCEPT):
        kind = _TYPES.get(key, "string")
        file.write(f'<key id="{key}" for="node" attr.name="{key}" attr.type="{kind}"/>\n')
    file.write('<key id="count" for="edge" attr.name="count" attr.type="int"/>\n')
    file.write('<graph edgedefault="directed">\n')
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


def _paper_id(doc: str) -> str:
    return "paper:" + quote(doc, safe="")


def _node(id_: str, keys: Iterable[str], values: Iterable[object]) -> str:
    pairs = zip(keys, map(_text, values), strict=True)
    data = "".join([f'<data key="{key}">{text}</data>' for key, text in pairs if text])
    return f'<node id="{id_}">{data}</node>\n'


def _text(value: object) -> str:
    if isinstance(value, list):
        value = " | ".join(value)
    if isinstance(value, str):
        return _SPECIAL.sub(lambda found: _ESCAPES[found[0]], value)
    return "" if value is None else str(value).lower()
