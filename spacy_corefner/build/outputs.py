"""A graph as files for people and for other programs: exports and the report."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from ..errors import CorefnerError, UsageError
from ..files.output import KINDS, check_output, whole_file
from .messages import Messages
from .options import check_choice, check_number

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection as Connection

BY_EXTENSION = {
    str(KINDS[name].suffix): name for name in ("jsonl", "csv", "parquet", "graphml", "turtle")
}
EXPORT_FORMATS = (*BY_EXTENSION.values(), "neo4j")
EXPORT_TABLES = ("edges", "concepts", "papers", "mentions", "terms", "term-edges", "term-uses")
MAX_MENTIONS = 40_000


@contextmanager
def opened(
    path: Path, messages: Messages, may_write: Path | None = None, terms: bool = False
) -> Iterator["Connection"]:
    """A graph to read, with a warning if its last build did not finish.

    With `terms`, one of format 1 has them found for as long as it is open.
    """
    from ..graph.query.read import UNFINISHED
    from ..graph.store.file import open_graph, unfinished
    from ..graph.update.terms import lend_terms

    with open_graph(path, may_write) as graph:
        if unfinished(graph):
            messages.warn(f"{path}: {UNFINISHED}")
        if terms:
            lend_terms(graph)
        yield graph


def export_graph(
    path: Path, output: Path, format: str | None, table: str | None, messages: Messages
) -> None:
    check_choice("format", format, EXPORT_FORMATS)
    check_choice("table", table, EXPORT_TABLES)
    kind = format or BY_EXTENSION.get(output.suffix.lower())
    if kind is None:
        endings = ", ".join(BY_EXTENSION)
        raise UsageError(f"{output}: end the name in one of {endings}, or give --format")
    if table and kind not in ("csv", "parquet"):
        raise UsageError("--table is only for CSV and Parquet")
    if kind == "neo4j":
        _export_folder(path, output, messages)
    else:
        _export_file(path, output, kind, table or EXPORT_TABLES[0], messages)


def write_term_list(path: Path, output: Path, top: int | None, messages: Messages) -> None:
    from ..graph.exports.rows import TERM_LIST
    from ..graph.exports.tabular import write_csv

    if output.suffix.lower() != ".csv":
        raise UsageError(f"{output}: end the name in .csv")
    check_output(output, "terms", [path])
    with (
        whole_file(output) as temporary,
        opened(path, messages, terms=True) as graph,
        _text_file(temporary, messages) as file,
    ):
        write_csv(graph, file, TERM_LIST.format(limit="NULL" if top is None else int(top)))
    messages.tell(f"wrote {output}; edit it, and give it to `corefner build` as --terms")


def write_report(path: Path, output: Path | None, max_mentions: int, messages: Messages) -> Path:
    from ..pages.report import report_page

    check_number("max_mentions", max_mentions, 1)
    with opened(path, messages) as graph:
        output = output or path.with_suffix(".html")
        check_output(output, "html", [path])
        with whole_file(output) as temporary:
            page, left_out = report_page(graph, path.stem, max_mentions)
            temporary.write_text(page, "utf-8", newline="\n")
    messages.tell(f"wrote {output}; open it in a browser")
    if left_out:
        messages.tell(f"{left_out} A higher --max-mentions adds more.")
    return output


def _export_file(path: Path, output: Path, kind: str, table: str, messages: Messages) -> None:
    from ..graph.exports.graphml import write_graphml
    from ..graph.exports.jsonl import write_jsonl
    from ..graph.exports.rows import TABLES
    from ..graph.exports.tabular import write_csv, write_parquet
    from ..graph.exports.turtle import write_turtle

    check_output(output, kind, [path])
    writers = {"jsonl": write_jsonl, "graphml": write_graphml, "turtle": write_turtle}
    terms = table.startswith("term")
    with whole_file(output) as temporary, opened(path, messages, temporary, terms) as graph:
        if kind == "parquet":
            write_parquet(graph, temporary, table)
        else:
            with _text_file(temporary, messages) as file:
                if kind == "csv":
                    write_csv(graph, file, TABLES[table])
                else:
                    writers[kind](graph, file)
    messages.tell(f"wrote {output}")


def _export_folder(path: Path, folder: Path, messages: Messages) -> None:
    from ..graph.exports.neo4j import FILES, IMPORT_COMMAND, write_neo4j

    if folder.exists() and not folder.is_dir():
        raise CorefnerError(f"{folder}: this is a file; Neo4j's three files need a folder")
    for name in FILES:
        check_output(folder / name, "csv", [path])
    # No file takes its place before all are complete.
    with opened(path, messages) as graph, ExitStack() as finished:
        for name in FILES:
            with _text_file(finished.enter_context(whole_file(folder / name)), messages) as file:
                write_neo4j(graph, file, name)
    messages.tell(f"wrote {', '.join(FILES)} to {folder}. There, run: {IMPORT_COMMAND}")


@contextmanager
def _text_file(path: Path, messages: Messages) -> Iterator[TextIO]:
    from tqdm import tqdm

    hidden = None if messages.progress else True
    with (
        path.open("w", encoding="utf-8", newline="") as file,
        tqdm.wrapattr(file, "write", leave=False, disable=hidden) as counted,
    ):
        yield counted
