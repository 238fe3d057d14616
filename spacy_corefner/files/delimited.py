"""The rows of CSV and TSV. A row that cannot be read costs only itself."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterator

from .limits import LONGEST_RECORD, TOO_LONG
from .source import Source

Line = tuple[int, str]
# A row's first line, and its cells or what is wrong with it.
Row = tuple[int, list[str] | str]
_BAD_QUOTE = "a quote in this row is never closed, or one within a cell is not doubled"
csv.field_size_limit(max(csv.field_size_limit(), LONGEST_RECORD))


def split_rows(
    source: Source,
    lines: Iterator[Line],
    separator: str,
    fits: Callable[[list[str]], bool],
    spaced: bool = False,
) -> Iterator[Row]:
    """`fits` says whether a line with odd quotes, split as best it can be, makes a whole row."""
    taken: list[Line] = []
    again: deque[Line] = deque()
    allowance = LONGEST_RECORD  # of characters to read again, which keeps the work linear

    def feed() -> Iterator[str]:
        length = 0
        while line := again.popleft() if again else next(lines, None):
            taken.append(line)
            if (length := length + len(line[1]) + 1) > LONGEST_RECORD:
                raise csv.Error("over the limit")
            yield f"{line[1]}\n"

    while True:
        taken.clear()
        rows = csv.reader(feed(), delimiter=separator, skipinitialspace=spaced, strict=True)
        try:
            row: list[str] | str = next(rows)
        except StopIteration:
            return
        except csv.Error as error:
            row = TOO_LONG if "limit" in str(error) else _BAD_QUOTE
        (number, first), *others = taken
        # Web of Science quotes nothing, so two abstracts' quotation marks may seem a pair.
        if separator == "\t" and others and all(fits(taken[i][1].split("\t")) for i in (0, -1)):
            row = _BAD_QUOTE
        allowance += 20 * (len(first) + 100)
        if isinstance(row, str):
            if (allowance := allowance - sum(len(text) + 100 for _, text in others)) < 0:
                raise source.stopped(number, "the quotes do not pair up")
            again.extendleft(reversed(others))
            if row == _BAD_QUOTE:
                row = next(filter(fits, _loose(first, separator)), row)
        yield number, row


def _loose(line: str, separator: str) -> Iterator[list[str]]:
    """Ways to split a line whose writer did not double the quotes within its cells."""
    if separator == "\t":
        yield line.split("\t")
    cell = r'"(.*?)"{0}|((?!")[^{0}]*){0}|(.+)'.format(re.escape(separator))
    found = re.findall(cell, line + separator)
    if not found[-1][2]:
        yield [quoted.replace('""', '"') or bare for quoted, bare, _ in found]
