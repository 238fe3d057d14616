"""Each format's quirks, the flags, workbooks, ids and duplicates."""

import gzip
import json
import subprocess
import sys
import zipfile
from pathlib import Path
from types import SimpleNamespace

import openpyxl
import pandas
import pytest
import xlwt

from spacy_corefner.readers import read_inputs
from spacy_corefner.readers.papers import Papers


@pytest.mark.parametrize(
    ("name", "data", "texts"),
    [
        ("a.csv", "abstract\nOne, two\n", ["One, two"]),
        ("a.csv", 'id, text\n1, "One, two"\n', ["One, two"]),
        ("a.csv", 'id,text\r\n1,"One\r\ntwo"\r\nid,text\r\n2,B\r\n', ["One\ntwo", "B"]),
        ("a.tsv", 'TI\tAB\nA\t"Open\nB\tShut"\n', ['"Open', 'Shut"']),
        (
            "a.tsv",
            'TI\tAB\nA\t"Open\nB\tPlain\nC\t"Big" one\nD\t"Last',
            ['"Open', "Plain", '"Big" one', '"Last'],
        ),
        ("a.ris", "TY  - JOUR\nAB  - One.\nAB  - Two.\nN2  - Same.\nER  - ", ["One. Two."]),
        ("a.nbib", "PMID- 1\nTI  - A\nAB  - One\n\nTI  - B\nAB  - Two", ["One", "Two"]),
        (
            "a.bib",
            '@string{z = "Zinc"}\n@comment{x}\n'
            "% @misc{old, abstract={No}}\n@misc(k, abstract = z #\n"
            r" { in {DNA}, 5\% {\"o}\c{c} {\textless} $x_{A}\%$ \emph{Big} {111} \}})",
            [r"Zinc in DNA, 5% öç < $x_{A}\%$ \emph{Big} {111} \}"],
        ),
        ("a.txt", "Encoding: UTF8\n" + "% A long remark\n" * 9 + "@misc{a, abstract={A}}", ["A"]),
        ("a.bib", "@misc{a, abstract={{One\n   two}}} @misc{b, abstract=3}", ["One two", "3"]),
        (
            "a.xml",
            "<arXiv><abstract>A&nbsp;<![CDATA[<entry>]]></abstract></arXiv>",
            ["A\xa0<entry>"],
        ),
        (
            "a.json",
            '[{"text": "a\\": NaN", "year": NaN}, {"text": "B", "n": 1e999}]',
            ['a": NaN', "B"],
        ),
        ("a.json", '{"data": [{"text": "A"}]}\n{"data": []}\n{"text": "B"}', ["A", "B"]),
        ("a.json", '{\n"data": {"a": 1}, "items": ["b"],\n"text": "A"}', ["A"]),
        ("a.json", '{"text": "A"}{"text": "B"}\n', ["A", "B"]),
        ("a.json", '{"text": "A", "b": [\n{"c": 1}]}', ["A"]),
        ("a.json", '{"data": [{"citingPaper": {"abstract": "A"}}]}', ["A"]),
        ("a.json", '{\n"message": {"DOI": "10.1/a", "title": ["T"], "abstract": "A"}}', ["A"]),
        ("a.csv", "Title,Abstract,DOI\nA,Zinc melts\nB,Tin bends\n", ["Zinc melts", "Tin bends"]),
        ("a.csv", "Title,Abstract\nA,Zinc melts\nSaved on Monday,\n", ["Zinc melts"]),
        (
            "a.bib",
            "@Journal Article{a,\nabstract={A}}\n@book-chapter{a,\n% note={x, y},\nabstract={B}}\n"
            "@article{\nabstract={C\n% of it}, year=1, year=2}\n@misc\n{d, abstract={D}}",
            ["A", "B", "C % of it", "D"],
        ),
        (
            "a.xml",
            '<?xml version="1.0"?>\n<!DOCTYPE a>\n'
            "<feed><entry><summary>A</summary></entry></feed>\n" * 2,
            ["A", "A"],
        ),
        (
            "a.xml",
            "<PubmedArticle><a><OtherAbstract><AbstractText>10<sup>6</sup>, 10<sup>−3</sup>, "
            "Ca<sup>2+"
            "</sup>, 2<sup>nd</sup>, CO<sub>2</sub>, <m:msup><m:mn>2</m:mn><m:mn>8</m:mn></m:msup>"
            '</AbstractText></OtherAbstract><OtherAbstract Language="spa"><AbstractText>No'
            "</AbstractText></OtherAbstract></a></PubmedArticle>",
            ["10^6, 10^−3, Ca2+, 2nd, CO2, 2^8"],
        ),
        ("a.json", '[{"text": "One"}, {"Abstract": "Two"}]', ["One", "Two"]),
        (
            "a.json",
            '{\n"text": "One",\n"data": [{}]\n}\n{"text": "B", "data": [{}]}\n',
            ["One", "B"],
        ),
    ],
)
def test_quirks(read, put, tmp_path, name, data, texts):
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
def test_prose_is_not_taken_for_an_export(read, put, tmp_path, text):
    (record,), errors, _ = read(put(tmp_path, "papers/a.txt", text))
    assert (record.text, record.domain, errors) == (text, "papers", [])


