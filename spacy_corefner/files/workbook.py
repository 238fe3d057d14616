"""The sheets of a workbook, through calamine."""

from typing import NamedTuple
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from ..errors import CorefnerError
from .limits import TOO_DENSE, largest_unpacked
from .source import ZIP, Source


class Sheet(NamedTuple):
    name: str
    visible: bool
    rows: list[tuple[int, list[str]]]  # those that are not empty, with their numbers


def read_sheets(source: Source) -> list[Sheet]:
    sheets = []
    with source.as_file() as path, path.open("rb") as file:
        try:
            parts = ZipFile(path).infolist() if source.first_bytes.startswith(ZIP) else []
            if any(part.file_size > largest_unpacked(part.compress_size) for part in parts):
                raise source.error(None, f"{TOO_DENSE}; if it is sound, save it as .csv")
            book = CalamineWorkbook.from_filelike(file)
            for about in book.sheets_metadata:
                values = book.get_sheet_by_name(about.name).to_python(skip_empty_area=False)
                rows = [(n, list(map(_cell, row))) for n, row in enumerate(values, 1) if any(row)]
                sheets.append(Sheet(about.name, about.visible == SheetVisibleEnum.Visible, rows))
        except (CorefnerError, KeyboardInterrupt):
            raise
        except BaseException as error:  # a panic in calamine is no Exception
            raise source.not_text() from error
    return sheets


def _cell(value: object) -> str:
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    return text.replace("\r\n", "\n").replace("\r", "\n")
