"""A table that the user wrote, such as a list of rules, which need not have a header."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path

from .delimited import Row, split_rows
from .source import OLD_OFFICE, ZIP, Source, open_source
from .workbook import read_sheets


def read_list(path: Path, on_note: Callable[[str], None]) -> Iterator[tuple[int, list[str]]]:
    """Each row's number and stripped cells, but for empty rows and comments, which start with #."""
    with open_source(path) as source:
        for number, row in _rows(source):
            if isinstance(row, str):
                raise source.error(number, f"not a line of CSV: {row}")
            if any(cells := [cell.strip() for cell in row]) and not row[0].startswith("#"):
                yield number, cells
    for note in source.notes:
        on_note(f"{source.name}: {note}")


def _rows(source: Source) -> Iterator[Row]:
    if source.first_bytes.startswith((ZIP, OLD_OFFICE)):
        yield from (row for each in read_sheets(source) if each.visible for row in each.rows())
        return
    lines = [line for line in source.lines() if not re.match("#|sep=.$|\\s*$", line[1])]
    # A name may hold a comma, so the comma has to part more lines than the others to win.
    unquoted = [re.sub('"[^"]*"', "", text) for _, text in lines]
    usual = max(";,|", key=lambda mark: sum(mark in text for text in unquoted))
    for separator, run in groupby(lines, lambda line: "\t" if "\t" in line[1] else usual):
        yield from split_rows(run, separator, lambda cells: len(cells) > 1, True)
