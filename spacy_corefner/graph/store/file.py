"""The graph's file: how it is created, and opened for reading or writing."""

import glob
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from stat import S_ISREG

import duckdb
from duckdb import DuckDBPyConnection as Connection

from ...errors import CorefnerError
from ...files.output import clear_drafts, draft_of, whole_file
from .migrations import FORMAT_VERSION, migrate, missing_columns, stand_in
from .schema import create_tables, insert

FORMAT = "spacy-corefner-graph"
# The oldest DuckDB that can open the file. Left to itself, DuckDB 2 shuts out every 1.x client.
STORAGE = "v1.2.0"

# Beyond this DuckDB works on disk, in a folder beside the graph.
_WRITERS_MEMORY = "2GB"
_LOCKED = ("set lock", "different configuration", "already open", "used by another process")
_FULL = ("No space left", "File too large", "quota exceeded", "not enough space")
_DAMAGED = (
    "Could not read enough bytes",
    "Corrupt database",
    "not a valid DuckDB",
    "Serialization",
)


@contextmanager
def open_graph(path: Path, may_write: Sequence[Path] = ()) -> Iterator[Connection]:
    """Open a graph for reading. Any other file, and a newer format, is refused.

    SQL can reach no other files but `may_write`.
    """
    not_a_graph = CorefnerError(f"{path}: not a graph made by `corefner build`")
    if not path.exists():
        raise CorefnerError(f"{path}: no such file or folder")
    # Left to itself, DuckDB would also open CSV, JSON and SQLite files.
    if not is_duckdb(path):
        raise not_a_graph
    with _connect(path, path, read_only=True, may_write=may_write) as graph:
        try:
            meta = read_meta(graph)
            ours, version = meta["format"] == FORMAT, _version(graph)
        except (duckdb.ProgrammingError, KeyError, TypeError, ValueError):
            raise not_a_graph from None
        if not ours:
            raise not_a_graph
        if version > FORMAT_VERSION:
            raise CorefnerError(
                f"{path}: the graph has the newer format {version}, and this version reads "
                f"format {FORMAT_VERSION}; upgrade spacy-corefner"
            )
        if version < FORMAT_VERSION:
            stand_in(graph)
        yield graph


@contextmanager
def edit_graph(path: Path) -> Iterator[Connection]:
    """Open a graph for writing, which shuts out every other process. An older one is upgraded."""
    # Opening a file for writing may change it, so it is checked as a reader first.
    with open_graph(path) as graph:
        is_old = _version(graph) < FORMAT_VERSION or bool(missing_columns(graph))
    if is_old:
        _upgrade(path)
    with _connect(path, path, read_only=False) as graph:
        _remove_leftovers(path.resolve())
        # The cores belong to the model while documents are added.
        graph.execute(f"SET threads = 1; SET memory_limit = '{_WRITERS_MEMORY}'")
        yield graph
        # Closing does this too, but keeps quiet if it fails.
        graph.execute("CHECKPOINT")


def create_graph(path: Path, **meta: str) -> None:
    """Make an empty graph. It is made under another name, so `path` is never half a graph."""
    target = path.resolve()
    with draft_of(path) as draft:
        with _connect(draft, path, read_only=False) as graph:
            with transaction(graph):
                create_tables(graph)
                set_meta(graph, format=FORMAT, format_version=str(FORMAT_VERSION), **meta)
            graph.execute("CHECKPOINT")
        if not target.exists():
            # DuckDB would replay the log of a graph that was deleted into this one.
            _log(target).unlink(missing_ok=True)
        try:
            target.hardlink_to(draft)
        except OSError:  # a file system without links, or another build came first
            if target.exists():
                raise _in_use(path) from None
            draft.rename(target)


