from html.parser import HTMLParser

from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_corefner.pages.texts import write_page
from spacy_corefner.records.record import Entity, Record, RecordConcept


class Page(HTMLParser):
    """The page's elements, and each character of its texts with the attributes over it."""

    def __init__(self, record, path, resolved=False):
        super().__init__()
        self.elements, self.open, self.characters = [], [], []
        write_page([record], path, resolved)
        self.html = path.read_text("utf-8")
        self.feed(self.html)
        assert not self.open

    def handle_starttag(self, tag, attrs):
        self.elements.append({"tag": tag, **dict(attrs)})
        if tag != "meta":
            self.open.append(self.elements[-1])

    def handle_endtag(self, tag):
        assert self.open.pop()["tag"] == tag

    def handle_data(self, data):
        if any(element.get("class") == "text" for element in self.open):
            clusters = " ".join(element.get("data-clusters", "") for element in self.open)
            shaded = any(element.get("class") == "ent" for element in self.open)
            self.characters += [(char, set(map(int, clusters.split())), shaded) for char in data]


SPAN = st.lists(st.integers(0, 12), min_size=2, max_size=2, unique=True).map(sorted)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.text('ab <&"\n😀', min_size=12, max_size=12), SPAN, st.lists(st.lists(SPAN, max_size=3)))
def test_each_character_shows_once_under_what_covers_it(tmp_path_factory, text, ent, clusters):
    record = Record(text, "d", ents=[Entity(*ent, "M", 0.971)], clusters=clusters)
    page = Page(record, tmp_path_factory.getbasetemp() / "page.html")
    assert page.characters == [
        (
            char,
            {n for n, spans in enumerate(clusters, 1) if any(s <= i < e for s, e in spans)},
            ent[0] <= i < ent[1],
        )
        for i, char in enumerate(text)
    ]
    classes = [element.get("class") for element in page.elements]
    assert classes.count("open") == classes.count("close") == sum(map(len, clusters))
    assert page.html.count('data-label="M" data-score="0.97"') == 1


def test_markup_in_any_field_stays_text(tmp_path):
    markup = '"><b>R&D</b>'
    record = Record(
        *[markup] * 4,
        ents=[Entity(0, 5, markup)],
        concepts=[RecordConcept(markup, markup, [(0, 5)])],
        extra={"resolved": f"resolved {markup}"},
    )
    page = Page(record, tmp_path / "page.html", resolved=True)
    assert "resolved &quot;&gt;&lt;b&gt;R&amp;D" in page.html
    assert not [each for each in page.elements if each["tag"] == "b" or {"src", "href"} & set(each)]


def test_only_a_blank_line_parts_paragraphs(tmp_path):
    page = Page(Record("one\ntwo\r\n \r\nthree"), tmp_path / "page.html")
    assert page.html.count('class="gap"') == 1


def test_a_cluster_lights_up_in_a_browser(visit, tmp_path):
    clusters = [[(0, 4), (15, 17)], [(9, 13), (25, 27)]]
    about = {"year": 2020, "source": "Metals", "doi": "10.1000/1"}
    record = Record("Zinc met iron. It coated it.", "d", clusters=clusters, **about)
    write_page([record], tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    assert page.text_content("article .about") == "2020 · Metals · doi:10.1000/1"

    def lit():
        return [text for text in page.locator(".lit").all_text_contents() if text]

    page.click("text=Zinc")
    page.hover("text=iron")
    assert lit() == ["Zinc", "It"]
    page.click("h1")
    page.hover("text=iron")
    assert lit() == ["iron", "it"]

    page.click("h1")
    for key, expected in [
        ("Tab", ["Zinc", "It"]),
        ("ArrowRight", ["iron", "it"]),
        ("Escape", []),
        ("Enter", ["iron", "it"]),
        ("ArrowLeft", ["Zinc", "It"]),
    ]:
        page.keyboard.press(key)
        assert lit() == expected


def test_the_table_fits_a_phone_and_nothing_is_said_twice(visit, tmp_path):
    text = "Magnetoresistance and magnetoresistance"
    concept = RecordConcept("magnetoresistance", "Material", [(0, 17), (22, 39)])
    record = Record(text, "10.1000/ab", title="T", doi="10.1000/AB", concepts=[concept])
    write_page([record], tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    page.set_viewport_size({"width": 390, "height": 700})
    page.click("summary")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.text_content("article .about") == "doi:10.1000/AB"
    assert page.text_content("td:last-child") == "Magnetoresistance"
    one_line = page.locator("th").first.bounding_box()["height"] + 4
    assert page.locator("td").first.bounding_box()["height"] < one_line


def test_a_type_has_one_colour_on_every_page(visit, build, run, tmp_path):
    run("report", build({"a": ("{Zinc} met {tin} and {Ana|Sage}.", {})}), "-o", tmp_path / "r.html")
    write_page(
        [Record("Ana, tin", ents=[Entity(0, 3, "Sage"), Entity(5, 8, "Material")])],
        tmp_path / "t.html",
    )
    hues = """all => Object.fromEntries(
        all.map(e => [e.textContent || e.dataset.label, e.style.cssText]))"""
    in_report = visit(tmp_path / "r.html", "#view=concepts").locator(".chip").evaluate_all(hues)
    assert in_report == visit(tmp_path / "t.html").locator(".tag").evaluate_all(hues)
    assert len(set(in_report.values())) == 2
