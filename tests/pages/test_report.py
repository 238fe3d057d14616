"""The report's views, search and addresses, in Chromium, opened from a file."""

import csv
import shutil

import pytest
from playwright.sync_api import expect

from spacy_corefner import Graph
from spacy_corefner.readers.inputs import read_inputs


@pytest.fixture(scope="module")
def small(graph, tmp_path_factory):
    return Graph(graph).report(tmp_path_factory.mktemp("report") / "small.html")


def labels(page, selector):
    return page.locator(selector).evaluate_all("all => all.map(each => each.ariaLabel)")


def names(page, card):
    return page.locator(f"#{card} .name > a").all_text_contents()


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def test_a_term_has_its_sentences_trend_and_relatives(visit, whole, field, ids):
    page = visit(whole, f"#term={ids['FePt thin film']}")
    expect(page.locator("#left-out")).to_be_hidden()
    page.click("#about >> text='thin film'")
    assert page.title() == "thin film · g"
    assert "FePt thin film" in names(page, "narrower")
    assert set(names(page, "concepts")) == {"FePt thin film", "thin film"}
    expect(page.locator("#trend")).to_contain_text("Falling")
    found = field.papers("thin film")
    assert labels(page, "#by-year a")[0] == f"2010: {(found['year'] == 2010).sum()} of 9 papers"
    assert set(page.locator("blockquote mark").all_text_contents()) == {"thin film"}
    uses = field.uses("thin film").query(f"doc == '{found['doc'][0]}'")
    quoted = page.locator("article").first.locator("blockquote").all_text_contents()
    assert [each.strip() for each in quoted] == list(dict.fromkeys(uses["sentence"]))


def test_terms_combine_and_part(visit, whole, field, ids):
    page = visit(whole, f"#term={ids['coercivity']}")
    both = len(field.papers("coercivity", "ion milling"))
    page.click("#combine")
    page.keyboard.type("milling")
    page.click(f"text=+ add ({both})")
    assert page.title() == "coercivity + ion milling · g"
    expect(page.locator("article")).to_have_count(both)
    for article in page.locator("article").all():
        assert set(article.locator("mark").all_text_contents()) == {"coercivity", "ion milling"}
    page.click("[aria-label='Without coercivity']")
    page.click(f"#neighbours [aria-label='{both} papers with ion milling + coercivity']")
    expect(page.locator("article")).to_have_count(both)


def test_a_paper_is_found_by_title_or_odd_doi(visit, small):
    page = visit(small)
    for query in ("growing tube", "10.1000/A<1>#2,", "https://doi.org/10.1000/a%3C1%3E%232"):
        page.fill("#search", query)
        page.keyboard.press("Enter")
        assert page.title() == "Growing tubes · g"
    page.reload()
    expect(page.locator("#about p")).to_have_text(
        "2019 · Carbon Letters · Chemistry · d1 · doi:10.1000/a<1>#2"
    )
    expect(page.locator("#about a")).to_have_attribute(
        "href", "https://doi.org/10.1000/a%3C1%3E%232"
    )
    expect(page.locator(".abstract")).to_contain_text("😀 Carbon nanotubes (CNTs) were grown on")
    marked = page.locator(".abstract a").all_text_contents()
    assert marked[:3] == ["Carbon nanotubes", "CNTs", "γ-alumina"]
    page.click(".abstract >> text='CNT'")
    expect(page.locator("h2")).to_contain_text("carbon nanotube")


def test_a_concept_keeps_its_address_pronouns_and_neighbours(visit, small, graph):
    page = visit(small, f"#{Graph(graph).search('annealing')['id'][0]}")
    expect(page.locator("mark")).to_have_text(["annealing", "It"])
    assert names(page, "neighbours") == Graph(graph).neighbours("annealing")["name"].tolist()
    page.click("#tabs >> text=Concepts")
    assert names(page, "concepts") == Graph(graph).top_concepts()["name"].tolist()
    page.check("#generic")
    assert names(page, "concepts")[0] == "method"


def test_search_forgives_a_slip(visit, whole):
    page = visit(whole)
    for query, found in {
        "coercivty": "coercivity",
        "selfassembly": "self-assembly",
        "magnetisation": "magnetization reversal",
        "“Block copolymers”": "block copolymer",
        "the thin films,": "thin film",
        "gamma alumina": "γ-alumina",
        "solvnet anealing": "solvent annealing",
        "litho": "nanoimprint lithography",
    }.items():
        page.fill("#search", query)
        assert any(name in found for name in names(page, "terms")[:1]), query
        assert found in names(page, "terms")
    for query in ("(.*", "zebra"):
        page.fill("#search", query)
        expect(page.locator("#about")).to_contain_text("No term, concept, title or DOI matches")