def test_scopus_rows_with_more_funding_texts_than_the_header_keep_their_eids(read, put, tmp_path):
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
        ("a.jsonl", '{"Key": 7, "data": {"title": "Metals"}, "Body": "Zinc melts"}', "data.title"),
        ("a.bib", "@misc{a, key={7}, body={Zinc melts}, area={Metals}}", "area"),
        (
            "a.xml",
            "<arXiv><key>7</key><body>Zinc melts</body><area term='Metals'/></arXiv>",
            "area",
        ),
    ],
)
def test_flags_name_the_fields(read, put, tmp_path, name, data, path):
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
def test_an_ambiguous_table_names_its_flag(read, put, tmp_path, data, flag, options):
    records, (error,), _ = read(path := put(tmp_path, "a.csv", data))
    assert records == [] and flag in error
    assert read(path, **options)[0][0].text == "Мир"


def test_a_guess_at_the_encoding_is_told_and_can_be_overruled(read, put, tmp_path):
    path, notes = put(tmp_path, "a.txt", "Мир".encode("cp1251")), []
    assert len(list(Papers([path], pytest.fail, on_note=notes.append))) == 1
    assert "Windows-1252" in notes[0] and "--encoding" in notes[0]
    assert read(path, encoding="cp1251")[0][0].text == "Мир"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["é", "café,tea", "µm ± 5 °C – “hot”", "€€", "Sjögren\r\n"])
def test_a_short_text_is_not_mistaken_for_another_encoding(read, put, tmp_path, text, encoding):
    assert read(put(tmp_path, "a.txt", text.encode(encoding)))[0][0].text == text


@pytest.mark.parametrize(
    ("start", "unit", "encoding"),
    [
        (300_000, "café. ", "cp1252"),
        (300_001, "γ-Al₂O₃", "utf-8"),
        (1, "a😀", "utf-16"),
        (1, "本a ", "utf-8"),
        (0, "本", "utf-8"),
        (2**17 - 1, "é", "utf-8"),
    ],
)
def test_the_encoding_is_found_wherever_it_first_shows(read, put, tmp_path, start, unit, encoding):
    text = "a" * start + unit * 60_000
    assert read(put(tmp_path, "a.txt", text.encode(encoding)))[0][0].text == text


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_windows_1252_that_shows_late_in_a_pipe(read, put, tmp_path, monkeypatch, pack):
    text = "a" * 300_000 + "café"
    path = put(tmp_path, "a", pack(text.encode("cp1252")))
    with subprocess.Popen(["cat", path], stdout=subprocess.PIPE) as cat:
        monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=cat.stdout))
        (record,), errors, _ = read(Path("-"))
    assert (record.text, errors) == (text, [])


def test_a_byte_order_mark_overrules_the_flag(read, put, tmp_path):
    saved = ("utf-8-sig", "utf-16", "cp1251")
    paths = [put(tmp_path, f"{each}.txt", "Мир".encode(each)) for each in saved]
    assert [record.text for record in read(*paths, encoding="cp1251")[0]] == ["Мир"] * 3


