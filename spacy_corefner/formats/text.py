"""Plain text: one document a file, kept exactly."""

from collections.abc import Iterator
from pathlib import Path

from ..records import Record
from .files import read_text


def read(path: Path) -> Iterator[Record]:
    yield Record(read_text(path), place=str(path))