def test_a_filter_says_what_it_hides(visit, whole):
    page = visit(whole, "#domain=Polymers&q=coercivity")
    expect(page.locator("#about")).to_contain_text("The filters hide 1 matching term")
    assert not names(page, "terms")
    page.click("text=Clear them")
    assert names(page, "terms") == ["coercivity"]


def test_every_chart_obeys_the_filters_and_none_has_one_bar(visit, whole):
    page = visit(whole, "#view=papers")
    assert labels(page, "#by-domain a") == ["Magnets: 30 papers", "Polymers: 30 papers"]
    page.select_option("#filter-from", "2014")
    assert labels(page, "#by-domain a") == ["Polymers: 16 papers", "Magnets: 4 papers"]
    page.click("#by-domain >> text=Magnets")
    assert labels(page, "#by-year a") == ["2014: 3 papers", "2015: 1 paper"]
    page.click("#by-year a >> nth=1")
    assert page.title() == "Papers · 2015, Magnets · g"
    expect(page.locator(".bar")).to_have_count(0)
    for tab, noun in (("Terms", "term"), ("Concepts", "concept")):
        page.click(f"#tabs >> text={tab}")
        counts = [int(each.split()[1]) for each in labels(page, "#by-type a")]
        assert 0 < sum(counts) == len(names(page, f"{noun}s")) < 7


def test_reload_and_back_restore_the_view_and_the_reading_position(visit, whole):
    page = visit(whole, "#view=papers&from=2011")
    page.click("#papers .more")
    link = page.locator("h4 a").nth(30)
    link.scroll_into_view_if_needed()
    top, title = page.evaluate("scrollY"), link.text_content()
    assert top > 1000
    for leave in (page.reload, lambda: (link.click(), page.go_back())):
        leave()
        expect(page.locator("article")).to_have_count(40)
        expect(page.locator("#filter-from")).to_have_value("2011")
        assert page.evaluate("scrollY") == top
    expect(page.locator(":focus")).to_have_text(title)
    press(page, "/ f i l m")
    page.reload()
    expect(page.locator("#search")).to_have_value("film")
    page.go_back()
    expect(page).to_have_title("Papers · from 2011 · g")


def test_an_unknown_address_says_so(visit, whole):
    page = visit(whole)
    for address in ("c12", "term=t0", "view=x", "from=soon", "domain=X", "topic=9", "%E0%A4%A"):
        page.goto(f"{whole.as_uri()}#{address}")
        expect(page).to_have_title("Unknown address · g")
        page.click("text=Go to the map")
        expect(page).to_have_title("Map · g")


def test_the_keyboard_alone(visit, whole):
    page = visit(whole)
    press(page, "/ f i l m ArrowDown ArrowDown")
    second = page.text_content(":focus")
    press(page, "Enter")
    expect(page.locator("h2:focus")).to_contain_text(second)
    stops = "all => all.filter(each => each.tabIndex >= 0 && !each.hidden).length"
    assert page.locator("a, button, select").evaluate_all(stops) < 25 < page.locator("a").count()
    press(page, "Tab Tab Tab Tab ArrowDown")
    expect(page.locator("h4 a").nth(1)).to_be_focused()
    press(page, "Enter / x Escape")
    expect(page.locator(".abstract")).to_be_visible()


def test_a_phone_needs_no_sideways_scrolling(visit, whole, ids):
    page = visit(whole)
    page.set_viewport_size({"width": 390, "height": 700})
    views = [f"view={view}" for view in ("terms", "trends", "table", "papers", "concepts")]
    for address in (*views, "topic=1", "paper=p01", "q=film", f"term={ids['thin film']}"):
        page.goto(f"{whole.as_uri()}#{address}")
        assert page.evaluate("document.documentElement.scrollWidth") == 390, address
    expect(page.locator("blockquote").first).to_be_in_viewport(ratio=1)


