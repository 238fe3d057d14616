"""Each service's export gives the same papers, however it was saved."""

import gzip
import io
import json
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

SAVED = {
    "plain": str.encode,
    "mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16, big end first": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "utf-16, no mark": lambda text: text.encode("utf-16-le"),
    "utf-16, no mark, big end first": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "empty rows": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "gzip": lambda text: gzip.compress(text[:50].encode()) + gzip.compress(text[50:].encode()),
}


def test_an_export_reads_alike_however_it_is_saved_or_named(
    writers, sample, read, facts, put, tmp_path, monkeypatch, name
):
    for way, save in SAVED.items():
        data = save(writers[name](sample))
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        for path in (put(tmp_path, name, data), put(tmp_path, "a.txt", data), Path("-")):
            records, errors, papers = read(path)
            assert (facts(records), errors) == ([sample[0], sample[2]], []), (way, path)
            assert papers.no_abstract.count == 1 and records[0].doi == "10.1/a"
            # The first release read these two without their DOIs, and their ids stay.
            assert records[0].id.startswith("text:" if name in ("ebsco.ris", "s2.json") else "10.1")
            assert records[0].domain == (None if path.name == "-" else path.stem)


def test_a_very_long_abstract_is_kept_whole(writers, sample, read, facts, put, tmp_path, name):
    papers = [(*sample[0][:4], " ".join(f"w{i}" for i in range(40_000))), sample[2]]
    assert facts(read(put(tmp_path, name, writers[name](papers)))[0]) == papers


def test_an_export_with_no_abstracts_says_what_to_bring(writers, sample, read, put, tmp_path, name):
    records, (error,), _ = read(put(tmp_path, name, writers[name]([sample[1]])))
    assert records == [] and "export again with abstracts" in error


quick = settings(
    derandomize=True,
    deadline=None,
    max_examples=25,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
PARTS = 'a Zinc é😀 " "" ", a,b ; | % $ & <b> @a = # ( ) [ - ]]> \' 1.'
WORDS = st.sampled_from(PARTS.split())


@quick
@given(st.lists(st.lists(WORDS, max_size=25).map(" ".join), min_size=1, max_size=3))
def test_any_abstract_comes_back_as_it_was_written(
    writers, read, facts, put, tmp_path, name, texts
):
    papers = [("T", f"10.1/{i}", 2000, "S", f"It {text} ends") for i, text in enumerate(texts)]
    papers = [(*paper[:4], " ".join(paper[4].split())) for paper in papers]
    records, errors, _ = read(put(tmp_path, name, writers[name](papers)))
    assert (facts(records), errors) == (papers, [])


THREE = [(f"T{i}", f"10.1/{i}", 2000, "S", f"Text number{i} ends") for i in range(3)]


@pytest.mark.parametrize(
    ("name", "good", "bad", "cause"),
    [
        ("scopus.csv", "Text number1", '"Text number1', "never closed"),
        ("scopus.csv", "Text number1", "Text, number1", "5 cells and this row 6"),
        ("scopus.csv", ",S,Text number1 ends", "", "5 cells and this row 3"),
        ("zotero.csv", 'number1 ends"', "number1 ends", "never closed"),
        ("zotero.csv", "Text number1", 'Text "number1"', "not doubled"),
        ("ovid.ris", "number1 ends\nER  -", "number1 ends", "no ER line"),
        ("ovid.ris", "TY  - JOUR\nT1  - T1", "T1  - T1", "no TY line"),
        ("wos.txt", "number1 ends\nER", "number1 ends", "no ER line"),
        ("scopus.bib", "Text number1", "Text { { number1", "do not pair up"),
        ("scopus.bib", "Text number1", "Text } number1", "do not pair up"),
        ("scopus.bib", "number1 ends}", "number1 ends}}, a={b}", "do not pair up"),
        ("pubmed.xml", "Text number1", "<i>" * 200 + "</i>" * 200, "too deeply"),
        ("records.jsonl", '"title": "T1",', '"title": "T1"', "not valid JSON"),
        ("openalex.json", '"number1": [', '"number1": 1, "a": [', "map words to positions"),
    ],
)
def test_a_malformed_record_costs_only_itself(
    writers, read, facts, put, tmp_path, name, good, bad, cause
):
    text = writers[name](THREE)
    records, (error,), _ = read(path := put(tmp_path, name, text.replace(good, bad)))
    assert facts(records) == [THREE[0], THREE[2]] and cause in error
    line = int(error.removeprefix(f"{path}:").split(":")[0])
    after, before = (text[: text.index(word)].count("\n") + 1 for word in ("number0", "number2"))
    assert after < line < before


@pytest.mark.parametrize(
    ("name", "good", "bad", "opening"),
    [
        ("pubmed.xml", "Text number1", "Text & number1", "<PubmedArticle>"),
        ("endnote.xml", "Text number1", "Text &#xB; number1", "<record>"),
        ("arxiv.xml", "number1 ends\n</summary></entry>", "number1 ends\n</summary>", "<entry>"),
    ],
)
def test_a_fault_in_xml_names_the_first_record_that_was_not_read(
    writers, read, facts, put, tmp_path, name, good, bad, opening
):
    text = writers[name](THREE)
    records, (error,), _ = read(path := put(tmp_path, name, text.replace(good, bad)))
    line = text[: text.rindex(opening, 0, text.index("number1"))].count("\n") + 1
    assert facts(records) == THREE[:1] and error.startswith(f"{path}:{line}: ")
    assert "not valid XML" in error and "no record from here on" in error
    assert "and 2 records are left" in error


@pytest.mark.parametrize("indent", [None, 1])
def test_a_fault_in_a_json_list_says_how_much_was_not_read(read, put, tmp_path, indent):
    text = json.dumps([{"n": i, "abstract": "Zinc"} for i in range(9)], indent=indent)
    records, (error,), _ = read(put(tmp_path, "a.json", text.replace('"n": 2', '"n": ?')))
    assert len(records) == 2 and "7 texts follow" in error


@pytest.mark.parametrize(
    "name", ["zotero.csv", "ovid.ris", "scopus.bib", "pubmed.xml", "openalex.json"]
)
def test_a_file_that_is_cut_short_is_reported(writers, read, facts, put, tmp_path, name):
    text = writers[name](THREE)
    records, (_,), _ = read(put(tmp_path, name, text[: text.index("number2")]))
    assert facts(records) == THREE[:2]
