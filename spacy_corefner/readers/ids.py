"""Ids for the records that bring none: the same in each run, and never shared by two papers."""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..files.source import STDIN
from ..records.identity import digest
from ..records.record import NoAbstract, Record


class Tally(sqlite3.Connection):
    """Counts keys in a temporary file, so that memory does not grow with the records."""

    def __init__(self) -> None:
        super().__init__("", check_same_thread=False)
        self.execute("CREATE TABLE tally (key PRIMARY KEY, count) WITHOUT ROWID")

    def add(self, key: str) -> int:
        """How often the key has been added, this time included."""
        row = (digest(key),)
        self.execute(
            "INSERT INTO tally VALUES (?, 1) ON CONFLICT (key) DO UPDATE SET count = count + 1", row
        )
        return self.execute("SELECT count FROM tally WHERE key = ?", row).fetchone()[0]


def identified(
    records: Iterable[Record], path: Path, tally: Tally, is_corpus: bool = False
) -> Iterator[Record]:
    """Give each the id that it lacks. A paper from a file also gets that file, and a domain."""
    is_file = path != STDIN and os.path.isfile(path)  # noqa: PTH113 (Path's raises for a long name)
    file = path.parent.resolve() / path.name if is_file else path
    stem = (file.with_suffix("") if file.suffix.lower() == ".gz" else file).stem
    for record in records:
        is_whole = is_file and record.place == str(path)
        if not record.id and (is_corpus or not isinstance(record, NoAbstract)):
            made = _file_id(file, tally, is_corpus) if is_whole else _paper_id(record, path, tally)
            record.id, record.id_kind = made, "file" if is_whole else "paper"
        if is_file and not is_corpus:
            domain = _printable(file.parent.name if is_whole else stem) or None
            record.file, record.domain = _printable(str(file)), record.domain or domain
        yield record


def _file_id(file: Path, tally: Tally, is_corpus: bool) -> str:
    """Not by its text, so that an edited file replaces its document. A corpus does without the
    folder's hash where it can, so that it converts alike on any machine."""
    if is_corpus and tally.add(name := f"{file.parent.name}/{file.name}") == 1:
        return _printable(name)
    return _printable(f"{file.parent.name}-{digest(str(file.parent))[:8]}/{file.name}")


def _paper_id(record: Record, path: Path, tally: Tally) -> str:
    """Repeats get a number: within one file if they have a title, and else within the run."""
    if record.doi and "doi" not in record.late:
        return record.doi
    title = record.title if "title" not in record.late else None
    name = "text:" + digest(" ".join(f"{title or ''}\0{record.text}".split()))[:16]
    count = tally.add(f"{path if title else ''}\0{name}")
    return name if count == 1 else f"{name}-{count}"


def _printable(name: str) -> str:
    """A file's name may hold bytes that are not UTF-8."""
    return os.fsencode(name).decode("utf-8", "backslashreplace")
