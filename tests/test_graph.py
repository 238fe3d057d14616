"""`build`, `stats` and `export`, on records that carry their entities."""

import json
import random
import re
import sqlite3
from pathlib import Path

import duckdb
import pytest

from spacy_corefner.cli import main
from spacy_corefner.graph import write
from spacy_corefner.graph.store import open_graph

BUILD = ["build", "in.jsonl", "--model", "none", "-o"]


@pytest.fixture(autouse=True)
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def record(marked, label="Material", **fields):
    """A record whose entities are the parts of the text in braces."""
    text, ents = "", []
    for i, part in enumerate(re.split("[{}]", marked)):
        if i % 2:
            ents.append({"start": len(text), "end": len(text) + len(part), "label": label})
        text += part
    return {"text": text, "ents": ents, **fields}


def studied(*names):
    return [record(f"We studied {{{name}}} today.") for name in names]


def save(records):
    lines = (json.dumps({"id": f"d{i}", **each}) + "\n" for i, each in enumerate(records))
    Path("in.jsonl").write_text("".join(lines))


def concepts(records, status=0):
    save(records)
    assert main([*BUILD, "g.duckdb"]) == status
    assert main(["export", "g.duckdb", "-o", "concepts.jsonl"]) == 0
    with Path("concepts.jsonl").open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def query(sql):
    with open_graph(Path("g.duckdb")) as graph:
        return graph.execute(sql).fetchall()


def test_different_things_stay_apart():
    names = ["interleukin-6", "interleukin-8", "Inconel 625", "Inconel 718", "type I collagen"]
    names += ["type II collagen", "CO", "Co", "AIDS", "aids"]
    assert sorted(each["name"] for each in concepts(studied(*names))) == sorted(names)


@pytest.mark.parametrize(
    "names", [("γ-alumina", "gamma-alumina"), ("Solar Cells", "solar cells", "the solar cell")]
)
def test_spellings_of_one_thing_join(names):
    [concept] = concepts(studied(*names))
    assert [mention["doc"] for mention in concept["mentions"]] == ["d0", "d1", "d2"][: len(names)]


def test_a_short_form_means_what_its_document_says():
    found = concepts(
        record(f"We study {{{name}}} ({{PD}}). Early {{PD}} is hard to see.", domain=domain)
        for name, domain in [("Parkinson's disease", "Med"), ("partial discharge", "Eng")]
    )
    assert [(each["name"], each["domains"], len(each["mentions"])) for each in found] == [
        ("Parkinson's disease", ["Med"], 3),
        ("partial discharge", ["Eng"], 3),
    ]
    assert all("PD" in each["aliases"] for each in found)


def test_two_labels_make_one_node_with_each_mention_once():
    text = "We used {annealing}."
    process, method = record(text, "Process", domain="B"), record(text, "Method", domain="A")
    [tied] = concepts([process, method])
    assert (tied["name"], tied["label"], tied["domains"]) == ("annealing", "Method", ["A", "B"])
    assert tied["mentions"] == [
        {"doc": doc, "start": 8, "end": 17, "text": "annealing"} for doc in ("d0", "d1")
    ]
    [grown] = concepts([process, method, process])
    assert (grown["id"], grown["label"]) == (tied["id"], "Process")


def test_the_most_usual_spelling_names_a_node():
    [concept] = concepts(studied("gamma-alumina", "γ-alumina", "gamma-alumina"))
    assert (concept["name"], concept["aliases"]) == ("gamma-alumina", ["γ-alumina"])


def test_a_capital_that_only_opens_sentences_does_not_name_a_node():
    opening = record("{Spin coating} works. {Bayesian inference} helps.")
    inside = studied("spin coating", "Bayesian inference", "Bayesian inference")
    found = concepts([opening, opening, *inside, *studied("bayesian inference")])
    assert [each["name"] for each in found] == ["Bayesian inference", "spin coating"]


def test_neither_order_nor_insert_size_changes_the_graph(monkeypatch):
    rng = random.Random(0)
    names = ["Solar Cells", "solar cells", "solar cell", "γ-alumina", "gamma-alumina", "CO", "Co"]
    records = [
        record(f"See {{{a}}} and {{{b}}}.", rng.choice("XY"), id=f"r{i}", domain=rng.choice("AB"))
        for i, (a, b) in enumerate(rng.sample(names, 2) for _ in range(10))
    ]
    expected = concepts(records)
    assert sum(len(each["mentions"]) for each in expected) == 20
    monkeypatch.setattr(write, "_ROWS_AN_INSERT", 20)
    for _ in range(2):
        rng.shuffle(records)
        assert concepts(records) == expected


def test_the_tables_hold_the_input_exactly():
    given = record("😀\0 'The' {\"A\\B\"\nphase} broke. It", id="x'; --", title="\x01", year=[1])
    given["ents"][0]["score"] = 0.1
    given["clusters"] = [[[9, 20], [28, 30]]]
    [concept] = concepts([given])
    assert [each["text"] for each in concept["mentions"]] == ['"A\\B"\nphase', "It"]
    doc = given["id"]
    assert query("FROM documents") == [(doc, "\x01", None, given["text"], '{"year": [1]}')]
    assert query("FROM entities") == [(doc, 9, 20, "Material", 0.1)]
    assert query("FROM clusters") == [(doc, 1, 9, 20), (doc, 1, 28, 30)]
    assert query("FROM edges") == [(doc, concept["id"], 2)]


