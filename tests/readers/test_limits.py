"""Files that are too large, too deep or expand without end are refused in bounded memory."""

import gzip
import json
import tracemalloc
import zipfile
import zlib

import pytest

from spacy_corefner.files.limits import LONGEST_RECORD
from spacy_corefner.readers import read_inputs
from spacy_corefner.readers.papers import Papers
from spacy_corefner.records import docbin


def read(path):
    errors = []
    return [r.text for r in read_inputs([path], errors.append)], [str(e) for e in errors]


def peak(function):
    tracemalloc.start()
    try:
        return function(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("unit", [b"a", b"\n", b'{"text": "a"}\n'])
def test_a_gzip_that_expands_without_end(tmp_path, unit):
    (path := tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(unit * (10**7 // len(unit))) * 500)
    (texts, (error,)), memory = peak(lambda: read(path))
    assert texts == [] and "expands more than" in error and memory < 30e6


def test_a_docbin_or_a_workbook_that_expands_without_end(tmp_path):
    (tmp_path / "a.spacy").write_bytes(zlib.compress(bytes(10**7)))
    with pytest.raises(ValueError, match="expands more than"):
        next(docbin.read(tmp_path / "a.spacy"))
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(10**7))
    assert "expands more than" in read(tmp_path / "a.xlsx")[1][0]


def test_xml_entities_are_never_expanded(tmp_path):
    (path := tmp_path / "a.xml").write_text(
        '<!DOCTYPE a [<!ENTITY a "ha"><!ENTITY b "&a;&a;">]><arXiv><abstract>&b;</abstract></arXiv>'
    )
    texts, (error,) = read(path)
    assert texts == [] and error.startswith(f"{path}: this XML declares entities")


def test_bibtex_macros_that_double_each_other(tmp_path):
    macros = ["@string{a={ha}}", *["@string{a = a # a}"] * 60, "@misc{k, abstract={Zinc}}"]
    (path := tmp_path / "a.bib").write_text("\n".join(macros))
    (texts, errors), memory = peak(lambda: read(path))
    assert texts == ["Zinc"] and "the limit" in errors[0] and memory < 100e6


# A record, with {} for its text, between what opens and closes the file.
SHAPES = {
    "a.jsonl": ("", '{{"text": "{}"}}\n', ""),
    "a.json": ('{"results": [', '{{"text": "{}"}},\n', '{"data": []}]}'),
    "a.csv": ("id,text\n", ',"{}"\n', ""),
    "a.ris": ("", "TY  - JOUR\nAB  - {}\nER  - \n", ""),
    "a.bib": ("", "@misc{{k,\nabstract={{{}}}}}\n", ""),
    "a.xml": ("<feed>", "<entry><summary>{}</summary></entry>\n", "</feed>"),
}


def write(folder, name, texts):
    top, record, end = SHAPES[name]
    (folder / name).write_text(top + "".join(map(record.format, texts)) + end)
    return folder / name


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.ris", "a.bib", "a.xml"])
def test_a_record_over_the_limit_costs_only_itself(tmp_path, name):
    line = "a" * 999_999 + (" " if "json" in name else "\n")
    path = write(tmp_path, name, ["One", line * (LONGEST_RECORD // len(line) + 7), "Two"])
    texts, (error,) = read(path)
    assert texts == ["One", "Two"] and "20,000,000 characters" in error


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_a_line_over_the_limit(tmp_path, name):
    (path := tmp_path / name).write_text("id,text\n" * (name == "a.csv") + "a" * LONGEST_RECORD * 2)
    texts, (error,) = read(path)
    assert texts == [] and "20,000,000 characters" in error


def test_nesting_up_to_the_limit_is_read(tmp_path):
    (path := tmp_path / "a.jsonl").write_text(f'{{"text": "a", "b": {"[" * 99}{"]" * 99}}}')
    assert read(path) == (["a"], [])


def test_each_row_whose_quotes_never_pair_up_is_reported(tmp_path):
    (path := tmp_path / "a.csv").write_text("id,text\n" + 'x","y\n' * 3000 + "1,Zinc")
    texts, errors = read(path)
    assert texts == ["Zinc"] and len(errors) == 3000 and "3001: a quote" in errors[-1]


@pytest.mark.parametrize("name", SHAPES)
def test_files_stream(tmp_path, name):
    def memory(count):
        path = write(tmp_path, name, (f"{i} {'word ' * 400}" for i in range(count)))
        found, memory = peak(lambda: sum(1 for _ in Papers([path], pytest.fail)))
        assert found == count
        return memory

    assert memory(1000) < 1.5 * memory(250)


def test_a_json_list_on_one_line_may_be_longer_than_a_record(tmp_path):
    records = [{"text": "a" * 1_000_000}] * (LONGEST_RECORD // 1_000_000 + 1)
    (path := tmp_path / "a.json").write_text(json.dumps({"meta": {}, "results": records}))
    assert sum(1 for _ in read_inputs([path], pytest.fail)) == len(records)
