"""`Graph.build`, `add`, `remove`, `export` and `report`."""

import json
from pathlib import Path

import numpy
import pandas
import pytest
import spacy

from spacy_corefner import CorefnerError, Graph, set_clusters
from spacy_corefner.graph.store.file import open_graph
from spacy_corefner.graph.update.links import stored_merger
from spacy_corefner.merging.links import Merger

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def tagger(*words, label="Material"):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": label, "pattern": w} for w in words])
    return nlp


@pytest.fixture(scope="module")
def nlp():
    return tagger("zinc", "tin", "gambling", "harm")


def column(graph, sql):
    return graph.sql(sql).iloc[:, 0].tolist()


def merges_with(graph, name):
    with open_graph(graph.path) as connection:
        return stored_merger(connection).fingerprint == Merger.bundled(name).fingerprint


def test_every_kind_of_input_gives_the_command_lines_graph(desk, ruler, capsys):
    records = [{"id": "a", "text": "Hot zinc.", "year": 2020}, {"id": "b", "text": "Cold tin."}]
    records = [{**each, "domain": "A"} for each in records]
    desk.build(records, model=ruler("zinc", "tin"))
    capsys.readouterr()
    docs = [spacy.blank("en")(each["text"]) for each in records]
    for doc, record in zip(docs, records, strict=True):
        doc.user_data.update(record)
    frame = pandas.DataFrame(records)
    kinds = ["in.jsonl", [Path("in.jsonl")], records, iter(records), frame, frame.set_index("id")]
    for number, inputs in enumerate([*kinds, frame.convert_dtypes(), docs, [records[0], docs[1]]]):
        assert Graph.build(f"{number}.db", inputs, "ruler").summary.added == 2
        assert desk.content(f"{number}.db") == desk.content()
    assert desk.groups() == [["tin"], ["zinc"]] and capsys.readouterr() == ("", "")


def test_a_frame_may_have_a_services_columns_or_your_own(desk, nlp):
    scopus = {"Title": ["A", "B"], "Year": [2020, None], "Abstract": ["On zinc.", numpy.nan]}
    with pytest.warns(UserWarning, match=r"1 record with no abstract \(first at inputs\[1\]\)"):
        graph = Graph.build("g.duckdb", pandas.DataFrame({**scopus, "DOI": "10.1/A"}), nlp)
    own = pandas.DataFrame({"key": [numpy.int64(7)], "body": ["On tin."], "area": ["Metals"]})
    graph.add(own, text_field="body", id_field="key", domain_field="area")
    assert desk.query("SELECT id, title, year, domain FROM documents ORDER BY id") == [
        ("10.1/a", "A", 2020, None),
        ("7", None, None, "Metals"),
    ]


def test_frames_that_both_count_from_one_lose_nothing(desk, nlp):
    first = pandas.DataFrame({"id": [1, 2], "title": ["A", "B"], "text": ["On zinc.", "On tin."]})
    second = pandas.DataFrame({"id": [1], "text": ["Mice sleep."]})
    graph = Graph.build("g.duckdb", first, nlp)
    with pytest.warns(UserWarning, match=r"inputs\[0\]: the id '1' belongs to another paper"):
        assert graph.add(second).added == 1
    assert (graph.add(first).unchanged, graph.add(second).unchanged) == (2, 1)
    assert graph.add(first.assign(text=["On zinc.", "Wholly new."])).replaced == 1
    assert graph.remove(1).removed == 1
    assert sorted(column(graph, "SELECT text FROM documents")) == ["Mice sleep.", "Wholly new."]


def test_a_users_pipeline_is_left_as_it_was(desk):
    nlp = tagger("zinc")
    nlp.add_pipe("concept_collapser", config={"threshold": 1.0})
    nlp.max_length = 15
    before = nlp.config.to_str(), nlp.pipe_names, nlp.max_length
    graph = Graph.build("g.duckdb", [{"text": "We melted some zinc today."}], nlp, max_length=99)
    assert (nlp.config.to_str(), nlp.pipe_names, nlp.max_length) == before
    assert graph.add({"text": "More zinc."}).added == 1
    assert desk.query("SELECT name, documents FROM concepts") == [("zinc", 2)]
    with open_graph(graph.path) as connection:
        assert stored_merger(connection).threshold == 1
    with pytest.raises(CorefnerError, match="is not kept in it; give it as model="):
        Graph("g.duckdb").add({"text": "Old zinc."})
    nlp.get_pipe("entity_ruler").add_patterns([{"label": "M", "pattern": "More"}])
    with pytest.raises(CorefnerError, match="other weights.*reannotate=True"):
        graph.add({"text": "Old zinc."})
    assert graph.add([], reannotate=True, max_length=99).reannotated == 2


def test_a_pipeline_as_it_was_loaded_is_the_model_of_that_name(desk, ruler, science):
    Graph.build("g.duckdb", {"text": "Hot zinc."}, spacy.load(ruler("zinc")))
    assert Graph("g.duckdb").add({"text": "Cold zinc."}).added == 1
    assert desk.build([{"text": "Old zinc."}], model="ruler") == 0
    assert desk.query("SELECT documents FROM concepts") == [(3,)]
    graph = Graph.build("s.duckdb", {"text": "We grew zinc oxide films."}, science)
    assert column(graph, "SELECT value FROM meta WHERE key = 'model_name'") == ["science"]


