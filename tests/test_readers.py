"""Each service's export gives the same papers, however it was saved."""

import csv
import gzip
import io
import json
import sys
import textwrap
import zipfile
from html import escape
from pathlib import Path

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from spacy_corefner.formats import read_inputs
from spacy_corefner.formats.files import Options
from spacy_corefner.formats.papers import Papers

# Title, DOI, year, source, abstract.
PAPERS = [
    ("Zinc, cast", "10.1/a", 2019, "Métaux", '"Zinc" melts; 5% is <a> café – “hot”. ' * 3 + "End"),
    ("No text", "10.1/b", 2020, "Ore", ""),
    ("Tin", "", 2021, "Ore", "Tin cries, it is said."),
]


def table(header, order=range(5), top="", **dialect):
    def write(papers):
        out = io.StringIO()
        rows = [header.split(","), *([paper[i] for i in order] for paper in papers)]
        csv.writer(out, lineterminator="\n", **dialect).writerows(rows)
        return top + out.getvalue()

    return write


def tagged(top, opening, tags, closing, indent):
    def write(papers):
        lines = [top]
        for number, paper in enumerate(papers, 1):
            lines.append(opening.format(number))
            for tag, value in zip(tags, paper, strict=True):
                wrap = {"break_on_hyphens": False, "break_long_words": False}
                if value:
                    lines += textwrap.wrap(tag.format(value), 50, subsequent_indent=indent, **wrap)
            lines.append(closing)
        return "\n".join(lines)

    return write


def each(template, top="", end="", quote=str):
    return lambda papers: top + "".join(template.format(*map(quote, p)) for p in papers) + end


def openalex(papers):
    works = []
    for number, (title, doi, year, source, text) in enumerate(papers):
        index = {}
        for position, word in enumerate(text.split()):
            index.setdefault(word, []).append(position)
        works.append(
            {
                "id": f"https://openalex.org/W{number}",
                "doi": f"https://doi.org/{doi}" if doi else None,
                "title": title,
                "publication_year": year,
                "primary_location": {"source": {"display_name": source}},
                "abstract_inverted_index": index or None,
            }
        )
    return json.dumps({"meta": {"count": 99}, "results": works, "group_by": []}, indent=2)


def objects(*keys, year=int, **more):
    def write(papers):
        rows = ((t, d, year(y), s, a) for t, d, y, s, a in papers)
        return "\n".join(json.dumps(dict(zip(keys, row, strict=True)) | more) for row in rows)

    return write


