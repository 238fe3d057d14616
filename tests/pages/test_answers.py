"""The report computes its answers in the browser. What it saves must be what Python says."""

import pandas
import pytest

FILTERS = {"": {}, "&from=2011&to=2014": {"since": 2011, "until": 2014}}
FILTERS |= {"&domain=Polymers": {"domain": "Polymers"}, "&type=Method": {"type": "Method"}}


@pytest.fixture
def same(saved):
    def compare(card, expected, *columns):
        found = pandas.read_csv(saved(card), encoding="utf-8-sig")
        for column in columns:
            assert found[column].tolist() == pytest.approx(expected[column].tolist()) != []

    return compare


@pytest.mark.parametrize("address", FILTERS)
def test_terms_papers_and_neighbours(visit, same, whole, field, ids, address):
    filters = FILTERS[address]
    page = visit(whole, f"#view=terms{address}")
    same("terms", field.terms(top=None, **filters), "id", "documents")
    page.goto(f"{whole.as_uri()}#term={ids['graphene oxide']}{address}")
    same("papers", field.papers("graphene oxide", **filters), "doc", "doi")
    related = field.related("graphene oxide", top=50, **filters)
    same("neighbours", related, "id", "shared", "strength")


def test_a_part_of_a_term_is_no_neighbour(visit, same, whole, field, ids):
    page = visit(whole)
    for name in ("FePt thin film", "coercivity"):
        page.goto(f"{whole.as_uri()}#term={ids[name]}")
        same("neighbours", field.related(name, top=50), "id", "score")


@pytest.mark.parametrize("report, address", [("whole", "&from=2011&to=2014"), ("sampled", "")])
def test_trends(visit, same, field, request, report, address):
    visit(request.getfixturevalue(report), f"#view=trends{address}")
    trends = field.trends(**FILTERS[address])
    columns = ("id", "documents", "change", "low", "high", "earlier", "later")
    same("rising", trends.query("trend == 'rising'"), *columns)
    same("falling", trends.query("trend == 'falling'")[::-1], *columns)


def test_topics(visit, same, whole, field):
    page = visit(whole)
    same("topics", field.topic_trends(), "topic", "name", "documents", "trend")
    page.click("#topics a")
    same("papers", field.topic_papers().query("topic == 1"), "doc")
    same("terms", field.topics().query("topic == 1"), "id")


def test_the_cross_table(visit, saved, whole, field):
    page = visit(whole, "#view=table&from=2011")
    tables = []
    for same_sentence in (False, True):
        page.set_checked("#within", same_sentence)
        expected = field.crosstab(
            "Method", "Material", top=12, since=2011, same_sentence=same_sentence
        )
        found = pandas.read_csv(saved("table"), encoding="utf-8-sig", index_col=0)
        assert found.to_dict("split") == expected.to_dict("split")
        tables.append(found)
    assert not tables[0].equals(tables[1])
    count = int(page.text_content("td a"))
    page.click("td a")
    assert page.locator("article").count() == count
    page.go_back()
    page.fill("#search", "coercivity")
    page.click("text=+ row")
    assert page.locator("th[scope=row] a").all_text_contents() == ["coercivity"]
