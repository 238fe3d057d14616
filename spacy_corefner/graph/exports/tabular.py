"""One table, as CSV for a spreadsheet or as Parquet."""

import csv
import errno
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TextIO

from duckdb import DuckDBPyConnection as Connection
from duckdb import IOException

from ..query.read import stream

_FORMULA = re.compile(r"[\t\r\n]|\s*[-=+@－＝＋＠]")
_PLAIN = re.compile(r"\w+")


def write_csv(graph: Connection, file: TextIO, sql: str) -> None:
    write_rows([row[0] for row in stream(graph, f"DESCRIBE {sql}")], stream(graph, sql), file)


def write_rows(columns: Sequence[str], rows: Iterable[Sequence[object]], file: TextIO) -> None:
    # Without a byte order mark, Excel does not read UTF-8.
    header = (name if _PLAIN.fullmatch(name) else _quoted(name) for name in columns)
    file.write("\ufeff" + ",".join(header) + "\r\n")
    # Quotes around all text, since some spreadsheets also split at semicolons and tabs.
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(_cell, row) for row in rows)


def write_parquet(graph: Connection, path: Path, sql: str) -> None:
    """The graph must have been opened with leave to write `path`."""
    target = str(path.absolute()).replace("'", "''")
    try:
        graph.execute(
            f"COPY ({sql}) TO '{target}' (FORMAT parquet, COMPRESSION zstd, USE_TMP_FILE false)"
        )
    except IOException as error:
        # DuckDB's message ends with the system's own words, and in some versions with more.
        cause = str(error).splitlines()[0].rpartition(": ")[2].partition('"')[0]
        raise OSError(errno.EIO, cause) from error


def _quoted(name: str) -> str:
    return '"' + str(_cell(name)).replace('"', '""') + '"'


def _cell(value: object) -> object:
    if isinstance(value, list):
        value = " | ".join(value)
    return "'" + value if isinstance(value, str) and _FORMULA.match(value) else value
