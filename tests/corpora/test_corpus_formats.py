import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_corefner.corpora import scierc
from spacy_corefner.corpora.spacing import natural_text
from spacy_corefner.errors import CorefnerError
from spacy_corefner.readers import read_inputs


def conllu(*rows):
    """Each row is a comment, a blank, or "ID FORM MISC"."""
    cells = (row.split(" ") if row[:1].isdigit() else None for row in rows)
    return "".join(
        ("\t".join([*cell[:2], *"_______", cell[2]]) if cell else row) + "\n"
        for row, cell in zip(rows, cells, strict=True)
    )


def ontonotes(part, *rows):
    lines = (
        row and "bc/talk/00/t_1  {}  {}  {}  NN  *  -  -  -  Ana  {}  *  {}".format(part, i, *cells)
        for i, row in enumerate(rows)
        for cells in [row.split()]
    )
    return (
        f"#begin document (bc/talk/00/t_1); part 00{part}\n"
        + "\n".join(lines)
        + "\n#end document\n"
    )


CONLLU = conllu(
    "# newdoc id = one",
    "# global.Entity = eid-etype",
    "# newpar",
    "1-2 Ana's _",
    "1 Ana Entity=(e2-object(e1-person)",
    "2 's _",
    "3 kiln Entity=e2)|SpaceAfter=No",
    "4 . _",
    "",
    "# newpar",
    "1 She Entity=(e1-person)",
    "1.1 _ Entity=(e1-person)",
    "2 oven Entity=(e2[1/2]-object)",
    "3 fired _",
    "4-5 du SpaceAfter=No",
    "4 de _",
    "5 le Entity=(e2[2/2]-object)",
    "6 ! _",
    "",
    "# newdoc id = two",
    "1 Rain _",
)
ONTONOTES = ontonotes(
    0,
    "Ana (PERSON* (1",
    "Ruiz *) 1)",
    "-LRB- * -",
    "her * (2|(1)",
    "well * -",
    "- * -",
    "known * -",
    "firm * 2)",
    "-RRB- * -",
    "won * -",
    "/. * -",
    "",
    "It * (2)",
    "did * -",
    "n't * -",
    "/? * -",
) + ontonotes(1, "Oslo (GPE) -")
SCIERC = json.dumps(
    {
        "doc_key": "A1",
        "sentences": [["A", "tree", "parser", "-LRB-", "TP", "-RRB-", "."], ["It", "runs", "."]],
        "ner": [[[1, 2, "Method"], [1, 1, "Term"]], [[7, 7, "Generic"]]],
        "clusters": [[[1, 2], [7, 7]]],
    }
)
TEXT = "Zinc oxide melts.\nIt flows and it cools."
ANN = """\
T1\tMaterial 0 10\tZinc oxide
T2\tMaterial 0 4\tZinc
T3\tCluster4 18 20\tIt
T4\tCluster4 5 10;0 4\toxide Zinc
T5\tPronoun 31 33\tit
R1\tCoreference Arg1:T5 Arg2:T1
R2\tPart-of Arg1:T2 Arg2:T1
#1\tAnnotatorNotes T1\ta note
"""


def read(folder, files):
    for name, text in files.items():
        (folder / name).write_bytes(text.encode())
    errors = []
    return list(read_inputs([folder], errors.append)), [str(error) for error in errors]


def clusters(record):
    return [[record.text[start:end] for start, end in group] for group in record.clusters]


def labelled(record, entities):
    return [(record.text[entity.start : entity.end], entity.label) for entity in entities]


def words(*texts):
    return set(re.findall("[A-Za-z']+", " ".join(texts)))


SAMPLES = {
    "a.conllu": CONLLU,
    "a.conll": ONTONOTES,
    "a.json": SCIERC,
    "a.ann": ANN,
    "a.iob": "-DOCSTART- O\n\nAna B-PER\nRuiz I-PER\nwon O\n. O\n\nOslo S-LOC\n",
}
DOCUMENTS = {"a.conllu": 2, "a.conll": 2, "a.json": 1, "a.ann": 1, "a.iob": 1}
DAMAGE = st.sampled_from(["", "0", "9", "-1", "1e9", "null", *'()[]|-*#;"\t\n \0\xa0'])


def read_damaged(folder, name, text, beside):
    """Unless there is an error, each word must be read whose row or item the damage has spared."""
    clean, errors = read(folder, {name: SAMPLES[name], **beside})
    clean = [record.text for record in clean if name in record.place]
    assert (len(clean), errors) == (DOCUMENTS[name], [])
    records, errors = read(folder, {name: text, **beside})
    if not errors:
        spared = set(re.split("\n|, ", SAMPLES[name])) & set(re.split("\n|, ", text))
        kept = [record.text for record in records if name in record.place]
        assert kept and words(*spared) & words(*clean) <= words(*kept)
    return records, errors


