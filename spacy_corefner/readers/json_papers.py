"""JSON objects and Parquet's rows as records: our own document records, and services' replies."""

import glob
import json
from collections.abc import Iterator
from functools import partial
from typing import Any

from ..errors import CorefnerError
from ..files.json_stream import parse, read_values
from ..files.source import Options, Source
from ..records import jsonl
from ..records.record import Record
from ..records.values import to_year
from .fields import NAMES, NO_TEXT, STEMS, fold, to_paper, watch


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
        return to_paper(_flat(_openalex(data), options), source, 0)
    has_titles = isinstance(data.get("title"), list)
    is_csl = ("issued" in data or "container-title" in data) and ("type" in data or has_titles)
    if is_csl or ("pubYear" in data and str(data.get("source")).isupper()):
        # In CSL and Europe PMC, two papers may share an "id", and "source" is a catalogue.
        return _other(data if is_row and is_csl else data | {"source": None}, source, "", is_row)
    key = "text" if data.get("text") is not None else "abstract"
    if options.text_field not in (None, key) or key not in data:
        # An object with nothing nested in it is a table's row, such as a data frame's.
        inner = (each for v in data.values() for each in (v if isinstance(v, list) else [v]))
        return _other(data, source, "id", is_row or dict not in map(type, inner))
    missing = key == "abstract" and NO_TEXT.fullmatch(str(data[key]).strip())
    if missing or has_titles or (is_row and "ents" not in data):
        return _other(data, source, "id", is_row)
    record = jsonl.from_json(data)
    if key == "text" and not (options.id_field or options.domain_field):
        watch(record, record.extra, source)
        return record
    named = to_paper(_flat(data, options), source, 0, "id")
    record.id = named.id if options.id_field else record.id
    record.domain = (options.domain_field and named.domain) or record.domain
    if is_arxiv := "versions" in data or "update_date" in data:
        record.title = named.title
        named.year = to_year(str(data.get("versions") or data.get("update_date")))
    for name in ("title", "doi", "year", "source", "late"):
        setattr(record, name, getattr(record, name) or getattr(named, name))
    # The fields of the user's own records stay as they came.
    is_reply = is_arxiv or "paperId" in data
    record.extra = record.extra | named.extra if is_reply else named.extra | record.extra
    return record


def _other(data: dict[str, Any], source: Source, own_id: str, is_row: bool) -> Record:
    """A paper that is no document record of ours."""
    record = to_paper(_flat(data, source.options), source, 0, own_id, keep=is_row)
    # Other columns keep their types.
    record.extra |= {k: data[k] for k in record.extra if k in data and k not in NAMES}
    name = source.options.text_field
    if record.text and isinstance(data.get(name or ""), str):
        # Offsets count the text as it is.
        marks: dict[str, Any] = {key: data.get(key) for key in ("ents", "clusters")}
        given = jsonl.from_json({"text": data[name or ""], **marks})
        record.text, record.ents, record.clusters = given.text, given.ents, given.clusters
    described = {*NAMES["title"], "doi", *NAMES["text"][1:], fold(name or "")}
    if record.text or not described.isdisjoint(map(fold, data)):
        return record
    if said := data.get("errMsg") or data.get("message") or data.get("error"):
        raise CorefnerError(f"the service answered with an error: {json.dumps(said)[:200]}")
    wanted = f'"{name}"' if name else '"text" or "abstract"; name its key with --text-field'
    raise CorefnerError(f"the record has no {wanted}")


def _openalex(work: dict[str, Any]) -> dict[str, Any]:
    index = work["abstract_inverted_index"] or {}
    try:
        index = json.loads(index) if isinstance(index, str) else index
        words = sorted((int(at), word) for word, places in index.items() for at in places)
    except (AttributeError, TypeError, ValueError, OverflowError, RecursionError) as error:
        raise CorefnerError('"abstract_inverted_index" must map words to positions') from error
    abstract = " ".join(word for _, word in words) or work.get("abstract")
    # Its keywords are a model's, and not the authors'.
    return work | {"abstract": abstract, "openalex": work.get("id"), "keywords": None}


def _flat(data: dict[str, Any], options: Options) -> dict[str, Any]:
    """The fields as text or lists of it, with the nested ones that we know or a flag names."""
    fields: dict[str, Any] = {}
    asked = [options.text_field or "", options.id_field or "", options.domain_field or ""]
    whole = (*NAMES["text"], "domain", *map(fold, asked))  # which may be a list of sentences

    def add(path: str, value: Any, in_list: bool = False) -> None:
        if isinstance(value, list) and not (fold(path) in whole and _as_text(value)):
            for item in value:
                add(path, item, True)
        elif not isinstance(value, dict):
            if not in_list:
                fields[path] = _as_text(value)
            elif isinstance(items := fields.setdefault(path, []), list):
                items.append(_as_text(value))
        elif "date-parts" in value or "family" in value:  # a date or a person, in CSL
            parts = (value.get(key) for key in ("date-parts", "family", "given"))
            add(path, ", ".join(str(part) for part in parts if part), in_list)
        elif fold(path) in STEMS or any(name.startswith(f"{path}.") for name in asked):
            for key, inner in value.items():
                add(f"{path}.{key}", inner, in_list)

    for key, value in data.items():
        add(key, value)
    return fields


def _as_text(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return " ".join(value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return str(value) if isinstance(value, str | int | float) else ""
