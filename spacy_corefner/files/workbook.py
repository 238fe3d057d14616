"""The sheets of a workbook, through calamine."""

from collections.abc import Iterator
from typing import NamedTuple
from zipfile import ZipFile

from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from .limits import TOO_DENSE, largest_unpacked
from .source import ZIP, Source


class Sheet(NamedTuple):
    name: str
    visible: bool
    cells: CalamineSheet

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Those that are not empty, with their numbers."""
        rows = enumerate(self.cells.iter_rows() if self.cells.start else (), 1)
        return ((number, list(map(_cell, row))) for number, row in rows if any(row))


def read_sheets(source: Source) -> list[Sheet]:
    with source.as_file() as path, path.open("rb") as file:
        try:
            parts = ZipFile(path).infolist() if source.first_bytes.startswith(ZIP) else []
            if all(part.file_size <= largest_unpacked(part.compress_size) for part in parts):
                book = CalamineWorkbook.from_filelike(file)
                shown = {
                    s.name: s.visible == SheetVisibleEnum.Visible for s in book.sheets_metadata
                }
                return [Sheet(name, shown[name], book.get_sheet_by_name(name)) for name in shown]
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # a panic in calamine is no Exception
            cause = "this is a locked or damaged workbook, a zip archive or another Office file"
            raise source.error(None, f"{cause}; unpack it, or save it as .xlsx or .txt") from error
    raise source.error(None, f"{TOO_DENSE}; if it is sound, save it as .csv")


def _cell(value: object) -> str:
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    return text.replace("\r\n", "\n").replace("\r", "\n")
