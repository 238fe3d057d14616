"""What `annotate` and `build` read: one document for each paper that has a text."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from os.path import isfile
from pathlib import Path
from tempfile import gettempdir

from ..errors import CorefnerError
from ..files.source import STDIN, Options
from ..records.identity import Paper, Register, called, same_paper, second_id
from ..records.record import NoAbstract, Record
from .ids import Tally, is_whole_file, paper_id, printable
from .inputs import OnError, OnNote, find_files, read_file
from .objects import read_objects


@dataclass
class LeftOut:
    count: int = 0
    first: str = ""  # its place

    def add(self, record: Record) -> None:
        self.count += 1
        self.first = self.first or record.place


class Papers:
    """The papers of paths, record dicts and Docs. Iterate once; the counts are complete after that.

    Without `unique_ids`, records that only share an id of the user's all come back.
    """

    def __init__(
        self,
        inputs: Iterable[object],
        on_error: OnError,
        options: Options | None = None,
        on_note: OnNote = lambda note: None,
        output: Path | None = None,
        *,
        on_duplicate: OnNote = lambda note: None,
        unique_ids: bool = False,
    ) -> None:
        self._inputs, self._unique_ids = inputs, unique_ids
        self._on_error, self._on_duplicate = on_error, on_duplicate
        self._find = partial(find_files, on_error=on_error, output=output)
        self._how = (options or Options(), on_error, on_note)
        self.no_abstract, self.duplicates = LeftOut(), LeftOut()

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
        numbered = enumerate(self._inputs)
        for are_paths, group in groupby(numbered, lambda item: isinstance(item[1], Path)):
            if are_paths:
                for path in self._find([Path(str(path)) for _, path in group], tally=tally):
                    yield from _complete(read_file(path, *self._how), path, tally)
            else:
                yield from _complete(read_objects(group, *self._how), STDIN, tally)

    def _is_new(self, record: Record, earlier: Register) -> bool:
        paper, is_taken = Paper.of(record), False
        for other in earlier.near(paper):
            together = paper.file == other.file
            reason = same_paper(paper, other, together)
            is_taken |= paper.id == other.id
            if paper.id == other.id and paper.has_own_id and not (reason and paper.doi):
                if not self._unique_ids:
                    continue
                if paper.id_kind == "name" and (reason or together):
                    if paper.digest != other.digest:
                        self._on_error(_id_in_use(record, other))
                        return False
                    reason = "id and text"
            if reason:
                self.duplicates.add(record)
                self._on_duplicate(_left_out(record, other, reason))
                return False
        if is_taken and not paper.has_own_id:
            record.id, record.id_kind = second_id(paper), "paper"
        earlier.add([paper._replace(id=record.id or "")])
        return True


def _left_out(record: Record, first: Paper, reason: str) -> str:
    return (
        f"{record.place}: left out {called(record)}, which has the same {reason} as {first.place}; "
        "to keep this one instead, give it first, and to keep both, give each a DOI of its own"
    )


def _id_in_use(record: Record, first: Paper) -> CorefnerError:
    return CorefnerError(
        f"{record.place}: the id {record.id!r} belongs to a different record, at {first.place}; "
        "give each its own id"
    )


def _complete(records: Iterable[Record], path: Path, tally: Tally) -> Iterator[Record]:
    """Give each its file, and the id and the domain that it lacks. A pipe has no name to give."""
    file = folder = stem = ""
    if path != STDIN and isfile(path):  # noqa: PTH113 (Path's raises for a long name)
        parent = path.parent.resolve()
        file, folder = printable(str(parent / path.name)), printable(parent.name)
        stem = printable((path.with_suffix("") if path.suffix.lower() == ".gz" else path).stem)
    for record in records:
        is_whole = is_whole_file(record, path)
        if not record.id and not isinstance(record, NoAbstract):
            record.id = paper_id(record, path, tally)
            record.id_kind = "file" if is_whole else "paper"
        record.file, record.domain = file, record.domain or (folder if is_whole else stem) or None
        yield record