@pytest.mark.parametrize("name", SAMPLES)
@settings(derandomize=True, deadline=None, max_examples=80)
@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 6), DAMAGE), min_size=1, max_size=3))
def test_a_damaged_corpus_gives_sound_spans_or_errors_with_a_place(tmp_path_factory, name, edits):
    text = SAMPLES[name]
    for share, length, new in edits:
        at = int(share * len(text))
        text = text[:at] + new + text[at + length :]
    folder = tmp_path_factory.getbasetemp() / f"damaged-{name}"
    folder.mkdir(exist_ok=True)
    records, errors = read_damaged(folder, name, text, {"a.txt": TEXT} if name == "a.ann" else {})
    assert all(error.startswith(str(folder / name)) for error in errors)
    for record in records:
        spans = [(e.start, e.end) for e in (record.ents or []) + (record.mentions or [])]
        spans += [span for cluster in record.clusters or () for span in cluster]
        assert all(0 <= start < end <= len(record.text) for start, end in spans)


@pytest.mark.parametrize("name", ["a.conllu", "a.conll", "a.tsv"])
def test_conllu(tmp_path, name):
    (one, two), errors = read(tmp_path, {name: CONLLU})
    assert (one.id, one.text, errors) == ("one", "Ana's kiln.\n\nShe oven fired du!", [])
    assert clusters(one) == [["Ana", "She"], ["Ana's kiln", "oven fired du"]]
    assert labelled(one, one.mentions)[:2] == [("Ana", "person"), ("Ana's kiln", "object")]
    assert (two.id, two.text, two.clusters, two.ents) == ("two", "Rain", [], None)


def test_a_treebank_without_entities_has_unknown_clusters(tmp_path):
    (record,), _ = read(tmp_path, {"a.conllu": conllu("1 Rain _")})
    assert record.clusters is None


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_ontonotes(tmp_path, newline):
    (one, two), errors = read(tmp_path, {"t_1.v4_gold_conll": ONTONOTES.replace("\n", newline)})
    assert (one.text, errors) == ("Ana Ruiz (her well-known firm) won. It didn't?", [])
    assert (one.id, two.id, one.domain) == ("bc/talk/00/t_1_0", "bc/talk/00/t_1_1", "bc")
    assert clusters(one) == [["Ana Ruiz", "her"], ["her well-known firm", "It"]]
    assert labelled(one, one.ents) == [("Ana Ruiz", "PERSON")]
    assert (labelled(two, two.ents), two.clusters) == ([("Oslo", "GPE")], [])


def test_litbank_and_ontogum_columns(tmp_path):
    rows = [("His", "(1|(0)"), ("dog", "1)"), ("ran", ""), (".", "")]
    litbank = "".join(f"b\t0\t{i}\t{w}\t" + "_\t" * 8 + f"{m}\n" for i, (w, m) in enumerate(rows))
    gum = "".join(f"{i}\t{w}\t{m.replace('|', '') or '_'}\n" for i, (w, m) in enumerate(rows))
    files = {
        "a.conll": f"#begin document (b); part 0\n{litbank}\n#end document\n",
        "b.conll": f"# begin document \n{gum}# end document\n",
    }
    records, _ = read(tmp_path, files)
    assert [(r.text, clusters(r), r.ents) for r in records] == [
        ("His dog ran.", [["His"], ["His dog"]], None)
    ] * 2


def test_scierc(tmp_path):
    (record,), _ = read(tmp_path, {"dev.json": SCIERC})
    assert (record.id, record.text) == ("A1", "A tree parser (TP). It runs.")
    assert labelled(record, record.ents) == [("tree parser", "Method"), ("It", "Generic")]
    assert ("tree", "Term") in labelled(record, record.mentions)
    assert clusters(record) == [["tree parser", "It"]]


def test_a_byte_that_does_not_decode_stops_a_corpus_at_its_line(tmp_path):
    path = tmp_path / "dev.json"
    path.write_bytes('{"sentences": [["Café"]]}\n'.encode() + b'{"sentences": [["T\xffin"]]}\n')
    records = scierc.read(path)
    assert next(records).text == "Café"
    with pytest.raises(CorefnerError, match=r"dev\.json:2: this is not UTF-8"):
        next(records)


