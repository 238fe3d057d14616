"""Plain text and Markdown: one document a file, kept exactly."""

from collections.abc import Iterator

from ..files.source import Source
from ..records.record import Record


def read(source: Source) -> Iterator[Record]:
    yield Record(source.text(), place=source.name)
