"""Excel workbooks, through openpyxl."""

import zipfile
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from ..errors import CorefnerError
from ..files.limits import BLOCK, LARGEST_EXPANSION, LONGEST_RECORD, TOO_DENSE, TOO_LONG
from ..files.source import Source
from ..records.record import Record
from .table import TOP_ROWS, Table, find_header, header_score

_LAST_ROW = 1_048_576  # of a sheet in Excel


def read(source: Source) -> Iterator[Record | CorefnerError]:
    from .workbook import open_workbook

    with source.as_file() as path, path.open("rb") as file, TemporaryFile() as scratch:
        try:
            _check_archive(path, source)
            book = open_workbook(file, scratch)
            rows = _rows(_choose_sheet(book.worksheets, source))
            if not (top := list(islice(rows, TOP_ROWS))):
                return
            i = find_header([cells for _, cells in top], source.options)
            table = Table(top[i][1], source, top[i][0])
            for number, cells in chain(top[i + 1 :], rows):
                if sum(map(len, cells)) > LONGEST_RECORD:
                    yield source.error(number, TOO_LONG)
                elif item := table.record(cells, number):
                    yield item
        except CorefnerError:
            raise
        except Exception as error:
            # zipfile, the XML parser and openpyxl each have their own errors for damaged data.
            cause = "this workbook is damaged; save it again, as .xlsx or .csv"
            raise source.error(None, cause) from error


def _check_archive(path: Path, source: Source) -> None:
    with zipfile.ZipFile(path) as archive:
        parts = archive.infolist()
        if not any(part.filename.startswith("xl/") for part in parts):
            raise source.not_text()
        for part in parts:
            if part.file_size > LARGEST_EXPANSION * max(part.compress_size, BLOCK):
                raise source.error(None, f"{TOO_DENSE}; if it is sound, save it as .csv")
            with archive.open(part) as member:
                if b"<!DOCTYPE" in member.read(BLOCK) and part.filename.endswith(".xml"):
                    raise source.error(None, "this workbook declares XML entities; save it again")


def _choose_sheet(sheets: list[Any], source: Source) -> Any:
    options = source.options
    names = ", ".join(f'"{sheet.title}"' for sheet in sheets)
    if options.sheet is not None:
        for sheet in sheets:
            if sheet.title.casefold() == options.sheet.casefold():
                return sheet
        raise source.error(None, f'no sheet is called "{options.sheet}"; there are {names}')
    scores = {}
    for sheet in sheets:
        top = [header_score(cells, options) for _, cells in islice(_rows(sheet), TOP_ROWS)]
        scores[sheet] = max(top, default=(False, -1))
    # A sheet of notes may list the columns' names, one a row.
    tables = [sheet for sheet, score in scores.items() if score >= (True, 2)]
    tables = tables or [sheet for sheet, score in scores.items() if score[0]]
    shown = [sheet for sheet in tables if sheet.sheet_state == "visible"] or tables
    if len(shown) > 1:
        names = ", ".join(f'"{sheet.title}"' for sheet in shown)
        raise source.error(None, f"the sheets {names} all hold abstracts; choose with --sheet")
    return shown[0] if shown else max(scores, key=scores.__getitem__)


def _rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    """Those that are not empty, with their numbers."""
    sheet.reset_dimensions()  # some writers state too small a size
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if number > _LAST_ROW:
            raise ValueError("more rows than a sheet can have")
        cells = list(map(_cell, values))
        if "".join(cells).strip():
            yield number, cells


def _cell(value: object) -> str:
    if isinstance(value, str):
        return value.replace("_x000D_", "\r").replace("\r\n", "\n").replace("\r", "\n")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value)
