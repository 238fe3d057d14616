"""Terms in a graph: what counts as a use, the user's list, and changes to the graph."""

import random
from pathlib import Path

import duckdb
import pandas
import pytest
import spacy

from spacy_corefner import CorefnerError, Graph
from spacy_corefner.models.grammar import read_docs
from spacy_corefner.records.docs import doc_to_record
from spacy_corefner.records.jsonl import to_json

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

PAPERS = {
    "a": "{Bit-patterned media} ({BPM}) hold {FePt thin films}. We used {lithography} on {Co}.",
    "b": "We made {bit patterned media} ({BPM}) by {nanoimprint lithography}, from {FePt dots}.",
    "c": "The {BPM} had novel {magnetic and optical properties}. A {thin film} covered it.",
    "d": "{Co-occurrence} was rare. The {co-occurrence} of {inter-track interference} is known.",
    "e": "{Parkinson's disease} ({PD}) lowers the quality of life. See {intertrack interference}.",
    "f": "{Partial discharge} ({PD}) alters the {magnetic properties} of {Co-doped zinc}.",
    "g": "The {PD} was mild, and we {fabricate} a {10-nm layer} with {high accuracy} ({28.6%}).",
}
FIELDS = {
    "d": {"title": "Thin Films for Storage", "year": 2020},
    "g": {"keywords": "*Quality of life; Tremor"},
}


def build(records, path="g.duckdb", **options):
    return Graph.build(path, records, model="none", merge="rule", **options)


def papers_of(graph, *names):
    return "".join(sorted(graph.papers(*names)["doc"]))


def content(graph):
    return graph.terms(None).values.tolist(), graph.sql("FROM term_uses ORDER BY ALL").to_csv()


@pytest.fixture
def records(desk):
    marked = [desk.record(text, id=id_, **FIELDS.get(id_, {})) for id_, text in PAPERS.items()]
    docs = list(spacy.blank("en").pipe(each["text"] for each in marked))
    read_docs(docs)
    return [to_json(doc_to_record(doc)) | each for doc, each in zip(docs, marked, strict=True)]


def test_a_term_counts_wherever_it_is_used(records, run):
    graph = build(records)
    expected = {
        "FePt": "ab",  # inside longer phrases
        "thin films": "acd",  # and in a title
        "magnetic property": "cf",  # in a coordination
        "intertrack interference": "de",
        "bit-patterned media": "abc",  # by a short form that the others agree on
        "bpm": "abc",
        "Parkinson's disease": "e",  # but not by one that they dispute
        "partial discharge": "f",
        "Co": "af",
        "quality of life": "eg",  # a keyword, which is then looked for in the texts
    }
    assert {name: papers_of(graph, name) for name in expected} == expected
    assert papers_of(graph, "FePt", "thin film") == "a"
    assert list(graph.papers("FePt")) == list(graph.documents("FePt dots"))

    terms = graph.terms(None).set_index("name")
    assert terms["score"].is_monotonic_decreasing and len(graph.terms(2)) == 2
    assert terms.loc["nanoimprint lithography", "broader"] == "lithography"
    assert terms.loc["lithography", "narrower"] == ["nanoimprint lithography"]
    assert terms.loc["Tremor", ["keywords", "label"]].tolist() == [1, "Other"]
    junk = terms.index.str.contains("fabricate|10|28|high|novel| and |^patterned|^track")
    assert not terms.index[junk].tolist()
    assert graph.uses("thin film")["text"].tolist() == ["thin films", "thin film", "Thin Films"]
    assert graph.uses("magnetic properties")["text"][0] == "magnetic and optical properties"

    assert "a - 2 -\n" in run("papers", "g.duckdb", "FePt", "thin film")
    assert "FePt Material 2" in run("terms", "g.duckdb")
    found = run("search", "g.duckdb", "FePt")
    assert found.startswith("Term: FePt") and "concepts FePt dots (1); FePt thin films (1)" in found
    for query, status in (("FePtt", 1), ("FeP", 0)):
        closest = "These are the closest. term type papers FePt Material 2"
        assert closest in " ".join(run("search", "g.duckdb", query, status=status).split())
    assert run("stats", "g.duckdb").count("Top terms") == 1
    assert "closest are 'lithography'" in run("papers", "g.duckdb", "litography", status=1)
    for table in ("terms", "term-edges", "term-uses"):
        assert "FePt" in pandas.read_csv(graph.export("out.csv", table=table))["name"].tolist()
    assert "Thin Films" in pandas.read_csv("out.csv")["text"].tolist()
    for call in (graph.papers, lambda: graph.papers(["FePt"]), lambda: graph.terms(-1)):
        with pytest.raises(CorefnerError):
            call()


