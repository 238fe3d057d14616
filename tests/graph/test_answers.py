"""Papers, neighbours, cross-tables, trends and topics, in Python and on the command line."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import numpy
import pandas
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chi2_contingency

from spacy_corefner import CorefnerError, Graph
from spacy_corefner.graph.query.related import log_likelihood
from spacy_corefner.graph.query.trends import Timeline


@pytest.fixture
def field(literature, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Graph(literature)


def test_papers_and_their_sentences(field, run):
    assert len(field.papers("FePt", "annealing")) == 62
    close = field.papers("FePt", "annealing", same_sentence=True)
    sentences = field.sentences("FePt", "annealing")
    assert list(sentences["doc"]) == list(close["doc"]) and len(close) == 14
    assert sentences["sentence"].str.contains("FePt (?:with|after) annealing").all()
    assert list(sentences.query("field == 'title'")["doc"]) == ["undated"]
    # A keyword counts for the paper, and stands in no sentence.
    assert list(field.papers("tremor", "FePt")["doc"]) == ["undated"]
    assert field.sentences("tremor", "FePt").empty

    said = run("papers", field.path, "FePt", "annealing", "--since", 2021)
    assert "2021-0 2021 2 Paper 0 of 2021\n> We saw FePt with annealing in " in said
    assert "papers: 1 (the filter hides 61)" in said


def test_filters(field):
    found = field.papers("storage", since=2016, until=2017, domain="physics")
    assert found.groupby(["year", "domain"]).size().to_dict() == {
        (2016, "Physics"): 7,
        (2017, "Physics"): 9,
    }
    assert len(field.papers("storage", domain=["Physics", "Coding"])) == 123
    # Not "annealing" itself, which is a part of the term.
    assert len(field.papers("laser annealing", type="Material")) == 6
    assert field.papers("laser annealing", type="Process").empty
    assert field.sentences("crosstalk", type="Method")["terms"].tolist() == [["equalizer"]] * 13
    methods = field.terms(type="Method", since=2021)
    assert methods[["name", "documents"]].values.tolist() == [["equalizer", 1]]
    assert list(field.papers("FePt", until=1900)) == list(found)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda g: g.papers("FePt", domain="Phisics"), "no domain 'Phisics'.*'Coding', 'Physics'"),
        (lambda g: g.related("FePt", type="Tool"), "no type 'Tool'; the graph has 'Data'"),
        (lambda g: g.papers("FePt", since=2020, until=2019), "since=2020 is later than until=2019"),
        (lambda g: g.papers("FePt", since="2020"), "since= must be a whole number"),
        (lambda g: g.papers("FePt", until=10**12), "until= must be a year"),
        (lambda g: g.papers("FePt", domain=3), "domain= must be a name"),
        (lambda g: g.trends(domains="Physics"), "no option domains; try domain"),
        (lambda g: g.trends("shinglng"), "closest are 'shingling'"),
        (lambda g: g.topics(resolution=float("nan")), "resolution= must be a number above 0"),
        (lambda g: g.topics(min_count=0), "min_count= must be a whole number from 1"),
        (lambda g: g.crosstab([], "Method"), "give terms or types"),
        (lambda g: g.crosstab("Methods", "FePt"), "no term is named 'Methods'.*types are Data, M"),
        (lambda g: g.related(), "give one or more terms"),
        (lambda g: g.write_papers("a.txt", "FePt"), "end the name in .csv or .ris"),
    ],
)
def test_a_wrong_question_says_why(field, ask, message):
    with pytest.raises(CorefnerError, match=message):
        ask(field)


@pytest.mark.filterwarnings("ignore:the input carries no entities")
def test_papers_are_saved_as_csv_and_ris(field, run):
    saved = pandas.read_csv(field.write_papers("p.csv", "FePt", "annealing"))
    assert list(saved["doc"]) == list(field.papers("FePt", "annealing")["doc"])
    assert saved["sentences"].count() == 14
    assert saved.set_index("doc").loc["undated", "authors"] == "Roe, S. | Ng, Ü."
    for name in ("p.csv", "p.ris", "p.ris"):
        run("papers", field.path, "tremor", "-o", name)
    back = Graph.build("back.duckdb", "p.ris", model="none", merge="rule")
    sql = """
        SELECT title, doi, source, text, extra ->> 'authors', extra ->> 'keywords' FROM documents
        WHERE doi IS NOT NULL
    """
    assert back.sql(sql).values.tolist() == field.sql(sql).values.tolist() != []


@pytest.mark.parametrize(
    ("name", "theirs"),
    [
        ("s.ris", "TY  - JOUR\r\nTI  - Mine\r\nER  - \r\n"),
        ("s.ris", "Provider: a database\n\nTY  - JOUR\nER  - \n"),
        ("s.csv", "Title,Abstract\nMine,Zinc melts.\n"),
    ],
)
def test_saving_spares_the_users_own_export(field, run, name, theirs):
    Path(name).write_bytes(theirs.encode())
    assert "this file holds" in run("papers", field.path, "FePt", "-o", name, status=1)
    assert Path(name).read_bytes() == theirs.encode()


def test_saved_text_stays_text(field, awkwardly_named):
    graph = Graph(awkwardly_named)
    lines = graph.write_papers("p.ris", "tin").read_text("utf-8").splitlines()
    assert " ".join(line[:2] for line in lines) == "TY DP ID TI PY T2 DO AB N1 ER "
    [row] = pandas.read_csv(graph.write_papers("p.csv", "tin")).to_dict("records")
    assert [row[key][:2] for key in ("title", "source", "sentences", "abstract")] == [
        *("'=", "'@", "'=", "'=")
    ]


def test_neighbours_are_ranked_by_association(field, run):
    found = field.related("FePt", top=None).set_index("name")
    # "Storage" shares the most papers with it, as it does with everything.
    assert list(found.index[:2]) == ["annealing", "coercivity"]
    assert found.loc["storage", ["shared", "strength", "score"]].tolist() == [62, 1, 0]
    assert found.loc["annealing", "strength"] == pytest.approx(123 / 62)
    assert found.loc["annealing", "together"] == 14
    expected = field.sentences("FePt", "annealing")["sentence"]
    assert sorted(found.loc["annealing", "sentences"]) == sorted(expected)
    assert found.loc["coercivity", "shared"] == len(field.papers("FePt", "coercivity"))
    assert "equalizer" not in found.index

    # Neither a piece of the term, nor a piece of another neighbour.
    names = set(field.related("laser annealing", top=None)["name"])
    assert "thin film" in names and not names & {"annealing", "film"}
    said = run("related", field.path, "crosstalk", "--type", "Method", "--top", 1)
    assert "equalizer Method 61 61 13 2.0\n> We saw equalizer with crosstalk" in said
    assert "the order says little" in run("related", field.path, "storage", "--top", 1)


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 500), min_size=4, max_size=4))
def test_the_score_is_the_log_likelihood_ratio(cells):
    a, b, c, d = cells
    expected = chi2_contingency([[a, b], [c, d]], correction=False, lambda_="log-likelihood")[0]
    found = log_likelihood(a, a + b, a + c, sum(cells))
    assert found == pytest.approx(expected * numpy.sign(a * d - b * c), abs=1e-6)


def test_a_cross_table_counts_what_papers_lists(field, run):
    for options in ({}, {"same_sentence": True, "until": 2018}):
        table = field.crosstab(["annealing", "equalizer"], "Material", **options)
        assert set(table) == {"FePt", "thin film"} and table.loc["annealing", "FePt"] > 0
        for (row, column), count in table.stack().items():
            assert count == len(field.papers(row, column, **options))
    words = ["crosstab", field.path, "--rows", "method", "--columns", "FePt", "crosstalk"]
    assert "\nequalizer 0 61\n" in run(*words)
    assert "no term of that type" in run(*words, "--since", 2030)
    run(*words, "-o", "t.csv")
    assert pandas.read_csv("t.csv", index_col=0).loc["equalizer"].to_dict() == {
        "FePt": 0,
        "crosstalk": 61,
    }


def test_trends_are_of_shares(field, run):
    found = field.trends().set_index("name")
    clear = found.query("trend != 'unclear'")
    assert clear["trend"].to_dict() == {"shingling": "rising", "servo": "falling"}
    assert list(found.index[[0, -1]]) == ["shingling", "servo"]
    # Both are in none of the last year's two papers, and "servo" is in seven of each other year's.
    assert found.loc["shingling", "low"] > 0 > found.loc["servo", "high"]
    assert found.loc["servo", "shares"][2016] == 7 / 14
    assert found.loc[["FePt", "storage"], "change"].tolist() == [0, 0]
    assert "holography" not in found.index
    assert field.trends("holography", "tremor")["trend"].tolist() == ["unclear"] * 2

    said = run("trends", field.path)
    assert said.index("shingling") < said.index("servo") and "FePt" not in said
    assert "since they have no year: 1" in said
    assert "\n2016 7 14 50.0%\n" in run("trends", field.path, "servo")
    run("trends", field.path, "-o", "t.csv")
    saved = pandas.read_csv("t.csv")
    assert list(saved["name"]) == list(found.index) and saved["2015"].iloc[-1] == 0.7


def test_trends_need_two_years(field, run):
    with pytest.warns(UserWarning, match="two years or more"):
        assert list(field.trends(since=2021)["change"]) == []
    assert "two years or more" in run("trends", field.path, "--until", 2015)


@st.composite
def counted_years(draw):
    totals = draw(st.dictionaries(st.integers(2000, 2003), st.integers(1, 60), min_size=2))
    return totals, {year: draw(st.integers(0, total)) for year, total in totals.items()}


@settings(max_examples=100, derandomize=True, deadline=None)
@given(counted_years())
def test_a_change_is_the_slope_over_papers(years):
    totals, counts = years
    found = Timeline(totals).change(counts)
    papers = [(year, i < counts[year]) for year, n in totals.items() for i in range(n)]
    assert found.change == pytest.approx(numpy.polyfit(*zip(*papers, strict=True), 1)[0], abs=1e-8)
    assert found.low <= found.change <= found.high
    if sum(counts.values()) <= 3:
        assert found.trend == "unclear"


def test_chance_makes_few_trends_and_a_stray_year_hides_none():
    totals = {2015 + i: 20 + 10 * i for i in range(8)}
    line, rng = Timeline(totals), numpy.random.default_rng(0)
    for share in (0.02, 0.3):
        drawn = ({year: rng.binomial(n, share) for year, n in totals.items()} for _ in range(1000))
        assert 0 < sum(line.change(counts).trend != "unclear" for counts in drawn) < 65
    rising = {year: n * (year - 2015) // 30 for year, n in totals.items()}
    strayed = Timeline({1905: 1, **totals}).change(rising)
    assert strayed.trend == "rising"
    assert strayed.change == pytest.approx(line.change(rising).change, rel=0.05)


def test_topics_are_the_fields(field, run):
    topic = field.topics().set_index("name")["topic"]
    assert topic["FePt"] == topic["annealing"] == topic["coercivity"] != topic["equalizer"]
    assert topic["equalizer"] == topic["crosstalk"] == topic["error rate"]
    assert "tremor" not in topic  # it shares one paper at most

    topics, papers = field.topic_trends().set_index("topic"), field.topic_papers()
    coding = topics.loc[topic["equalizer"]]
    assert set(coding["name"].split("; ")) == {"equalizer", "crosstalk", "error rate"}
    assert set(papers.query("topic == @coding.name")["domain"]) == {"Coding"}
    assert papers["doc"].is_unique and len(papers) == 123
    assert (
        papers["topic"].value_counts().to_dict() == topics["documents"][lambda n: n > 0].to_dict()
    )
    assert pandas.DataFrame(list(topics["shares"])).sum().tolist() == pytest.approx([1] * 7)

    assert f"Topic {coding.name}: {coding['name']}\n" in run("topics", field.path)
    said = run("topics", field.path, "--topic", coding.name)
    assert "\n2021 1 2 50.0%\n" in said and "2021-1 2021 Paper 1" in said and "2021-0" not in said
    run("topics", field.path, "--topic", coding.name, "-o", "t.ris")
    assert Path("t.ris").read_text("utf-8").count(f"N1  - {coding['name']}") == coding["documents"]
    assert "no topic 99" in run("topics", field.path, "--topic", 99, status=1)


def test_a_vague_term_gives_way(field):
    shutil.copy(field.path, "vague.duckdb")
    with duckdb.connect("vague.duckdb") as file:
        # "Storage" is in every paper, so it ranks high for all that. One paper has nothing else.
        file.execute("""
            UPDATE terms SET score = pow(documents, 0.7) * if(name = 'storage', 0.2, 1);
            DELETE FROM term_uses WHERE doc = '2021-1' AND name != 'storage'
        """)
    graph = Graph("vague.duckdb")
    best = list(graph.terms(top=9)["name"])
    assert "storage" in best and "storage" not in set(graph.topics(top=9)["name"])
    assert "storage" in set(graph.topics(top=None)["name"])
    papers = graph.topic_papers(top=None)
    assert list(papers[papers["topic"].isna()]["doc"]) == ["2021-1"] == [papers["doc"].iloc[-1]]


def test_topics_are_the_same_in_every_process(field, run):
    command = [sys.executable, "-m", "spacy_corefner", "topics", field.path, "--resolution", "2"]
    environment = {**os.environ, "PYTHONHASHSEED": "7"}
    printed = subprocess.run(command, env=environment, capture_output=True, text=True).stdout
    assert printed.split() == run(*command[3:]).split() != []


def test_a_graph_without_terms(empty, run):
    assert "the map is empty" in run("topics", empty)
    with pytest.warns(UserWarning, match="the map is empty"):
        assert Graph(empty).topics()[["id", "name", "topic"]].empty
