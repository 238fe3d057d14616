"""Ids for the records that bring none: the same in each run, and never shared by two papers."""

import os
import sqlite3
from pathlib import Path

from ..records.identity import digest
from ..records.record import Record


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


def printable(name: str) -> str:
    """A file's name may hold bytes that are not UTF-8."""
    return os.fsencode(name).decode("utf-8", "backslashreplace")


def is_whole_file(record: Record, path: Path) -> bool:
    return record.place == str(path) and path.is_file()


def paper_id(record: Record, path: Path, tally: Tally) -> str:
    """A file's id does not depend on its text, so that an edited file replaces its document."""
    if not is_whole_file(record, path):
        return ("doi" not in record.late and record.doi) or _text_id(record, path, tally)
    folder = path.parent.resolve()
    return printable(f"{folder.name}-{digest(str(folder))[:8]}/{path.name}")


def corpus_id(record: Record, path: Path, tally: Tally) -> str:
    """Without the folder's hash where it can be, so that a corpus converts alike on any machine."""
    if is_whole_file(record, path):
        name = printable(f"{path.parent.resolve().name}/{path.name}")
        if tally.add(name) == 1:
            return name
    return paper_id(record, path, tally)


def _text_id(record: Record, path: Path, tally: Tally) -> str:
    """Repeats get a number: within one file if they have a title, and else within the run."""
    title = record.title if "title" not in record.late else None
    words = f"{title or ''}\0{record.text}".split()
    name = f"text:{digest(' '.join(words))[:16]}"
    count = tally.add(f"{path if title else ''}\0{name}")
    return name if count == 1 else f"{name}-{count}"
