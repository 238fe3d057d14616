"""Kills, full disks, other writers and other files."""

import gzip
import os
import signal
import sqlite3
import subprocess
import sys
from functools import partial
from pathlib import Path

import duckdb
import pytest

from spacy_corefner.cli import main
from spacy_corefner.graph.store.file import open_graph, unfinished

METALS = ("zinc", "tin", "iron")
NEO4J = "broader concepts mentions papers terms uses"
PAPERS = [{"text": f"Paper {i} is on {METALS[i % 3]}."} for i in range(40)]

# A build that dies at the nth call of a function. One Python serves all, as it is slow to start.
KILLER = """
import os, sys
from importlib import import_module
import spacy
from spacy_corefner.cli import main

for line in sys.stdin:
    module, name, nth, *command = line.split()
    if child := os.fork():
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
        continue
    module, calls = import_module("spacy_corefner." + module), iter(range(int(nth) - 1))
    real = getattr(module, name)
    def dying(*args, **kwargs):
        if next(calls, None) is None:
            os.kill(os.getpid(), 9)
        return real(*args, **kwargs)
    setattr(module, name, dying)
    os._exit(main(command))
"""


@pytest.fixture(scope="module")
def kill_at():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", KILLER], **pipes) as killer:

        def run(moment, *options, command="build {} -o {} --model {}"):
            paths = [Path(name).resolve() for name in ("in.jsonl", "g.duckdb", "ruler")]
            command = command.format(*paths)
            print(moment, command, *options, file=killer.stdin, flush=True)
            assert int(killer.stdout.readline()) == -signal.SIGKILL

        yield run


def files():
    return sorted(each.name for each in Path().iterdir())


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize(
    ("moment", "stored"),
    [
        ("graph.store.file set_meta 1", None),
        ("graph.update.write add_documents 1", 0),
        ("graph.update.write add_concepts 4", 24),
        ("graph.update.merge set_meta 1", 40),
    ],
)
def test_a_killed_build_goes_on(desk, ruler, kill_at, annotated, moment, stored):
    desk.build(PAPERS, model=ruler(*METALS), graph="fresh")
    kill_at(moment)
    if stored is not None:
        with open_graph(Path("g.duckdb")) as graph:
            assert len(graph.execute("FROM documents").fetchall()) == stored
            assert unfinished(graph) == bool(stored)
        assert main(["export", "g.duckdb", "-o", "c.csv"]) == main(["stats", "g.duckdb"]) == 0
        Path("c.csv").unlink()
    annotated.clear()
    assert desk.build(PAPERS, model="ruler") == 0
    assert annotated == [f"d{i}" for i in range(stored or 0, 40)]
    assert desk.content() == desk.content("fresh")
    assert files() == ["fresh", "g.duckdb", "in.jsonl", "ruler"]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_killed_reannotation_goes_on(desk, ruler, kill_at, annotated):
    desk.build(PAPERS, model=ruler("zinc"))
    desk.build(PAPERS, model=ruler("tin"), graph="fresh")
    kill_at("graph.update.write add_concepts 3", "--reannotate")
    annotated.clear()
    assert desk.build(PAPERS, model="ruler") == 1
    assert desk.build(PAPERS, "--reannotate", model="ruler") == 0
    assert len(annotated) == 24
    assert desk.content() == desk.content("fresh")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_deleted_graphs_log_stays_out_of_a_new_one(desk, ruler, kill_at):
    desk.save(PAPERS)
    ruler(*METALS)
    kill_at("graph.update.write add_concepts 2")
    Path("g.duckdb").unlink()
    assert desk.build(desk.studied("lead")) == 0
    assert desk.query("SELECT id FROM documents") == [("lead",)]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize("moment", ["graph.store.file migrate 1", "graph.update.merge set_meta 1"])
def test_a_killed_upgrade_leaves_one_format_or_the_other(desk, kill_at, moment):
    released = Path(__file__).parents[1] / "released" / "graphs" / "rules.duckdb.gz"
    Path("g.duckdb").write_bytes(gzip.decompress(released.read_bytes()))
    before = desk.content()
    kill_at(moment, command="remove {1} coat")
    [(version,)] = desk.query("SELECT value FROM meta WHERE key = 'format_version'")
    assert (version == "1", desk.content()) == ("migrate" in moment, before)
    assert main(["remove", "g.duckdb", "coat"]) == 0
    assert (len(desk.query("FROM documents")), files()) == (3, ["g.duckdb"])


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize(
    ("moment", "output", "made"),
    [
        ("graph.exports.turtle stream 2", "out/g.ttl", ["g.ttl"]),
        (
            "graph.exports.neo4j stream 3",
            "out --format neo4j",
            [f"{name}.csv" for name in NEO4J.split()],
        ),
    ],
)
def test_a_rerun_clears_what_a_killed_export_left(desk, kill_at, moment, output, made):
    desk.build(desk.studied("zinc"))
    kill_at(moment, command=f"export {{1}} -o {Path.cwd()}/{output}")
    left = {each.name for each in Path("out").iterdir()}
    assert left and left.isdisjoint(made)
    assert main(["export", "g.duckdb", "-o", *output.split()]) == 0
    assert sorted(each.name for each in Path("out").iterdir()) == made


