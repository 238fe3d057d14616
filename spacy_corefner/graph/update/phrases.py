"""Each document's phrases into the graph. A document is read once, and terms are counted later."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from duckdb import DuckDBPyConnection as Connection

from ...records.record import Record
from ...terms.asides import is_english, sentence_mark
from ..store.schema import TABLES, Row
from ..store.settings import TERMS
from .write import READ_TABLES

HASH = "md5_number_lower"
# The columns that arrive as text, and are stored as its hash.
_HASHED = ("key", "meaning", "before", "after", "mark", "wording")

# A document's rows, by table.
Rows = dict[str, list[Row]]


@contextmanager
def without_collector() -> Iterator[None]:
    """For work that makes millions of tuples and no cycles, which Python would search in vain."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def unread(graph: Connection) -> list[str]:
    """The documents that have no phrases. Those that other code had found are dropped first."""
    if graph.execute(f"FROM _read WHERE version != {TERMS} LIMIT 1").fetchall():
        graph.execute(";".join(f"DELETE FROM {table}" for table in READ_TABLES))
    sql = "SELECT id FROM documents EXCEPT SELECT doc FROM _read"
    return sorted(doc for (doc,) in graph.execute(sql).fetchall())


def read_phrases(record: Record) -> Rows:
    from ...terms.phrases import Paper  # which imports spaCy

    doc = record.id
    if not is_english(record.text):
        return {"_notes": [(doc, 0, len(record.text))], "_read": [(doc, TERMS, False, "")]}
    paper, sentences = Paper(record), []
    for field, number, words in paper.sentences:
        _, keys, starts, ends, *_ = zip(*words, strict=True)
        sentences.append((doc, field, number, sentence_mark(words), keys, starts, ends))
    wording = "\n".join(mark for _, _, number, mark, *_ in sentences if number)
    return {
        "_phrases": [(doc, *phrase) for phrase in paper.phrases()],
        "_sentences": sentences,
        "_notes": [(doc, *note) for note in paper.notes],
        "_read": [(doc, TERMS, True, wording)],
    }


@without_collector()
def add_phrases(graph: Connection, documents: Sequence[Rows]) -> None:
    """Run it in a transaction. For this many rows, a data frame is much quicker than `insert`."""
    from pandas import DataFrame

    for table in READ_TABLES:
        if rows := [row for each in documents for row in each.get(table, ())]:
            names = list(TABLES[table])
            hashed = (f'{HASH}("{n}"::VARCHAR)' if n in _HASHED else f'"{n}"' for n in names)
            graph.register("unhashed", DataFrame(rows, columns=names, dtype=object))
            graph.execute(f"INSERT INTO {table} SELECT {', '.join(hashed)} FROM unhashed")
            graph.unregister("unhashed")