def test_a_change_of_encoding_costs_the_records_that_it_touches(read, put, tmp_path):
    data = "Abstract,Year\nCafé,2001\nTin,2002\n".encode() + "Sjögren,2003\nTin,2004".encode(
        "cp1252"
    )
    records, (error,), _ = read(path := put(tmp_path, "a.csv", data))
    assert [record.text for record in records] == ["Café", "Tin", "Tin"]
    assert error.startswith(f"{path}:4: this is not UTF-8")


def test_a_table_above_another_with_more_columns_does_not_vanish(read, put, tmp_path):
    text = "Zinc melts." * 20
    data = f"Searched in,Abstract\nQuery,{text}\nTitle,Abstract\nA,{text}\n"
    data += "Title,DOI,Year,Abstract\nB,10.1/b,2001,Tin bends."
    records, errors, _ = read(path := put(tmp_path, "a.csv", data))
    assert [(record.title, record.text) for record in records] == [("A", text)]
    assert [error.split(": ")[0] for error in errors] == [f"{path}:5", f"{path}:6"]


def test_endnotes_journal_is_not_joined_to_its_abbreviation(read, put, tmp_path):
    data = (
        "<xml><record><periodical><full-title>Roof Notes</full-title><abbr-1>Roof N</abbr-1>"
        "</periodical><dates><pub-dates><date>May 2017</date></pub-dates></dates>"
        "<accession-num>WOS:01</accession-num><abstract>A</abstract></record></xml>"
    )
    (record,), _, _ = read(put(tmp_path, "a.xml", data))
    assert (record.source, record.year, record.id) == ("Roof Notes", 2017, "wos:01")


@pytest.mark.parametrize(
    "rows",
    [
        "Title,Abstract,DOI\nA,Zinc melts\nand it boils.,10.1/1\nB,Tin bends.,10.1/2",
        "Title,Abstract,Journal\nA,Zinc melts\nand it boils.,Ore Notes\nB,Tin bends.,Ore",
        "Title,Abstract\nA,Zinc melts\nand it boils.\nB,Tin bends.",
    ],
)
def test_both_halves_of_a_broken_row_are_reported(read, put, tmp_path, rows):
    records, errors, _ = read(path := put(tmp_path, "a.csv", rows))
    assert [record.text for record in records] == ["Tin bends."]
    assert [error.split(": ")[0] for error in errors] == [f"{path}:2", f"{path}:3"]


@pytest.mark.parametrize(
    "reply",
    [
        "<feed><entry><id>http://arxiv.org/api/errors#a</id>"
        "<summary>Slow down</summary></entry></feed>",
        '<OAI-PMH><error code="badVerb">Slow down</error></OAI-PMH>',
        '<?xml version="1.0"?><eFetchResult><ERROR>Slow down</ERROR></eFetchResult>',
        '{"message": "Slow down", "code": "429"}',
        '{"errCode": 404, "errMsg": "Slow down"}',
        '{"status": "failed", "message": [{"type": "bad", "message": "Slow down"}]}',
    ],
)
def test_a_services_error_is_no_paper(read, put, tmp_path, reply):
    records, (error,), _ = read(put(tmp_path, "reply", reply))
    assert records == [] and "answered with an error" in error and "Slow down" in error


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the search"])
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_workbooks(sample, read, facts, put, tmp_path):
    rows = [["My review"], [], [None, "Title", "DOI", "Year", "Journal", "Abstract"], []]
    rows += [[None, *paper] for paper in sample]
    path = workbook(tmp_path / "a.xlsx", Kept=rows)
    for file in (path, put(tmp_path, "b.gz", gzip.compress(path.read_bytes()))):
        records, errors, _ = read(file)
        assert (facts(records), errors) == ([sample[0], sample[2]], [])
        assert records[0].place == f"{file}:5"
    workbook(path, Kept=rows, Dropped=[["id", "text"], [7.0, "Zinc"]])
    assert "--sheet" in read(path)[1][0]
    assert [record.id for record in read(path, sheet="dropped")[0]] == ["7"]
    with zipfile.ZipFile(tmp_path / "a.docx", "w") as archive:
        archive.writestr("word/document.xml", "")
    assert "save it" in read(tmp_path / "a.docx")[1][0]