PUBMED = """<PubmedArticle><MedlineCitation><Article>
<Journal><JournalIssue><PubDate><MedlineDate>{2} Jan-Apr</MedlineDate></PubDate></JournalIssue>
<Title>{3}</Title></Journal><ArticleTitle><i>{0}</i></ArticleTitle>
<Abstract><AbstractText Label="AIM">{4}</AbstractText>
<CopyrightInformation>Ours</CopyrightInformation></Abstract></Article></MedlineCitation>
<PubmedData><ArticleIdList><ArticleId IdType="doi">{1}</ArticleId></ArticleIdList><ReferenceList>
<ArticleIdList><ArticleId IdType="doi">10.9/cited</ArticleId></ArticleIdList></ReferenceList>
</PubmedData></PubmedArticle>
"""
ATOM = """<entry><title>{0}</title><arxiv:doi>{1}</arxiv:doi><published>{2}-01-02</published>
<arxiv:journal_ref>{3}</arxiv:journal_ref><summary>  {4}\n</summary></entry>
"""
BIB = """@ARTICLE{{Same2020,\n Title = "{0}", doi={{{1}}}, year={2},\n funding_text 1={{a {{b}}}},
 journal={{{3}}},\n abstract={{{4}}},\n}}\n
"""
WRITERS = {
    "scopus.csv": table("Title,DOI,Year,Source title,Abstract"),
    "zotero.csv": table("Title,DOI,Publication Year,Publication Title,Abstract Note", quoting=1),
    "ieee.csv": table("Abstract,Document Title,DOI,Publication Year,Journal", (4, 0, 1, 2, 3)),
    "dimensions.csv": table("Title,DOI,PubYear,Source title,Abstract", top='"About, the data"\n'),
    "excel.csv": table("TITLE,doi,year ,SOURCE,ABSTRACT", top="sep=;\nMine;;\n;;\n", delimiter=";"),
    "wos.tsv": each("{}\t{}\t{}\t{}\t{}\tKEYWORD\t\n", "TI\tDI\tPY\tSO\tAB\tID\n"),
    "wos.txt": tagged(
        "FN Web of Science\nVR 1.0",
        "PT J",
        ["TI {}", "DI {}", "PY {}", "SO {}", "AB {}"],
        "ER\n",
        "   ",
    ),
    "ovid.ris": tagged(
        "1.",
        "TY  - JOUR",
        ["T1  - {}", "DO  - http://dx.doi.org/{}", "Y1  - {}//", "JF  - {}", "N2  - {}"],
        "ER  -\nNL  - Ore\n\nLink to the text\n",
        "",
    ),
    "pubmed.nbib": tagged(
        "",
        "PMID- {0}\nLID - S{0} [pii]",
        ["TI  - {}", "AID - {} [doi]", "DP  - {} Mar", "JT  - {}", "AB  - {}"],
        "SO  - Ore. 1999",
        " " * 6,
    ),
    "scopus.bib": each(BIB, "Scopus\nEXPORT DATE: 1 May 2024\n\n"),
    "pubmed.xml": each(
        PUBMED, "<PubmedArticleSet>\n", "</PubmedArticleSet>", lambda v: escape(str(v))
    ),
    "arxiv.xml": each(ATOM, '<?xml version="1.0"?>\n<feed>', "</feed>", lambda v: escape(str(v))),
    "openalex.json": openalex,
    "arxiv.json": objects(
        *["title", "doi", "versions", "journal-ref", "abstract"],
        year=lambda year: [{"version": "v1", "created": f"Mon, 2 Apr {year} 19:18:42 GMT"}],
    ),
    "csl.json": objects(
        *["title", "DOI", "issued", "container-title", "abstract"],
        year=lambda year: {"date-parts": [[year, 3]]},
        type="article",
        id="same2020",
    ),
    "records.jsonl": objects("title", "doi", "year", "source", "abstract"),
}
SAVED = {
    "plain": str.encode,
    "mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 with no mark": lambda text: text.encode("utf-16-be"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "empty rows": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "gzip": lambda text: gzip.compress(text[:50].encode()) + gzip.compress(text[50:].encode()),
}


def read(*paths, **options):
    errors = []
    papers = Papers(paths, errors.append, Options(**options))
    return list(papers), [str(error) for error in errors], papers


def facts(records):
    return [(r.title, r.doi or "", r.year, r.source, r.text) for r in records]


def put(folder, name, data):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return folder / name


@pytest.mark.parametrize("name", WRITERS)
def test_an_export_reads_alike_however_it_is_saved_or_named(tmp_path, monkeypatch, name):
    for way, save in SAVED.items():
        data = save(WRITERS[name](PAPERS))
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        for path in (put(tmp_path, name, data), put(tmp_path, "a.txt", data), Path("-")):
            records, errors, papers = read(path)
            assert (facts(records), errors) == ([PAPERS[0], PAPERS[2]], []), (way, path)
            assert papers.no_abstract.count == 1 and records[0].id == "10.1/a"
            assert records[0].domain == (None if path.name == "-" else path.stem)


@pytest.mark.parametrize("name", WRITERS)
def test_a_very_long_abstract_is_kept_whole(tmp_path, name):
    papers = [(*PAPERS[0][:4], " ".join(f"w{i}" for i in range(40_000))), PAPERS[2]]
    assert facts(read(put(tmp_path, name, WRITERS[name](papers)))[0]) == papers


@pytest.mark.parametrize("name", WRITERS)
def test_an_export_with_no_abstracts_says_what_to_bring(tmp_path, name):
    records, (error,), _ = read(put(tmp_path, name, WRITERS[name]([PAPERS[1]])))
    assert records == [] and "export again with abstracts" in error


quick = settings(
    derandomize=True,
    deadline=None,
    max_examples=25,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
PARTS = 'a Zinc é😀 " "" ", a,b ; | % $ & <b> @a = # ( ) [ - ]]> \' 1.'
WORDS = st.sampled_from(PARTS.split())


@pytest.mark.parametrize("name", WRITERS)
@quick
@given(st.lists(st.lists(WORDS, max_size=25).map(" ".join), min_size=1, max_size=3))
def test_any_abstract_comes_back_as_it_was_written(tmp_path, name, texts):
    papers = [("T", f"10.1/{i}", 2000, "S", f"It {text} ends") for i, text in enumerate(texts)]
    papers = [(*paper[:4], " ".join(paper[4].split())) for paper in papers]
    records, errors, _ = read(put(tmp_path, name, WRITERS[name](papers)))
    assert (facts(records), errors) == (papers, [])


DAMAGE = st.sampled_from(
    [b"", *(bytes([b]) for b in b'"{}[]<>,\t\n\0\xff\\@&'), b"ER  -\n", b"1e999"]
)


@pytest.mark.parametrize("name", WRITERS)
@quick
@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 30), DAMAGE), min_size=1, max_size=4))
def test_any_damage_gives_records_or_errors_that_name_the_file(tmp_path, name, edits):
    data = WRITERS[name](PAPERS).encode()
    for share, length, new in edits:
        at = int(share * len(data))
        data = data[:at] + new + data[at + length :]
    records, errors, _ = read(path := put(tmp_path, name, data))
    assert records or errors
    assert all(error.startswith(f"{path}:") for error in errors)
    assert len({record.id for record in records}) == len(records)


