"""Make this folder's graphs and lists from its made-up inputs, with release 7c3989c:

git archive 7c3989c --prefix=release/ | tar x
PYTHONPATH=release python tests/released/graphs/make.py
"""

import contextlib
import gzip
import inspect
import io
import json
import os
import re
import tempfile
from pathlib import Path

import spacy_corefner
from spacy_corefner import Graph
from spacy_corefner.cli import main

HERE = Path(__file__).resolve().parent
RULES = "--synonyms synonyms.csv --never-merge never.csv"
BUILDS = {
    "science": "papers.csv",
    "rules": f"tagged.jsonl --model none --scope in-domain --merge rule {RULES}",
}
CALLS = {
    **dict.fromkeys(("search", "mentions", "documents", "neighbours", "explain"), ["zinc"]),
    **{"stats": [], "top_concepts": [], "sql": ["FROM edges"]},
}


def run(*words):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        assert main(list(map(str, words))) == 0
    return output.getvalue()


def commands():
    names = re.findall(r"^    (\w+)  ", run("--help"), re.M)
    usages = {name: run(name, "--help").split("\n\n")[0] for name in names}
    return {name: re.findall(r"(?<![\w-])--?[a-z-]+(?: \{.*?\})?", u) for name, u in usages.items()}


def methods(graph):
    return {
        name: {
            "arguments": [
                [each.name, each.kind.name, None if each.default is each.empty else each.default]
                for each in inspect.signature(getattr(graph, name)).parameters.values()
            ],
            "call": arguments,
            "columns": list(getattr(graph, name)(*arguments)),
        }
        for name, arguments in CALLS.items()
    }


def exports(graph, folder):
    found = {}
    for table in ("edges", "concepts", "papers", "mentions"):
        run("export", graph.path, "-o", folder / "t.csv", "--table", table)
        found[table] = (folder / "t.csv").read_text("utf-8-sig").splitlines()[0].split(",")
    return found


def documented_tables():
    page = (Path(spacy_corefner.__file__).parents[1] / "docs" / "graph.md").read_text("utf-8")
    rows = re.findall(r"^\| `(\w+)`[^|]*\|([^|]*)\|", page.partition("## Tables")[2], re.M)
    return {table: re.findall(r"\w+", columns) for table, columns in rows}


os.chdir(HERE)
with tempfile.TemporaryDirectory() as temporary:
    folder = Path(temporary)
    for name, arguments in BUILDS.items():
        run("build", *arguments.split(), "-o", folder / name)
        Path(f"{name}.duckdb.gz").write_bytes(gzip.compress((folder / name).read_bytes(), mtime=0))
        run("export", folder / name, "-o", f"{name}.concepts.jsonl")
    run("annotate", "papers.csv", "--resolve", "-o", "annotated.jsonl")
    graph = Graph(folder / "rules")
    surface = {
        "builds": BUILDS,
        "commands": commands(),
        "methods": methods(graph),
        "exports": exports(graph, folder),
        "tables": documented_tables(),
    }
parts = (
    f' "{part}": {{\n'
    + ",\n".join(f'  "{key}": {json.dumps(value)}' for key, value in rows.items())
    + "\n }"
    for part, rows in surface.items()
)
Path("surface.json").write_text("{\n" + ",\n".join(parts) + "\n}\n")
