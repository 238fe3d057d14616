import gzip
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_corefner.errors import CorefnerError
from spacy_corefner.files.output import whole_file
from spacy_corefner.readers import read_inputs
from spacy_corefner.readers.papers import Papers
from spacy_corefner.records import jsonl

FULL = {
    "id": "d1",
    "title": "Zinc",
    "domain": "Chemistry",
    "text": "Zinc 😀 melts. It flows.",
    "ents": [{"start": 0, "end": 4, "label": "Material", "score": 0.5}],
    "clusters": [[[0, 4], [14, 16]]],
    "concepts": [{"name": "zinc", "label": "Material", "mentions": [[0, 4]]}],
    "authors": [{"name": "É"}, None],
}


def read(*paths):
    errors = []
    return list(read_inputs(paths, errors.append)), [str(error) for error in errors]


def write(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["a.jsonl", "A.JSON", "a.jsonl.gz", "records"])
def test_a_record_comes_back_unchanged(tmp_path, name, encoding):
    data = f"\r\n{json.dumps(FULL, ensure_ascii=False)}\r\n".encode(encoding)
    path = write(tmp_path / name, gzip.compress(data) if name.endswith(".gz") else data)
    (record,), errors = read(path)
    assert (jsonl.to_json(record), record.place, errors) == (FULL, f"{path}:2", [])


def test_abstracts_and_ids(tmp_path):
    lines = '{"abstract": "a\u2028b", "id": 0}\n{"text": "", "abstract": "c", "title": NaN}'
    records, _ = read(write(tmp_path / "a.jsonl", lines))
    assert [jsonl.to_json(record) for record in records] == [
        {"id": "0", "text": "a\u2028b"},
        {"id": "text:6e340b9cffb37a98", "text": "", "abstract": "c"},
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "a', "not valid JSON"),
        ('"text"', "must be a JSON object"),
        ('{"body": "a"}', 'no "text" or "abstract"'),
        ('{"text": 3}', '"text" must be a string, not 3'),
        ('{"text": "a", "id": true}', '"id" must be a string'),
        ('{"text": "a\\ud83d"}', "lone surrogate"),
        ('{"text": ', "not valid JSON"),
        ("[1, 2]", "must be a JSON object"),
        pytest.param(f'{{"text": "a", "b": {"[" * 100}{"]" * 100}}}', "too deeply", id="101"),
        pytest.param('{"a":' * 100_000, "nested too deeply", id="deep"),
        ('{"text": "a", "ents": [[0, 1, "X"]]}', "ents[0] must be an object"),
        ('{"text": "a", "ents": [{"start": 0, "end": 1}]}', "ents[0].label must be"),
        ('{"text": "a", "ents": [{"start": 0, "end": 1, "label": ""}]}', "label is empty"),
        ('{"text": "a", "ents": [{"start": 0, "end": 2, "label": "X"}]}', "not a span"),
        ('{"text": "a", "ents": [{"start": 0, "end": 1, "label": "X", "score": "1"}]}', "number"),
        (json.dumps({"text": "a", "ents": [{"start": 0, "end": 1, "label": "X"}] * 2}), "overlap"),
        ('{"text": "a", "clusters": [[0, 1]]}', "clusters[0][0] must be two whole numbers"),
        ('{"text": "a", "clusters": [[[1, 1]]]}', "not a span"),
        ('{"text": "a", "concepts": [{"name": "a"}]}', "concepts[0].label"),
    ],
)
def test_a_malformed_record_is_reported_and_the_rest_is_read(tmp_path, line, cause):
    line = line if isinstance(line, bytes) else line.encode()
    path = write(tmp_path / "a.jsonl", b'{"text": "one"}\n' + line + b'\n{"text": "two"}')
    records, (error,) = read(path)
    assert [record.text for record in records] == ["one", "two"]
    assert error.startswith(f"{path}:2: ") and cause in error


keys = st.sampled_from([*FULL, "abstract", "mentions", "start", "end", "label", "score", "name"])
values = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 4) | st.sampled_from(["", "abc"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=6,
)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.dictionaries(keys, values, max_size=2))
def test_any_object_is_refused_or_survives_a_round_trip(fields):
    try:
        record = jsonl.from_json({"text": "abc"} | fields)
    except CorefnerError as error:
        assert "\n" not in str(error)
    else:
        assert jsonl.from_json(jsonl.to_json(record)) == record


