"""The CSV files of `neo4j-admin database import`."""

import csv
from typing import TextIO

from duckdb import DuckDBPyConnection as Connection

from ..query.read import stream
from .rows import BROADER, CONCEPTS, EDGES, PAPERS, TERM_EDGES, TERM_NODES

# Neo4j's default, the semicolon, occurs in names, and an array has no way to escape it.
_ARRAY_DELIMITER = "\x1f"

# A file's name, to its header, its rows, and their label or type.
FILES = {
    "papers.csv": ("id:ID(Paper),title,doi,year:int,source,domain,:LABEL", PAPERS, "Paper"),
    "concepts.csv": (
        "id:ID(Concept),name,label,aliases:string[],domains:string[],"
        "documents:int,mentions:int,generic:boolean,:LABEL",
        CONCEPTS,
        "Concept",
    ),
    "mentions.csv": (":START_ID(Paper),:END_ID(Concept),count:int,:TYPE", EDGES, "MENTIONS"),
    "terms.csv": (
        "id:ID(Term),name,label,aliases:string[],documents:int,score:double,:LABEL",
        TERM_NODES,
        "Term",
    ),
    "uses.csv": (":START_ID(Paper),:END_ID(Term),count:int,:TYPE", TERM_EDGES, "USES"),
    "broader.csv": (":START_ID(Term),:END_ID(Term),:TYPE", BROADER, "BROADER"),
}
IMPORT_COMMAND = (
    "neo4j-admin database import full neo4j --multiline-fields=true --array-delimiter=U+001F "
    "--nodes=papers.csv --nodes=concepts.csv --nodes=terms.csv "
    "--relationships=mentions.csv --relationships=uses.csv --relationships=broader.csv"
)


def write_neo4j(graph: Connection, file: TextIO, name: str) -> None:
    header, sql, kind = FILES[name]
    file.write(header + "\r\n")
    csv.writer(file).writerows([*map(_field, row), kind] for row in stream(graph, sql))


def _field(value: object) -> object:
    if isinstance(value, list):
        return _ARRAY_DELIMITER.join(value)
    return str(value).lower() if isinstance(value, bool) else value
