"""Records from Python's objects: the rows of a data frame, dicts and Docs."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from io import BytesIO
from itertools import groupby
from pathlib import Path
from typing import Any

from ..errors import CorefnerError, UsageError
from ..files.json_stream import parse
from ..files.source import Options, Source
from ..records import jsonl
from ..records.record import Record
from .inputs import OnError, OnNote, read_file

_FIELDS = ("id", "title", "domain", "doi", "year")
_WANTED = "a path, a data frame, or an iterable of paths, record dicts or Docs"

Numbered = Iterable[tuple[int, Any]]


def as_items(inputs: Any) -> Iterable[object]:
    """Paths, dicts and Docs, one by one. It is a list if `inputs` can be read twice."""
    if hasattr(inputs, "columns") and hasattr(inputs, "to_dict"):
        return _rows(inputs)
    if isinstance(inputs, str | os.PathLike | Mapping) or _is_doc(inputs):
        inputs = [inputs]
    if isinstance(inputs, bytes) or not isinstance(inputs, Iterable):
        raise UsageError(f"inputs must be {_WANTED}, not {type(inputs).__name__}")
    items = (
        Path(os.path.expanduser(item)) if isinstance(item, str | os.PathLike) else item  # noqa: PTH111
        for item in inputs
    )
    return items if isinstance(inputs, Iterator) else list(items)


def read_objects(
    items: Numbered, options: Options, on_error: OnError, on_note: OnNote
) -> Iterator[Record]:
    for are_dicts, group in groupby(items, lambda item: isinstance(item[1], Mapping)):
        if are_dicts:
            yield from read_file(_Dicts(group, options), Options("jsonl"), on_error, on_note)
            continue
        for number, item in group:
            try:
                yield replace(_read_doc(item, options), place=f"inputs[{number}]")
            except CorefnerError as error:
                on_error(CorefnerError(f"inputs[{number}]: {error}"))


def _rows(frame: Any) -> Iterator[dict[str, Any]]:
    if hasattr(frame, "iter_rows"):  # Polars
        rows = frame.iter_rows(named=True)
    else:
        frame = frame.reset_index() if frame.index.name not in (None, *frame.columns) else frame
        cells = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
        rows = (dict(zip(frame.columns, row, strict=True)) for row in cells)
    return ({name: cell for name, cell in row.items() if cell is not None} for row in rows)


class _Dicts(Source):
    """As a file of JSON Lines, so that a dict means just what it would mean there."""

    def __init__(self, items: Numbered, options: Options) -> None:
        super().__init__(Path("inputs"), BytesIO(), options)
        self._items = items

    def place(self, line: int | None) -> str:
        return self.name if line is None else f"inputs[{line}]"

    def lines(self) -> Iterator[tuple[int, str]]:
        return ((number, json.dumps(_plain(_with_our_names(d)))) for number, d in self._items)


def _with_our_names(data: Mapping[Any, Any]) -> dict[str, Any]:
    """`Title` is `title`, as in a table. Web of Science keeps its keywords under ID."""
    return {
        key.lower() if key.lower() in _FIELDS and key.lower() not in data else key: value
        for key, value in zip(map(str, data), data.values(), strict=True)
        if not (key == "ID" and "AB" in data)
    }


def _plain(value: Any) -> Any:
    """As JSON can hold it. A data frame has 2020.0 for 2020 in a column with gaps."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, Mapping):
        return {str(key): _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value if isinstance(value, str | int | float | None) else str(value)


def _is_doc(item: object) -> bool:
    return hasattr(item, "user_data") and hasattr(item, "ents")


def _read_doc(doc: Any, options: Options) -> Record:
    """Its fields may be in `doc.user_data` or in `doc._`."""
    if not _is_doc(doc):
        raise CorefnerError(f"this is of type {type(doc).__name__}; give {_WANTED}")
    from ..records.docs import doc_to_record

    data = jsonl.to_json(doc_to_record(doc))
    names = {"id": options.id_field, "domain": options.domain_field}
    for field in (*_FIELDS, "source"):
        name = names.get(field) or field
        value = doc._.get(name) if doc.has_extension(name) else None
        value = doc.user_data.get(name, data.get(name)) if value is None else value
        if value is not None:
            data[field] = _plain(value)
    if isinstance(checked := parse(json.dumps(data)), CorefnerError):
        raise checked
    return replace(jsonl.from_json(checked), from_doc=True)
