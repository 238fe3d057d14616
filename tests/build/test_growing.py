"""Adding, replacing and removing documents."""

import random
import re
import shutil
from pathlib import Path

import pytest
import spacy

from spacy_corefner.cli import main
from spacy_corefner.graph.store import settings
from spacy_corefner.graph.update import links, merge
from spacy_corefner.merging import links as merging

NAMES = ["Solar Cells", "solar cell", "γ-alumina", "gamma-alumina", "CO", "Co", "zinc", "spelter"]
NAMES += ["nano-tubes", "nanotube", "wave guide", "waveguides", "glass", "glasses", "results"]
OPTIONS = [["--scope=in-domain"], ["--merge=rule"], ["--no-coref"]]
OPTIONS += [["--synonyms=same"], ["--never-merge=never"]]


@pytest.mark.parametrize("seed", range(3))
def test_any_history_equals_a_fresh_build(desk, seed, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr(merge, "DOCUMENTS_A_STEP", 2)
    monkeypatch.setattr(links, "NAMES_A_PAGE", 5)
    monkeypatch.setattr(links, "BLOCKS_A_PAGE", 2)
    Path("same").write_text("zinc,spelter\nglass,CO")
    Path("never").write_text("glass,glasses\nwave guide,waveguide")

    def paper(doc):
        marked = "We saw {{{}}} and {{{}}} in {{{}}}.".format(*rng.sample(NAMES, 3))
        fields = {"id": doc, "domain": rng.choice("AB")}
        return desk.record(marked, rng.choice("XY"), rng.choice([(), (0, 2)]), **fields)

    papers, options, lists = {}, [], set()
    for _ in range(6):
        if len(papers) > 3 and rng.random() < 0.3:
            leaving = rng.sample(sorted(papers), 2)
            assert main(["remove", "g.duckdb", *leaving]) == 0
            papers = {doc: each for doc, each in papers.items() if doc not in leaving}
        else:
            new = {doc: paper(doc) for doc in rng.sample("abcdefghijklmnop", 4)}
            moved = {doc: {**papers[doc], "domain": "B"} for doc in sorted(papers)[:2]}
            papers |= moved | new
            if rng.random() < 0.5:
                options = [flag for (flag,) in OPTIONS if rng.random() < 0.3]
                lists |= {flag for flag in options if flag.endswith(("same", "never"))}
            assert desk.build((moved | new).values(), *options) == 0
        shuffled = rng.sample(list(papers.values()), len(papers))
        assert desk.build(shuffled, *options, *lists, graph="fresh") == 0
        assert desk.content() == desk.content("fresh")
        Path("fresh").unlink()


def test_the_learned_links_are_those_of_the_reference(desk):
    for name in NAMES[::2], NAMES[1::2]:
        desk.build(desk.studied(*name))
    rows = desk.query("SELECT key, name, label, documents FROM _names")
    expected = merging.merge_names((merging.Name(*row) for row in rows), merging.Merger.bundled())
    scores = desk.query("SELECT score FROM merges WHERE reason = 'model' ORDER BY score")
    assert expected and [score for (score,) in scores] == sorted(link.score for link in expected)


def test_a_concept_keeps_its_id(desk):
    def ids():
        return dict(desk.query("SELECT text, concept FROM mentions"))

    Path("same").write_text("zinc,spelter,Zn\n")
    desk.build(desk.studied("spelter", "tin"), "--synonyms=same")
    first = ids()
    # Commoner names join it, and the name that it began with leaves.
    desk.build(desk.studied("zinc", "the zinc", "Zn", "tins"))
    assert main(["remove", "g.duckdb", "spelter"]) == 0
    assert (ids()["zinc"], ids()["tins"]) == (first["spelter"], first["tin"])
    # That name comes back as something else.
    Path("same").write_text("zinc,Zn\n")
    desk.build(desk.studied("spelter"), "--synonyms=same")
    assert ids()["zinc"] == first["spelter"] != ids()["spelter"]
    # Of two concepts that merge, the larger keeps its id.
    Path("same").write_text("zinc,Zn,tin\n")
    desk.build(desk.studied("spelter"), "--synonyms=same")
    assert ids()["tin"] == ids()["zinc"] == first["spelter"]


def test_only_new_and_changed_texts_reach_the_model(desk, ruler, annotated, capsys):
    model = ruler("zinc", "tin", "iron")
    zinc, tin, iron = desk.studied("zinc", "tin", "iron")
    desk.build([zinc, tin, iron], model=model)
    assert annotated == ["zinc", "tin", "iron"]
    annotated.clear()
    second = [zinc, {**tin, "text": "No tin, but iron."}, {**iron, "title": "Fe"}]
    second += [{**zinc, "id": "new"}]
    assert desk.build(second, model=model) == 0
    assert "documents: 1 added, 2 replaced, 1 unchanged" in capsys.readouterr().err
    assert desk.build(second, "--no-coref", "--scope=in-domain", "--merge=rule", model=model) == 0
    assert desk.build(second, model=model) == 0
    assert annotated == ["tin", "new"]
    desk.build(second, model=model, graph="fresh")
    assert desk.content() == desk.content("fresh")


def test_new_naming_code_derives_all_again_without_a_model(desk, ruler, annotated, monkeypatch):
    desk.build(desk.studied("zinc", "tin"), model=ruler("zinc", "tin"))
    monkeypatch.setattr("spacy_corefner.graph.update.derive.is_generic", lambda name: True)
    assert main(["build", "-o", "g.duckdb"]) == 0
    assert desk.query("SELECT generic FROM concepts") == [(False,), (False,)]
    monkeypatch.setattr(settings, "DERIVATION", settings.DERIVATION + 1)
    assert main(["build", "-o", "g.duckdb"]) == 0
    assert desk.query("SELECT generic FROM concepts") == [(True,), (True,)]
    assert annotated == ["zinc", "tin"]


def test_new_merge_weights_score_all_again(desk, monkeypatch):
    desk.build(desk.studied("nano-tubes", "nanotubes"))
    assert len(desk.groups()) == 1
    monkeypatch.setattr(merging.Merger, "fingerprint", "retrained")
    monkeypatch.setattr(merging.Merger, "find_links", lambda _, blocks: [[] for _ in blocks])
    assert main(["build", "-o", "g.duckdb"]) == 0
    assert len(desk.groups()) == 2


def test_a_pipelines_own_merger_stays_with_the_graph(desk):
    names = ["nano-tubes", "nanotubes", "zinc"]
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "Material", "pattern": n} for n in names])
    nlp.add_pipe("concept_collapser", config={"threshold": 1.0})
    nlp.to_disk("strict")
    assert desk.build(desk.studied(*names), model="strict") == 0
    shutil.rmtree("strict")
    assert main(["remove", "g.duckdb", "zinc"]) == 0
    assert desk.groups() == [["nano-tubes"], ["nanotubes"]]
    assert main(["build", "-o", "g.duckdb", "--reannotate", "--model", "none"]) == 0
    assert desk.groups() == [["nano-tubes", "nanotubes"]]


