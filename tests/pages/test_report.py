"""The report, in Chromium."""

import shutil

import pytest
from playwright.sync_api import expect

from spacy_corefner import Graph


@pytest.fixture
def report(run, visit, tmp_path):
    def open_report(graph, *options):
        run("report", graph, "-o", tmp_path / "report.html", *options)
        return visit(tmp_path / "report.html")

    return open_report


def labels(page, selector):
    return [each.get_attribute("aria-label") for each in page.locator(selector).all()]


def choose(page, query):
    page.fill("#search", query)
    page.keyboard.press("Enter")
    expect(page.locator("#list a").first).to_have_attribute("aria-current", "true")


def test_the_overview(report, graph):
    page = report(graph)
    expect(page.locator("#totals")).to_have_text("5 papers · 9 concepts · 20 mentions")
    expect(page.locator("#left-out")).to_be_empty()
    names = page.locator("#list .name")
    expect(names).to_have_text(Graph(graph).top_concepts()["name"].tolist())
    assert labels(page, "#charts button") == [
        *("Chemistry: 2 papers", "Medicine: 2 papers", "(no domain): 1 paper"),
        *("2019: 1 paper", "2020: 0 papers", "2021: 2 papers"),
        *("Material: 5 concepts", "Process: 3 concepts", "Method: 1 concept"),
    ]
    page.check("#generic")
    expect(names.first).to_have_text("method")


def test_a_concept_has_its_sentences_papers_and_neighbours(report, graph):
    page = report(graph)
    choose(page, "cnts")
    expect(page.locator("h2")).to_have_text("carbon nanotubeMaterial")
    marks = page.locator("mark").all_text_contents()
    assert sorted(marks) == sorted(Graph(graph).mentions("CNT")["text"])
    paper = page.locator("article", has_text="Growing tubes")
    expect(paper.locator("p")).to_have_text(
        "2019 · Carbon Letters · Chemistry · d1 · doi:10.1000/a<1>#2"
    )
    expect(paper.locator("p a")).to_have_attribute("href", "https://doi.org/10.1000/a%3C1%3E%232")
    expect(paper.locator("blockquote").last).to_have_text(
        "Yields rose, e.g. in Fig. 2, when one CNT met CO."
    )
    assert sorted(labels(page, "#network a")) == sorted(
        f"{row.name} ({row.label}): {row.shared} shared paper{'s' * (row.shared > 1)}"
        for row in Graph(graph).neighbours("CNT").itertuples()
    )
    page.locator("#network a", has_text="annealing").locator("circle").click()
    expect(page.locator("mark")).to_have_text(["annealing", "It"])
    page.locator("blockquote a", has_text="gamma-alumina").click()
    expect(page.locator("h2")).to_contain_text("γ-alumina")
    page.go_back()
    page.reload()
    expect(page.locator("h2")).to_contain_text("annealing")


def test_search(report, graph):
    page = report(graph)
    for query, found in {
        "Gamma alumina": ["γ-alumina"],
        "the schrodinger cats": ["Schrödinger cat"],
        "pd": ["Parkinson's diseasePD", "partial dischargePD"],
        "Co": ["Co", "CO"],
        "meth": ["method"],
        "(.*": [],
    }.items():
        page.fill("#search", query)
        expect(page.locator("#list .name")).to_have_text(found)
    expect(page.locator("#list")).to_contain_text("No concept")


def test_bars_filter_everything(report, graph):
    page = report(graph)
    page.click("[data-bar='year 2021']")
    page.click("[data-bar='label Process']")
    expect(page.locator("#list .name")).to_have_text(["Parkinson's disease", "annealing"])
    page.click("[data-bar='domain Medicine']")
    expect(page.locator("#list .name")).to_have_text(["Parkinson's disease"])
    page.click("#filters >> text=Process")
    choose(page, "CNT")
    expect(page.locator("article h4")).to_have_text(["Sensing"])
    expect(page.locator("#network a")).to_have_count(1)


def test_the_keyboard_alone(report, graph):
    page = report(graph)
    for key in ("/", "p", "d", "ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("h2")).to_contain_text("partial discharge")
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("h2")).to_contain_text("Schrödinger cat")
    expect(page.locator("h2")).to_be_focused()
    for key in ("Tab", "Tab", "Space"):
        page.keyboard.press(key)
    expect(page.locator(":focus")).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("Escape")
    expect(page.locator("#search:focus")).to_have_value("")


def test_markup_stays_text(report, awkward, awkward_names, awkward_paper, tmp_path):
    page = report(shutil.copy(awkward, tmp_path / "$x <i>.duckdb"))
    assert set(page.locator("#list .name").all_text_contents()) > set(awkward_names) - {"=1+1"}
    choose(page, "<img")
    assert page.locator("h4").text_content() == awkward_paper["title"]
    expect(page.locator("mark")).to_have_text("<img src=x onerror=document.title=1>")
    expect(page.locator("img, b, i, u, pilot")).to_have_count(0)
    assert page.title() == "$x <i>: concept graph"


def test_a_large_graph_says_what_is_left_out(report, build):
    documents = {
        f"d{i}": (f"We mixed {{zinc}} and {{alloy {i}}} with {{zinc}}.", {"domain": "Large"})
        for i in range(110)
    }
    graph = build({**documents, "rare": ("We saw {zirconia}.", {"domain": "Small"})})
    page = report(graph, "--max-mentions", 20)
    expect(page.locator("#left-out")).to_contain_text("11 of the 112 concepts")
    expect(page.locator("#left-out")).to_contain_text("20 of the 331 mentions")
    expect(page.locator("#list")).to_contain_text("zirconia")
    choose(page, "zinc")
    assert labels(page, "#by-domain button") == ["Large: 110 papers"]
    expect(page.locator("#mentions")).to_contain_text("10 of 220")
    expect(page.locator("article")).to_have_count(10)

    page = report(graph)
    page.click("#list >> text=Show more (12 left)")
    expect(page.locator("#list a")).to_have_count(112)


def test_a_graph_without_concepts(report, empty):
    expect(report(empty).locator("#found")).to_contain_text("0 concepts")


def test_namesakes_show_their_domains(report, in_domain):
    assert sorted(report(in_domain).locator("#list small").all_text_contents()) == ["A", "B"]


def test_a_phone_needs_no_sideways_scrolling(report, graph):
    page = report(graph)
    page.set_viewport_size({"width": 380, "height": 700})
    choose(page, "CNT")
    assert page.evaluate("document.documentElement.scrollWidth") == 380


def test_the_page_goes_beside_the_graph_and_never_over_it(run, graph, tmp_path):
    run("report", shutil.copy(graph, tmp_path / "g.duckdb"))
    assert (tmp_path / "g.html").read_text("utf-8").startswith("<!DOCTYPE html>")
    assert "is an input" in run("report", shutil.copy(graph, tmp_path / "g.html"), status=1)
