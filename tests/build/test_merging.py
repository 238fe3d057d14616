"""What joins and what stays apart, on records that carry their entities."""

import re
from itertools import permutations
from pathlib import Path

import pytest

from spacy_corefner.cli import main

both_merges = pytest.mark.parametrize("merge", ["--merge=rule", "--merge=learned"])


@both_merges
def test_different_things_stay_apart(desk, merge):
    names = ["interleukin-6", "interleukin-8", "Inconel 625", "Inconel 718", "type I collagen"]
    names += ["type II collagen", "CO", "Co", "AIDS", "aids", "SiO2", "SiO", "class A", "class B"]
    found = desk.concepts(desk.studied(*names), merge)
    assert sorted(each["name"] for each in found) == sorted(names)


@both_merges
def test_spellings_of_one_thing_join_in_any_order(desk, merge):
    solar = ["Solar Cells", "solar cells", "the solar cell"]
    groups = [solar, ["gamma-alumina", "γ-alumina"], ["spectra", "spectrum"]]
    for order in list(permutations(solar))[::2]:
        desk.concepts(desk.studied(*order, *groups[1], *groups[2]), merge)
        assert desk.groups() == groups


@both_merges
@pytest.mark.parametrize("domains", ["AA", "AB"])
def test_a_short_form_means_what_its_document_says(desk, merge, domains):
    names = ["Parkinson's disease", "partial discharge"]
    records = [
        desk.record(f"We study {{{name}}} ({{PD}}). Early {{PD}} is hard to see.", domain=domain)
        for name, domain in zip(names, domains, strict=True)
    ]
    found = desk.concepts(records, merge)
    assert sorted((each["name"], len(each["mentions"])) for each in found) == [
        (name, 3) for name in names
    ]
    assert all("PD" in each["aliases"] for each in found)


@both_merges
def test_two_labels_make_one_node_with_each_mention_once(desk, merge):
    text = "We used {annealing}."
    process, method = desk.record(text, "Process", domain="B"), desk.record(text, "Method")
    [tied] = desk.concepts([process, method], merge)
    assert (tied["name"], tied["label"], tied["domains"]) == ("annealing", "Method", ["A", "B"])
    assert tied["mentions"] == [
        {"doc": doc, "start": 8, "end": 17, "text": "annealing"} for doc in ("d0", "d1")
    ]
    [grown] = desk.concepts([process, method, process], merge)
    assert (grown["id"], grown["label"]) == (tied["id"], "Process")


def test_the_most_usual_spelling_names_a_node(desk):
    opening = desk.record("{Spin coating} works. {Bayesian inference} helps.")
    names = ["spin coating", *["Bayesian inference"] * 2, "bayesian inference"]
    names += ["gamma-alumina", "γ-alumina", "gamma-alumina", "results"]
    desk.concepts([opening, opening, *(desk.record(f"We saw {{{name}}}.") for name in names)])
    assert desk.query("SELECT name, documents, generic FROM concepts ORDER BY name") == [
        ("Bayesian inference", 5, False),
        ("gamma-alumina", 3, False),
        ("results", 1, True),
        ("spin coating", 3, False),
    ]


def test_the_four_strategies_merge_again_without_a_model(desk, capsys):
    alloy = desk.record("We cast {a nickel superalloy}. {The alloy} broke.", cluster=(0, 1))
    other = desk.record("We cut {nickel superalloys}.", domain="B")
    desk.build([alloy, other])
    first = desk.query("FROM concepts")
    for options, count in [
        (["--scope", "in-domain"], 2),
        (["--scope", "in-domain", "--no-coref"], 3),
        (["--no-coref"], 2),
        ([], 1),
    ]:
        assert main(["build", "-o", "g.duckdb", "--merge", "rule", *options]) == 0
        assert desk.query("SELECT count(*), sum(mentions) FROM concepts") == [(count, 3)]
    assert "merging again, with coref yes (it was no)" in capsys.readouterr().err
    assert desk.query("FROM concepts") == first


def test_each_merge_has_its_reason(desk):
    Path("same.csv").write_text("buckytube,carbon nanotube\n")
    defined = desk.record("We grew {carbon nanotubes} ({CNTs}). {The tubes} bent.", cluster=(0, 2))
    desk.build([defined, *desk.studied("carbon nano-tubes", "buckytubes")], "--synonyms=same.csv")
    desk.build([desk.record("We cut {carbon nanotubes}.", id="x")])
    desk.build([desk.record("We cut {the Carbon Nanotube}.", id="y")])
    rows = desk.query("SELECT name, other, reason, score > 0, doc FROM merges ORDER BY reason")
    assert [row[2:] for row in rows] == [
        ("abbreviation", None, "d0"),
        ("coreference", None, "d0"),
        ("model", True, None),
        ("rule", None, None),
        ("user", None, None),
    ]
    others = ["CNTs", "tubes", "carbon nano-tubes", "Carbon Nanotube", "buckytubes"]
    assert [{*row[:2]} for row in rows] == [{name, "carbon nanotubes"} for name in others]
    assert len(desk.query("FROM aliases JOIN concepts ON id = concept")) == 6


