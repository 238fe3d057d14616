"""One table, as CSV for a spreadsheet or as Parquet."""

import csv
import errno
import re
from pathlib import Path
from typing import TextIO

from duckdb import DuckDBPyConnection as Connection
from duckdb import IOException

from ..query.read import stream
from .rows import TABLES

_FORMULA = re.compile(r"[\t\r\n]|\s*[-=+@－＝＋＠]")


def write_csv(graph: Connection, file: TextIO, sql: str) -> None:
    columns = [row[0] for row in stream(graph, f"DESCRIBE {sql}")]
    # Without a byte order mark, Excel does not read UTF-8.
    file.write("\ufeff" + ",".join(columns) + "\r\n")
    # Quotes around all text, since some spreadsheets also split at semicolons and tabs.
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(_cell, row) for row in stream(graph, sql))


def write_parquet(graph: Connection, path: Path, table: str) -> None:
    """The graph must have been opened with leave to write `path`."""
    target = str(path.absolute()).replace("'", "''")
    try:
        graph.execute(
            f"COPY ({TABLES[table]}) TO '{target}' "
            "(FORMAT parquet, COMPRESSION zstd, USE_TMP_FILE false)"
        )
    except IOException as error:
        # DuckDB's message ends with the system's own words, and in some versions with more.
        cause = str(error).splitlines()[0].rpartition(": ")[2].partition('"')[0]
        raise OSError(errno.EIO, cause) from error


def _cell(value: object) -> object:
    if isinstance(value, list):
        value = " | ".join(value)
    return "'" + value if isinstance(value, str) and _FORMULA.match(value) else value