THREE = [(f"T{i}", f"10.1/{i}", 2000, "S", f"Text number{i} ends") for i in range(3)]


@pytest.mark.parametrize(
    ("name", "good", "bad", "cause"),
    [
        ("scopus.csv", "Text number1", '"Text number1', "never closed"),
        ("scopus.csv", "Text number1", "Text, number1", "5 cells and this row 6"),
        ("scopus.csv", ",S,Text number1 ends", "", "5 cells and this row 3"),
        ("zotero.csv", 'number1 ends"', "number1 ends", "never closed"),
        ("ovid.ris", "number1 ends\nER  -", "number1 ends", "no ER line"),
        ("ovid.ris", "TY  - JOUR\nT1  - T1", "T1  - T1", "no TY line"),
        ("wos.txt", "number1 ends\nER", "number1 ends", "no ER line"),
        ("scopus.bib", "Text number1", "Text { { number1", "never closed"),
        ("scopus.bib", "Text number1", "Text } number1", "expected"),
        ("scopus.bib", "number1 ends}", "number1 ends}}, a={b}", "do not pair up"),
        ("pubmed.xml", "Text number1", "Text & number1", "not valid XML"),
        ("pubmed.xml", "Text number1", "<i>" * 200, "too deeply"),
        ("openalex.json", '"title": "T1",', '"title": "T1"', "not valid JSON"),
        ("openalex.json", '"number1": [', '"number1": 1, "a": [', "map words to positions"),
    ],
)
def test_a_malformed_record_costs_only_itself(tmp_path, name, good, bad, cause):
    text = WRITERS[name](THREE)
    records, (error,), _ = read(path := put(tmp_path, name, text.replace(good, bad)))
    assert facts(records) == [THREE[0], THREE[2]] and cause in error
    line = int(error.removeprefix(f"{path}:").split(":")[0])
    after, before = (text[: text.index(word)].count("\n") + 1 for word in ("number0", "number2"))
    assert after < line < before


@pytest.mark.parametrize(
    "name", ["zotero.csv", "ovid.ris", "scopus.bib", "pubmed.xml", "openalex.json"]
)
def test_a_file_that_is_cut_short_is_reported(tmp_path, name):
    text = WRITERS[name](THREE)
    records, (_,), _ = read(put(tmp_path, name, text[: text.index("number2")]))
    assert facts(records) == THREE[:2]


