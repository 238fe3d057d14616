"""CRAFT, GAP, WinoBias, Re-DocRED and the corpora of names."""

import json

import pytest

from spacy_corefner import CorefnerError
from spacy_corefner.corpora import craft
from spacy_corefner.corpora.splits import CORPORA
from spacy_corefner.records.record import PARTIAL


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf8")


def clusters(record):
    return [[record.text[start:end] for start, end in cluster] for cluster in record.clusters]


def named(record, entities):
    return [(record.text[e.start : e.end], e.label) for e in entities]


def test_craft_follows_its_chains_and_not_its_appositions(tmp_path):
    text = "Mice\nBrn3c, a gene, is lost in red and pale mice. They are deaf." + " So on." * 60
    spans = {"a": [(0, 4)], "b": [(5, 10)], "c": [(12, 18)], "d": [(44, 48), (31, 34)]}
    spans["e"] = [(50, 54)]
    xml = '<p><document><annotation id="x"><class id="IDENTITY chain"/></annotation>'
    for name, parts in spans.items():
        edges = "".join(f'<span start="{start}" end="{end}"/>' for start, end in parts)
        xml += f'<annotation id="{name}"><class id="Noun Phrase"/>{edges}</annotation>'
    xml += "<g>" + "".join(f'<vertex id="v{name}" annotation="{name}"/>' for name in "xabcde")
    links = [("x", name, "Coreferring strings") for name in "ade"] + [("b", "c", "APPOS Head")]
    xml += "".join(f'<triple subject="v{s}" object="v{o}" property="{p}"/>' for s, o, p in links)
    write(tmp_path, {"1.txt": text, "1.xml": f"{xml}</g></document></p>", "2.xml": xml})
    paper = craft.read_document(tmp_path / "1.txt", tmp_path / "1.xml")
    assert clusters(paper) == [["Mice", "red and pale mice", "They"]]
    (paragraph,) = craft.paragraphs(paper)
    assert clusters(paragraph) == [["red and pale mice", "They"]]
    assert named(paragraph, paragraph.mentions) == named(paper, paper.mentions)[1:]
    with pytest.raises(CorefnerError, match=r"2\.xml:1: not valid XML"):
        craft.read_document(tmp_path / "1.txt", tmp_path / "2.xml")


def test_gap_marks_both_names_and_joins_the_right_one(tmp_path):
    header = "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\n"
    row = 't\t"Ada" met Eve. She left.\tShe\t15\tAda\t1\tFALSE\tEve\t10\t{}\n'
    rows = header + row.format("TRUE") + row.format("FALSE")
    write(tmp_path / "gap", {"gap-development.tsv": rows, "gap-test.tsv": rows})
    right, neither = CORPORA["gap"](tmp_path, False)["test"]
    assert (clusters(right), clusters(neither)) == ([["Eve", "She"]], [])
    assert named(right, right.mentions) == [("Ada", "A"), ("Eve", "B"), ("She", "Pronoun")]
    assert right.extra == {PARTIAL: True}
    write(tmp_path / "gap", {"gap-test.tsv": f"{rows}t\tcut short\n"})
    with pytest.raises(CorefnerError, match=r"gap-test\.tsv:4"):
        CORPORA["gap"](tmp_path, False)


def test_redocred_counts_words_within_sentences(tmp_path):
    things = [
        [
            {"sent_id": 0, "pos": [0, 2], "type": "PER"},
            {"sent_id": 1, "pos": [0, 2], "type": "PER"},
        ],
        [{"sent_id": 0, "pos": [3, 4], "type": "LOC"}],
    ]
    sentences = [["Ada", "Lee", "left", "Oslo", "."], ["\xa0", "Lee", "wept", "."]]
    data = json.dumps([{"title": "Ada Lee", "sents": sentences, "vertexSet": things}])
    write(tmp_path / "redocred/data", {"dev_revised.json": data, "test_revised.json": data})
    (record,) = CORPORA["redocred"](tmp_path, False)["dev"]
    assert record.text == "Ada Lee left Oslo. Lee wept."
    assert named(record, record.ents) == [("Ada Lee", "PER"), ("Oslo", "LOC"), ("Lee", "PER")]
    assert clusters(record) == [["Ada Lee", "Lee"], ["Oslo"]]


def test_uner_has_its_tags_in_the_third_column(tmp_path):
    text = "# newdoc id = a\n1\tto\tO\t-\t-\n2\toslo\tB-LOC\t-\tx\n\n1\tAda\tB-PER\t-\tx\n"
    write(tmp_path / "uner", {f"en_ewt-ud-{s}.iob2": f"{text}\n{text}" for s in ("dev", "test")})
    records = CORPORA["uner"](tmp_path, False)["test"]
    assert [named(r, r.ents) for r in records] == [[("oslo", "LOC"), ("Ada", "PER")]] * 2


@pytest.mark.parametrize(
    ("corpus", "documents"),
    [
        ("craft", [60, 7, 30, 1574]),
        ("gap", [1600, 400, 2000]),
        ("winobias", [1584, 1584]),
        ("redocred", [500, 500]),
        ("uner", [318, 316]),
        ("wnut17", [3394, 1009, 1287]),
        ("btc", [6338, 1000, 2001]),
    ],
)
def test_the_real_ones(shared_assets, corpus, documents):
    splits = CORPORA[corpus](shared_assets, True)
    assert [len(records) for records in splits.values()] == documents
    if corpus == "winobias":
        two = [len(record.mentions) == 2 for record in splits["test"]]
        assert sum(two) > 0.95 * len(two)
