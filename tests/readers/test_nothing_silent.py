"""After any one mutation, the records read and those reported are the records written."""

import gzip
import random
import re

import openpyxl
import pandas
import pytest
import xlwt

from spacy_corefner.files.source import Options, open_source
from spacy_corefner.readers.formats import tell_format
from spacy_corefner.readers.inputs import read_file

PAPERS = [(f"T{i}", f"10.1/{i}", 2000, "S", f"Text number{i} ends") for i in range(4)]
MARKS = [bytes([mark]) for mark in b'"{}[]<>,;\t\n\0\xff\\@&%#'] + [b"ER  -\n", b"1e999"]


def mutated(data, chance):
    """One change, to a few bytes or to a line, between the first record and the last."""
    start, end = data.index(b"\n", data.index(b"number0")), data.index(b"number2")
    at = chance.randrange(start + 1, end)
    first, last = data.rindex(b"\n", 0, at) + 1, data.index(b"\n", at) + 1
    changes = [
        data[:at] + chance.choice(MARKS) + data[at:],
        data[:at] + chance.choice(MARKS) + data[at + 1 :],
        data[:at] + data[at + chance.randint(1, 3) :],
    ]
    if not re.search(rb"T\d|number\d", data[first:last]):  # or the record would be gone, or two
        changes += [data[:first] + data[last:], data[:last] + data[first:]]
    return chance.choice(changes)


def account(path):
    errors = []
    records = list(read_file(path, Options(), errors.append))
    assert all(str(error).startswith(f"{path}:") for error in errors)
    return records, [str(error) for error in errors]


def test_one_mutation_loses_no_record_in_silence(writers, put, tmp_path, name):
    chance, data = random.Random(name), writers[name](PAPERS).encode()
    for _ in range(60):
        records, errors = account(path := put(tmp_path, name, new := mutated(data, chance)))
        places = [int(error.removeprefix(f"{path}:").split(":")[0]) for error in errors]
        written = [line.count(b"number") for line in new.split(b"\n")]
        # A message stands for the records on its line, or for all the rest if it says so.
        reported = sum(max(1, sum(written[place - 1 : place])) for place in places)
        if errors and "no record from here on" in errors[-1]:
            reported += sum(written[places[-1] :])
        else:
            assert records[-1].text == PAPERS[-1][4], new
        assert len(records) + reported >= len(PAPERS), new
        # A record that is cut in two may count twice.
        assert sum(bool(record.text) for record in records) <= len(PAPERS) + 1, new
        assert len(errors) <= 3, new


def test_a_byte_that_does_not_decode_costs_only_its_record(writers, put, tmp_path, name):
    text = writers[name](PAPERS).replace("ends", "énds")
    data = text.encode().replace(b"number1", b"number1\xff")
    records, (error,) = account(put(tmp_path, name, data))
    assert [record.title for record in records] == ["T0", "T2", "T3"] and "not UTF-8" in error


def test_a_second_encoding_is_reported_where_no_record_shows_it(writers, put, tmp_path):
    text = writers["ovid.ris"](PAPERS).replace("ends", "énds")
    records, (error,) = account(put(tmp_path, "a.ris", text.encode() + b"\xff\xfeT\0Y\0"))
    assert len(records) == 4 and f":{text.count(chr(10)) + 1}: this is not UTF-8" in error


OF_LINES = ["ovid.ris", "wos.txt", "pubmed.nbib", "endnote.enw", "scopus.bib"]


@pytest.mark.parametrize("first", OF_LINES)
def test_records_in_a_second_format_are_reported(writers, put, tmp_path, first):
    own = writers[first](PAPERS[:2])
    for second in {*OF_LINES, "records.jsonl", "scopus.csv", "pubmed.xml"} - {first}:
        other = '<?xml version="1.0"?>' * second.endswith("xml") + writers[second](PAPERS)
        text = "\n".join([own, other, writers[first](PAPERS[2:])])
        path, errors = put(tmp_path, first, text), []
        format = tell_format_of(put(tmp_path, f"own-{first}", own))
        records = list(read_file(path, Options(format), errors.append))
        assert [record.text for record in records] == [paper[4] for paper in PAPERS], second
        assert len(errors) == (1 if second.endswith(("csv", "xml")) else len(PAPERS)), second
        assert all("another format" in str(error) for error in errors), second


def tell_format_of(path):
    with open_source(path) as source:
        return tell_format(source)


@pytest.mark.parametrize("file", ["pubmed.nbib", "endnote.enw", "a.tsv"])
def test_a_cut_is_pointed_out_where_the_format_has_no_end_mark(writers, put, tmp_path, file):
    rows = "".join(f"{paper[0]}\t{paper[4]}\t2000\n" for paper in PAPERS)
    text = f"{writers[file](PAPERS)}\n" if file in writers else f"TI\tAB\tPY\n{rows}"
    for end, count in ((len(text), 0), (text.index("number3") + 3, 1)):
        notes = []
        path = put(tmp_path, file, text[:end])
        assert len(list(read_file(path, Options(), pytest.fail, notes.append))) == len(PAPERS)
        assert ["cut short" in note for note in notes] == [True] * count


def write_workbook(path, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)


def write_xls(path, rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("a")
    for i, row in enumerate(rows):
        for j, value in enumerate(row):
            sheet.write(i, j, value)
    book.save(path)


def write_parquet(path, rows):
    pandas.DataFrame(rows[1:], columns=rows[0]).astype("string").to_parquet(path)


def write_gzip(path, rows):
    path.write_bytes(gzip.compress(pandas.DataFrame(rows).to_csv(index=False).encode()))


PACKED = {
    "a.xlsx": write_workbook,
    "a.xls": write_xls,
    "a.parquet": write_parquet,
    "a.csv.gz": write_gzip,
}
HEADER = ("Title", "DOI", "Year", "Source", "Abstract")


@pytest.mark.parametrize("file", PACKED)
def test_a_changed_cell_loses_no_row(tmp_path, file):
    chance = random.Random(file)
    for _ in range(15):
        rows = [HEADER, *map(list, PAPERS)]
        value = chance.choice([None, "", "NA", 0, 1.5, True, "Title", "a\nb", '"'])
        rows[chance.randint(1, len(PAPERS))][chance.randrange(5)] = value
        PACKED[file](tmp_path / file, rows)
        records, errors = account(tmp_path / file)
        assert (len(records), errors) == (len(PAPERS), []), rows


@pytest.mark.parametrize("file", PACKED)
def test_a_packed_file_that_is_cut_is_read_whole_or_reported(put, tmp_path, file):
    PACKED[file](tmp_path / file, [HEADER, *PAPERS])
    chance, data = random.Random(file), (tmp_path / file).read_bytes()
    for _ in range(10):
        records, errors = account(put(tmp_path, file, data[: chance.randrange(9, len(data))]))
        assert (len(records), len(errors)) in [(len(PAPERS), 0), (0, 1)]
