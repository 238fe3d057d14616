"""CSV and TSV. A row that cannot be read costs only itself."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ..errors import CorefnerError
from ..files.limits import LONGEST_RECORD, TOO_LONG
from ..files.source import Source
from ..records.record import Record
from .table import TOP_ROWS, Table, find_header, header_score

Line = tuple[int, str]
# For a table of one column, whose commas a spreadsheet may have left unquoted.
_NO_SEPARATOR = "\x1f"
_BAD_QUOTE = "a quote in this row is never closed, or one within a cell is not doubled"


class _Header(NamedTuple):
    cells: list[str]
    separator: str
    first_line: int
    last_line: int
    next_width: int


def is_table(source: Source) -> bool:
    """Whether a file whose name says nothing starts like a table, and not like prose."""
    header = _find_header(source)
    if header is None or len(header.cells) < 2:
        return False
    has_text, known = header_score(header.cells, source.options)
    spaced = any(cell.startswith(" ") for cell in header.cells)
    lines_up = 0 <= header.next_width - len(header.cells) <= 1
    if known >= 3:
        return lines_up or not spaced
    return has_text and lines_up and not spaced and (known > 1 or header.first_line == 1)


def read(source: Source) -> Iterator[Record | CorefnerError]:
    header = _find_header(source)
    if header is None:
        return
    table = Table(header.cells, source, header.first_line)
    spaced = all(cell.startswith(" ") for cell in header.cells[1:]) and len(header.cells) > 1
    rows = _Rows(islice(source.lines(), header.last_line, None), table, header.separator, spaced)
    for line, cells in rows:
        if isinstance(cells, str):
            yield source.error(line, cells)
        elif item := table.record(cells, line):
            yield item


def _find_header(source: Source) -> _Header | None:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_RECORD))
    given = source.options.separator
    lines = source.head.replace("\0", "").split("\n")
    found = []
    for separator in given or ",\t;|":
        reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator)
        rows: list[tuple[list[str], int, int]] = []
        last = 0
        for cells in reader:
            if "".join(cells).strip():
                cells = [re.sub(r'^( +)"(.*)"$', r"\1\2", cell) for cell in cells]
                rows.append((cells, last + 1, reader.line_num))
            if len(rows) == TOP_ROWS:
                break
            last = reader.line_num
        if rows:
            i = find_header([cells for cells, _, _ in rows], source.options)
            next_width = len(rows[i + 1][0]) if i + 1 < len(rows) else 0
            found.append(_Header(rows[i][0], separator, *rows[i][1:], next_width))
    best = max(
        found, key=lambda h: (header_score(h.cells, source.options), len(h.cells)), default=None
    )
    return best._replace(separator=_NO_SEPARATOR) if best and len(best.cells) == 1 else best


class _Rows:
    """Each row's line, with its cells or what is wrong with it."""

    def __init__(self, lines: Iterator[Line], table: Table, separator: str, spaced: bool) -> None:
        self.lines, self.table, self.separator, self.spaced = lines, table, separator, spaced
        self.taken: list[Line] = []
        self.again: deque[Line] = deque()
        self.new = self.repeated = 0
        mark = re.escape(separator)
        self.loose_cell = re.compile(rf'"(.*?)"(?={mark}|$)|[^"{mark}][^{mark}]*|')

    def __iter__(self) -> Iterator[tuple[int, list[str] | str]]:
        while True:
            self.taken = []
            reader = csv.reader(
                self._feed(), delimiter=self.separator, skipinitialspace=self.spaced, strict=True
            )
            try:
                cells = next(reader)
            except StopIteration:
                return
            except csv.Error as error:
                row = self._first_line_alone(TOO_LONG if "limit" in str(error) else _BAD_QUOTE)
            else:
                swallowed = self._swallows_rows()
                row = self._first_line_alone(_BAD_QUOTE) if swallowed else self._checked(cells)
            yield self.taken[0][0], row

    def _first_line_alone(self, problem: str) -> list[str] | str:
        """It may make sense by itself, and the lines after it may be rows of their own."""
        (number, line), *others = self.taken
        if self.repeated > 20 * self.new + LONGEST_RECORD:
            raise self.table.source.error(number, "the quotes from here on do not pair up")
        self.again.extendleft(reversed(others))
        cells = self._loose(line) if problem == _BAD_QUOTE else []
        return cells if self.table.fits(cells) else problem

    def _feed(self) -> Iterator[str]:
        length = 0
        while True:
            if self.again:
                line = self.again.popleft()
                self.repeated += len(line[1]) + 100
            elif (fresh := next(self.lines, None)) is not None:
                line = fresh
                self.new += len(line[1]) + 100
            else:
                return
            self.taken.append(line)
            if (length := length + len(line[1]) + 1) > LONGEST_RECORD:
                raise csv.Error("over the limit")
            yield f"{line[1]}\n"

    def _checked(self, cells: list[str]) -> list[str] | str:
        table = self.table
        if not "".join(cells).strip(" \t`\x1a\0"):  # also a Markdown fence, and DOS's last byte
            return []
        if len(cells) < len(table.names):
            if cells[0].startswith("# "):
                return []
            # Some writers leave out a row's last cells if they are empty.
            if len(cells) > table.text and " " in cells[table.text].strip():
                return cells
            hint = "is it cut short?"
        else:
            # After an unquoted comma, an empty last cell would hide that all has moved.
            moved = len(cells) > table.width and any(cell.startswith(" ") for cell in cells)
            if table.fits(cells) and not (moved and self.separator != "\t" and not table.funding):
                return cells
            hint = "put a cell that holds the separator in quotes, or give --separator"
        return f"the header has {len(table.names)} cells and this row {len(cells)}; {hint}"

    def _swallows_rows(self) -> bool:
        """Web of Science quotes nothing, so two abstracts' quotation marks may seem a pair."""
        ends = (self.taken[0][1], self.taken[-1][1])
        whole = all(self.table.fits(line.split("\t")) for line in ends)
        return self.separator == "\t" and len(self.taken) > 1 and whole

    def _loose(self, line: str) -> list[str]:
        """The cells of a line whose writer did not double the quotes within them."""
        if self.separator == "\t" and self.table.fits(cells := line.split("\t")):
            return cells
        cells, position = [], 0
        while position <= len(line) and (cell := self.loose_cell.match(line, position)):
            if line[cell.end() : cell.end() + 1] not in ("", self.separator):
                return []
            cells.append(cell[0] if cell[1] is None else cell[1].replace('""', '"'))
            position = cell.end() + 1
        return cells