def test_ctrl_c_keeps_the_finished_batches(desk, ruler, monkeypatch, capsys):
    def interrupt(graph, documents, derivation):
        if documents[0].record.id == "d16":
            raise KeyboardInterrupt

    monkeypatch.setattr("spacy_corefner.graph.update.write.add_concepts", interrupt)
    assert desk.build(PAPERS, model=ruler(*METALS)) == 1
    assert capsys.readouterr().err == "corefner: interrupted\n"
    assert len(desk.query("FROM documents")) == 16
    assert files() == ["g.duckdb", "in.jsonl", "ruler"]


@pytest.mark.parametrize("room", [100_000, 1_200_000])
def test_a_build_goes_on_after_a_full_disk(desk, capsys, room):
    resource = pytest.importorskip("resource")
    papers = desk.studied(*(f"alloy {os.urandom(300).hex()}" for _ in range(300)))
    desk.build(papers, "--merge=rule", graph="fresh")
    desk.build(papers[:5], "--merge=rule")
    command = ["build", desk.save(papers), "-o", "g.duckdb", "--model=none", "--merge=rule"]
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        assert main(command) == 1
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "g.duckdb: cannot write" in capsys.readouterr().err.splitlines()[-1]
    assert len(desk.query("FROM concepts")) >= 5
    assert main(command) == 0
    assert desk.content() == desk.content("fresh")
    assert files() == ["fresh", "g.duckdb", "in.jsonl"]


def test_a_second_writer_is_refused(desk, capsys):
    desk.build(desk.studied("zinc"))
    before = Path("g.duckdb").read_bytes()
    hold = "import duckdb; graph = duckdb.connect('g.duckdb'); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", hold], **pipes) as first:
        first.stdout.readline()
        assert desk.build(desk.studied("tin")) == main(["remove", "g.duckdb", "zinc"]) == 1
        first.communicate(b"\n")
    assert capsys.readouterr().err.count("g.duckdb: another process is using this graph") == 2
    assert Path("g.duckdb").read_bytes() == before


def run_sql(path, sql, connect=duckdb.connect):
    connection = connect(str(path))
    connection.execute(sql)
    connection.close()


def newer(path):
    assert main(["build", "in.jsonl", "--model=none", "-o", str(path)]) == 0
    run_sql(path, "UPDATE meta SET value = '99' WHERE key = 'format_version'")


def cut_short(path, share=0.005):
    assert main(["build", "in.jsonl", "--model=none", "-o", str(path)]) == 0
    os.truncate(path, int(share * path.stat().st_size))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: path.write_text("a,b\n1,2\n"), "not a graph"),
        (lambda path: path.touch(), "not a graph"),
        (lambda path: run_sql(path, "CREATE TABLE t (a)", sqlite3.connect), "not a graph"),
        (lambda path: run_sql(path, "CREATE TABLE meta (a INT)"), "not a graph"),
        (newer, "newer format 99"),
        (cut_short, "damaged or cut short"),
        (partial(cut_short, share=0.5), "damaged or cut short"),
    ],
)
def test_other_files_are_refused_and_left_alone(desk, make, cause, capsys):
    desk.save(desk.studied("zinc"))
    path = Path("other.db")
    make(path)
    before = path.read_bytes()
    capsys.readouterr()
    for command in ("build in.jsonl --model none -o {}", "remove {} zinc", "stats {}"):
        assert main(command.format(path).split()) == 1
        [line] = capsys.readouterr().err.splitlines()
        assert line.startswith("corefner: other.db: ") and cause in line
    assert path.read_bytes() == before
    assert files() == ["in.jsonl", "other.db"]


def test_a_build_that_stores_nothing_leaves_nothing(desk, ruler):
    assert desk.build([{"text": 1}]) == 1
    assert desk.build(PAPERS, graph="why?.duckdb") == 1
    Path(ruler("zinc"), "config.cfg").write_text("[")
    assert desk.build(PAPERS, model="ruler") == 1
    assert files() == ["in.jsonl", "ruler"]


@pytest.mark.parametrize("name", [":memory:", "my graph's [v1].csv", "new/main.db", "temp.db"])
def test_a_graph_may_have_any_name(desk, name):
    assert desk.build(desk.studied("zinc"), graph=name) == 0
    assert desk.query("SELECT name FROM concepts", name) == [("zinc",)]


def test_duckdb_may_not_fetch_or_load_extensions(desk):
    desk.build(desk.studied("zinc"))
    for setting in ("autoinstall_known_extensions", "autoload_known_extensions"):
        assert desk.query(f"SELECT current_setting('{setting}')") == [(False,)]


def test_removing_does_without_spacy(desk):
    desk.build(desk.studied("zinc", "tin"))
    code = "import sys; from spacy_corefner.cli import main; main(sys.argv[1:])\n"
    code += "assert 'spacy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code, "remove", "g.duckdb", "tin"], check=True)
    assert desk.groups() == [["zinc"]]