@pytest.mark.parametrize(
    ("name", "data", "texts"),
    [
        ("a.csv", "abstract\nOne, two\n", ["One, two"]),
        ("a.csv", 'id, text\n1, "One, two"\n', ["One, two"]),
        ("a.csv", 'id,text\r\n1,"One\r\ntwo"\r\nid,text\r\n2,B\r\n', ["One\ntwo", "B"]),
        ("a.csv", '"id","text"\n"1","A "big" one, too"\n', ['A "big" one, too']),
        ("a.tsv", 'TI\tAB\nA\t"Open\nB\tShut"\n', ['"Open', 'Shut"']),
        ("a.ris", "TY  - JOUR\nAB  - One.\nAB  - Two.\nN2  - Same.\nER  - ", ["One. Two."]),
        ("a.nbib", "PMID- 1\nTI  - A\nAB  - One\n\nTI  - B\nAB  - Two", ["One", "Two"]),
        (
            "a.bib",
            '@string{z = "Zinc"}\n@comment{x}\n'
            "% @misc{old, abstract={No}}\n@misc(k, abstract = z #\n"
            r" { in {DNA}, 5\% {\"o}\c{c} {\textless} $x_{A}\%$ \emph{Big} {111} \}})",
            [r"Zinc in DNA, 5% öç < $x_{A}\%$ \emph{Big} {111} \}"],
        ),
        ("a.bib", "@misc{a, abstract={{One\n   two}}} @misc{b, abstract=3}", ["One two", "3"]),
        (
            "a.xml",
            "<arXiv><abstract>A&nbsp;<![CDATA[<entry>]]></abstract></arXiv>",
            ["A\xa0<entry>"],
        ),
        ("a.json", '[{"text": "One"}, {"Abstract": "Two"}]', ["One", "Two"]),
        (
            "a.json",
            '{\n"text": "One",\n"data": [{}]\n}\n{"data": [{}], "text": "B"}\n',
            ["One", "B"],
        ),
    ],
)
def test_quirks(tmp_path, name, data, texts):
    records, errors, _ = read(put(tmp_path, name, data))
    assert ([record.text for record in records], errors) == (texts, [])


@pytest.mark.parametrize(
    "text",
    [
        "We searched the\ntitle, abstract, and keywords\nof each, in turn, by hand.",
        "Abstract\nZinc melts, and flows.\nIt cools.",
        "Our model is new, and we say so at length. " * 3 + "Cite:\n@misc{a,\n title={A}}",
        "PT scans help.\nER visits fell.\nTY - a name",
        "[1] Zinc melts.\n{It flows}",
        "<p>Zinc melts.</p>",
    ],
)
def test_prose_is_not_taken_for_an_export(tmp_path, text):
    (record,), errors, _ = read(put(tmp_path, "papers/a.txt", text))
    assert (record.text, record.domain, errors) == (text, "papers", [])


def test_scopus_rows_with_more_funding_texts_than_the_header_keep_their_eids(tmp_path):
    data = "Abstract,Funding Text 1,Source,EID\nSame,a,b,Scopus,2-s2.0-1\nSame,a,Scopus,2-s2.0-2\n"
    records, errors, _ = read(put(tmp_path, "a.csv", data))
    assert ([record.id for record in records], errors) == (
        ["scopus:2-s2.0-1", "scopus:2-s2.0-2"],
        [],
    )


@pytest.mark.parametrize(
    ("name", "data", "path"),
    [
        ("a.csv", "Key,Body,Area\n7,Zinc melts,Metals", "area"),
        ("a.jsonl", '{"Key": 7, "Body": "Zinc melts", "a": [{"b": "Metals"}]}', "a.b"),
        ("a.bib", "@misc{a, key={7}, body={Zinc melts}, area={Metals}}", "area"),
        (
            "a.xml",
            "<arXiv><key>7</key><body>Zinc melts</body><area term='Metals'/></arXiv>",
            "area",
        ),
    ],
)
def test_flags_name_the_fields(tmp_path, name, data, path):
    file = put(tmp_path, name, data)
    assert "--text-field" in read(file)[1][0]
    (record,), errors, _ = read(file, text_field="Body", id_field="key", domain_field=path)
    assert (record.id, record.text, record.domain, errors) == ("7", "Zinc melts", "Metals", [])


@pytest.mark.parametrize(
    ("data", "flag", "options"),
    [
        ("text,abstract\nA,Мир", "--text-field", {"text_field": "abstract"}),
        ("id~abstract\n1~Мир", "--text-field", {"separator": "~"}),
    ],
)
def test_an_ambiguous_table_names_its_flag(tmp_path, data, flag, options):
    records, (error,), _ = read(path := put(tmp_path, "a.csv", data))
    assert records == [] and flag in error
    assert read(path, **options)[0][0].text == "Мир"