def test_the_tables_hold_the_input_exactly(desk):
    fields = {"id": "x'; --", "title": "\x01", "doi": "10.1000/a", "year": 1999, "source": "J"}
    given = desk.record("😀\0 'The' {\"A\\B\"\nphase} broke. It", pages=[1], **fields)
    given["ents"][0]["score"] = 0.1
    given["clusters"] = [[[9, 20], [28, 30]]]
    [concept] = desk.concepts([given])
    assert [each["text"] for each in concept["mentions"]] == ['"A\\B"\nphase', "It"]
    doc = given["id"]
    assert desk.query("FROM documents") == [
        (doc, "\x01", "A", given["text"], '{"pages": [1]}', "10.1000/a", 1999, "J")
    ]
    assert desk.query("FROM entities") == [(doc, 9, 20, "Material", 0.1)]
    assert desk.query("FROM clusters") == [(doc, 1, 9, 20), (doc, 1, 28, 30)]
    assert desk.query("FROM edges") == [(doc, concept["id"], 2)]


def test_the_query_in_the_docs_runs(desk):
    page = (Path(__file__).parents[2] / "docs" / "graph.md").read_text("utf-8")
    desk.build([desk.record("We cut {graphene oxide}.", title="Cutting")])
    assert desk.query(re.search("```sql(.*?)```", page, re.S)[1]) == [("Cutting", 1)]


def test_input_without_entities_gets_a_hint(desk, capsys):
    assert desk.concepts([{"text": "Zinc."}]) == []
    assert "leave out --model none" in capsys.readouterr().err


@pytest.mark.parametrize("flag", ["--synonyms", "--never-merge", "--terms"])
def test_a_list_that_is_read_as_windows_1252_is_pointed_out(desk, flag, capsys):
    Path("list.csv").write_text("Sjögren,zinc\n", "cp1252")
    assert desk.build(desk.studied("zinc"), flag, "list.csv") == 0
    assert "list.csv: not UTF-8, so read as Windows-1252" in capsys.readouterr().err


@both_merges
def test_synonyms_are_kept_until_they_are_replaced(desk, merge, capsys):
    Path("same.tsv").write_text('# salts\ntable salt\thalite\n\nhalite,"1,1 salt",NaCl\n')
    desk.build(desk.studied("table salts", "zinc"), merge, "--synonyms", "same.tsv")
    assert "no concept is named so yet (3): '1,1 salt', 'NaCl', 'halite'" in capsys.readouterr().err
    Path("same.tsv").write_text("")
    desk.build(desk.studied("NaCl", "1,1 salt"), merge)
    assert desk.groups() == [["1,1 salt", "NaCl", "table salts"], ["zinc"]]
    assert main(["build", "-o", "g.duckdb", merge, "--synonyms", "same.tsv"]) == 0
    assert len(desk.groups()) == 4


def test_never_merge_wins_over_the_rule_the_model_and_the_clusters(desk):
    records = [
        *desk.studied("glass", "glasses", "nano-tubes", "nanotubes"),
        desk.record("{Glass} is in {glasses}."),
        desk.record("We cut {a bright metal}: {zinc}.", cluster=(0, 1)),
        desk.record("We cut {a bright metal}: {tin}.", cluster=(0, 1)),
        desk.record("We saw {partial discharge} ({PD})."),
    ]
    desk.build(records)
    joined = desk.content()
    assert len(desk.groups()) == 4
    pairs = "glass,glasses\nnano tube,nanotube\nzinc,tin\nPD,partial discharge"
    Path("never.csv").write_text(pairs)
    desk.build(records, "--never-merge", "never.csv")
    assert [group for group in desk.groups() if len(group) > 1] == [["Glass", "glass"]]
    assert len(desk.groups()) == 9
    desk.build(records, "--never-merge", "never.csv", graph="fresh")
    assert desk.content() == desk.content("fresh")
    Path("never.csv").write_text("")
    desk.build(records, "--never-merge", "never.csv")
    assert desk.content() == joined