def _upgrade(path: Path) -> None:
    """Migrate a copy, which then takes the graph's place. Only a copy can have older storage."""
    # The graph is locked before its drafts are touched, and is closed before it is replaced.
    with ExitStack() as replacing, _connect(path, path, read_only=False, sealed=False) as graph:
        draft = replacing.enter_context(whole_file(path))
        # With that the graph has no log, which DuckDB would replay into the copy.
        graph.execute(f"CHECKPOINT; SET memory_limit = '{_WRITERS_MEMORY}'")
        [(name,)] = graph.execute("SELECT current_database()").fetchall()
        old, file = name.replace('"', '""'), str(draft).replace("'", "''")
        version, new = _version(graph), f'"{old} upgraded"'
        graph.execute(f"ATTACH '{file}' AS {new} (TYPE duckdb, STORAGE_VERSION '{STORAGE}')")
        graph.execute(f'COPY FROM DATABASE "{old}" TO {new}; USE {new}')
        migrate(graph, version)
        graph.execute(f"CHECKPOINT {new}")


def _version(graph: Connection) -> int:
    return int(read_meta(graph)["format_version"])


def delete_graph(path: Path) -> None:
    target = path.resolve()
    target.unlink()
    _log(target).unlink(missing_ok=True)


@contextmanager
def transaction(graph: Connection) -> Iterator[None]:
    graph.begin()
    try:
        yield
    except BaseException:
        with suppress(duckdb.Error):
            graph.rollback()
        raise
    graph.commit()


def read_meta(graph: Connection) -> dict[str, str]:
    return dict(graph.execute("SELECT key, value FROM meta").fetchall())


def set_meta(graph: Connection, **values: str) -> None:
    graph.execute("DELETE FROM meta WHERE list_contains(?, key)", [list(values)])
    insert(graph, "meta", values.items())


def unfinished(graph: Connection) -> bool:
    """Whether a build stopped before it had merged the concepts of its documents."""
    sql = "SELECT EXISTS (SELECT 1 FROM _waiting) OR EXISTS (SELECT 1 FROM _stale)"
    return graph.execute(sql).fetchall()[0][0]


def _log(path: Path) -> Path:
    """Where DuckDB keeps the changes that are not yet in the file."""
    return path.with_name(f"{path.name}.wal")


def _remove_leftovers(path: Path) -> None:
    """What a writer had in hand when it was killed."""
    clear_drafts(path)
    name = glob.escape(path.name)
    for pattern in (f".{name}.*.draft", f".{name}.*.draft.wal", f"{name}.tmp/duckdb_temp_*"):
        for leftover in path.parent.glob(pattern):
            leftover.unlink(missing_ok=True)
    with suppress(OSError):
        path.with_name(f"{path.name}.tmp").rmdir()


def is_duckdb(path: Path) -> bool:
    if not S_ISREG(path.stat().st_mode):
        return False
    with path.open("rb") as file:
        return file.read(12)[8:] == b"DUCK"


def _in_use(path: Path) -> CorefnerError:
    return CorefnerError(f"{path}: another process is using this graph; try again when it is done")


@contextmanager
def _connect(
    path: Path, shown_as: Path, read_only: bool, may_write: Sequence[Path] = (), sealed: bool = True
) -> Iterator[Connection]:
    if not read_only and "?" in str(shown_as.resolve()):
        # DuckDB takes what follows for a web address's query, and puts its log elsewhere.
        raise CorefnerError(f"{shown_as}: cannot write a graph whose full path has a `?` in it")
    try:
        with duckdb.connect(
            # Absolute, or a name such as "md:x" or ":memory:" would not mean a file.
            str(path.resolve()),
            read_only=read_only,
            config={
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
                "storage_compatibility_version": STORAGE,
            },
        ) as graph:
            if may_write:
                graph.execute("SET allowed_paths = ?", [[str(p.absolute()) for p in may_write]])
            graph.execute("SET enable_progress_bar = false")
            if sealed:
                graph.execute("SET enable_external_access = false")
            yield graph
    except duckdb.Error as error:
        cause = str(error).splitlines()[0]
        if any(words in cause for words in _LOCKED):
            raise _in_use(shown_as) from error
        if full := next((words for words in _FULL if words in cause), None):
            cause = f"cannot write ({full.lower()}); make room, and run the same command to go on"
        elif any(words in cause for words in _DAMAGED):
            cause = "the graph is damaged or cut short; copy it again, or build it anew"
        raise CorefnerError(f"{shown_as}: {cause}") from error
    except RuntimeError as error:
        # This is how DuckDB passes on a Ctrl-C that arrives during a query.
        if str(error) == "Query interrupted":
            raise KeyboardInterrupt from None
        raise