def test_workers_get_a_pipeline_that_is_only_in_memory(desk, nlp):
    Graph.build("g.duckdb", [{"text": "Hot zinc."}, {"text": "Cold tin."}], nlp, workers=1)
    assert desk.groups() == [["tin"], ["zinc"]]


@pytest.mark.parametrize(("label", "weights"), [("PER", "general"), ("Material", "science")])
def test_annotated_docs_keep_all_and_merge_with_the_weights_that_suit(
    desk, annotated, label, weights
):
    doc = tagger("Ana", label=label)("Ana left. She ran.")
    set_clusters(doc, [[(0, 3), (10, 13)]])
    doc.user_data["id"] = "mine"
    graph = Graph.build("g.duckdb", [doc])
    assert desk.query("FROM entities") == [("mine", 0, 3, label, None)]
    assert desk.groups() == [["Ana", "She"]] and not annotated and merges_with(graph, weights)
    assert graph.add([doc]).unchanged == 1
    graph.add({"id": "raw", "text": "Maria Lund grew zinc oxide films."})
    assert column(graph, "SELECT value FROM meta WHERE key = 'model'") == [weights]
    assert annotated == ["raw"] and merges_with(graph, weights)


def test_add_keeps_the_settings_and_build_says_that_it_does_not(desk):
    settings = "SELECT value FROM meta WHERE key IN ('scope', 'merge', 'coref') ORDER BY key"
    options = {"scope": "in-domain", "merge": "rule", "no_coref": True}
    graph = Graph.build("g.duckdb", desk.studied("zinc"), "none", **options)
    Graph("g.duckdb").add(desk.studied("tin"))
    assert column(graph, settings) == ["no", "rule", "in-domain"]
    graph.add([], no_coref=False)
    assert column(graph, settings) == ["yes", "rule", "in-domain"]
    with pytest.warns(UserWarning, match="scope cross-domain .it was in-domain"):
        Graph.build("g.duckdb", desk.studied("iron"), "none", merge="rule")


def test_what_is_left_out_is_never_silent(desk, nlp):
    paper = {"title": "Zinc", "doi": "10.1/z", "text": "On zinc."}
    with pytest.warns(UserWarning) as caught:
        graph = Graph.build(
            "g.duckdb", [paper, {"text": 3}, paper, 4, {"text": "x" * 21}], nlp, max_length=20
        )
    assert [line.split(":")[0] for line in graph.summary.skipped] == [
        "inputs[1]",
        "inputs[3]",
        "inputs[4]",
    ]
    assert "max_length=21" in graph.summary.skipped[2]
    [duplicate] = graph.summary.duplicates
    said = "\n".join(str(each.message) for each in caught)
    assert all(line in said for line in (duplicate, *graph.summary.skipped))
    assert {each.filename for each in caught} == {__file__}


@pytest.mark.parametrize(
    ("inputs", "options", "cause"),
    [
        ([{"body": "Zinc"}], {}, "no documents.*text_field="),
        ([], {}, "no documents"),
        (["Zinc melts when it is hot."], {}, "no such file.*a record such as"),
        (3, {}, "inputs must be a path"),
        ([{"text": "a"}], {"model": 3}, "model must be a name"),
        ([{"text": "a"}], {"scope": "all"}, "scope= must be one of cross-domain"),
        ([{"text": "a"}], {"workers": 0}, "workers= must be a whole number"),
        ([{"text": "a"}], {"worker": 2}, "no option worker; try workers"),
        ([{"text": "a"}], {"synonyms": "absent.csv"}, "absent.csv: "),
    ],
)
def test_errors_speak_of_arguments_and_leave_no_file(desk, inputs, options, cause):
    with pytest.raises(CorefnerError, match=cause) as caught:
        Graph.build("g.duckdb", inputs, **{"model": "none", **options})
    assert "--" not in str(caught.value) and not list(Path().iterdir())


def test_exports_and_the_report_spare_other_files(desk, capsys):
    graph = Graph.build("g.duckdb", desk.studied("zinc"), "none")
    other = Graph.build("other.duckdb", desk.studied("tin"), "none")
    for write in (graph.report, lambda path: graph.export(path, "csv")):
        with pytest.raises(CorefnerError, match="other.duckdb: this file holds a graph"):
            write(other.path)
    with pytest.raises(CorefnerError, match="or give format="):
        graph.export("out.txt")
    assert "zinc" in graph.report().read_text("utf-8") and len(other.search("tin")) == 1
    assert capsys.readouterr() == ("", "")
    graph.export("papers.csv", table="papers", verbose=True)
    assert capsys.readouterr().err == "wrote papers.csv\n"


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_literature_search_from_a_data_frame(desk, nlp, shared_assets):
    path = shared_assets.parent / "collections" / "gambling.jsonl"
    frame = pandas.read_json(path, lines=True).drop(columns="held_keywords")
    graph = Graph.build("g.duckdb", frame[:150], nlp, merge="rule")
    first, second = graph.summary, graph.add(frame[100:])
    assert (first.added, second.added, second.unchanged) == (150, len(frame) - 150, 50)
    graph.remove(frame["id"][:2])
    papers = pandas.read_parquet(graph.export("papers.parquet", table="papers"))
    assert sorted(papers["id"]) == sorted(frame["id"][2:])
    top = json.loads(graph.export("concepts.jsonl").read_text("utf-8").splitlines()[0])
    assert top["name"] == "gambling" and len(top["mentions"]) > 500