def test_the_query_in_the_docs_runs():
    page = (Path(__file__).parents[1] / "docs" / "graph.md").read_text("utf-8")
    concepts([record("We cut {graphene oxide}.", title="Cutting")])
    assert query(re.search("```sql(.*?)```", page, re.S)[1]) == [("Cutting", 1)]


def test_records_with_one_id(capsys):
    zinc, iron = ({**each, "id": "same"} for each in studied("zinc", "iron"))
    assert [len(each["mentions"]) for each in concepts([zinc, zinc])] == [1]
    assert [each["name"] for each in concepts([zinc, iron], status=1)] == ["zinc"]
    assert re.search("in.jsonl:2: the id 'same' .* in.jsonl:1", capsys.readouterr().err)


def test_a_second_build_starts_afresh_and_says_so(capsys):
    concepts(studied("zinc"))
    assert [each["name"] for each in concepts(studied("iron"))] == ["iron"]
    assert "building afresh" in capsys.readouterr().err
    assert [each["name"] for each in concepts([{"text": 1}], status=1)] == ["iron"]


def test_input_without_entities_gets_a_hint(capsys):
    assert concepts([{"text": "Zinc."}]) == []
    assert "leave out --model none" in capsys.readouterr().err
    assert main(["stats", "g.duckdb"]) == 0


def test_stats_ranks_by_documents_and_leaves_out_generic_words(capsys):
    often = record("We saw {iron}, {iron} and {iron}.")
    concepts([*studied("method", "method", "method", "zinc", "zinc", "tin"), often])

    def stats(*options):
        assert main(["stats", "g.duckdb", "--top", "2", *options]) == 0
        return " ".join(capsys.readouterr().out.split())

    plain = stats()
    assert "documents 7 domains 0 entities 9 clusters 0 concepts 4 mentions 9" in plain
    assert "mentions zinc Material 2 2 iron Material 1 3 Bare words" in plain
    assert stats("--generic").endswith("mentions method Material 3 3 zinc Material 2 2")


def run_sql(path, sql, connect=duckdb.connect):
    connection = connect(str(path))
    connection.execute(sql)
    connection.close()


def newer(path):
    assert main([*BUILD, str(path)]) == 0
    run_sql(path, "UPDATE meta SET value = '2' WHERE key = 'format_version'")


def cut_short(path):
    assert main([*BUILD, str(path)]) == 0
    path.write_bytes(path.read_bytes()[:5000])


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: path.write_text("a,b\n1,2\n"), "not a graph"),
        (lambda path: path.touch(), "not a graph"),
        (lambda path: run_sql(path, "CREATE TABLE t (a)", sqlite3.connect), "not a graph"),
        (lambda path: run_sql(path, "CREATE TABLE meta (a INT)"), "not a graph"),
        (newer, "newer format 2"),
        (cut_short, "Error"),
    ],
)
def test_other_files_are_refused_and_left_alone(make, cause, capsys):
    save(studied("zinc"))
    path = Path("other.db")
    make(path)
    before = path.read_bytes()
    capsys.readouterr()
    for command in (BUILD, ["stats"], ["export", "-o", "out.jsonl"]):
        assert main([*command, "other.db"]) == 1
        [line] = capsys.readouterr().err.splitlines()
        assert line.startswith("corefner: other.db: ") and cause in line
    assert path.read_bytes() == before
    assert sorted(each.name for each in Path().iterdir()) == ["in.jsonl", "other.db"]


@pytest.mark.parametrize("name", [":memory:", "my graph's v1?.csv", "new/main.db", "temp.db"])
def test_a_graph_may_have_any_name(name, capsys):
    save(studied("zinc"))
    assert main([*BUILD, name]) == main(["stats", name]) == 0
    assert "zinc" in capsys.readouterr().out


def test_a_full_disk_leaves_the_old_graph_and_no_other_file(capsys):
    resource = pytest.importorskip("resource")
    concepts(studied("zinc"))
    before = {path: path.read_bytes() for path in Path().iterdir()}
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, limits[1]))
    try:
        assert main([*BUILD, "g.duckdb"]) == 1
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert capsys.readouterr().err.splitlines()[-1].startswith("corefner: g.duckdb: ")
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_export_checks_its_arguments():
    concepts(studied("zinc"))
    assert main(["export", "g.duckdb", "-o", "out.txt"]) == 2
    assert main(["export", "g.duckdb", "-o", "out.txt", "--format", "jsonl"]) == 0
    assert main(["export", "g.duckdb", "-o", "g.duckdb", "--format", "jsonl"]) == 1
    assert main(["export", "absent", "-o", "out.jsonl"]) == main(["stats", "absent"]) == 1
    assert not Path("absent").exists()


def test_duckdb_may_not_fetch_or_load_extensions():
    concepts(studied("zinc"))
    for setting in ("autoinstall_known_extensions", "autoload_known_extensions"):
        assert query(f"SELECT current_setting('{setting}')") == [(False,)]