def test_another_model_needs_reannotate(desk, ruler, annotated, capsys):
    both = desk.record("We mixed zinc and tin.", id="both")
    desk.build([both], model=ruler("zinc"))
    shutil.copytree("ruler", "copy")
    assert desk.build([both], model="copy") == 0
    before = Path("g.duckdb").read_bytes()
    retrained = ruler("tin")
    for model, cause in ((retrained, "has other weights"), ("none", "is none")):
        assert desk.build(desk.studied("tin"), model=model) == 1
        assert re.search(f"en_pipeline 0.0.0.*{cause}.*--reannotate", capsys.readouterr().err)
    assert Path("g.duckdb").read_bytes() == before
    for _ in range(2):
        assert desk.build(desk.studied("tin"), "--reannotate", model=retrained) == 0
    assert annotated == ["both", "tin", "both"]
    assert desk.query("SELECT name, documents FROM concepts") == [("tin", 2)]


def test_records_with_one_id(desk, capsys):
    zinc, iron = ({**each, "id": "same"} for each in desk.studied("zinc", "iron"))
    repeat = {**zinc, "domain": "another export"}
    assert [len(each["mentions"]) for each in desk.concepts([zinc, repeat])] == [1]
    assert [each["name"] for each in desk.concepts([zinc, iron], status=1)] == ["zinc"]
    assert re.search("in.jsonl:2: the id 'same' .* in.jsonl:1", capsys.readouterr().err)