def test_a_sampled_report_says_what_is_left_out(visit, sampled, field, ids):
    page = visit(sampled, f"#term={ids['coercivity']}")
    expect(page.locator("#left-out")).to_contain_text("texts of 12 of the 60 papers")
    expect(page.locator("#left-out")).to_contain_text("10 of the 13 concepts")
    expect(page.locator("article")).to_have_count(len(field.papers("coercivity")))
    quoted = page.locator("article:has(blockquote)").count()
    expect(page.locator("#papers")).to_contain_text(f"texts of {quoted} of them, which come first")
    page.locator("h4 a").last.click()
    expect(page.locator("#text")).to_contain_text("does not hold its text")
    for node in field.topics()["id"]:
        page.goto(f"{sampled.as_uri()}#term={node}")
        expect(page.locator("article").first.locator("mark").first).to_be_visible()


def test_a_small_domain_is_on_a_sampled_page(build):
    documents = {
        f"d{i}": (f"We mixed {{alloy {i // 2}}} and {{zinc}}.", {"domain": "Large"})
        for i in range(30)
    }
    graph = Graph(build({**documents, "rare": ("We saw {zirconia}.", {"domain": "Small"})}))
    page = graph.report(max_mentions=20).read_text("utf-8")
    assert '"zirconia"' in page and "10 of the 17 concepts" in page


def test_texts_without_mentions_take_room_too(build):
    graph = Graph(build({f"d{i}": (f"{i} " + "and so on " * 20, {}) for i in range(5)}))
    assert "texts of 2 of the 5 papers" in graph.report(max_mentions=9).read_text("utf-8")


def test_namesakes_and_what_is_said_once(visit, build):
    text = "We saw {zinc oxide} and {Zinc Oxide}, but {zinc oxides} and {ZINC OXIDES} too."
    documents = {
        f"10.1000/{domain}": (text, {"domain": domain, "doi": f"10.1000/{domain}", **title})
        for domain, title in (("a", {}), ("b", {"title": "Named"}))
    }
    page = visit(Graph(build(documents, "--scope", "in-domain")).report(), "#q=zinc+oxide")
    assert sorted(names(page, "concepts")) == ["zinc oxide [a]", "zinc oxide [b]"]
    for domain in "ab":
        page.fill("#search", "zinc oxide")
        page.click(f"text=zinc oxide [{domain}]")
        assert page.text_content("#about").lower().split("also written ")[1] == "zinc oxides"
        assert page.inner_text("main").count("10.1000/") == 1
        page.click("h4 a")
        assert page.inner_text("main").count(f"10.1000/{domain}") == 1


def test_users_text_stays_text(visit, saved, awkward, awkward_names, awkward_paper, tmp_path):
    report = Graph(shutil.copy(awkward, tmp_path / "$x <i>.duckdb")).report()
    page = visit(report, "#view=concepts")
    assert set(names(page, "concepts")) > set(awkward_names) - {"=1+1"}
    with saved("concepts").open(encoding="utf-8-sig", newline="") as file:
        listed = {row["name"] for row in csv.DictReader(file)}
    assert {"'=1+1 rule", "'@risk model", '2" wafer'} < listed
    page.click("text=<img")
    expect(page.locator("blockquote mark")).to_have_text("<img src=x onerror=document.title=1>")
    [paper] = read_inputs([saved("papers", "RIS")], pytest.fail, "ris")
    assert (paper.doi, paper.year) == (awkward_paper["doi"], awkward_paper["year"])
    assert "line" in paper.title and "1,3-butadiene" in paper.text
    page.click("h4 a")
    assert page.text_content("h2") == awkward_paper["title"]
    expect(page.locator("img, b, i, u, pilot")).to_have_count(0)
    assert page.title().endswith(" · $x <i>")


def test_a_graph_with_nothing_in_it(visit, empty, tmp_path):
    page = visit(Graph(empty).report(tmp_path / "empty.html"))
    for tab, words in {
        "Map": "There is no map",
        "Terms": "no term to show",
        "Trends": "have no years",
        "Cross-table": "no term",
        "Concepts": "no concept to show",
    }.items():
        page.click(f"#tabs >> text={tab}")
        expect(page.locator("main")).to_contain_text(words)


def test_the_page_goes_beside_the_graph_and_never_over_it(run, graph, tmp_path):
    run("report", shutil.copy(graph, tmp_path / "g.duckdb"))
    assert (tmp_path / "g.html").read_text("utf-8").startswith("<!DOCTYPE html>")
    assert "is an input" in run("report", shutil.copy(graph, tmp_path / "g.html"), status=1)
