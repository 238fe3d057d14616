"""JSON objects and Parquet's rows as records: our own document records, and services' replies."""

import glob
import json
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from ..errors import CorefnerError
from ..files.json_stream import parse, read_values
from ..files.source import Source
from ..records import jsonl
from ..records.record import NoAbstract, Record
from ..records.values import to_year
from .fields import NAMES, STEMS, fold, is_missing, to_paper, watch


def read(source: Source) -> Iterator[Record | CorefnerError]:
    return jsonl.to_records(read_values(source), source, partial(_record, source))


def read_parquet(source: Source) -> Iterator[Record | CorefnerError]:
    import duckdb

    with source.as_file() as path, duckdb.connect(config={"threads": 1}) as database:
        try:
            sql = "SELECT to_json(_row) FROM read_parquet(?, hive_partitioning = false) _row"
            found = database.execute(sql, [glob.escape(str(path.absolute()))])
            rows = enumerate((parse(row[0]) for row in iter(found.fetchone, None)), 1)
            yield from jsonl.to_records(rows, source, partial(_record, source, is_row=True))
        except (duckdb.Error, UnicodeError) as error:
            raise source.error(None, "this Parquet file is damaged or cut short") from error


def _record(source: Source, data: dict[str, Any], is_row: bool = False) -> Record:
    options = source.options
    if "abstract_inverted_index" in data:
        return _openalex(data, source)
    if "pubYear" in data and str(data.get("source")).isupper():
        # Europe PMC's "source" is the database within which its "id" counts.
        return _other(data | {"source": None}, source, "", is_row)
    # Their ids are citation keys, which two papers may share.
    citation = "issued" in data or "container-title" in data
    citation = citation and ("type" in data or isinstance(data.get("title"), list))
    key = "text" if data.get("text") is not None else "abstract"
    if citation or options.text_field not in (None, key) or key not in data:
        # An object with nothing nested in it is a table's row, such as a data frame's.
        is_flat = not citation and not any(map(_is_nested, data.values()))
        return _other(data, source, "" if citation else "id", is_row or is_flat)
    missing = key == "abstract" and (data[key] is None or is_missing(str(data[key])))
    if missing or isinstance(data.get("title"), list) or (is_row and "ents" not in data):
        return _other(data, source, "id", is_row)
    record = jsonl.from_json(data)
    if key == "text" and not (options.id_field or options.domain_field):
        watch(record, record.extra, source)
        return record
    named = to_paper(_flat(data, source), source, 0, "id")
    if options.id_field:
        record.id = named.id
    if options.domain_field:
        record.domain = named.domain or record.domain
    if is_arxiv := "versions" in data or "update_date" in data:
        record.title = named.title
        named.year = to_year(str(data.get("versions") or data.get("update_date")))
    for name in ("title", "doi", "year", "source"):
        setattr(record, name, getattr(record, name) or getattr(named, name))
    # The fields of the user's own records stay as they came.
    is_reply = is_arxiv or "paperId" in data
    record.extra = record.extra | named.extra if is_reply else named.extra | record.extra
    return record


def _is_nested(value: Any) -> bool:
    return any(isinstance(each, dict) for each in (value if isinstance(value, list) else [value]))


def _other(data: dict[str, Any], source: Source, own_id: str, is_row: bool) -> Record:
    fields = _flat(data, source)
    record = to_paper(fields, source, 0, own_id, keep=is_row)
    if is_row:  # other columns keep their types
        lists = ("authors", "keywords", "citations")
        record.extra = {k: v if k in lists else data.get(k, v) for k, v in record.extra.items()}
    name = source.options.text_field
    described = {*NAMES["title"], "doi", *NAMES["text"][1:], fold(name or "")}
    if isinstance(record, NoAbstract) and described.isdisjoint(map(fold, data)):
        if said := data.get("errMsg") or data.get("message") or data.get("error"):
            raise CorefnerError(f"the service answered with an error: {json.dumps(said)[:200]}")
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
    # Its keywords are a model's, and not the authors'.
    work = work | {"abstract": abstract, "openalex": work.get("id"), "keywords": None}
    return to_paper(_flat(work, source), source, 0)


def _flat(data: dict[str, Any], source: Source) -> dict[str, Any]:
    """The fields as text or lists of it, with the nested ones that we know or a flag names."""
    fields: dict[str, Any] = {}
    for key, item in data.items():
        _add(fields, key, item)
        if fold(key) in (*NAMES["text"], "domain"):  # which may be a list of sentences
            fields[key] = _as_text(item)
    options = source.options
    for path in filter(None, (options.text_field, options.id_field, options.domain_field)):
        value: Any = data
        for key in path.split("."):  # a list on the way stands for its first item
            value = value[0] if isinstance(value, list) and value else value
            value = value.get(key) if isinstance(value, dict) else None
        if value is not None:
            fields = {k: v for k, v in fields.items() if fold(k) != fold(path)}
            fields[path] = _as_text(value)
    return fields


def _add(fields: dict[str, Any], path: str, value: Any, in_list: bool = False) -> None:
    if isinstance(value, list):
        for item in value:
            _add(fields, path, item, True)
    elif not isinstance(value, dict):
        if not in_list:
            fields[path] = _as_text(value)
        elif isinstance(items := fields.setdefault(path, []), list):
            items.append(_as_text(value))
    elif "date-parts" in value or "family" in value:  # a date or a person, in CSL and at Crossref
        parts = (value.get(key) for key in ("date-parts", "family", "given"))
        _add(fields, path, ", ".join(str(part) for part in parts if part), in_list)
    elif fold(path) in STEMS:
        for key, inner in value.items():
            _add(fields, f"{path}.{key}", inner, in_list)


def _as_text(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return " ".join(value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return str(value) if isinstance(value, str | int | float) else ""
