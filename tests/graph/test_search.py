import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_corefner import Graph
from spacy_corefner.text.sentences import Sentences


def headings(output):
    lines = output.splitlines()
    return [lines[i - 1] for i, line in enumerate(lines) if line.startswith("===")]


def test_a_concept_comes_with_its_papers_sentences_and_neighbours(run, graph):
    output = run("search", graph, "CNT")
    assert headings(output) == ["carbon nanotube (Material)"]
    assert "documents 3\nmentions 5\n" in output and "Chemistry (2); Medicine (1)" in output
    assert (
        "d1: Growing tubes\n2019 · Carbon Letters · Chemistry · doi:10.1000/a<1>#2\n"
        "> 😀 Carbon nanotubes (CNTs) were grown on γ-alumina.\n"
        "> Yields rose, e.g. in Fig. 2, when one CNT met CO.\n"
    ) in output
    assert "shared documents\nγ-alumina Material 2\n" in output
    assert "method Method" not in output
    assert "shared documents\nmethod Method 3\n" in run("search", graph, "CNT", "--generic")


def test_a_terminal_gets_the_mentions_in_brackets(run, graph, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "> 😀 [Carbon nanotubes] ([CNTs]) were grown" in run("search", graph, "CNT")


@pytest.mark.parametrize(
    ("query", "name", "fit"),
    [
        ("the Carbon Nanotube", "carbon nanotube", "exact"),
        ("cnts", "carbon nanotube", "caseless"),
        ("gamma alumina", "γ-alumina", "exact"),
        ("schrodinger cats", "Schrödinger cat", "caseless"),
        ("CO", "CO", "exact"),
        ("Co", "Co", "exact"),
        ("method", "method", "exact"),
        ("nano carb", "carbon nanotube", "words"),
        ("tube", "carbon nanotube", "part"),
        ("anneailng", "annealing", "similar"),
        ("nanotbe", "carbon nanotube", "similar"),
        ("slow annealing", "annealing", "similar"),
    ],
)
def test_how_names_fit(graph, query, name, fit):
    best = Graph(graph).search(query).iloc[0]
    assert (best["name"], best["fit"]) == (name, fit)
    assert Graph(graph).search(best["id"])["name"].tolist() == [name]


def test_each_meaning_of_a_short_form_is_shown(run, graph):
    found = headings(run("search", graph, "PD"))
    assert found == ["Parkinson's disease (Process)", "partial discharge (Process)"]
    output = run("search", graph, "CO")
    assert headings(output) == ["CO (Material)"] and "id as\nCo Material 1" in output


def test_one_text_s_word_for_a_concept_is_only_listed(run, build):
    cast = ("We cast {a nickel alloy}. {The alloy} broke.", {"clusters": [[[8, 22], [24, 33]]]})
    mixed = ("We mixed {zinc} and {tin} into an {alloy}, then added {tin}.", {})
    graph = build({"a": cast, "b": mixed, "c": ("We saw {zinc}.", {})})
    output = run("search", graph, "alloy")
    assert headings(output) == ["alloy (Material)"] and "id as\nnickel alloy" in output
    assert "shared documents\ntin Material 1\nzinc Material 1\n" in output


def test_near_misses(run, graph):
    terms, _, concept = run("search", graph, "alumina").partition('No concept is named "alumina"')
    assert "gamma-alumina Material 2" in terms and "Documents" in concept
    assert "The closest: annealing" in run("search", graph, "anealing", status=1)
    for query in ("%", "_", "'; DROP TABLE concepts; --", "\\", "\udcff", "$query", "."):
        assert "no concept matches" in run("search", graph, query, status=1)
    run("search", graph, " ", status=2)


def test_top_says_what_it_leaves_out(run, graph):
    output = run("search", graph, "carbon", "nanotube", "--top", 1)
    assert "Documents (1 of 3;" in output and "d1: " in output and "d3: " not in output


def test_explain(run, graph):
    assert "abbreviation in d1" in run("search", graph, "CNT", "--explain")
    assert "gamma-alumina γ-alumina rule" in run("search", graph, "γ-alumina", "--explain")
    assert "Nothing was merged" in run("search", graph, "CO", "--explain")


def test_any_name_is_found_and_nothing_steers_the_terminal(run, awkward, awkward_names):
    assert [Graph(awkward).search(name)["fit"][0] for name in awkward_names] == ["exact"] * 18
    output = run("search", awkward, "--", "-OH group") + run("stats", awkward, "--top", 50)
    assert "red?[31m ink" in output and output.replace("\n", "").isprintable()


def test_reading_a_graph_imports_nothing_slow(graph, tmp_path):
    script = """
import sys
from spacy_corefner.cli import main
graph = sys.argv[1]
assert main(["search", graph, "CNT", "--explain"]) == main(["stats", graph]) == 0
assert main(["report", graph, "-o", "r.html"]) == main(["export", graph, "-o", "g.parquet"]) == 0
assert not {"spacy", "torch"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script, graph], check=True, cwd=tmp_path)


@pytest.mark.parametrize(
    "sentences",
    [
        [
            "It is 2.5 m long.",
            "Dr. J. Ito et al. (2020) saw E. coli, i.e. X.",
            "It is?",
            '"So."',
            "No",
        ],
        ["A heading\r\n\r\n", "then one\nwrapped line.\n\n", "and more."],
        ["これは本です。", "それも本です。"],
    ],
)
def test_sentence_ends(sentences):
    text = " ".join(sentences)
    for sentence in sentences:
        start = text.index(sentence)
        assert Sentences(text).around(start, start + 1).text == sentence.strip()


def test_an_endless_sentence_is_cut_visibly():
    text, start, end = Sentences("and " * 5000).around(8000, 8003)
    assert (text[0], text[start:end], text[-1]) == ("…", "and", "…") and len(text) < 1000


@settings(derandomize=True, deadline=None)
@given(st.text("aB. \n!😀", min_size=20, max_size=20), st.integers(0, 10), st.integers(1, 10))
def test_a_quotation_holds_its_mention(text, start, length):
    quoted, first, last = Sentences(text).around(start, start + length)
    assert quoted in text and quoted[first:last] == text[start : start + length]