@pytest.mark.parametrize("text", [TEXT, TEXT.replace("\n", "\r\n"), "\ufeff" + TEXT])
def test_brat(tmp_path, text):
    (record,), errors = read(tmp_path, {"a.txt": text, "a.ann": ANN, "annotation.conf": ""})
    assert (record.text, errors) == (TEXT, [])
    assert labelled(record, record.ents) == [("Zinc oxide", "Material"), ("it", "Pronoun")]
    assert ("Zinc", "Material") in labelled(record, record.mentions)
    assert clusters(record) == [["Zinc oxide", "It", "it"]]


@pytest.mark.parametrize(
    ("name", "old", "new", "message", "left"),
    [
        ("a.conllu", "Entity=e2)|", "", "a.conllu:5: (e2 opens a span that is never closed", 1),
        ("a.conllu", "Entity=e2)", "Entity=e7)", "a.conllu:7: e7) closes a span that is not", 1),
        ("a.conllu", "Entity=e2)", "Entity=e2", "a.conllu:7: cannot read the brackets", 1),
        ("a.conllu", "kiln\t_", "kiln", "a.conllu:7: expected 10 columns", 1),
        ("a.conllu", "4-5", "4-9", "a.conllu:15: this multiword token lacks its words", 1),
        ("a.conllu", "(e2[2/2]-object)", "", "lacks its last piece", 1),
        ("a.conll", "*  2)", "*  -", "a.conll:5: (2 opens a span that is never closed", 1),
        ("a.conll", "(2)", "two", 'a.conll:14: "two" is no coreference mark', 1),
        ("a.conll", "*)", "*", "a.conll:2: (* opens", 1),
        ("a.conll", "(GPE)  *  -\n#end document", "", 'a.conll:19: this document has no "#end', 1),
        ("a.json", "[7, 7]]", "[7, 10]]", 'a.json:1: "clusters": [7, 10] is not a span', 0),
        ("a.json", ', "Term"', "", "has no label", 0),
        ("a.ann", "0 4\tZinc", "1 5\tZinc", "a.ann:2: characters 1 to 5 of the text are 'inc '", 0),
        ("a.ann", "0 4\tZinc", "0\tZinc", "a.ann:2: expected an annotation", 0),
        ("a.ann", "Arg1:T5", "Arg1:T9", "a.ann:6: T9 is not a span", 0),
        ("a.ann", "T2\t", "T1\t", "a.ann:2: T1 is defined twice", 0),
    ],
)
def test_a_fault_costs_its_document_and_names_its_line(tmp_path, name, old, new, message, left):
    sample = {"a.conllu": CONLLU, "a.conll": ONTONOTES, "a.json": SCIERC, "a.ann": ANN}[name]
    beside = {"a.txt": TEXT} if name == "a.ann" else {}
    records, (error,) = read(tmp_path, {name: sample.replace(old, new, 1), **beside})
    assert message in error
    assert len(records) == left


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.data())
def test_a_damaged_file_gives_errors_or_sound_offsets(tmp_path_factory, data):
    samples = {"a.conllu": CONLLU, "a.conll": ONTONOTES, "a.json": SCIERC, "a.ann": ANN}
    name = data.draw(st.sampled_from(sorted(samples)))
    start = data.draw(st.integers(0, len(samples[name])))
    end = start + data.draw(st.integers(0, 12))
    damaged = samples[name][:start] + data.draw(st.text("()-.19\t\n|", max_size=2))
    folder, text = tmp_path_factory.mktemp("damaged"), damaged + samples[name][end:]
    records, errors = read_damaged(folder, name, text, {"a.txt": TEXT})
    assert all(name in error and "\n" not in error for error in errors)
    for record in records:
        spans = [(e.start, e.end) for e in (record.ents or []) + (record.mentions or [])]
        spans += [span for group in record.clusters or () for span in group]
        assert all(0 <= start < end <= len(record.text) for start, end in spans)


@pytest.mark.parametrize(
    ("tokens", "text"),
    [
        ("`` We ca n't , '' he said .", '"We can\'t," he said.'),
        ('" Go . / " Stay , " I said . / " Why ? "', '"Go. "Stay," I said. "Why?"'),
        ("the boys ' dog is called ' Rex ' now", "the boys' dog is called 'Rex' now"),
        ("“ It ’s $ 5 ( 9 % ) ! ”", "“It’s $5 (9%)!”"),
        ("I 'm gon na read _ Emma _ .", "I'm gonna read _Emma_."),
        ("O -LSB- n -RSB- - 1\\/2", "O [n] - 1/2"),
    ],
)
def test_natural_text(tokens, text):
    sentences = [sentence.split() for sentence in tokens.split(" / ")]
    found, offsets = natural_text(sentences)
    assert found == text
    assert "".join(found[start:end] for start, end in offsets) == text.replace(" ", "")
