"""PDF, JATS and TEI."""

import random

import duckdb
import pytest

from spacy_corefner import Graph


def pdf(pages, about=""):
    """Each page is a list of lines: points from the top, the size of the type, and the text."""
    kids = " ".join(f"{5 + 2 * i} 0 R" for i in range(len(pages)))
    parts = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
        f"<<{about}>>",
    ]
    for lines in pages:
        drawn = "\n".join(f"BT /F {s} Tf 72 {792 - y} Td ({text}) Tj ET" for y, s, text in lines)
        parts += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {len(parts) + 2} 0 R"
            "/Resources<</Font<</F 3 0 R>>>>>>",
            f"<</Length {len(drawn)}>>\nstream\n{drawn}\nendstream",
        ]
    data, table = "%PDF-1.4\n", f"xref\n0 {len(parts) + 1}\n0000000000 65535 f \n"
    for number, part in enumerate(parts, 1):
        table += f"{len(data):010} 00000 n \n"
        data += f"{number} 0 obj\n{part}\nendobj\n"
    end = (
        f"trailer\n<</Size {len(parts) + 1}/Root 1 0 R/Info 4 0 R>>\nstartxref\n{len(data)}\n%%EOF"
    )
    return (data + table + end).encode("cp1252")


def page(number, *lines):
    """Lines that start with # are headings."""
    body = [(150 + 14 * i, 13 if t[0] == "#" else 10, t.lstrip("#")) for i, t in enumerate(lines)]
    return [(40, 8, f"Pond Notes 12 (2019) {number + 40}"), *body, (750, 8, str(number))]


PAPER = [
    [
        (100, 18, "Newts in ponds"),
        (120, 18, "with fish"),
        *page(1, "#Abstract", "Newts avoid fish in long-term ponds.", "Keywords: newts"),
        (300, 13, "1 Introduction"),
        (320, 10, "Since 1987 our knowl-"),
        (334, 10, "edge of long-"),
        (348, 10, "term change in non-"),
        (362, 10, "European ponds has grown, as has our under-"),
        (735, 8, "https://doi.org/10.5555/Pond.1"),
    ],
    page(2, "standing of it.", "#References", "Doe, A. 2001. Toads. doi:10.5555/toad.2"),
    page(3, "Roe, S. 2002. Frogs.", "#A Nets", "We used nets."),
]


def test_a_pdf_gives_its_prose(read, put, tmp_path):
    data = pdf([PAPER[0][:-1], *PAPER[1:]], "/Subject(doi:10.5555/Pond.1)/Title(draft 2.docx)")
    (record,), errors, _ = read(put(tmp_path, "ponds/paper", data))
    assert (record.title, record.doi, record.year) == (
        "Newts in ponds with fish",
        "10.5555/pond.1",
        2019,
    )
    assert (record.domain, errors) == ("ponds", [])
    assert record.text == (
        "Newts in ponds\nwith fish\n\nAbstract\n\nNewts avoid fish in long-term ponds.\n"
        "Keywords: newts\n\n1 Introduction\n\nSince 1987 our knowledge of long-term change in "
        "non-European ponds has grown, as has our understanding of it.\n\nA Nets\n\nWe used nets."
    )


def test_a_pdfs_abstract_alone(read, put, tmp_path):
    (record,), _, _ = read(put(tmp_path, "a.pdf", pdf(PAPER)), abstract_only=True)
    assert (record.text, record.id) == ("Newts avoid fish in long-term ponds.", "10.5555/pond.1")
    records, (error,), _ = read(put(tmp_path, "a.pdf", pdf(PAPER[1:])), abstract_only=True)
    assert records == [] and 'no heading "Abstract"' in error


def test_a_pdf_takes_no_doi_or_year_from_what_it_cites(read, put, tmp_path):
    lines = [line for line in PAPER[1] if line[1] > 8]
    (record,), _, _ = read(put(tmp_path, "a.pdf", pdf([lines])))
    assert (record.text, record.doi, record.year) == ("standing of it.", None, None)