@pytest.mark.parametrize("ids", [(None, None), ("a1", "b1"), ("a1", None)])
def test_one_paper_from_two_exports_is_one_document(desk, ids, capsys):
    first = desk.record("We cut {zinc}.", id=ids[0], doi="10.1000/AB", domain="a")
    second = desk.record("We cut {zinc}. (c) 2020", id=ids[1], doi="10.1000/ab", domain="b")
    desk.build([first], file="a.jsonl")
    assert desk.build([second], file="b.jsonl") == 0
    assert "1 already there from another file" in capsys.readouterr().err
    assert main(["build", "a.jsonl", "b.jsonl", "-o", "fresh", "--model", "none"]) == 0
    assert desk.content() == desk.content("fresh")
    desk.build([{**first, "text": "We cut iron."}], file="a.jsonl")
    assert desk.groups() == [["iron"]]
    assert main(["remove", "g.duckdb", "https://doi.org/10.1000/AB"]) == 0
    tables = ("documents", "entities", "concepts", "mentions", "aliases", "doc_concepts")
    assert [desk.query(f"FROM {table}") for table in tables] == [[]] * 6


def test_two_papers_that_share_a_file_name_stay_two(desk, ruler):
    command = ["-o", "g.duckdb", "--model", ruler("zinc", "tin", "iron")]
    for folder, word in (("a/papers", "zinc"), ("b/papers", "tin")):
        Path(folder).mkdir(parents=True)
        Path(folder, "abstract.txt").write_text(f"We cut {word}.")
        desk.save([{"id": None, "text": f"We melt {word}."}], f"{folder}/export.jsonl")
        assert main(["build", folder, *command]) == 0
    Path("a/papers/abstract.txt").write_text("We cut iron.")
    assert main(["build", "a/papers/abstract.txt", *command]) == 0
    counts = desk.query("SELECT name, documents FROM concepts ORDER BY name")
    assert counts == [("iron", 1), ("tin", 2), ("zinc", 1)]


def test_a_graph_may_lie_among_its_inputs(desk):
    desk.save(desk.studied("zinc"))
    for _ in range(2):
        assert main(["build", ".", "-o", "graph", "--model", "none"]) == 0


def test_a_folder_that_moves_keeps_its_documents(desk, ruler, annotated):
    command = ["-o", "g.duckdb", "--model", ruler("zinc")]
    Path("a/papers").mkdir(parents=True)
    Path("a/papers/1.txt").write_text("We cut zinc.")
    assert main(["build", "a", *command]) == 0
    Path("a").rename("b")
    assert main(["build", "b", *command]) == 0
    assert len(desk.query("FROM mentions")) == len(annotated) == 1
    shutil.copytree("b", "c")
    assert main(["build", "c", "b", *command]) == 0
    assert len(desk.query("FROM mentions")) == 2


def test_removing_an_unknown_document_changes_nothing(desk, capsys):
    desk.build(desk.studied("zinc", "tin"))
    assert main(["remove", "g.duckdb", "zinc", "lead"]) == 1
    assert "no document has the id or DOI 'lead'" in capsys.readouterr().err
    assert desk.groups() == [["tin"], ["zinc"]]
    assert main(["remove", "absent", "zinc"]) == 1
    assert main(["build", "-o", "absent"]) == 2
    assert not Path("absent").exists()


def test_one_text_under_two_ids_is_kept_and_pointed_out(desk, capsys):
    records = [desk.record("We cast {zinc}.", id=name) for name in "ab"]
    assert desk.build(records) == 0
    assert "count twice: 1; `corefner remove` takes out one such as 'b'" in capsys.readouterr().err
    assert desk.query("SELECT documents FROM concepts") == [(2,)]