@pytest.mark.parametrize(
    ("same", "never", "cause"),
    [
        (b"zinc,Zn\nZn,spelter", b"spelter,zinc", "never: 'spelter' and 'zinc' must never merge"),
        (b"zinc,Zn\nzinc", b"", "same:2: give two or more"),
        (b'"zinc,Zn', b"", "same:1: not a line of CSV"),
        (b"", b"caf\x81,tea", "never:1: this is not UTF-8"),
    ],
)
def test_bad_rules_change_nothing(desk, capsys, same, never, cause):
    desk.build(desk.studied("zinc"))
    before = Path("g.duckdb").read_bytes()
    Path("same").write_bytes(same)
    Path("never").write_bytes(never)
    assert desk.build(desk.studied("tin"), "--synonyms=same", "--never-merge=never") == 1
    assert cause in capsys.readouterr().err
    assert Path("g.duckdb").read_bytes() == before


def test_one_wrong_cluster_gives_no_alias(desk):
    right = [desk.record("We made {patterned media} ({PM}).") for _ in range(3)]
    wrong = [
        desk.record(f"We made {{patterned media}}. {{{name}}} broke.", cluster=(0, 1))
        for name in ("The ECC sample", "The disk", "The disk", "The media")
    ]

    def aliases():
        sql = "SELECT alias FROM aliases JOIN concepts ON id = concept WHERE name LIKE 'patt%'"
        return sorted(alias for (alias,) in desk.query(sql))

    desk.build(right + wrong)
    assert aliases() == ["PM", "disk", "media", "patterned media"]
    desk.build(desk.studied("media"), file="more.jsonl")
    assert aliases() == ["PM", "disk", "patterned media"]
    assert main(["remove", "g.duckdb", "media"]) == 0
    assert "media" in aliases()


def test_proper_names_are_the_same_however_the_graph_grew(desk):
    def person(text, id):
        record = desk.record(text, "PER", id=id)
        for entity in record["ents"][1:]:
            entity["label"] = "ORG"
        return record

    records = [
        person("{Holt} left {Fjord Bank}.", "a"),
        person("{Holt} sang.", "b"),
        person("{Dr. Tom Holt} runs {Fjord Bank plc}.", "c"),
        person("{T. Holt} sued {Big Blue} and {IBM}.", "d"),
    ]
    Path("same.csv").write_text("IBM,Big Blue\n")
    desk.build(records, "--synonyms=same.csv", graph="fresh")
    desk.build(records[:2])
    assert desk.query("SELECT documents FROM concepts WHERE name = 'Holt'") == [(2,)]
    desk.build(records, "--synonyms=same.csv")
    assert desk.content() == desk.content("fresh")
    assert desk.query("SELECT name, documents FROM concepts ORDER BY name") == [
        ("Big Blue", 1),
        ("Fjord Bank", 2),
        ("Holt", 1),
        ("Tom Holt", 3),
    ]
    Path("never.csv").write_text("T. Holt,Tom Holt\n")
    desk.build(records, "--never-merge=never.csv")
    assert desk.query("SELECT documents FROM concepts WHERE name = 'Tom Holt'") == [(2,)]


def test_ids_are_kept_and_labels_can_be_left_out(desk, capsys):
    names = [("Mercury", "Q308"), ("Mercury", "Q925"), ("quicksilver", "Q925")]
    records = [desk.record(f"We saw {{{name}}}.") for name, _ in names]
    for record, (_, kb_id) in zip(records, names, strict=True):
        record["ents"][0]["kb_id"] = kb_id
    desk.build([*records, desk.record("On {Monday}.", "DATE")])
    assert desk.groups() == [["Mercury"], ["Mercury", "quicksilver"], ["Monday"]]
    assert main(["build", "-o", "g.duckdb", "--ignore-labels", "DATE,MONY"]) == 0
    assert desk.groups() == [["Mercury"], ["Mercury", "quicksilver"]]
    assert "labels to ignore (1): 'MONY'" in capsys.readouterr().err


def test_a_short_form_that_other_documents_define(desk):
    longs = [f"post{dash}traumatic stress disorder" for dash in ("", "-")]
    defined = [desk.record(f"We treat {{{long}}} ({{PTSD}}).") for long in longs]
    desk.build([*defined, *desk.studied("PTSD", "PTSD symptoms", f"{longs[1]} symptoms")])
    assert desk.groups() == [["PTSD", *longs[::-1]], ["PTSD symptoms", f"{longs[1]} symptoms"]]


def test_a_count_does_not_name_a_node(desk):
    texts = ["We used {three lasers}.", "We had {three lasers}.", "We saw {lasers}."]
    desk.build([desk.record(text) for text in texts])
    assert desk.query("SELECT name, documents FROM concepts") == [("lasers", 3)]