@pytest.mark.parametrize("first", ["[1] A. Doe, Toads", "1A. Doe, Toads", "1. Doe, A. Toads"])
def test_references_with_no_heading_and_a_compound_at_a_lines_end(read, put, tmp_path, first):
    prose = ["We netted newts."] * 6 + ["It is data-", "driven and frame-", "work too."]
    lines = page(1, *prose, f"{first} (2001).", "More toads (2002).")[1:-1]
    (record,), _, _ = read(put(tmp_path, "a.pdf", pdf([lines])))
    assert record.text.endswith("It is data-driven and framework too.") and record.year is None


def test_a_scan_says_what_to_do(read, put, tmp_path):
    records, (error,), _ = read(put(tmp_path, "a.pdf", pdf([[], [(750, 8, "2")]])))
    assert records == [] and "OCR" in error


def test_a_damaged_pdf_is_one_record_or_one_error(read, put, tmp_path):
    chance, data = random.Random(0), pdf(PAPER)
    for _ in range(100):
        at = chance.randrange(len(data))
        rest = data[at + 1 :] * chance.randint(0, 1)
        records, errors, _ = read(put(tmp_path, "a.pdf", data[:at] + chance.randbytes(1) + rest))
        assert len(records) + len(errors) == 1


JATS = """<!DOCTYPE article PUBLIC "-//NLM//DTD JATS" "JATS.dtd"><article><front><article-meta>
<contrib contrib-type="author"><name><surname>Doe</surname><given-names>Alex</given-names></name>
</contrib><abstract abstract-type="teaser"><p>Look!</p></abstract><abstract><p>Newts avoid
 fish.</p></abstract><kwd-group><kwd>newts</kwd></kwd-group></article-meta></front><body><sec>
<label>1</label><title>Methods</title><p>We netted ponds<sup><xref ref-type="bibr">3</xref></sup>
 with 10<sup>3</sup> eggs [<xref ref-type="bibr">4</xref>].</p><table-wrap><caption><p>Ponds.</p>
</caption><table><tr><td>7</td></tr></table></table-wrap></sec></body>
<back><ref-list><ref>Toads</ref></ref-list></back></article>"""
TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><author><persName>
<forename>Alex</forename><surname>Doe</surname></persName></author><keywords><term>newts</term>
</keywords><abstract><div><p>Newts avoid fish.</p></div></abstract></teiHeader><text><body><div>
<head n="1">Methods</head><p><s>We netted ponds<ref type="bibr">3</ref> with
 10<hi rend="superscript">3</hi> eggs <ref type="bibr">[4]</ref>.</s></p></div><figure>
<figDesc>Ponds.</figDesc><table><row><cell>7</cell></row></table></figure></body>
<back><listBibl><title>Toads</title><idno type="DOI">10.1/t</idno></listBibl></back></text></TEI>"""


@pytest.mark.parametrize("data", [JATS, TEI])
def test_a_full_text_in_xml(read, put, tmp_path, data):
    (record,), errors, _ = read(path := put(tmp_path, "ponds/a", data))
    assert record.text == (
        "Newts avoid fish.\n\nMethods\n\nWe netted ponds [3] with 10^3 eggs [4].\n\nPonds."
    )
    assert record.extra == {"authors": ["Doe, Alex"], "keywords": ["newts"]}
    assert (record.doi, record.domain, errors) == (None, "ponds", [])
    assert read(path, abstract_only=True)[0][0].text == "Newts avoid fish."


def test_the_option_for_the_abstract_alone(run, put, tmp_path):
    path = put(tmp_path, "a.xml", JATS)
    assert '"text": "Newts avoid fish."' in run("annotate", path, "--model=none", "--abstract-only")
    options = {"model": "none", "merge": "rule", "abstract_only": True}
    with pytest.warns(UserWarning, match="no entities"):
        Graph.build(tmp_path / "g.duckdb", path, **options)
    with duckdb.connect(tmp_path / "g.duckdb", read_only=True) as graph:
        assert graph.sql("SELECT text FROM documents").fetchall() == [("Newts avoid fish.",)]