def test_whole_numbers_may_have_a_point():
    record = jsonl.from_json({"id": 7.0, "text": "Zinc", "clusters": [[[0.0, 4.0]]]})
    assert json.dumps([record.id, record.clusters]) == '["7", [[[0, 4]]]]'


def test_a_brat_pair_named_file_by_file_is_one_document(tmp_path):
    files = write(tmp_path / "a.ann", "T1\tX 0 4\tZinc"), write(tmp_path / "a.txt", "Zinc")
    (record,), errors = read(*files)
    assert (len(record.ents), errors) == (1, [])


def test_a_text_is_kept_exactly(tmp_path):
    text = " One  line\r\nand\ranother\f\n"
    (record,), _ = read(write(tmp_path / "a.txt", "\ufeff" + text))
    assert (record.id, record.text, record.ents) == (f"{tmp_path.name}/a.txt", text, None)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.conllu", b"# one\n1\tcaf\xe9", "a.conllu:2: this is not UTF-8"),
        ("a.txt", b"One\nZinc \x81 melts", "a.txt:2: this is not UTF-8"),
        ("a.parquet", b"PAR1\x15 and no more", "Parquet file is damaged"),
        ("a.txt", b"\x89PNG\0\0", "binary"),
        ("a.txt", b"a" * 9000 + b"\0" * 99, "binary"),
        ("a.txt", "ab".encode("utf-16")[:-1], "a.txt:1: this is not UTF-16"),
        ("a.txt", b"{\\rtf1 Zinc}", "rich text"),
        ("a.pdf", b"%PDF-1.4", "this PDF is damaged"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1", "locked or damaged workbook"),
        ("a.xlsx", b"PK\3\4 and no more", "damaged workbook"),
        ("a.xml", b"<?xml version='1.0'?><a/>", "export as RIS"),
        ("a.xyz", b"a,b\n", "cannot read this kind of file"),
        ("a.jsonl.gz", gzip.compress(b'{"text": "a"}')[:15], "gzip file is damaged"),
        ("a.jsonl", b"\n", "holds no documents"),
        ("a.spacy", b"nothing", "not a spaCy DocBin"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_gets_one_error(tmp_path, name, data, cause):
    records, (error,) = read(write(tmp_path / name, data), write(tmp_path / "good.txt", "Zinc"))
    assert [record.text for record in records] == ["Zinc"]
    assert error.startswith(str(tmp_path / name)) and cause in error


def test_a_folder_is_read_in_order_and_nothing_is_dropped_silently(tmp_path):
    folder = tmp_path / "papers"
    for name in ("b.txt", "a/z.md", "a/y.TXT", ".hidden.txt", ".git/x.txt", "table.xyz"):
        write(folder / name, name)
    (folder / "a" / "loop").symlink_to(folder)
    (folder / "broken.txt").symlink_to(tmp_path / "nothing")
    (tmp_path / "empty").mkdir()
    records, errors = read(folder, folder / "b.txt", tmp_path / "empty", tmp_path / "missing")
    assert [record.id for record in records] == ["a/y.TXT", "a/z.md", "papers/b.txt"]
    named = [error.split(": ")[0].split("/")[-1] for error in errors]
    assert named == ["broken.txt", "table.xyz", "empty", "missing"]


def test_a_name_that_is_too_long_is_reported():
    errors = []
    assert list(Papers([Path("a" * 400)], errors.append)) == [] and len(errors) == 1


def test_files_with_one_name_get_different_ids(tmp_path):
    records, _ = read(write(tmp_path / "a/c/x.txt", "1"), write(tmp_path / "b/c/x.txt", "2"))
    assert len({record.id for record in records}) == 2


def test_an_output_is_whole_or_untouched(tmp_path):
    path = write(tmp_path / "out.jsonl", "old")
    with pytest.raises(KeyboardInterrupt), whole_file(path) as temporary:
        temporary.write_text("half")
        raise KeyboardInterrupt
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])
    with whole_file(path) as temporary:
        temporary.write_text("new")
    assert (path.read_text(), list(tmp_path.iterdir())) == ("new", [path])
    with pytest.raises(CorefnerError, match="cannot write here"), whole_file(path / "below"):
        pass
