"""What `annotate` and `build` read: one document for each paper that has a text."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from tempfile import gettempdir

from ..errors import CorefnerError
from ..files.source import STDIN, Options
from ..records.identity import Paper, Register, called, same_paper, second_id
from ..records.record import NoAbstract, Record
from .ids import Tally, identified
from .inputs import OnError, OnNote, find_files, read_file
from .objects import read_objects

_KEEP = "to keep this one instead, give it first, and to keep both, give each a DOI of its own"


@dataclass
class LeftOut:
    count: int = 0
    first: str = ""  # its place

    def add(self, record: Record) -> None:
        self.count += 1
        self.first = self.first or record.place


@dataclass
class Papers:
    """The papers of paths, record dicts and Docs. Iterate once; the counts are complete after that.

    Without `unique_ids`, records that only share an id of the user's all come back.
    """

    inputs: Iterable[object]
    on_error: OnError
    options: Options = Options()
    on_note: OnNote = lambda note: None
    output: Path | None = None
    on_duplicate: OnNote = lambda note: None
    unique_ids: bool = False
    no_abstract: LeftOut = field(default_factory=LeftOut)
    duplicates: LeftOut = field(default_factory=LeftOut)

    def __iter__(self) -> Iterator[Record]:
        try:
            with closing(Tally()) as tally, closing(Register()) as earlier:
                for record in self._records(tally):
                    if isinstance(record, NoAbstract):
                        self.no_abstract.add(record)
                    elif self._is_new(record, earlier):
                        yield record
        except sqlite3.OperationalError as error:
            raise CorefnerError(f"{gettempdir()}: cannot write here: {error}") from error

    def _records(self, tally: Tally) -> Iterator[Record]:
        """An object has no file, like a record on stdin."""
        how = self.options, self.on_error, self.on_note
        for are_paths, group in groupby(enumerate(self.inputs), lambda x: isinstance(x[1], Path)):
            if are_paths:
                paths = [Path(str(path)) for _, path in group]
                for path in find_files(paths, self.on_error, tally, self.output):
                    yield from identified(read_file(path, *how), path, tally)
            else:
                yield from identified(read_objects(group, *how), STDIN, tally)

    def _is_new(self, record: Record, earlier: Register) -> bool:
        paper, is_taken = Paper.of(record), False
        for other in earlier.near(paper):
            together = paper.file == other.file
            reason = same_paper(paper, other, together)
            is_taken |= paper.id == other.id
            if paper.id == other.id and paper.has_own_id and not (reason and paper.doi):
                if not self.unique_ids:
                    continue
                if paper.id_kind == "name" and (reason or together):
                    if paper.digest != other.digest:
                        why = f"the id {paper.id!r} belongs to a different record, at {other.place}"
                        self.on_error(CorefnerError(f"{paper.place}: {why}; give each its own id"))
                        return False
                    reason = "id and text"
            if reason:
                self.duplicates.add(record)
                what = f"{called(record)}, which has the same {reason} as {other.place}"
                self.on_duplicate(f"{paper.place}: left out {what}; {_KEEP}")
                return False
        if is_taken and not paper.has_own_id:
            record.id, record.id_kind = second_id(paper), "paper"
        earlier.add([paper._replace(id=record.id or "")])
        return True
