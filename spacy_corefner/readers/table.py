"""CSV, TSV and workbooks: finding the header, and making a record of each row below it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import dropwhile, islice, pairwise
from operator import eq
from typing import NamedTuple

from ..corpora.formats import Items
from ..files.limits import LONGEST_RECORD, TOO_LONG
from ..files.source import MAY_BE_CUT, Options, Source
from ..files.tables import Row, read_sheets, sheet_rows, split_rows
from .fields import NAMES, fold, text_names, to_paper

# The header is sought among this many rows that are not empty.
_TOP_ROWS = 50
# Names that prose, or a row of notes above the header, does not have.
_VAGUE = {*NAMES["keywords"], *NAMES["note"], "links", "published", "cites"}
_TELLING = {"id", "domain", "pt"}.union(*NAMES.values()) - _VAGUE


class _Header(NamedTuple):
    score: tuple[int, bool]  # how many columns we know in it, and whether one is for the text
    cells: list[str]
    line: int
    below: list[str]


def _find_header(rows: Iterable[tuple[int, list[str]]], options: Options) -> _Header:
    """The row with the most known names, and else the first with two cells."""
    texts = text_names(options)
    known = _TELLING.union(texts, (fold(n) for n in (options.id_field, options.domain_field) if n))
    top = ((line, row) for line, row in rows if "".join(row).strip())
    found = [_Header((-1, False), [], 0, [])]
    for (line, cells), (_, below) in pairwise([*islice(top, _TOP_ROWS), (0, [])]):
        names = {fold(cell) for cell in cells if len(cell) < 200}
        found.append(_Header((len(names & known), not names.isdisjoint(texts)), cells, line, below))
        texts_below = (b for a, b in zip(cells, below, strict=False) if fold(a[:200]) in texts)
        if len(names & known) > 1 and any(len(text) > 200 for text in texts_below):
            break  # an abstract is below it, so a better header further down is a second table's
    return max(found, key=lambda h: (h.score, sum(bool(cell.strip()) for cell in h.cells) > 1))


def _csv_header(source: Source) -> tuple[_Header, str]:
    def rows(separator: str) -> Iterator[tuple[int, list[str]]]:
        reader = csv.reader(io.StringIO(source.head.replace("\0", "")), delimiter=separator)
        for cells in reader:
            yield reader.line_num, [re.sub(r'^( +)"(.*)"$', r"\1\2", cell) for cell in cells]

    marks = source.options.separator or ",\t;|"
    found = ((_find_header(rows(mark), source.options), mark) for mark in marks)
    header, separator = max(found, key=lambda each: (each[0].score[::-1], len(each[0].cells)))
    # In a table of one column, a spreadsheet may have left the commas unquoted.
    return header, "\x1f" if len(header.cells) == 1 else separator


def is_table(source: Source) -> bool:
    """Whether a file whose name says nothing starts like a table, and not like prose."""
    header, _ = _csv_header(source)
    known, has_text = header.score
    spaced = any(cell.startswith(" ") for cell in header.cells)
    lines_up = len(header.cells) > 1 and 0 <= len(header.below) - len(header.cells) <= 1
    if known >= 3:
        return lines_up or not spaced
    return has_text and lines_up and not spaced and (known > 1 or header.line == 1)


def read_csv(source: Source) -> Items:
    header, separator = _csv_header(source)
    if header.cells:
        table, lines = _Table(header, source), islice(source.lines(), header.line, None)
        spaced = len(header.cells) > 1 and all(cell.startswith(" ") for cell in header.cells[1:])
        rows = split_rows(lines, separator, table.fits, spaced)
        yield from table.records(table.checked(rows, separator))


def read_workbook(source: Source) -> Items:
    sheets = read_sheets(source)
    if (name := source.options.sheet) is not None:
        names = ", ".join(f'"{sheet.name}"' for sheet, _ in sheets)
        if not (sheets := [each for each in sheets if each[0].name.casefold() == name.casefold()]):
            raise source.error(None, f'no sheet is called "{name}"; there are {names}')
    found = [(_find_header(sheet_rows(s), source.options), s, shown) for s, shown in sheets]
    # A sheet of notes may list the columns' names, one a row.
    tables = [each for each in found if each[0].score[1]]
    tables = [each for each in tables if each[0].score[0] > 1] or tables
    if len(tables := [each for each in tables if each[2]] or tables) > 1:
        names = ", ".join(f'"{sheet.name}"' for _, sheet, _ in tables)
        raise source.error(None, f"the sheets {names} all hold abstracts; choose with --sheet")
    header, sheet, _ = max(tables or found, key=lambda each: each[0].score)
    if header.cells:
        yield from _Table(header, source).records(islice(sheet_rows(sheet), header.line, None))


def _trimmed(cells: list[str]) -> list[str]:
    return [*dropwhile(lambda cell: not cell.strip(), reversed(cells))][::-1]


class _Table:
    """A header that has been checked."""

    def __init__(self, header: _Header, source: Source) -> None:
        self.source, self.width = source, len(header.cells)
        self.header = [cell.strip() for cell in _trimmed(header.cells)]
        self.names = [fold(cell) for cell in self.header]
        shown = ", ".join(f'"{cell[:30]}"' for cell in self.header[:12])
        columns = f"the columns are {shown}{', ...' * (len(self.header) > 12)}"
        for flag in ("text", "id", "domain"):
            name = getattr(source.options, f"{flag}_field")
            if name and fold(name) not in self.names:
                cause = f'no column is called "{name}" (--{flag}-field)'
                raise source.error(header.line, f"{cause}; {columns}")
        texts = [i for i, name in enumerate(self.names) if name in text_names(source.options)]
        # Two letters make a tag in an export, and may be anything beside a column "Abstract".
        texts = [i for i in texts if len(self.names[i]) > 2] or texts
        if not texts:
            fix = "export again with abstracts, or name the column with --text-field"
            raise source.error(header.line, f"no column holds abstracts; {fix}; {columns}")
        if len(texts) > 1:
            one, two = (self.header[i] for i in texts[:2])
            fix = "rename one" if fold(one) == fold(two) else "choose with --text-field"
            raise source.error(header.line, f'both "{one}" and "{two}" could be the text; {fix}')
        # Scopus gives each further funding text a cell, with no name in the header.
        funding = (i for i, name in enumerate(self.names, 1) if re.match(r"fundingtext\d*$", name))
        self.text, self.funding = texts[0], max(funding, default=0)

    def fits(self, cells: list[str]) -> bool:
        """Whether the row has a cell for each column, and no more."""
        longest = self.width + (20 if self.funding else 0)
        return len(self.names) <= len(cells) and len(_trimmed(cells)) <= longest

    def checked(self, rows: Iterator[Row], separator: str) -> Iterator[Row]:
        """Rows of text may have lost their shape, which those of a workbook cannot."""
        width = len(self.names)
        held: list[Row] = []  # a row that ends in its text, which may go on in the next
        for line, cells in rows:
            short, filled = len(cells) < width, "".join(cells).strip(" \t`\x1a\0")
            if not filled or (short and cells[0].startswith("# ")):
                continue  # an empty row, a Markdown fence, DOS's last byte, or a comment
            row = cells if isinstance(cells, str) else self._problem(cells, separator) or cells
            if short and row is cells and self.source.is_unended:
                self.source.notes.add(MAY_BE_CUT)
            if held and isinstance(cells, list) and width > 1 and self.text + len(cells) <= width:
                goes_on = filled[0].islower() and (" " in cells[0] or row is not cells)
                if goes_on or (short and row is not cells and self.text + 1 < width):
                    row = f"lines {held[0][0]} and {line} seem to be one row; quote its text"
                    held = [(held[0][0], row)]
            yield from held
            held = [(line, row)] if row is cells and len(cells) == self.text + 1 else []
            yield from [] if held else [(line, row)]
        yield from held

    def _problem(self, cells: list[str], separator: str) -> str | None:
        # Some writers leave out a row's last cells if they are empty.
        if self.text < len(cells) < len(self.names) and " " in cells[self.text].strip():
            return None
        # After an unquoted comma, an empty last cell would hide that all has moved.
        moved = len(cells) > self.width and any(cell.startswith(" ") for cell in cells)
        if self.fits(cells) and not (moved and separator != "\t" and not self.funding):
            return None
        quote = "put a cell that holds the separator in quotes, or give --separator"
        hint = "is it cut short?" if len(cells) < len(self.names) else quote
        return f"the header has {len(self.names)} cells and this row {len(cells)}; {hint}"

    def records(self, rows: Iterable[Row]) -> Items:
        # Web of Science keeps its keywords under ID.
        own_id = "" if "ab" in self.names else "id"
        for line, row in rows:
            if isinstance(row, str) or sum(map(len, row)) > LONGEST_RECORD:
                yield self.source.error(line, row if isinstance(row, str) else TOO_LONG)
                continue
            cells = _trimmed(row)
            names = (fold(cell[:200]).strip('"') for cell in cells)
            if not cells or (len(cells) == len(self.names) and all(map(eq, names, self.names))):
                continue  # the header of a second export
            if self.funding and (extra := len(cells) - len(self.names)) > 0:
                del cells[self.funding : self.funding + extra]
            fields: dict[str, str] = {}
            for i, (name, cell) in enumerate(zip(self.header, cells, strict=False), 1):
                fields[name if name and not fields.get(name) else f"{name} ({i})".strip()] = cell
            yield to_paper(fields, self.source, line, own_id, keep=True)
