"""JSON objects as records: our own document records, OpenAlex's works, arXiv's and others'."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from ..errors import CorefnerError
from ..files.source import Source
from ..records import jsonl
from ..records.record import NoAbstract, Record
from ..records.values import to_year
from .fields import NAMES, TEXT, fold, is_missing, to_paper


def read(source: Source) -> Iterator[Record | CorefnerError]:
    return jsonl.read_objects(source, partial(_record, source))


def _record(source: Source, data: dict[str, Any]) -> Record:
    options = source.options
    if "abstract_inverted_index" in data:
        return _openalex(data, source)
    # Their ids are citation keys, which two papers may share.
    citation = "type" in data and ("issued" in data or "container-title" in data)
    key = "text" if data.get("text") is not None else "abstract"
    if citation or options.text_field not in (None, key) or key not in data:
        return _other(data, source, "" if citation else "id")
    if key == "abstract" and (data[key] is None or is_missing(str(data[key]))):
        return _other(data, source, "id")
    record = jsonl.from_json(data)
    if key == "text" and not (options.id_field or options.domain_field):
        return record
    named = to_paper(_flat(data, source), source, 0, "id")
    if options.id_field:
        record.id = named.id
    if options.domain_field:
        record.domain = named.domain or record.domain
    if "versions" in data or "update_date" in data:  # arXiv's snapshot
        record.title = named.title
        named.year = to_year(str(data.get("versions") or data.get("update_date")))
    for name in ("title", "doi", "year", "source"):
        setattr(record, name, getattr(record, name) or getattr(named, name))
    return record


def _other(data: dict[str, Any], source: Source, own_id: str) -> Record:
    fields = _flat(data, source)
    record = to_paper(fields, source, 0, own_id)
    name = source.options.text_field
    described = any(key in fields for key in (*NAMES["title"], "doi", *TEXT[1:], fold(name or "")))
    if isinstance(record, NoAbstract) and not described:
        wanted = f'"{name}"' if name else '"text" or "abstract"; name its key with --text-field'
        raise CorefnerError(f"the record has no {wanted}")
    if name and isinstance(data.get(name), str) and not isinstance(record, NoAbstract):
        # Offsets count the text as it is.
        annotations: dict[str, Any] = {key: data.get(key) for key in ("ents", "clusters")}
        given = jsonl.from_json({"text": data[name], **annotations})
        record = replace(record, text=given.text, ents=given.ents, clusters=given.clusters)
    return record


def _openalex(work: dict[str, Any], source: Source) -> Record:
    index = work["abstract_inverted_index"] or {}
    try:
        index = json.loads(index) if isinstance(index, str) else index
        words = sorted((int(at), word) for word, places in index.items() for at in places)
    except (AttributeError, TypeError, ValueError, OverflowError, RecursionError) as error:
        raise CorefnerError('"abstract_inverted_index" must map words to positions') from error
    abstract = " ".join(word for _, word in words) or work.get("abstract")
    fields = _flat(work | {"abstract": abstract, "openalex": work.get("id")}, source)
    venue = _find(work, "primary_location.source.display_name")
    fields["source"] = _as_text(venue or _find(work, "host_venue.display_name"))
    return to_paper(fields, source, 0)


def _flat(data: dict[str, Any], source: Source) -> dict[str, str]:
    """The fields as text under folded names, with the nested ones that a flag names."""
    options = source.options
    fields = {fold(key): _as_text(value) for key, value in data.items()}
    fields["issued"] = str(data.get("issued", ""))
    for path in filter(None, (options.text_field, options.id_field, options.domain_field)):
        if (value := _find(data, path)) is not None:
            fields[fold(path)] = _as_text(value)
    return fields


def _find(value: Any, path: str) -> Any:
    """`a.b` is `value["a"]["b"]`. A list on the way stands for its first item."""
    for key in path.split("."):
        value = value[0] if isinstance(value, list) and value else value
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _as_text(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return " ".join(value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return str(value) if isinstance(value, str | int | float) else ""
