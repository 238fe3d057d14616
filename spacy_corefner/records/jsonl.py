"""Document records, one JSON object a line."""

import json
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

from ..errors import CorefnerError
from ..files.json_stream import Values
from ..files.source import Source
from .record import Entity, NoAbstract, Offsets, Record, RecordConcept
from .values import to_doi, to_year

_GRAMMAR = "corefner_grammar"
_PAPER = ("doi", "year", "source")


def to_records(
    values: Values, source: Source, parse: Callable[[dict[str, Any]], Record]
) -> Iterator[Record | CorefnerError]:
    """Make a record of each object. `parse` raises errors that name no place."""
    for line, value in values:
        try:
            if isinstance(value, CorefnerError):
                raise value
            if not isinstance(value, dict):
                raise _wrong("a record", "a JSON object", value)
            record = parse(value)
        except CorefnerError as error:
            yield source.error(line, error)
        else:
            record.place = source.place(line)
            yield record


def from_json(data: dict[str, Any]) -> Record:
    """Check a document record. A field that is null counts as absent."""
    rest = dict(data)
    key = "abstract" if rest.get("text") is None and "abstract" in rest else "text"
    if key not in rest:
        raise CorefnerError('the record has no "text" or "abstract"')
    text = _string(rest.pop(key), f'"{key}"')
    rest.pop("text", None)
    record = Record(text, extra=rest)
    if (value := rest.pop("id", None)) is not None:
        record.id = _id(value)
    if (value := rest.pop("title", None)) is not None:
        record.title = _string(value, '"title"')
    if (value := rest.pop("domain", None)) is not None:
        record.domain = _string(value, '"domain"')
    record.doi, record.year = to_doi(rest.get("doi")), to_year(rest.get("year"))
    record.source = rest["source"] if isinstance(rest.get("source"), str) else None
    for name in _PAPER:
        if rest.get(name) is not None and repr(rest[name]) == repr(getattr(record, name)):
            del rest[name]
    if (value := rest.pop(_GRAMMAR, None)) is not None:
        record.grammar = _string(value, f'"{_GRAMMAR}"')
    if (value := rest.pop("ents", None)) is not None:
        record.ents = [_entity(item, text, at) for at, item in _items(value, "ents")]
        _check_ents(record.ents)
    if (value := rest.pop("clusters", None)) is not None:
        record.clusters = [_spans(item, text, at) for at, item in _items(value, "clusters")]
    if (value := rest.pop("concepts", None)) is not None:
        record.concepts = [_concept(item, text, at) for at, item in _items(value, "concepts")]
    if (value := rest.pop("mentions", None)) is not None:
        record.mentions = [_entity(item, text, at) for at, item in _items(value, "mentions")]
    return record


def to_json(record: Record) -> dict[str, Any]:
    """The record as a JSON object, without the fields that are unknown."""
    named = {name: getattr(record, name) for name in ("id", "title", "domain", *_PAPER, "text")}
    data: dict[str, Any] = {key: value for key, value in named.items() if value is not None}
    data |= {name: record.extra[name] for name in _PAPER if name in record.extra}
    if isinstance(record, NoAbstract):
        data["abstract"] = data.pop("text")
    if record.ents is not None:
        data["ents"] = [_entity_json(entity) for entity in record.ents]
    if record.clusters is not None:
        data["clusters"] = [[list(span) for span in cluster] for cluster in record.clusters]
    if record.concepts is not None:
        data["concepts"] = [
            {"name": c.name, "label": c.label, "mentions": [list(span) for span in c.mentions]}
            for c in record.concepts
        ]
    if record.mentions is not None:
        data["mentions"] = [_entity_json(entity) for entity in record.mentions]
    data |= {key: value for key, value in record.extra.items() if key not in data}
    return data if record.grammar is None else data | {_GRAMMAR: record.grammar}


def _entity_json(entity: Entity) -> dict[str, Any]:
    return {key: value for key, value in vars(entity).items() if value is not None}


def _wrong(what: str, expected: str, value: Any) -> CorefnerError:
    shown = json.dumps(value)
    shown = shown if len(shown) <= 40 else f"{shown[:37]}..."
    return CorefnerError(f"{what} must be {expected}, not {shown}")


def _string(value: Any, what: str) -> str:
    if not isinstance(value, str):
        raise _wrong(what, "a string", value)
    return value


def _items(value: Any, what: str) -> list[tuple[str, Any]]:
    if not isinstance(value, list):
        raise _wrong(what, "a list", value)
    return [(f"{what}[{i}]", item) for i, item in enumerate(value)]


def _is_whole(value: Any) -> bool:
    # A data frame writes 4 as 4.0 in a column that has gaps.
    return type(value) is int or (type(value) is float and value.is_integer())


def _id(value: Any, what: str = '"id"') -> str:
    if type(value) in (int, float):
        return str(int(value) if _is_whole(value) else value)
    return _string(value, what)


def _span(value: Any, text: str, what: str) -> Offsets:
    if not (isinstance(value, list) and len(value) == 2 and all(map(_is_whole, value))):
        raise _wrong(what, "two whole numbers, start and end", value)
    start, end = map(int, value)
    if not 0 <= start < end <= len(text):
        raise CorefnerError(
            f"{what}: {start} to {end} is not a span of the text, which has {len(text)} characters"
        )
    return start, end


def _spans(value: Any, text: str, what: str) -> list[Offsets]:
    return [_span(item, text, at) for at, item in _items(value, what)]


def _entity(value: Any, text: str, what: str) -> Entity:
    if not isinstance(value, dict):
        raise _wrong(what, 'an object with "start", "end" and "label"', value)
    start, end = _span([value.get("start"), value.get("end")], text, what)
    score = value.get("score")
    if score is not None and not (type(score) in (int, float) and abs(score) < 1e300):
        raise _wrong(f"{what}.score", "a number", score)
    kb_id = None if value.get("kb_id") is None else _id(value["kb_id"], f"{what}.kb_id")
    return Entity(start, end, _string(value.get("label"), f"{what}.label"), score, kb_id or None)


def _check_ents(ents: list[Entity]) -> None:
    for i, entity in enumerate(ents):
        if not entity.label.strip():
            raise CorefnerError(f"ents[{i}].label is empty")
    for a, b in pairwise(sorted(ents, key=lambda entity: entity.start)):
        if b.start < a.end:
            raise CorefnerError(f"ents overlap: {a.start} to {a.end} and {b.start} to {b.end}")


def _concept(value: Any, text: str, what: str) -> RecordConcept:
    if not isinstance(value, dict):
        raise _wrong(what, 'an object with "name", "label" and "mentions"', value)
    return RecordConcept(
        _string(value.get("name"), f"{what}.name"),
        _string(value.get("label"), f"{what}.label"),
        _spans(value.get("mentions"), text, f"{what}.mentions"),
    )
