"""A graph as files for other programs."""

from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from ..errors import CorefnerError, UsageError
from ..files.output import KINDS, check_output, whole_file
from .answers import find_map, map_options
from .messages import Messages
from .options import check_choice
from .outputs import opened, text_file

BY_EXTENSION = {
    str(KINDS[name].suffix): name for name in ("jsonl", "csv", "parquet", "graphml", "turtle")
}
# Those of the map, each with its kind of file.
_MAPS = {"vosviewer": "vosviewer", "gephi": "graphml"}
EXPORT_FORMATS = (*BY_EXTENSION.values(), "neo4j", *_MAPS, "graphrag")
EXPORT_TABLES = ("edges", "concepts", "papers", "mentions", "terms", "term-edges", "term-uses")


def export_graph(
    path: Path,
    output: Path,
    format: str | None,
    table: str | None,
    options: Mapping[str, Any],
    messages: Messages,
) -> None:
    check_choice("format", format, EXPORT_FORMATS)
    check_choice("table", table, EXPORT_TABLES)
    chosen = map_options(options)
    kind = format or BY_EXTENSION.get(output.suffix.lower())
    if kind is None:
        endings = ", ".join(BY_EXTENSION)
        others = ", ".join(EXPORT_FORMATS[len(BY_EXTENSION) :])
        raise UsageError(f"{output}: end the name in one of {endings}, or give --format ({others})")
    if table and kind not in ("csv", "parquet"):
        raise UsageError("--table is only for CSV and Parquet")
    for name in (name for name, value in options.items() if value is not None):
        formats = [*_MAPS] if name == "resolution" else [*_MAPS, "graphrag"]
        if kind not in formats:
            flag = name.replace("_", "-")
            raise UsageError(f"--{flag} is only for the formats {', '.join(formats)}")
    if kind == "neo4j":
        _export_neo4j(path, output, messages)
    elif kind == "graphrag":
        _export_graphrag(path, output, chosen, messages)
    elif kind in _MAPS:
        _export_map(path, output, kind, options, messages)
    else:
        _export_file(path, output, kind, table or EXPORT_TABLES[0], messages)


def _export_file(path: Path, output: Path, kind: str, table: str, messages: Messages) -> None:
    from ..graph.exports.graphml import write_graphml
    from ..graph.exports.jsonl import write_jsonl
    from ..graph.exports.rows import TABLES
    from ..graph.exports.tabular import write_csv, write_parquet
    from ..graph.exports.turtle import write_turtle

    check_output(output, kind, [path])
    writers = {"jsonl": write_jsonl, "graphml": write_graphml, "turtle": write_turtle}
    terms = table.startswith("term") or kind == "turtle"
    with whole_file(output) as temporary, opened(path, messages, [temporary], terms) as graph:
        if kind == "parquet":
            write_parquet(graph, temporary, TABLES[table])
        else:
            with text_file(temporary, messages) as file:
                if kind == "csv":
                    write_csv(graph, file, TABLES[table])
                else:
                    writers[kind](graph, file)
    messages.tell(f"wrote {output}")


def _export_map(
    path: Path, output: Path, kind: str, options: Mapping[str, Any], messages: Messages
) -> None:
    from ..graph.exports.graphml import write_gephi
    from ..graph.exports.vosviewer import write_vosviewer

    check_output(output, _MAPS[kind], [path])
    with opened(path, messages, terms=True) as graph:
        found = find_map(graph, options, messages)
        [(terms,)] = graph.execute("SELECT count(*) FROM terms").fetchall()
    with whole_file(output) as temporary, text_file(temporary, messages) as file:
        (write_gephi if kind == "gephi" else write_vosviewer)(found, file)
    _, nodes, links = found.network
    messages.tell(
        f"wrote {output} (terms: {len(nodes):,} of {terms:,}; links: {len(links):,}; "
        f"topics: {len(found.topics):,})"
    )


def _export_neo4j(path: Path, folder: Path, messages: Messages) -> None:
    from ..graph.exports.neo4j import FILES, IMPORT_COMMAND, write_neo4j

    _check_folder(path, folder, "Neo4j", dict.fromkeys(FILES, "csv"))
    # No file takes its place before all are complete.
    with opened(path, messages, terms=True) as graph, ExitStack() as finished:
        for name in FILES:
            with text_file(finished.enter_context(whole_file(folder / name)), messages) as file:
                write_neo4j(graph, file, name)
    messages.tell(f"wrote {', '.join(FILES)} to {folder}. There, run: {IMPORT_COMMAND}")


def _export_graphrag(path: Path, folder: Path, chosen: dict[str, Any], messages: Messages) -> None:
    from ..graph.exports.graphrag import FILES, prepare
    from ..graph.exports.tabular import write_parquet
    from ..graph.query.filters import select

    _check_folder(path, folder, "GraphRAG", dict.fromkeys(FILES, "parquet"))
    # A wrong graph or filter must fail before the folder is made.
    with opened(path, messages) as graph:
        select(graph, chosen["where"]._replace(types=()))
    with ExitStack() as finished:
        drafts = [finished.enter_context(whole_file(folder / name)) for name in FILES]
        with opened(path, Messages(), drafts, terms=True) as graph:
            prepare(graph, chosen["where"], chosen.get("top"), chosen.get("min_count"))
            for draft, sql in zip(drafts, FILES.values(), strict=True):
                write_parquet(graph, draft, sql)
    messages.tell(f"wrote {', '.join(FILES)} to {folder}")


def _check_folder(path: Path, folder: Path, tool: str, kinds: Mapping[str, str]) -> None:
    if folder.exists() and not folder.is_dir():
        raise CorefnerError(f"{folder}: this is a file; {tool}'s files need a folder")
    for name, kind in kinds.items():
        check_output(folder / name, kind, [path])