def test_web_of_sciences_xls(sample, read, facts, tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("savedrecs")
    header = ["Article Title", "DOI", "Publication Year", "Source Title", "Abstract"]
    for i, row in enumerate([header, *sample]):
        for j, value in enumerate(row):
            sheet.write(i, j, value)
    book.save(path := tmp_path / "savedrecs.xls")
    records, errors, _ = read(path)
    assert (facts(records), errors) == ([sample[0], sample[2]], [])


def test_parquet(sample, read, facts, put, tmp_path):
    frame = pandas.DataFrame(sample, columns=["Title", "DOI", "Year", "Journal", "abstract"])
    frame = frame.assign(authors=[["Doe, A.", "Roe, S."]] * 3, score=[0.5, None, 2])
    frame.to_parquet(path := tmp_path / "a[1].parquet")
    for file in (path, put(tmp_path, "b", gzip.compress(path.read_bytes()))):
        records, errors, _ = read(file)
        assert (facts(records), errors) == ([sample[0], sample[2]], [])
        assert records[0].extra == {"authors": ["Doe, A.", "Roe, S."], "score": 0.5}


def test_a_workbooks_rich_text_and_line_ends(read, tmp_path):
    with zipfile.ZipFile(workbook(tmp_path / "a.xlsx", Kept=[[0], [1]])) as archive:
        parts = {
            name: archive.read(name).replace(b't="n"', b't="s"') for name in archive.namelist()
        }
    parts["xl/sharedStrings.xml"] = (
        '<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'
        '<si><t>Abstract</t></si><si><r><t xml:space="preserve">Café_x000D_\n</t></r>'
        "<r><t>zinc</t></r><rPh><t>a reading</t></rPh></si></sst>"
    )
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w") as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    assert [record.text for record in read(tmp_path / "a.xlsx")[0]] == ["Café\nzinc"]


def test_one_paper_in_every_export_is_one_document(writers, sample, read, put, tmp_path):
    for name, write in writers.items():
        put(
            tmp_path,
            name,
            write([(*sample[0][:1], "10.1/A" if "c" in name else "10.1/a", *sample[0][2:])]),
        )
    (record,), errors, papers = read(tmp_path)
    assert (record.id, errors, papers.duplicates.count) == ("10.1/a", [], len(writers) - 1)


@pytest.mark.parametrize("name", ["scopus.csv", "scopus.bib", "csl.json", "records.jsonl", "x.txt"])
def test_papers_that_share_only_a_name_a_row_or_a_key_never_share_an_id(
    writers, read, put, tmp_path, name
):
    write = writers.get(name, lambda papers: papers[0][4])
    paths = []
    for text in ("One", "Two"):
        (tmp_path / text).mkdir()
        paths.append(put(tmp_path / text, f"in/{name}", write([("T", "", 2000, "S", text)])))
    alone = [read(path)[0][0].id for path in paths]
    assert alone[0] != alone[1]
    assert [record.id for record in read(tmp_path)[0]] == alone


def test_equal_texts_without_ids_all_come_back(read, put, tmp_path):
    paths = [put(tmp_path, name, '{"text": "Thanks."}\n' * 2) for name in ("a.jsonl", "b.jsonl")]
    assert len({record.id for record in read(*paths)[0]}) == 4


def test_the_real_exports(read, shared_assets):
    folder = shared_assets.parent / "exports"
    exports = json.loads((folder / "expected.json").read_text())
    assert len(exports) >= 11
    for name, expected in exports.items():
        records = list(read_inputs([folder / name], pytest.fail))
        texts = [" ".join(record.text.split()) for record in records if record.text]
        assert (len(records), len(texts)) == (expected["records"], expected["with_abstract"]), name
        assert texts[0].startswith(expected["first_abstract_starts"]), name
        assert expected["first_abstract_ends"] in texts[0][-150:], name
        assert all(record.title for record in records), name
    records, _, papers = read(folder / "wos_plain.txt", folder / "wos_tab_utf16.txt")
    assert (len(records), papers.duplicates.count, papers.no_abstract.count) == (7, 4, 2)
