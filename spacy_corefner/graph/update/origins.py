"""Which records are new to a graph, and which stored document each of the others stands for."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256
from pathlib import PurePath
from typing import NamedTuple

from duckdb import DuckDBPyConnection as Connection

from ...errors import CorefnerError
from ...records.record import Record

# The ids that the readers take from a paper itself, which two exports of it therefore share.
_PAPERS_OWN_ID = re.compile(r"(?:pmid|wos|scopus|openalex|arxiv|dimensions|text):")
# In a text file's id, the hash of its folder's path.
_FOLDER_HASH = re.compile(r"-[0-9a-f]{8}(?=/[^/]+$)")
_PLACE_IN_FILE = re.compile(r":[^/\\]*$")


class Origin(NamedTuple):
    """A row of `_origins`. All but `doc` are hashes."""

    doc: str
    file: str  # the name of the file that it was read from
    fields: str  # what no model reads: its title, domain and so on
    content: str  # its text, and its annotations if the input gave them
    model: str


class Intake:
    """Sorts a run's records against the stored documents, and counts what becomes of them."""

    def __init__(self, graph: Connection, model: str, as_given: bool) -> None:
        self._model, self._as_given = model, as_given
        rows = graph.execute("FROM _origins").fetchall()
        self._stored = {row[0]: Origin(*row) for row in rows}
        rows = graph.execute("SELECT id, doi, domain FROM documents ORDER BY id").fetchall()
        self._by_doi = {doi: doc for doc, doi, _ in rows if doi}
        self._domains = {doc: domain for doc, _, domain in rows}
        self._files = {key: o.doc for o in self._stored.values() if (key := _anywhere(o))}
        self._seen: dict[str, tuple[Origin, str]] = {}
        # The stored documents that a record of this run has spoken for.
        self._claimed: set[str] = set()
        # By a record's id, the stored document that it takes the place of.
        self._replaces: dict[str | None, str] = {}
        # Records whose stored annotations still hold, as only their other fields have changed.
        self.relabelled: list[Record] = []
        self.counts: Counter[str] = Counter()

    @property
    def has_other_model(self) -> bool:
        return any(origin.model != self._model for origin in self._stored.values())

    def to_annotate(
        self, records: Iterable[Record], on_error: Callable[[CorefnerError], None]
    ) -> Iterator[Record]:
        copies = []
        for record in records:
            origin = self._origin(record)
            if origin.doc in self._seen:
                first, place = self._seen[origin.doc]
                if first.content == origin.content:
                    self.counts["repeated"] += 1
                else:
                    on_error(
                        CorefnerError(
                            f"{record.place}: the id {record.id!r} belongs to a different record, "
                            f"at {place}; give each its own id"
                        )
                    )
                continue
            self._seen[origin.doc] = origin, record.place
            old = self._stored.get(origin.doc) or self._stored.get(self._by_doi.get(record.doi, ""))
            if old is None and (key := _anywhere(origin)) and key in self._files:
                copies.append((record, origin, self._stored[self._files[key]]))
            elif self._needs_model(record, origin, old):
                yield record
        # A folder that was moved takes its documents along, unless the old one is an input too.
        yield from (record for record, *origins in copies if self._needs_model(record, *origins))

    def annotated_otherwise(self) -> list[str]:
        """The stored documents that another model annotated, and that no record replaces."""
        ids = [
            doc
            for doc, origin in self._stored.items()
            if origin.model != self._model and doc not in self._claimed
        ]
        self._replaces.update(zip(ids, ids, strict=True))
        return ids

    def replaced_by(self, record: Record) -> str | None:
        return self._replaces.get(record.id)

    def accept(self, record: Record) -> Origin:
        """Count a record that is about to be stored, and give its origin."""
        origin = self._origin(record)
        old = self._stored.get(self.replaced_by(record) or "")
        if old and old.doc not in self._claimed:
            origin = origin._replace(file=old.file)
        again = old and old.model != self._model
        self.counts["annotated again" if again else "replaced" if old else "added"] += 1
        return origin

    def _needs_model(self, record: Record, origin: Origin, old: Origin | None) -> bool:
        if old is None:
            return True
        if old.doc in self._claimed:
            # An earlier record has taken that document's place, or its DOI has moved on.
            if old.doc == origin.doc:
                self.counts["already there from another file"] += 1
            return old.doc != origin.doc
        if old._replace(file=origin.file) == origin:
            self._claimed.add(old.doc)
            self.counts["unchanged"] += 1
            return False
        if old.file != origin.file and self._is_other_export(record, old):
            # As within one run, the first export of a paper is the one that counts.
            self.counts["already there from another file"] += 1
            return False
        self._claimed.add(old.doc)
        self._replaces[record.id] = old.doc
        if (old.content, old.model) == (origin.content, origin.model):
            self.relabelled.append(record)
            return False
        return True

    def _is_other_export(self, record: Record, old: Origin) -> bool:
        """And not a correction. An export's domain is its name, unless its records have one."""
        has_papers_id = record.id == record.doi or bool(_PAPERS_OWN_ID.match(old.doc))
        return record.id != old.doc or (has_papers_id and record.domain != self._domains[old.doc])

    def _origin(self, record: Record) -> Origin:
        file = PurePath(_PLACE_IN_FILE.sub("", record.place)).name
        about = (record.title, record.domain, record.doi, record.year, record.source, record.extra)
        content: list[object] = [record.text]
        if self._as_given:
            content += sorted((e.start, e.end, e.label, e.score) for e in record.ents or [])
            content += map(sorted, record.clusters or [])
        return Origin(record.id or "", _hash(file), _hash(about), _hash(content), self._model)


def _anywhere(origin: Origin) -> str | None:
    """What a text file keeps when its folder is moved."""
    name, is_file = _FOLDER_HASH.subn("", origin.doc)
    return origin.content + name if is_file else None


def _hash(value: object) -> str:
    return sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:24]
