"""Concept records, one a line."""

import json
from typing import TextIO

from duckdb import DuckDBPyConnection as Connection

from ..query.read import stream
from .rows import CONCEPT_MENTIONS

_FIELDS = ("id", "name", "label", "domains", "aliases")
_encode = json.JSONEncoder(ensure_ascii=False).encode


def write_jsonl(graph: Connection, file: TextIO) -> None:
    for *fields, spans in stream(graph, CONCEPT_MENTIONS):
        mentions = [
            {"doc": doc, "start": start, "end": end, "text": text}
            for doc, start, end, text in sorted(spans)
        ]
        line = _encode({**dict(zip(_FIELDS, fields, strict=True)), "mentions": mentions})
        # JSON allows these three as they are, but many readers end a line at them.
        for char in "\x85\u2028\u2029":
            line = line.replace(char, f"\\u{ord(char):04x}")
        file.write(line + "\n")