def test_the_order_of_changes_leaves_no_trace(records):
    fresh, shuffled = content(build(records, "fresh.duckdb")), random.Random(0).sample(records, 7)
    graph = build([*shuffled[:3], {**shuffled[3], "title": "FePt and Co"}])
    graph.remove(shuffled[0]["id"])
    assert content(graph) != fresh
    graph.add(shuffled)
    assert content(graph) == fresh


def test_the_list_goes_through_a_spreadsheet_and_back(records):
    graph = build(records)
    before = content(graph)
    graph.add([], terms=graph.write_terms("terms.csv"))
    assert content(graph) == before and graph.sql("FROM term_rules").empty

    table = pandas.read_csv("terms.csv", dtype=str).set_index("found_name", drop=False)
    table.loc["FePt", ["name", "type"]] = "iron platinum", "Alloy"
    table.loc["Co", "hide"] = "x"
    table.loc["lithography", "synonyms"] = "partial discharge"
    table.loc["own", ["name", "type"]] = "was rare", "Remark"
    table.loc["unused", "name"] = "=unobtainium"
    table.to_csv("terms.csv", sep=";", index=False, encoding="utf-16")
    with pytest.warns(UserWarning, match="no document uses these terms yet.*unobtainium"):
        graph.add([], terms="terms.csv")
    labels = graph.terms(None).set_index("name")["label"]
    assert labels[["iron platinum", "was rare"]].tolist() == ["Alloy", "Remark"]
    assert "Co" not in labels and papers_of(graph, "FePt") == "ab"
    with pytest.raises(CorefnerError, match="'Co' is hidden"):
        graph.papers("Co")
    assert papers_of(graph, "was rare") == "d" and papers_of(graph, "lithography") == "abf"

    edited = content(graph)
    graph.add([], terms=graph.write_terms("again.csv"))
    assert content(graph) == edited and "=unobtainium" in Path("again.csv").read_text("utf8")
    graph.remove("d")
    graph.add(records)
    assert content(graph) == edited
    Path("none.csv").touch()
    with pytest.warns(UserWarning, match=r"undoes your edits to these terms \(5\).*'FePt'"):
        graph.add([], terms="none.csv")
    assert content(graph) == before


def test_a_new_type_leaves_every_score_as_it_was(records):
    graph = build(records)
    before = graph.terms(None).set_index("id")["score"]
    table = pandas.read_csv(graph.write_terms("terms.csv"))
    table.assign(type="Thing").to_csv("terms.csv", index=False)
    graph.add([], terms="terms.csv")
    after = graph.terms(None).set_index("id")
    assert set(after["label"]) == {"Thing"} and after["score"].to_dict() == before.to_dict()


def test_a_thesaurus_and_the_synonyms_reach_terms(records):
    Path("vos.txt").write_text("label\treplace by\nfept\tiron alloy\nthin film\t\n")
    Path("same.csv").write_text("BPM,intertrack interference\n")
    graph = build(records, terms="vos.txt", synonyms="same.csv")
    names = graph.terms(None)["name"].tolist()
    assert "iron alloy" in names and not {"FePt", "thin film", "thin films"} & set(names)
    assert papers_of(graph, "bit patterned media") == "abcde"


def test_never_merge_parts_spellings_and_short_forms(records, desk):
    records += [desk.record("We wore {glasses}.", id="h"), desk.record("{Glass} melts.", id="i")]
    before = content(graph := build(records))
    assert papers_of(graph, "glass") == "hi"
    Path("never.csv").write_text("glass,glasses\nBPM,bit patterned media\nPD,partial discharge\n")
    graph.add([], never_merge="never.csv")
    expected = {"glass": "i", "Glasses": "h", "BPM": "abc", "bit-patterned media": "ab"}
    assert {name: papers_of(graph, name) for name in expected} == expected
    assert papers_of(graph, "PD") == "fg" and len(graph.uses("Parkinson's disease")) == 2
    Path("t.csv").write_text("name,type\nglasses,Eyewear\n")
    graph.add([], terms="t.csv")
    assert graph.terms(None).set_index("label").loc["Eyewear", "documents"] == 1
    Path("none.csv").touch()
    graph.add([], never_merge="none.csv", terms="none.csv")
    assert content(graph) == before


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("name,hide\nzinc,perhaps\n", "t.csv:2: hide must be"),
        ("name,type\n,Metal\n", "t.csv:2: a name needs"),
        ("zinc,Metal\nZinc,Ore\n", "t.csv:2: line 1 gives"),
        ("zinc,Metal,3\n", "t.csv:1: start the file with a header"),
    ],
)
def test_a_bad_list_is_refused_before_anything_is_written(desk, text, error):
    Path("t.csv").write_text(text)
    with pytest.raises(CorefnerError, match=error):
        build(desk.studied("zinc"), terms="t.csv")
    assert not Path("g.duckdb").exists()


