"""What becomes of each record that a graph is given: it is new, a new version, or a duplicate."""

import json
from collections.abc import Iterable, Iterator
from contextlib import closing
from hashlib import sha256
from pathlib import PurePath

from duckdb import DuckDBPyConnection as Connection

from ..graph.query.read import stream
from ..graph.update.write import Origin
from ..records.identity import Paper, Register, alike, called, differ, same_paper, second_id, words
from ..records.record import Record
from .messages import SHOWN, Messages
from .models import NO_MODEL, Model

# In a model's place, for a document that came as an annotated Doc. It goes with any model.
GIVEN = "given"

_STORED = """
SELECT text, given_id, title, doi, year, id, id_kind FROM documents JOIN _origins ON id = doc
"""


class Intake:
    """Sorts a run's records, which are all different papers, against the stored documents."""

    def __init__(
        self, graph: Connection, model: Model, reannotate: bool, messages: Messages
    ) -> None:
        self._graph, self._messages, self._summary = graph, messages, messages.summary
        self._model, self._reannotate = model.fingerprint, reannotate
        self._stored = {row[0]: Origin(*row) for row in stream(graph, "FROM _origins")}
        self._ids = set(self._stored)
        # The stored documents that a record of this run is a version of, and a duplicate of.
        self._claimed: set[str] = set()
        self._repeated: set[str] = set()
        # The files in which a stored document was found again, so that they are no new exports.
        self._edited: set[str] = set()
        # By a record's id: its origin, and the stored document that it takes the place of.
        self._plans: dict[str | None, tuple[Origin, Origin | None]] = {}
        self._renamed = 0
        # Records whose stored annotations still hold, as only their other fields have changed.
        self.relabelled: list[Record] = []
        # Of unchanged documents whose file has moved.
        self.moved: list[Origin] = []

    @property
    def already_there(self) -> int:
        return len(self._repeated)

    def to_annotate(self, records: Iterable[Record]) -> Iterator[Record]:
        with closing(Register()) as stored:
            stored.add(self._stored_papers())
            unsure = []
            for record in records:
                paper, origin = Paper.of(record), self._origin(record)
                near = self._unclaimed(stored, paper)
                old, reason = self._match(paper, origin, near)
                # A later record may have a better claim to a document of the same file.
                if (not old or old.id != paper.id) and any(
                    self._stored[each.place].file == origin.file for each in near
                ):
                    unsure.append((record, paper, origin))
                elif self._settle(record, paper, origin, old, reason):
                    yield record
            rest = []
            for record, paper, origin in unsure:
                near = self._unclaimed(stored, paper)
                old, reason = self._match(paper, origin, near)
                old = old or next((p for p in near if self._has_moved(paper, origin, p)), None)
                if not old:
                    rest.append((record, paper, origin))
                elif self._settle(record, paper, origin, old, reason):
                    yield record
            for record, paper, origin in rest:
                near = self._unclaimed(stored, paper)
                old = next((each for each in near if self._is_edit(paper, origin, each)), None)
                if self._settle(record, paper, origin, old, None):
                    yield record
        if self._renamed > SHOWN:
            self._messages.warn(f"{self._renamed:,} records in all got an id with a `~`")

    def annotated_otherwise(self) -> list[str]:
        """The stored documents to annotate again, which no record replaces."""
        if not self._reannotate:
            return []
        left = (doc for doc in self._stored if doc not in self._claimed)
        return [doc for doc in left if self._stored[doc].model != self._model]

    def replaced_by(self, record: Record) -> str | None:
        old = self._plans[record.id][1] if record.id in self._plans else self._stored[record.id]
        return old.doc if old else None

    def accept(self, record: Record) -> Origin:
        """Count a record that is about to be stored, and give its origin."""
        if record.id in self._plans:
            origin, old = self._plans.pop(record.id)
        else:
            old = self._stored[record.id]
            origin = old._replace(content=self._origin(record).content, model=self._model)
        if old is None:
            self._summary.added += 1
        elif self._reannotate and old.model != origin.model:
            self._summary.reannotated += 1
        else:
            self._summary.replaced += 1
        return origin

    def _stored_papers(self) -> Iterator[Paper]:
        for text, given, title, doi, year, doc, kind in stream(self._graph, _STORED):
            for id_ in {given, doc}:
                yield Paper.of(
                    Record(text, id_, title, doi=doi, year=year, place=doc, id_kind=kind)
                )

    def _unclaimed(self, stored: Register, paper: Paper) -> list[Paper]:
        return [each for each in stored.near(paper) if each.place not in self._claimed]

    def _match(
        self, paper: Paper, origin: Origin, near: list[Paper]
    ) -> tuple[Paper | None, str | None]:
        """The stored document that is this paper and, if the record only repeats it, the reason."""
        for old in near:
            before = self._stored[old.place]
            same_file = _same_file(origin, before)
            # Row numbers change as a file is edited. Names do not.
            named = paper.id != old.id and paper.id_kind == old.id_kind == "name"
            if not (reason := same_paper(paper, old, same_file and named)):
                continue
            if same_file or (paper.id == old.id and _is_correction(paper, origin, old, before)):
                return old, None
            if old.place not in self._repeated:
                return old, reason
        return None, None

    def _has_moved(self, paper: Paper, origin: Origin, old: Paper) -> bool:
        """Whether it is a stored text under a new id: in a moved folder, or in another row."""
        before = self._stored[old.place]
        is_same = (origin.file, origin.fields, paper.digest) == (
            before.file,
            before.fields,
            old.digest,
        )
        if paper.id_kind != old.id_kind or not is_same:
            return False
        return paper.id_kind == "file" or (paper.id_kind == "row" and _same_file(origin, before))

    def _is_edit(self, paper: Paper, origin: Origin, old: Paper) -> bool:
        """Whether a record in the stored one's very place is that paper, though much differs."""
        before = self._stored[old.place]
        same_file = _same_file(origin, before)
        if paper.id != old.id or origin.file != before.file or (before.folder and not same_file):
            return False
        if differ(paper.title, old.title) or differ(paper.doi, old.doi):
            both = differ(paper.title, old.title) and differ(paper.doi, old.doi)
            return same_file and not both and alike(paper, old)
        if paper.title and old.title:
            return not differ(paper.year, old.year) or alike(paper, old)
        ours, theirs = set(words(paper.opening)), set(words(old.opening))
        is_close = 2 * len(ours & theirs) >= len(ours | theirs)
        return same_file and (paper.file in self._edited or is_close)

    def _settle(
        self, record: Record, paper: Paper, origin: Origin, old: Paper | None, repeats: str | None
    ) -> bool:
        """Give the record its place in the graph, and say whether the model must see it."""
        if old is None:
            record.id = self._free_id(record, paper)
            self._plans[record.id] = origin._replace(doc=record.id), None
            return True
        before = self._stored[old.place]
        if repeats:
            self._repeated.add(before.doc)
            self._messages.duplicate(
                f"{record.place}: left out {called(record)}, which has the same {repeats} as the "
                f"stored document {before.doc!r}; to take this one instead, first take that one "
                "out with `corefner remove`"
            )
            return False
        self._claimed.add(before.doc)
        self._edited.add(paper.file)
        record.id = before.doc if paper.id == old.id or paper.id in self._ids else paper.id
        self._ids.add(record.id)
        origin = origin._replace(doc=record.id)
        if origin.content != before.content or (self._reannotate and origin.model != before.model):
            self._plans[record.id] = origin, before
            if not (_same_file(origin, before) or alike(paper, old) or (paper.title and old.title)):
                self._messages.warn(
                    f"{record.place}: {called(record)} replaces another text with the id "
                    f"{record.id!r}; different documents need different ids"
                )
            return True
        origin = origin._replace(model=before.model)
        if (origin.doc, origin.fields) != (before.doc, before.fields):
            self._plans[record.id] = origin, before
            self.relabelled.append(record)
        else:
            self._summary.unchanged += 1
            self.moved += [origin] if origin.file == before.file and origin != before else []
        return False

    def _free_id(self, record: Record, paper: Paper) -> str:
        free = paper.id
        while free in self._ids:
            free = second_id(paper._replace(id=free))
        self._ids.add(free)
        self._renamed += free != paper.id
        if free != paper.id and self._renamed <= SHOWN:
            self._messages.warn(
                f"{record.place}: the id {paper.id!r} belongs to another paper, "
                f"so {called(record)} has the id {free!r}"
            )
        return free

    def _origin(self, record: Record) -> Origin:
        about = (record.title, record.domain, record.doi, record.year, record.source, record.extra)
        is_given = self._model != NO_MODEL and record.from_doc and record.ents is not None
        content: list[object] = [record.text]
        if self._model == NO_MODEL or record.from_doc:
            content += sorted((e.start, e.end, e.label, e.score) for e in record.ents or [])
            content += sorted((e.start, e.kb_id) for e in record.ents or [] if e.kb_id)
            content += map(sorted, record.clusters or [])
        file, id_ = PurePath(record.file or "<stdin>"), record.id or ""
        return Origin(
            *(id_, _hash(file.name), _hash(about), _hash(content)),
            model=GIVEN if is_given else self._model,
            folder=_hash(str(file.parent)) if record.file else None,
            given_id=id_,
            id_kind=record.id_kind,
        )


def _same_file(origin: Origin, before: Origin) -> bool:
    return bool(before.folder) and (origin.file, origin.folder) == (before.file, before.folder)


def _is_correction(paper: Paper, origin: Origin, old: Paper, before: Origin) -> bool:
    """Of one paper under one id, from another place. If it is none, the first export stays."""
    is_unchanged = (origin.fields, origin.content) == (before.fields, before.content)
    if paper.id_kind in ("name", "file") or is_unchanged:
        return True
    may_be_same_file = not before.folder and origin.file == before.file
    if paper.id_kind == "row":
        return may_be_same_file or alike(paper, old)
    return may_be_same_file and alike(paper, old)


def _hash(value: object) -> str:
    return sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:24]
