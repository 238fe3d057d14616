"""The report's map, in Chromium."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from spacy_corefner import Graph

BOXES = "all => all.map(each => each.getBoundingClientRect().toJSON())"


def boxes(page, selector):
    return page.locator(selector).evaluate_all(BOXES)


def fills(page):
    pairs = "all => all.map(a => [a.ariaLabel.split(':')[0], a.lastChild.style.fill])"
    return dict(page.locator(".nodes a").evaluate_all(pairs))


def test_the_map_is_coloured_by_topic_or_by_year(visit, whole, field):
    page, terms = visit(whole), field.topics()
    colours = fills(page)
    assert set(colours) == set(terms["name"])
    pairs = {(row.topic, colours[row.name]) for row in terms.itertuples()}
    assert len(pairs) == terms["topic"].nunique() == len(set(colours.values())) > 1
    page.select_option("#colour", "year")
    page.reload()
    expect(page.locator("#legend")).to_contain_text("Mean year 201")
    lightness = {name: float(fill[6:].split()[0]) for name, fill in fills(page).items()}
    assert lightness["block copolymer"] > lightness["coercivity"]
    page.select_option("#filter-domain", "Magnets")
    assert "coercivity" in fills(page) and "block copolymer" not in fills(page)


def test_a_term_lies_nearest_to_one_of_its_topic(visit, whole):
    page = visit(whole)
    colours = list(fills(page).values())
    middles = [
        complex(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        for box in boxes(page, ".nodes circle")
    ]
    for i, own in enumerate(middles):
        _, nearest = min((abs(own - other), j) for j, other in enumerate(middles) if j != i)
        assert colours[nearest] == colours[i]


@pytest.mark.parametrize("width", [390, 1280])
def test_the_whole_map_shows_and_no_labels_overlap(visit, whole, width):
    page = visit(whole)
    page.set_viewport_size({"width": width, "height": 800})
    page.reload()
    expect(page.locator(".labels text[x]").first).to_be_visible()
    [frame], shown = boxes(page, ".frame svg"), boxes(page, ".labels text:not([display])")
    assert len(shown) > 8 and frame["right"] <= width and frame["bottom"] <= 800
    for box in shown + boxes(page, ".nodes circle"):
        assert frame["left"] <= box["left"] and box["right"] <= frame["right"]
        assert frame["top"] <= box["top"] and box["bottom"] <= frame["bottom"]
    for a, b in combinations(shown, 2):
        sides = (("right", "left"), ("bottom", "top"))
        assert any(a[end] <= b[start] or b[end] <= a[start] for end, start in sides)


def test_pan_and_zoom_survive_a_visit_to_a_term(visit, whole):
    page = visit(whole)
    expect(page.locator(".labels text[x]").first).to_be_visible()
    start = boxes(page, ".nodes circle")
    x, y = start[0]["x"] + 5, start[0]["y"] + start[0]["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 30, y + 20, steps=2)
    page.mouse.up()
    assert page.title() == "Map · g"
    assert boxes(page, ".nodes circle")[1]["x"] == pytest.approx(start[1]["x"] + 30, abs=1)
    page.mouse.wheel(0, -200)
    expect(page.locator(".zoomed")).to_be_visible()
    zoomed = boxes(page, ".nodes circle")
    assert abs(zoomed[1]["x"] - zoomed[2]["x"]) > abs(start[1]["x"] - start[2]["x"])
    page.locator(".labels text").first.click()
    expect(page.locator("#neighbours")).to_be_visible()
    page.go_back()
    expect(page.locator(".zoomed")).to_be_visible()
    assert boxes(page, ".nodes circle") == zoomed
    page.click("[aria-label='Show the whole map']")
    assert boxes(page, ".nodes circle") == start


def test_the_arrows_walk_the_map(visit, whole):
    page = visit(whole)
    expect(page.locator(".labels text[x]").first).to_be_visible()
    page.focus(".nodes [tabindex='0']")
    places = []
    for key in ("ArrowLeft", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
        places += [box["x"] for box in boxes(page, ":focus")]
    assert places[0] < places[1] < places[2]
    name = page.get_attribute(":focus", "aria-label").split(":")[0]
    page.keyboard.press("+")
    expect(page.locator(".zoomed")).to_be_visible()
    page.keyboard.press("Enter")
    assert page.title() == f"{name} · g"


def test_a_line_opens_the_papers_that_it_stands_for(visit, whole, field):
    page = visit(whole)
    expect(page.locator(".labels text[x]").first).to_be_visible()
    # The middle of a line that nothing lies over.
    x, y, label = page.locator(".lines a").evaluate_all(
        """all => all.flatMap(line => {
            const { x, y, width, height } = line.getBoundingClientRect();
            const middle = [Math.round(x + width / 2), Math.round(y + height / 2)];
            const isOnTop = line.contains(document.elementFromPoint(...middle));
            return isOnTop ? [[...middle, line.ariaLabel]] : [];
        })[0]"""
    )
    page.mouse.click(x, y)
    pair, count = label.split(": ")
    titles = field.papers(*pair.split(" + "))["title"].tolist()
    assert page.locator("h4").all_text_contents() == titles and count == f"{len(titles)} papers"


def test_a_domain_that_is_hardly_on_the_map_shows_its_own_terms(visit, build):
    texts = ["We saw {zinc oxide}, {tin foil}, {lead shot} and {iron ore}."] * 2
    texts += ["We saw {zinc oxide} and {sea urchins}.", "We saw {coral reefs}."]
    domains = ("Large", "Large", "Small", "Small")
    documents = {f"d{i}": (text, {"domain": domains[i]}) for i, text in enumerate(texts)}
    page = visit(Graph(build(documents)).report())
    expect(page.locator("#topics")).to_contain_text("1 paper in no topic")
    expect(page.locator("#terms")).to_have_count(0)
    page.select_option("#filter-domain", "Small")
    expect(page.locator("#terms")).to_contain_text("leave 1 of its 4 terms")
    expect(page.locator("#terms")).to_contain_text("sea urchins")
