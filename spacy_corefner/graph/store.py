"""The graph's file: its tables, and how it is created and opened."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from stat import S_ISREG

import duckdb
from duckdb import DuckDBPyConnection as Connection

from spacy_corefner.errors import CorefnerError

FORMAT = "spacy-corefner-graph"
FORMAT_VERSION = 1

_OFFSETS = {"start_char": "INTEGER", "end_char": "INTEGER"}

TABLES = {
    "meta": {"key": "VARCHAR", "value": "VARCHAR"},
    # What was read, and what the model found in it.
    "documents": dict.fromkeys(("id", "title", "domain", "text", "extra"), "VARCHAR"),
    "entities": {"doc": "VARCHAR", **_OFFSETS, "label": "VARCHAR", "score": "DOUBLE"},
    "clusters": {"doc": "VARCHAR", "cluster": "INTEGER", **_OFFSETS},
    # What is derived from that: each document's concepts, and the nodes that they join.
    "doc_concepts": {
        "doc": "VARCHAR",
        "doc_concept": "INTEGER",
        "concept": "VARCHAR",
        "name": "VARCHAR",
        "label": "VARCHAR",
        "aliases": "VARCHAR[]",
        "case_unsure": "BOOLEAN",
        "mentions": "INTEGER",
    },
    "mentions": {
        "doc": "VARCHAR",
        "doc_concept": "INTEGER",
        "concept": "VARCHAR",
        **_OFFSETS,
        "text": "VARCHAR",
    },
    "concepts": {
        "id": "VARCHAR",
        "name": "VARCHAR",
        "label": "VARCHAR",
        "documents": "INTEGER",
        "mentions": "INTEGER",
    },
}

_EDGES = "CREATE VIEW edges AS SELECT doc, concept, count(*) AS count FROM mentions GROUP BY ALL"


@contextmanager
def create_graph(path: Path, shown_as: Path) -> Iterator[Connection]:
    """Make an empty graph at `path`, which is a new name. Messages call it `shown_as`."""
    with ExitStack() as stack:
        # A write that fails, as on a full disk, leaves the log behind.
        stack.callback(log_path(path).unlink, missing_ok=True)
        graph = stack.enter_context(_connect(path, shown_as, read_only=False))
        # The cores belong to the model while a graph is written.
        graph.execute("SET threads = 1")
        for table, columns in TABLES.items():
            spec = ", ".join(f'"{name}" {kind}' for name, kind in columns.items())
            graph.execute(f"CREATE TABLE {table} ({spec})")
        graph.execute(_EDGES)
        add_meta(graph, format=FORMAT, format_version=str(FORMAT_VERSION))
        yield graph
        # Closing does this too, but keeps quiet if it fails.
        graph.execute("CHECKPOINT")


@contextmanager
def open_graph(path: Path) -> Iterator[Connection]:
    """Open a graph for reading. Any other file, and a newer format, is refused."""
    not_a_graph = CorefnerError(f"{path}: not a graph made by `corefner build`")
    # Left to itself, DuckDB would also open CSV, JSON and SQLite files.
    if not _is_duckdb(path):
        raise not_a_graph
    with _connect(path, path, read_only=True) as graph:
        try:
            meta = read_meta(graph)
            ours, version = meta["format"] == FORMAT, int(meta["format_version"])
        except (duckdb.ProgrammingError, KeyError, TypeError, ValueError):
            raise not_a_graph from None
        if not ours:
            raise not_a_graph
        if version > FORMAT_VERSION:
            raise CorefnerError(
                f"{path}: the graph has the newer format {version}, and this version reads "
                f"format {FORMAT_VERSION}; upgrade spacy-corefner"
            )
        yield graph


def log_path(path: Path) -> Path:
    """Where DuckDB keeps the changes that are not yet in the file."""
    return path.with_name(f"{path.name}.wal")


def read_meta(graph: Connection) -> dict[str, str]:
    return dict(graph.execute("SELECT key, value FROM meta").fetchall())


def add_meta(graph: Connection, **values: str) -> None:
    graph.executemany("INSERT INTO meta VALUES (?, ?)", list(values.items()))


def _is_duckdb(path: Path) -> bool:
    if not S_ISREG(path.stat().st_mode):
        return False
    with path.open("rb") as file:
        return file.read(12)[8:] == b"DUCK"


@contextmanager
def _connect(path: Path, shown_as: Path, read_only: bool) -> Iterator[Connection]:
    try:
        with duckdb.connect(
            # Absolute, or a name such as "md:x" or ":memory:" would not mean a file.
            str(path.absolute()),
            read_only=read_only,
            config={
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
            },
        ) as graph:
            graph.execute("SET enable_external_access = false; SET enable_progress_bar = false")
            yield graph
    except duckdb.Error as error:
        raise CorefnerError(f"{shown_as}: {str(error).splitlines()[0]}") from error
    except RuntimeError as error:
        # This is how DuckDB passes on a Ctrl-C that arrives during a query.
        if str(error) == "Query interrupted":
            raise KeyboardInterrupt from None
        raise
