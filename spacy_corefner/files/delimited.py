"""The rows of CSV and TSV. A row that cannot be read costs only itself."""

import csv
from collections.abc import Callable, Iterator
from itertools import chain

from .limits import LONGEST_RECORD, TOO_LONG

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
