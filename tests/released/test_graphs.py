"""Graphs, records, commands and `Graph` as release 7c3989c had them. See graphs/make.py."""

import gzip
import inspect
import json
import re
import shutil
from pathlib import Path

import duckdb
import pytest

from spacy_corefner import Graph, bundled
from spacy_corefner.build.models import identify_model
from spacy_corefner.cli import main
from spacy_corefner.graph.store import schema

HERE = Path(__file__).parent / "graphs"
SURFACE = json.loads((HERE / "surface.json").read_text())
STORED = ("documents", "entities", "clusters", "rules")


@pytest.fixture(autouse=True)
def released(tmp_path, monkeypatch):
    shutil.copytree(HERE, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    for name in SURFACE["builds"]:
        Path(name).write_bytes(gzip.decompress(Path(f"{name}.duckdb.gz").read_bytes()))


def query(name, sql):
    with duckdb.connect(name, read_only=True) as graph:
        return graph.execute(sql).fetchall()


def stored(name):
    return [query(name, f"FROM {table} ORDER BY ALL") for table in STORED]


def storage(name):
    sql = "SELECT tags['storage_version'] FROM duckdb_databases() WHERE NOT internal"
    return query(name, sql)[0][0]


def lines(name):
    return [json.loads(line) for line in Path(name).read_text("utf-8").splitlines()]


@pytest.mark.parametrize("name", SURFACE["builds"])
def test_a_reader_gets_the_releases_answers_and_changes_nothing(run, name):
    before = Path(name).read_bytes()
    run("export", name, "-o", "now.jsonl")
    assert lines("now.jsonl") == lines(f"{name}.concepts.jsonl") != []
    assert "graphene oxide" in run("search", name, "graphene oxide") + run("stats", name)
    run("report", name)
    run("remove", name, "absent", status=1)
    run("build", "tagged.jsonl", "-o", name, "--model", "general", status=1)
    assert Path(name).read_bytes() == before


def test_the_same_command_upgrades_a_graph_and_loses_nothing(run):
    with duckdb.connect("rules") as graph:
        graph.execute("CREATE TABLE mine AS SELECT 'kept' AS note")
    before, ids = stored("rules"), query("rules", "SELECT id FROM concepts ORDER BY id")
    assert all(before)
    assert "4 unchanged" in run("build", *SURFACE["builds"]["rules"].split(), "-o", "rules")
    assert stored("rules") == before and query("rules", "FROM mine") == [("kept",)]
    assert query("rules", "SELECT id FROM concepts ORDER BY id") == ids
    assert query("rules", "SELECT value FROM meta WHERE key = 'format_version'") == [("2",)]
    run("build", *SURFACE["builds"]["rules"].split(), "-o", "fresh")
    for table in ("_origins", "mentions", "merges", "edges"):
        sql = f"FROM {table} ORDER BY ALL"
        assert query("rules", sql) == query("fresh", sql) != []
    assert storage("rules") == storage("fresh") == "v1.2.0+"


def test_an_upgraded_graph_tells_a_correction_from_another_export(run):
    coat, lenses, *_ = lines("tagged.jsonl")
    Path("other").mkdir()
    Path("other/tagged.jsonl").write_text(json.dumps({**lenses, "text": "Cut", "ents": []}))
    assert "1 already there" in run("build", "other", "-o", "rules", "--model", "none")
    assert Graph("rules").add([{**coat, "text": coat["text"] + " Good."}]).replaced == 1


def test_a_new_table_needs_only_its_line_in_the_schema(run, monkeypatch):
    monkeypatch.setitem(schema.TABLES, "_later", {"doc": "VARCHAR"})
    assert list(Graph("rules").sql("FROM _later")) == ["doc"]
    run("remove", "rules", "coat")
    assert query("rules", "SELECT count(*) FROM _later") == [(0,)]


def test_new_bundled_weights_add_to_the_old_graph_and_say_so_once(run):
    with duckdb.connect("science") as graph:
        graph.execute("UPDATE _origins SET model = 'weights of another release'")
    old = "FROM entities WHERE doc != '4' ORDER BY ALL"
    before = query("science", old)
    with Path("papers.csv").open("a") as file:
        file.write("4,Zinc,2023,,Chemistry,Zinc oxide films were grown by sputtering.\n")
    said = run("build", "papers.csv", "-o", "science")
    assert said.count("--reannotate") == 1 and "1 added, 3 unchanged" in said
    assert query("science", old) == before and query("science", "FROM mentions WHERE doc = '4'")
    assert "--reannotate" not in run("build", "papers.csv", "-o", "science")
    assert "3 annotated again" in run("build", "-o", "science", "--reannotate")
    assert len(query("science", "SELECT DISTINCT model FROM _origins")) == 1


def test_a_bundled_model_is_known_by_all_the_weights_that_it_uses(tmp_path, monkeypatch):
    monkeypatch.setattr(bundled, "FOLDER", tmp_path / "weights")

    def after(name):
        (bundled.FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
        (bundled.FOLDER / name).write_text(name)
        return identify_model("science").fingerprint

    used = [after(name) for name in ("science/a", "science/large/a", "encoder/model")]
    idle = ("general/a", "science/README.md", "science/concept_collapser.safetensors")
    assert len(set(used)) == 3 and {after(name) for name in idle} == {used[-1]}


def test_annotated_records_open_whole(run):
    run("annotate", "annotated.jsonl", "--model", "none", "-o", "again.jsonl")
    old, new = (
        [{**r, "concepts": None} for r in lines(f)] for f in ("annotated.jsonl", "again.jsonl")
    )
    assert old == new and all(record["ents"] for record in old)
    run("build", "annotated.jsonl", "--model", "none", "-o", "new")
    assert stored("new")[1:3] == stored("science")[1:3]


@pytest.mark.parametrize("command", SURFACE["commands"])
def test_every_flag_and_choice_is_still_there(run, command):
    usage = run(command, "--help")
    for entry in SURFACE["commands"][command]:
        flag, *choices = re.findall(r"[\w-]+", entry)
        found = re.search(rf"(?<![\w-]){flag}(?![\w-])(?: \{{(.*?)\}})?", usage)
        assert found and set(choices) <= set((found[1] or "").split(",")), entry


@pytest.mark.parametrize("name", SURFACE["methods"])
def test_every_method_keeps_its_arguments_and_columns(name):
    released, method = SURFACE["methods"][name], getattr(Graph("rules"), name)
    now = [
        [each.name, each.kind.name, None if each.default is each.empty else each.default]
        for each in inspect.signature(method).parameters.values()
    ]
    assert json.loads(json.dumps(now[: len(released["arguments"])])) == released["arguments"]
    frame = method(*released["call"])
    assert [column for column in frame if column in released["columns"]] == released["columns"]


def test_a_new_graph_has_the_documented_and_the_exported_columns(run, graph):
    for table, columns in SURFACE["tables"].items():
        assert set(columns) <= set(Graph(graph).sql(f"FROM {table}")), table
    for table, columns in SURFACE["exports"].items():
        run("export", graph, "-o", "table.csv", "--table", table)
        assert Path("table.csv").read_text("utf-8-sig").startswith(",".join(columns))


def test_an_old_graph_has_terms_before_and_after_its_upgrade(capsys):
    path = Path("science")
    before = path.read_bytes()
    lent = Graph(path).terms(None)
    assert len(lent) > 5 and path.read_bytes() == before
    assert len(Graph(path).papers(lent["id"][0])) == lent["documents"][0]
    for words in (["stats", "science"], ["search", "science", lent["name"][0]]):
        assert main(words) == 0 and "no stored terms yet" in capsys.readouterr().err
    Graph(path).add([])
    assert main(["stats", "science"]) == 0 and not capsys.readouterr().err
    assert Graph(path).terms(None).values.tolist() == lent.values.tolist()
