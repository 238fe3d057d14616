"""openpyxl's streaming reader, with the workbook's strings in a file and not in memory."""

import warnings
from array import array
from typing import IO, Any
from xml.etree.ElementTree import iterparse

from openpyxl.reader.excel import ExcelReader
from openpyxl.xml.constants import SHARED_STRINGS


class _Strings:
    """Excel keeps the text of all cells in one table, to which the cells point."""

    def __init__(self, table: IO[bytes], scratch: IO[bytes]) -> None:
        self._file, self._edges = scratch, array("Q", [0])
        events = iterparse(table, ("start", "end"))
        _, root = next(events)
        for event, node in events:
            if event == "end" and node.tag.endswith("}si"):
                pieces = node.findall("{*}t") + node.findall("{*}r/{*}t")
                text = "".join(piece.text or "" for piece in pieces).replace("_x005F_", "_")
                self._edges.append(self._edges[-1] + scratch.write(text.encode()))
                root.clear()

    def __getitem__(self, i: int) -> str:
        self._file.seek(self._edges[i])
        return self._file.read(self._edges[i + 1] - self._edges[i]).decode()


def open_workbook(file: IO[bytes], scratch: IO[bytes]) -> Any:
    class Reader(ExcelReader):
        def read_strings(self) -> None:
            part = self.package.find(SHARED_STRINGS)
            name = "xl/sharedStrings.xml" if part is None else part.PartName[1:]
            if name in self.archive.namelist():
                with self.archive.open(name) as table:
                    self.shared_strings = _Strings(table, scratch)

    with warnings.catch_warnings(action="ignore"):  # about styles, which we do not read
        reader = Reader(file, read_only=True, data_only=True, keep_links=False)
        reader.read()
    return reader.wb