def test_notices_and_other_languages_are_in_no_ranking(desk):
    notice = (
        " [ABSTRACT FROM {{AUTHOR}}] This is part of {} and no one may post it to a {{listserv}} "
        "or to any other {{web site}} without the leave of its owner."
    )
    texts = [
        "{Cover crops} hold {nitrate}." + notice.format("Field Notes"),
        "{Hedgerows} shelter {bees}." + notice.format("Moor Letters"),
        "{Drains} carry {nitrate}." + notice.format("Soil"),
        "{Bees} like {clover}. (Contains 4 {tables}.)",
        "Die {Membranen} aus {Graphenoxid} sind für die {Entsalzung} geeignet.",
        "本文制备了{氧化石墨烯膜}。",
    ]
    with pytest.warns(UserWarning, match=r"not in English.*\(2\): '4', '5'"):
        graph = build([desk.record(text, id=str(i)) for i, text in enumerate(texts)])
    subjects = {"cover crops", "nitrate", "hedgerows", "bees", "drains", "clover"}
    for ranking in (graph.terms(None), graph.top_concepts(50)):
        assert set(ranking["name"].str.lower()) == subjects
    assert len(graph.sql("FROM documents")) == 6 and len(graph.documents("listserv")) == 3
    graph.remove("0")
    assert papers_of(graph, "listserv") == "12"


def test_copies_of_a_paper_are_no_notice(desk):
    graph = build([desk.record("We cast {zinc}.", id=id_, title=id_) for id_ in "abc"])
    assert papers_of(graph, "zinc") == "abc"


def test_a_set_phrase_is_one_term_and_a_vague_word_none(desk):
    texts = [
        "The {degrees of freedom} set the {feasibility} of {state of the art sensors}.",
        "Each {degree of freedom} lowers the {feasibility} of a {cooling of zinc}.",
        "We cut the {signal to noise gain} in the {cooling of zinc} with {sensors}.",
        "A {signal-to-noise gain} limits the {feasibility} of {sensors}.",
        *[f"We saw {{{kind}-type stars}} near {{WASP-13b}}." for kind in ("solar", "M", "late")],
    ]
    docs = list(spacy.blank("en").pipe(desk.record(t)["text"] for t in texts))
    read_docs(docs)
    records = [
        to_json(doc_to_record(doc)) | desk.record(t) for doc, t in zip(docs, texts, strict=True)
    ]
    filler = [{"text": f"It is {'x' * n}."} for n in range(40)]
    graph = build(records + filler)
    assert len(graph.papers("degree of freedom")) == len(graph.papers("signal to noise gain")) == 2
    assert len(graph.papers("WASP-13b")) == 3
    names = graph.terms(None)["name"]
    assert not names[
        names.str.contains("feasibility|art|cooling of|^freedom|^noise|^type|WASP$")
    ].tolist()


def test_the_rank_is_not_the_count(desk):
    common = [desk.record(f"The {{water}} of lake {'x' * n} is cold.") for n in range(1, 6)]
    rare = [desk.record(f"A {{skyrmion lattice}} has {'y' * n} in it.") for n in range(1, 4)]
    assert build(common + rare).terms()["name"].tolist() == ["skyrmion lattice", "water"]


def test_other_code_s_phrases_are_found_again(records):
    before = content(graph := build(records))
    with duckdb.connect("g.duckdb") as connection:
        connection.execute("UPDATE _read SET version = 0; UPDATE _phrases SET name = 'old'")
    graph.add([])
    assert content(graph) == before


def test_a_frame_keeps_its_other_columns_whatever_its_text_is_called(desk):
    row = {"Abstract": "We cast zinc.", "Author Keywords": "zinc; casting", "Funder": "None such"}
    graph = build(pandas.DataFrame([row]))
    assert '"Funder": "None such"' in graph.sql("FROM documents")["extra"][0]
    assert sorted(graph.terms()["name"]) == ["casting", "zinc"]


def test_workers_find_the_same_phrases(records):
    # Fewer documents than this are read in the build's own process.
    filler = [{"id": f"x{i}", "text": "None."} for i in range(1001)]
    before = content(graph := build(records + filler))
    with duckdb.connect("g.duckdb") as connection:
        connection.execute("UPDATE _read SET version = 0; DELETE FROM terms")
    graph.add([], workers=1)
    assert before[0] and content(graph) == before