def test_a_guess_at_the_encoding_is_told_and_can_be_overruled(tmp_path):
    path, notes = put(tmp_path, "a.txt", "Мир".encode("cp1251")), []
    assert len(list(Papers([path], pytest.fail, on_note=notes.append))) == 1
    assert "Windows-1252" in notes[0] and "--encoding" in notes[0]
    assert read(path, encoding="cp1251")[0][0].text == "Мир"


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the search"])
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_workbooks(tmp_path):
    rows = [["My review"], [], [None, "Title", "DOI", "Year", "Journal", "Abstract"], []]
    rows += [[None, *paper] for paper in PAPERS]
    path = workbook(tmp_path / "a.xlsx", Kept=rows)
    for file in (path, put(tmp_path, "b.gz", gzip.compress(path.read_bytes()))):
        records, errors, _ = read(file)
        assert (facts(records), errors) == ([PAPERS[0], PAPERS[2]], [])
        assert records[0].place == f"{file}:5"
    workbook(path, Kept=rows, Dropped=[["id", "text"], [7.0, "Zinc"]])
    assert "--sheet" in read(path)[1][0]
    assert [record.id for record in read(path, sheet="dropped")[0]] == ["7"]
    with zipfile.ZipFile(tmp_path / "a.docx", "w") as archive:
        archive.writestr("word/document.xml", "")
    assert "save it as" in read(tmp_path / "a.docx")[1][0]


def test_a_workbook_whose_strings_are_shared_as_excels_are(tmp_path):
    with zipfile.ZipFile(workbook(tmp_path / "a.xlsx", Kept=[[0], [1]])) as archive:
        parts = {
            name: archive.read(name).replace(b't="n"', b't="s"') for name in archive.namelist()
        }
    parts["xl/sharedStrings.xml"] = (
        '<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'
        "<si><t>Abstract</t></si>"
        "<si><r><t>Café_x000D_\n</t></r><r><t>zinc</t></r><rPh><t>a reading</t></rPh></si></sst>"
    )
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w") as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    assert [record.text for record in read(tmp_path / "a.xlsx")[0]] == ["Café\nzinc"]


def test_one_paper_in_every_export_is_one_document(tmp_path):
    for name, write in WRITERS.items():
        put(
            tmp_path,
            name,
            write([(*PAPERS[0][:1], "10.1/A" if "c" in name else "10.1/a", *PAPERS[0][2:])]),
        )
    (record,), errors, papers = read(tmp_path)
    assert (record.id, errors, papers.duplicates.count) == ("10.1/a", [], len(WRITERS) - 1)


@pytest.mark.parametrize("name", ["scopus.csv", "scopus.bib", "csl.json", "records.jsonl", "x.txt"])
def test_papers_that_share_only_a_name_a_row_or_a_key_never_share_an_id(tmp_path, name):
    write = WRITERS.get(name, lambda papers: papers[0][4])
    paths = []
    for text in ("One", "Two"):
        (tmp_path / text).mkdir()
        paths.append(put(tmp_path / text, f"in/{name}", write([("T", "", 2000, "S", text)])))
    alone = [read(path)[0][0].id for path in paths]
    assert alone[0] != alone[1]
    assert [record.id for record in read(tmp_path)[0]] == alone


def test_equal_texts_without_ids_all_come_back(tmp_path):
    paths = [put(tmp_path, name, '{"text": "Thanks."}\n' * 2) for name in ("a.jsonl", "b.jsonl")]
    assert len({record.id for record in read(*paths)[0]}) == 4


def test_the_real_exports(shared_assets):
    folder = shared_assets.parent / "exports"
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        records = list(read_inputs([folder / name], pytest.fail))
        texts = [" ".join(record.text.split()) for record in records if record.text]
        assert (len(records), len(texts)) == (expected["records"], expected["with_abstract"]), name
        assert texts[0].startswith(expected["first_abstract_starts"]), name
        assert expected["first_abstract_ends"] in texts[0][-150:], name
        assert all(record.title for record in records), name
    records, _, papers = read(folder / "wos_plain.txt", folder / "wos_tab_utf16.txt")
    assert (len(records), papers.duplicates.count, papers.no_abstract.count) == (7, 4, 2)
