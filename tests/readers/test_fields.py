"""Authors, keywords, citation counts, other columns, and columns that were not recognised."""

import json

import pytest

from spacy_corefner.files.source import Options
from spacy_corefner.files.tables import read_list
from spacy_corefner.readers.inputs import read_file
from spacy_corefner.records.jsonl import from_json, to_json
from spacy_corefner.records.values import to_authors, to_count, to_keywords, to_year

AUTHORS, KEYWORDS = ["Doe, Alex", "Roe, Sam"], ["thin films", "zinc"]
BOTH = {"authors": AUTHORS, "keywords": KEYWORDS}
ALL = BOTH | {"citations": 12}
NO_KEYWORDS = {"authors": AUTHORS, "citations": 12}
EXPORTS = [
    ('Author(s),Cited by,Abstract\n"Doe, Alex; Roe, Sam",12,A', NO_KEYWORDS),
    ('Authors,Cited by,Author Keywords,Abstract\n"Doe, Alex; Roe, Sam",12,thin films; zinc,A', ALL),
    (
        "FN W\nVR 1\nPT J\n"
        "AF Doe, Alex\n   Roe, Sam\nDE thin\n   films; zinc\nID ORE\nAB A\nTC 12\nER",
        ALL,
    ),
    (
        "TY  - JOUR\nAU  - Doe, Alex\nAU  - Roe, Sam\nKW  - thin films\nzinc\nAB  - A\n"
        "N1  - Export Date: 1 May\nN1  - Cited By :12\nER  -",
        ALL,
    ),
    (
        "PMID- 1\nAB  - A\n"
        "FAU - Doe, Alex\nAU  - Doe A\nFAU - Roe, Sam\nOT  - thin films\nOT  - zinc",
        BOTH,
    ),
    ("%0 Book\n%A Doe, Alex\n%A Roe, Sam\n%K thin films\nzinc\n%X A", BOTH),
    (
        "@misc{k,\nauthor={Doe, Alex and Roe, Sam}, keywords={ORE}, note={cited By 12},\n"
        "author_keywords={thin films;  zinc}, abstract={A}}",
        ALL,
    ),
    (
        "<PubmedArticle><Abstract><AbstractText>A</AbstractText></Abstract><AuthorList><Author>"
        "<LastName>Doe</LastName><ForeName>Alex</ForeName><Initials>A</Initials></Author><Author>"
        "<CollectiveName>Roe, Sam</CollectiveName></Author></AuthorList><KeywordList>"
        "<Keyword>thin films</Keyword><Keyword>zinc</Keyword></KeywordList></PubmedArticle>",
        BOTH,
    ),
    (
        {
            **{"type": "article", "issued": {}, "abstract": "A", "is-referenced-by-count": 12},
            "author": [{"given": "Alex", "family": "Doe"}, {"given": "Sam", "family": "Roe"}],
        },
        NO_KEYWORDS,
    ),
    (
        {
            **{"abstractText": "A", "citedByCount": 12, "keywordList": {"keyword": KEYWORDS}},
            "authorList": {"author": [{"fullName": name} for name in AUTHORS]},
        },
        ALL,
    ),
    (
        {
            **{"abstract_inverted_index": {"A": [0]}, "cited_by_count": 12, "keywords": ["Ore"]},
            "authorships": [{"author": {"display_name": name}} for name in AUTHORS],
        },
        NO_KEYWORDS,
    ),
    (
        {
            "paperId": "0",
            "abstract": "A",
            "citationCount": 12,
            "authors": [{"name": n} for n in AUTHORS],
        },
        NO_KEYWORDS | {"paperId": "0", "citationCount": 12},
    ),
]


@pytest.mark.parametrize(("data", "extra"), EXPORTS)
def test_authors_keywords_and_citations(read, put, tmp_path, data, extra):
    data = data if isinstance(data, str) else json.dumps(data)
    (record,), errors, _ = read(put(tmp_path, "a.txt", data))
    assert (record.text, record.extra, errors) == ("A", extra, [])


@pytest.mark.parametrize(
    ("value", "names"),
    [
        ("Doe, A.J., Roe, S.", ["Doe, A.J.", "Roe, S."]),
        ("Doe A., Roe S.", ["Doe A.", "Roe S."]),
        ("Alex Doe, Sam Roe and Jo Poe", ["Alex Doe", "Sam Roe", "Jo Poe"]),
        ("Doe, Alex", ["Doe, Alex"]),
        ("[No author name available]", []),
    ],
)
def test_authors_in_one_cell(value, names):
    assert to_authors(value) == names


@pytest.mark.parametrize("text", ["1204", "1,204", "1\u202f204", "1204.0", "1.204E+03"])
def test_a_count_as_a_spreadsheet_shows_it(text):
    assert to_count(text) == 1204


@pytest.mark.parametrize("text", ["2013", "2,013", "2,013.00", "2013.0", "2.013E+03", "20130401"])
def test_a_year_as_a_spreadsheet_shows_it(text):
    assert to_year(text) == 2013


@pytest.mark.parametrize("date", ["issued", "published-print", "published-online"])
def test_a_citations_catalogue_is_not_its_journal(read, put, tmp_path, date):
    work = {"title": ["Zinc"], "abstract": "A", "source": "Crossref", "container-title": []}
    (record,), _, _ = read(
        put(tmp_path, "a.json", json.dumps(work | {date: {"date-parts": [[2019]]}}))
    )
    assert (record.year, record.source) == (2019, None)


