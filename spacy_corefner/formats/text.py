"""Plain text and Markdown: one document a file, kept exactly."""

from collections.abc import Iterator

from ..records import Record
from .files import Source


def read(source: Source) -> Iterator[Record]:
    yield Record(source.text(), place=source.name)
