import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_corefner.corpora.spans import in_order, longest
from spacy_corefner.errors import CorefnerError
from spacy_corefner.records import docbin
from spacy_corefner.records.concepts import Concept
from spacy_corefner.records.docs import doc_to_record, record_to_doc
from spacy_corefner.records.record import Entity, Record, RecordConcept

NLP = spacy.blank("en")


@st.composite
def records(draw):
    text = draw(st.text("ab  \n\t.'(é😀\u00a0", min_size=1, max_size=25))
    pairs = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True)
    spans = pairs.map(lambda pair: tuple(sorted(pair)))
    mentions = [Entity(*span, "X") for span in draw(st.lists(spans, max_size=4))]
    clusters = in_order(draw(st.lists(st.lists(spans, max_size=3), max_size=3)))
    return Record(text, ents=longest(mentions), clusters=clusters, mentions=mentions)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(records())
def test_any_offsets_come_back_exactly(record):
    assert doc_to_record(record_to_doc(NLP, record)) == record


def test_only_the_tokens_that_need_it_are_split():
    doc = record_to_doc(NLP, Record("Thin nanowires bend.", ents=[Entity(9, 14, "Material", 0.5)]))
    assert [token.text for token in doc] == ["Thin", "nano", "wires", "bend", "."]
    assert [(ent.text, ent._.ner_score) for ent in doc.ents] == [("wires", 0.5)]
    assert not doc.has_annotation("SENT_START")


def test_a_docbin_keeps_every_field_and_tells_unknown_from_none(tmp_path):
    full = Record(
        "Zinc melts. It flows.",
        "d1",
        "Title",
        "Chemistry",
        [Entity(0, 4, "Material", 0.25)],
        [[(0, 4), (12, 14)]],
        [RecordConcept("zinc", "Material", [(0, 4)])],
        extra={"authors": ["A", "B"], "big": 10**30},
    )
    written = [full, Record("Zinc", ents=[], clusters=[]), Record("Zinc")]
    docbin.write(tmp_path / "a.spacy", [record_to_doc(NLP, record) for record in written])
    assert list(docbin.read(tmp_path / "a.spacy")) == written


def test_the_docs_annotations_replace_the_sources():
    source = Record("Zinc melts.", "d1", ents=[Entity(5, 10, "Old")], concepts=[])
    doc = record_to_doc(NLP, Record(source.text, ents=[Entity(0, 4, "New")]))
    doc._.concepts = [Concept("zinc", "New", [doc[:1]], [])]
    record = doc_to_record(doc, source)
    assert (record.id, record.ents) == ("d1", [Entity(0, 4, "New")])
    assert record.concepts == [RecordConcept("zinc", "New", [(0, 4)])]
    assert source.ents == [Entity(5, 10, "Old")]


def test_what_a_doc_cannot_hold_is_refused_with_its_place():
    with pytest.raises(CorefnerError, match="a:1: entities overlap"):
        record_to_doc(NLP, Record("a b", ents=[Entity(0, 3, "X"), Entity(2, 3, "Y")], place="a:1"))
    with pytest.raises(CorefnerError, match="a:2: the text has 1,000,001 characters"):
        record_to_doc(NLP, Record("a" * 1_000_001, place="a:2"))
