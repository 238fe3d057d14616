"""SciERC's JSON Lines: sentences of tokens, and spans that count tokens, the end inclusive."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import CorefnerError
from ..files.json_stream import read_values
from ..files.source import open_source
from ..records.jsonl import to_records
from ..records.record import Entity, Record
from .spacing import natural_text
from .spans import Bounds, by_position, longest, to_clusters, to_offsets


def read(path: Path) -> Iterator[Record | CorefnerError]:
    with open_source(path) as source:
        yield from to_records(read_values(source), source, _record)


def _record(data: dict[str, Any]) -> Record:
    sentences = _lists(data, "sentences")
    if not all(isinstance(word, str) and word for words in sentences for word in words):
        raise CorefnerError('"sentences" must hold tokens, as strings that are not empty')
    text, words = natural_text(sentences)
    key = data.get("doc_key")
    record = Record(text, None if key is None else str(key))
    if data.get("ner") is not None:
        record.mentions = by_position(
            Entity(*to_offsets(_bounds(item, len(words), "ner"), words), _label(item))
            for sentence in _lists(data, "ner")
            for item in sentence
        )
        record.ents = longest(record.mentions)
    if data.get("clusters") is not None:
        clusters = _lists(data, "clusters")
        groups = [[_bounds(item, len(words), "clusters") for item in group] for group in clusters]
        record.clusters = to_clusters(groups, words)
    return record


def _lists(data: dict[str, Any], key: str) -> list[list[Any]]:
    value = data.get(key)
    if not (isinstance(value, list) and all(isinstance(item, list) for item in value)):
        raise CorefnerError(f'"{key}" must be a list of lists')
    return value


def _bounds(item: Any, length: int, key: str) -> Bounds:
    match item:
        case [int(first), int(last), *_] if 0 <= first <= last < length:
            return first, last + 1
    raise CorefnerError(f'"{key}": {item!r:.40} is not a span of the {length} tokens')


def _label(item: list[Any]) -> str:
    match item:
        case [_, _, str(label), *_] if label.strip():
            return label
    raise CorefnerError(f'"ner": {item!r:.40} has no label')
