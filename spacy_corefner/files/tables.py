"""The rows of a table: CSV, TSV or a workbook. A row that cannot be read costs only itself."""

import csv
import re
from collections.abc import Callable, Iterator
from itertools import chain, groupby
from pathlib import Path
from zipfile import ZipFile

from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from .limits import LONGEST_RECORD, TOO_DENSE, TOO_LONG, largest_unpacked
from .source import OLD_OFFICE, ZIP, Source, open_source

Line = tuple[int, str]
# A row's first line, and its cells or what is wrong with it.
Row = tuple[int, list[str] | str]
_BAD_QUOTE = "a quote in this row is never closed, or one within a cell is not doubled"
csv.field_size_limit(max(csv.field_size_limit(), LONGEST_RECORD))


def split_rows(
    lines: Iterator[Line], separator: str, fits: Callable[[list[str]], bool], spaced: bool
) -> Iterator[Row]:
    """`fits` says whether cells make a whole row."""

    def fits_unquoted(line: Line) -> bool:
        return separator == "\t" and fits(line[1].split("\t"))

    for first in lines:
        taken: list[Line] = []
        texts = _texts(chain([first], lines), taken)
        rows = csv.reader(texts, delimiter=separator, skipinitialspace=spaced, strict=True)
        try:
            row: list[str] | str = next(rows)
        except csv.Error as error:
            row = TOO_LONG if "limit" in str(error) else _BAD_QUOTE
        # Web of Science quotes nothing, so two abstracts' quotation marks may seem a pair.
        if taken[1:] and fits_unquoted(first) and fits_unquoted(taken[-1]):
            row = _BAD_QUOTE
        yield first[0], first[1].split("\t") if row == _BAD_QUOTE and fits_unquoted(first) else row
        for line in taken[1:] if isinstance(row, str) else ():  # each may be a row of its own
            yield from split_rows(iter([line]), separator, fits, spaced)


def _texts(lines: Iterator[Line], taken: list[Line]) -> Iterator[str]:
    length = 0
    for line in lines:
        taken.append(line)
        if (length := length + len(line[1]) + 1) > LONGEST_RECORD:
            raise csv.Error("over the limit")
        yield f"{line[1]}\n"


def read_sheets(source: Source) -> list[tuple[CalamineSheet, bool]]:
    """Each sheet, and whether it is visible."""
    with source.as_file() as path, path.open("rb") as file:
        try:
            parts = ZipFile(path).infolist() if source.first_bytes.startswith(ZIP) else []
            if all(part.file_size <= largest_unpacked(part.compress_size) for part in parts):
                book, shown = CalamineWorkbook.from_filelike(file), SheetVisibleEnum.Visible
                sheets = book.sheets_metadata
                return [(book.get_sheet_by_name(s.name), s.visible == shown) for s in sheets]
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # a panic in calamine is no Exception
            cause = "this is a locked or damaged workbook, a zip archive or another Office file"
            raise source.error(None, f"{cause}; unpack it, or save it as .xlsx or .txt") from error
    raise source.error(None, f"{TOO_DENSE}; if it is sound, save it as .csv")


def sheet_rows(sheet: CalamineSheet) -> Iterator[tuple[int, list[str]]]:
    for number, row in enumerate(sheet.iter_rows() if sheet.start else (), 1):
        cells = (int(v) if isinstance(v, float) and v.is_integer() else v for v in row)
        yield number, [re.sub("\r\n?", "\n", str(cell)) for cell in cells]


def read_list(path: Path, on_note: Callable[[str], None]) -> Iterator[tuple[int, list[str]]]:
    """The user's rules or terms, which need no header. Empty rows and # comments are left out."""
    with open_source(path) as source:
        for number, row in _list_rows(source):
            if isinstance(row, str):
                raise source.error(number, f"not a line of CSV: {row}")
            if any(cells := [cell.strip() for cell in row]) and not row[0].startswith("#"):
                yield number, cells
    for note in source.notes:
        on_note(f"{source.name}: {note}")


def _list_rows(source: Source) -> Iterator[Row]:
    if source.first_bytes.startswith((ZIP, OLD_OFFICE)):
        yield from (r for sheet, shown in read_sheets(source) if shown for r in sheet_rows(sheet))
        return
    lines = [line for line in source.lines() if not re.match("#|sep=.$|\\s*$", line[1])]
    # A name may hold a comma, so the comma has to part more lines than the others to win.
    unquoted = [re.sub('"[^"]*"', "", text) for _, text in lines]
    usual = max(";,|", key=lambda mark: sum(mark in text for text in unquoted))
    for separator, run in groupby(lines, lambda line: "\t" if "\t" in line[1] else usual):
        yield from split_rows(run, separator, lambda cells: len(cells) > 1, True)
