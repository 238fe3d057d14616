"""`corefner stats`, and the answers as data frames."""

import shutil

import duckdb
import pytest

from spacy_corefner import CorefnerError, Graph


def test_the_table_by_domain(run, graph):
    output = run("stats", graph)
    assert "scope cross-domain\nmerge rule\ncoref yes\ndocuments 5\n" in output
    assert (
        "Chemistry 2 12 2 4 67% 6 50%\n"
        "Medicine 2 4 0 1 75% 3 25%\n"
        "(no domain) 1 4 0 2 50% 3 25%\n"
        "MIX - - - 2 - - -\n"
        "Total 5 20 2 9 55% 12 40%\n"
    ) in output
    assert "domain Material Method Process\nChemistry 3 0 1\n" in output
    assert "MIX 1 1 0\nTotal 5 1 3\n" in output


def test_rankings_count_documents_and_leave_out_generic_words(run, graph):
    output = run("stats", graph, "--top", 2)
    assert "mentions\ncarbon nanotube Material 3 5\nγ-alumina Material 2 2\n\n" in output
    assert "in Medicine, with their documents\nMaterial carbon nanotube (1)\nProcess P" in output
    assert "method Method" not in output
    assert "mentions\nmethod Method 4 4\n" in run("stats", graph, "--generic")
    assert "Top" not in run("stats", graph, "--top", 0)


def test_in_domain_scope_has_no_mix_and_tells_namesakes_apart(run, in_domain):
    assert Graph(in_domain).stats()["concepts"].to_dict() == {"A": 1, "B": 1, "MIX": 0, "Total": 2}
    assert "zinc [A] Material 1 1" in run("stats", in_domain)
    assert "\nzinc [" in run("search", in_domain, "zin")
    assert run("search", in_domain, "zinc").count("zinc (Material)") == 2


def test_an_interrupted_build_is_pointed_out(run, graph, tmp_path):
    path = shutil.copy(graph, tmp_path / "copy.duckdb")
    with duckdb.connect(path) as connection:
        connection.execute("INSERT INTO _stale VALUES (1)")
    assert "build was interrupted" in run("search", path, "CNT")
    with pytest.warns(UserWarning, match="build was interrupted"):
        Graph(path)


def test_a_graph_without_concepts(run, empty):
    assert "Total 1 0 0 0 - 0 -" in run("stats", empty)
    assert Graph(empty).top_concepts().empty and "fit" in Graph(empty).search("zinc")
    run("search", empty, "zinc", status=1)


def test_frames_about_a_concept(graph):
    graph = Graph(graph)
    mentions = graph.mentions("CNT")
    assert mentions["text"].tolist()[:3] == ["Carbon nanotubes", "CNTs", "CNT"]
    texts = graph.sql("SELECT id, text FROM documents").set_index("id")["text"]
    for row in mentions.itertuples():
        assert texts[row.doc][row.start : row.end] == row.text
        assert row.sentence[row.sentence_offset :].startswith(row.text)
    assert graph.documents("CNT").values.tolist()[0] == [
        *("d1", "Growing tubes", "10.1000/a<1>#2", 2019, "Carbon Letters", "Chemistry", 3)
    ]
    assert graph.documents("method")["year"].dropna().tolist() == [2021, 2021, 2019]
    assert graph.neighbours("CNT", 1)[["name", "shared"]].values.tolist() == [["γ-alumina", 2]]
    assert graph.explain("γ-alumina")["reason"].tolist() == ["rule"]
    with pytest.raises(CorefnerError, match="'anealing'; the closest are 'annealing'"):
        graph.mentions("anealing")


def test_frames_about_the_graph(graph):
    graph = Graph(graph)
    assert graph.stats().loc["Chemistry"].tolist() == pytest.approx(
        [2, 12, 2, 4, 2 / 3, 6, 0.5, 3, 0, 1]
    )
    assert graph.top_concepts(1, generic=True)["name"].tolist() == ["method"]
    assert graph.top_concepts(1, by="label")["label"].tolist() == ["Material", "Process"]
    assert graph.top_concepts(1, by="domain")["documents"].tolist() == [2, 1, 1]
    assert len(graph.top_concepts(1, by=["domain", "label"])) == 6
    with pytest.raises(CorefnerError, match="year"):
        graph.top_concepts(by="year")
    assert graph.sql("SELECT year FROM documents WHERE id = ?", ["d2"])["year"][0] == 2021
    with pytest.raises(CorefnerError, match="read-only"):
        graph.sql("DELETE FROM documents")


@pytest.mark.parametrize("command", [["stats"], ["search", "x"], ["report"]])
def test_other_files_are_refused(run, tmp_path, command):
    path = tmp_path / "notes.txt"
    assert "no such file" in run(command[0], path, *command[1:], status=1)
    path.write_text("a,b")
    assert "not a graph" in run(command[0], path, *command[1:], status=1)
    assert list(tmp_path.iterdir()) == [path]
