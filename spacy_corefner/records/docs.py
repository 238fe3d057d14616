"""A record as a Doc, and back."""

import json
from collections.abc import Iterator
from dataclasses import asdict, replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from spacy.tokens import Doc, Span

from ..errors import CorefnerError
from ..text.grammar import GRAMMAR_KEY
from ..text.reading import grammar_of
from .clusters import has_clusters, read_clusters, write_clusters
from .concepts import get_concepts, has_concepts
from .record import PARTIAL, Entity, Offsets, Record, RecordConcept

if TYPE_CHECKING:
    from spacy.language import Language

MENTIONS = "mentions"
# The key in `doc.user_data` of the fields that a Doc has no place for. They are kept as JSON text,
# as DocBin would turn lists into tuples and refuse large numbers.
_FIELDS = "corefner_record"
_VERSION = 1
_KEPT = ("id", "title", "domain", "doi", "year", "source")

if not Span.has_extension("ner_score"):
    Span.set_extension("ner_score", default=None)


def record_to_doc(nlp: "Language", record: Record) -> Doc:
    """Tokenise the text, splitting tokens where an annotation needs it. No component runs."""
    place = record.place or record.id or "record"
    if len(record.text) > nlp.max_length:
        raise CorefnerError(
            f"{place}: the text has {len(record.text):,} characters and the limit "
            f"(nlp.max_length) is {nlp.max_length:,}; split it into several documents"
        )
    return set_annotations(nlp.make_doc(record.text), record)


def set_annotations(doc: Doc, record: Record) -> Doc:
    """The record on a Doc of its bare text. It is another Doc if tokens had to be split."""
    place = record.place or record.id or "record"
    doc = split_tokens(doc, set(_annotated(record)))
    first = {token.idx: token.i for token in doc}
    past = {token.idx + len(token): token.i + 1 for token in doc}

    def spans(entities: list[Entity]) -> list[Span]:
        return [
            Span(doc, first[e.start], past[e.end], label=e.label, kb_id=e.kb_id or "")
            for e in entities
        ]

    if record.ents is not None:
        ents = spans(record.ents)
        if any(a.end > b.start for a, b in pairwise(sorted(ents, key=lambda span: span.start))):
            raise CorefnerError(f"{place}: entities overlap, which a Doc cannot hold")
        doc.set_ents(ents)
        for span, entity in zip(ents, record.ents, strict=True):
            if entity.score is not None:
                span._.ner_score = entity.score
    if record.clusters is not None:
        write_clusters(doc, [[(first[s], past[e]) for s, e in group] for group in record.clusters])
    if record.mentions is not None:
        doc.spans[MENTIONS] = spans(record.mentions)
    if record.grammar is not None:
        doc.user_data[GRAMMAR_KEY] = record.grammar
    set_fields(doc, record)
    return doc


def set_fields(doc: Doc, record: Record) -> None:
    """Keep the id, the title and the other fields that a Doc has no place for."""
    fields = {name: getattr(record, name) for name in _KEPT}
    concepts = None if record.concepts is None else [asdict(c) for c in record.concepts]
    doc.user_data[_FIELDS] = json.dumps(
        {"version": _VERSION, **fields, "concepts": concepts, "extra": record.extra}
    )


def doc_to_record(doc: Doc, source: Record | None = None) -> Record:
    """The Doc's annotations. The other fields are `source`'s, or else those kept on the Doc."""
    record = _kept_fields(doc) if source is None else replace(source)
    record.ents = record.clusters = record.mentions = None
    record.grammar = grammar_of(doc)
    if doc.has_annotation("ENT_IOB"):
        record.ents = [
            Entity(*_offsets(ent), ent.label_, _score(ent), kb_id_of(ent) or None)
            for ent in doc.ents
        ]
    if has_clusters(doc):
        record.clusters = [[_offsets(doc[s:e]) for s, e in group] for group in read_clusters(doc)]
    if MENTIONS in doc.spans:
        record.mentions = [Entity(*_offsets(span), span.label_) for span in doc.spans[MENTIONS]]
    if has_concepts(doc):
        record.concepts = [
            RecordConcept(concept.name, concept.label, [_offsets(m) for m in concept.mentions])
            for concept in get_concepts(doc)
        ]
    return record


def kb_id_of(entity: Span) -> str:
    """A linker's id, or else a ruler's. spaCy's linker writes NIL where it has none."""
    return entity.kb_id_ if entity.kb_id_ not in ("", "NIL") else entity.id_


def is_partial(doc: Doc) -> bool:
    return bool(_kept_fields(doc).extra.get(PARTIAL))


def _offsets(span: Span) -> Offsets:
    return span.start_char, span.end_char


def _score(span: Span) -> float | None:
    score = span._.ner_score
    return None if score is None else float(score)


def _kept_fields(doc: Doc) -> Record:
    kept: dict[str, Any] = json.loads(doc.user_data.get(_FIELDS, "{}"))
    if kept.pop("version", _VERSION) > _VERSION:
        raise CorefnerError("a newer spacy-corefner wrote this Doc; upgrade to read it")
    record = Record(doc.text, **kept)
    if kept.get("concepts"):
        record.concepts = [
            RecordConcept(c["name"], c["label"], [(start, end) for start, end in c["mentions"]])
            for c in kept["concepts"]
        ]
    return record


def _annotated(record: Record) -> Iterator[Offsets]:
    for entity in (*(record.ents or ()), *(record.mentions or ())):
        yield entity.start, entity.end
    for cluster in record.clusters or ():
        yield from ((start, end) for start, end in cluster)


def split_tokens(doc: Doc, spans: set[Offsets]) -> Doc:
    """A Doc in which a token starts at each span's start, and one ends at each span's end."""
    if not spans:
        return doc
    starts = {token.idx for token in doc}
    ends = {token.idx + len(token) for token in doc}
    cuts = {s for s, _ in spans if s not in starts} | {e for _, e in spans if e not in ends}
    if not cuts:
        return doc
    text = doc.text
    # A space that a span starts or ends with has to be a token of its own.
    edges = {s for s, _ in spans} | {e - 1 for _, e in spans}
    words: list[str] = []
    spaces: list[bool] = []
    for start, end in pairwise(sorted(starts | ends | cuts | {len(text)})):
        if start in ends and start not in starts and start not in edges:
            spaces[-1] = True
        else:
            words.append(text[start:end])
            spaces.append(False)
    return Doc(doc.vocab, words=words, spaces=spaces)