def test_a_comma_within_a_keyword():
    assert to_keywords("zinc, 1,3-butadiene") == ["zinc", "1,3-butadiene"]
    assert to_keywords("stress, oxidative; zinc") == ["stress, oxidative", "zinc"]


def test_other_columns_are_kept_and_pass_for_nothing_else(read, put, tmp_path):
    data = "Abstract,Journal,source,concepts,Kept?,Kept?,Empty,Cited by\nA,Ore,Scopus,x,yes,no,,0"
    (record,), _, _ = read(put(tmp_path, "a.csv", data))
    assert record.extra == {
        **{"source (column)": "Scopus", "concepts (column)": "x", "citations": 0},
        **{"Kept?": "yes", "Kept? (6)": "no"},
    }
    assert from_json(to_json(record)) == record and record.source == "Ore"


@pytest.mark.parametrize(
    ("link", "doi"),
    [
        ("UR  - https://doi.org/10.5555/A", "10.5555/a"),
        ("UR  - http://example.org\nUR  - http://dx.doi.org/10.5555%2Fa", "10.5555/a"),
        ("M3  - doi:10.5555/a", "10.5555/a"),
        ("L4  - https://doi.org/10.5555/a", "10.5555/a"),
        ("UR  - http://example.org; https://doi.org/10.5555/a;2-b", "10.5555/a;2-b"),
        ("UR  - http://example.org/10.5555/a/figure", None),
        ("N1  - A reply to 10.5555/a", None),
    ],
)
def test_a_doi_in_a_link(read, put, tmp_path, link, doi):
    assert read(put(tmp_path, "a.ris", f"TY  - JOUR\n{link}\nAB  - A\nER  -"))[0][0].doi == doi


@pytest.mark.parametrize(
    ("name", "lost", "known"),
    [
        ("a.ris", "L3  - 10.5555/a\n", "TY  - JOUR\nTI  - Zinc\n{}AB  - A\nER  -"),
        ("a.json", '"externalIds": {"DOI": "10.5555/a"},', '{{{} "title": "T", "abstract": "A"}}'),
        ("a.json", '"Title Primary": "Zinc",', '{{{} "Abstract": "A"}}'),
    ],
)
def test_what_the_first_release_did_not_find_changes_no_id(read, put, tmp_path, name, lost, known):
    (old,), (new,) = (read(put(tmp_path, name, known.format(each)))[0] for each in ("", lost))
    assert old.id == new.id and (old.doi, old.title) != (new.doi, new.title)


@pytest.mark.parametrize(
    ("name", "data", "columns"),
    [
        (
            "a.csv",
            "Titel,Kennung,Jahr,Journal (full),Seiten,Abstract\nZink,10.5555/a,2019,Erz,12,A",
            {"Titel", "Kennung", "Jahr", "Journal (full)"},
        ),
        ("a.csv", "Title,Year,Checked,Short Title,Abstract\nZinc,2019,2024,Zn,A", set()),
        ("a.csv", "Title,Ref,Abstract\nZinc,10.5555/a,A\nTin,,B\nLead,,C", set()),
        ("a.jsonl", '{"text": "A", "ref": "https://doi.org/10.5555/a"}', {"ref"}),
    ],
)
def test_an_unread_column_that_looks_like_a_missing_field(put, tmp_path, name, data, columns):
    notes = []
    assert list(read_file(put(tmp_path, name, data), Options(), pytest.fail, notes.append))
    assert {note.split('"')[1] for note in notes} == columns


@pytest.mark.parametrize(
    "record",
    [
        "RT Journal Article\nT1 Zinc\nAB Zinc melts.\n\n",
        "<1>\nTI  - Zinc\nAB  - Zinc melts.\n\n",
        "Zinc\r\nABSTRACT: Zinc melts.\r\nSOURCE: Scopus\r\n\r\n",
        "Zinc\n\nAbstract: Zinc melts.\n\nPMID: 1\n\n",
    ],
)
def test_a_list_of_papers_that_is_read_as_one_text_is_pointed_out(put, tmp_path, record):
    def notes(count, options):
        found, path = [], put(tmp_path, "a.txt", record * count)
        (document,) = read_file(path, options, pytest.fail, found.append)
        assert document.text == record * count
        return found

    (note,) = notes(3, Options())
    assert "a.txt: read as one document, though 3 lines" in note
    assert notes(1, Options()) == notes(3, Options("text")) == []


@pytest.mark.parametrize("data", ["", "\r\n", "\ufeff"])
def test_an_empty_text_file_is_pointed_out(put, tmp_path, data):
    notes, path = [], put(tmp_path, "savedrecs.txt", data)
    (document,) = read_file(path, Options(), pytest.fail, notes.append)
    assert not document.text.strip()
    assert notes == [f"{path}: this file is empty, and was read as a document with no text"]


@pytest.mark.parametrize(
    "data",
    [
        '# Mine\n"1,2-diol",Sjögren\r\n,\r\ntin, Sn\n',
        "sep=;\n1,2-diol;Sjögren\n\ntin;Sn\n".encode("cp1252"),
        '"1,2-diol"\tSjögren\r\ntin\tSn\r\n'.encode("utf-16"),
        "\ufeff1,2-diol\tSjögren\ntin,Sn",
    ],
)
def test_a_list_with_no_header(put, tmp_path, data):
    notes, path = [], put(tmp_path, "rules.csv", data)
    rows = [cells for _, cells in read_list(path, notes.append)]
    assert rows == [["1,2-diol", "Sjögren"], ["tin", "Sn"]]
    assert len(notes) == ("Sjögren".encode("cp1252") in path.read_bytes())
