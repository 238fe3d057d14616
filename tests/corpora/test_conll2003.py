import pytest

from spacy_corefner import CorefnerError
from spacy_corefner.corpora import conll2003
from spacy_corefner.corpora.splits import CORPORA

WORDS = ["Ada", "Lee", "Tom", "left", "Acme", "Corp", "."]


def read(tmp_path, content):
    (tmp_path / "a.conll").write_text(content, "utf8")
    return list(conll2003.read(tmp_path / "a.conll"))


def names(record):
    return [(record.text[e.start : e.end], e.label) for e in record.ents]


@pytest.mark.parametrize(
    "tags",
    [
        "I-PER I-PER B-PER O I-ORG I-ORG O",
        "B-PER I-PER B-PER O B-ORG I-ORG O",
        "B-PER E-PER S-PER O B-ORG E-ORG O",
        "B-PER L-PER U-PER O B-ORG L-ORG O",
    ],
)
def test_every_tagging_scheme(tmp_path, tags):
    lines = [f"{word} X {tag}\n" for word, tag in zip(WORDS, tags.split(), strict=True)]
    (record,) = read(tmp_path, "".join(lines))
    assert record.text == "Ada Lee Tom left Acme Corp ."
    assert names(record) == [("Ada Lee", "PER"), ("Tom", "PER"), ("Acme Corp", "ORG")]


@pytest.mark.parametrize(
    "layout", ["{0}{1}{0}{2}", "{1}{0}{2}{0}", "{1}-docstart-\tO\n{2}"], ids=str
)
def test_documents_part_wherever_the_mark_stands(tmp_path, layout):
    parts = "-DOCSTART- -X- O O\n\n", "NEWS O\n\nIt O\nrains O\n. O\n\n", "New York\tB-LOC\n\n"
    first, second = read(tmp_path, layout.format(*parts))
    assert first.text == "NEWS\n\nIt rains."
    assert names(second) == [("New York", "LOC")]


def test_a_bad_line_is_named_and_the_rest_is_read(tmp_path):
    bad, short, good = read(tmp_path, "Ada PER\n\nleft\n\nOslo B-LOC\n")
    assert str(bad).endswith('a.conll:1: "PER" is no entity tag, such as O or B-PER')
    assert "a.conll:3: expected a word and its tag" in str(short)
    assert names(good) == [("Oslo", "LOC")]


def test_a_missing_copy_says_what_to_bring(tmp_path):
    with pytest.raises(CorefnerError, match="eng.train or train.txt.*your own copy"):
        CORPORA["conll2003"](tmp_path, True)


def test_the_real_corpus_has_its_known_counts(shared_assets):
    splits = CORPORA["conll2003"](shared_assets, True).values()
    counts = [(len(records), sum(len(r.ents) for r in records)) for records in splits]
    assert counts == [(946, 23_499), (216, 5_942), (231, 5_648)]
