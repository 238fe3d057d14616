"""Printing: messages on stderr, and wrapped lines and tables on stdout."""

import shutil
import sys
import textwrap
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any

import wasabi

from ..build.messages import Messages
from ..errors import CorefnerError

_WIDEST_CELL = 60


class Console(Messages):
    """Prints each message as one line on stderr, without breaking a progress bar."""

    progress = True

    def tell(self, message: str) -> None:
        self._print(message, None)

    def warn(self, message: str) -> None:
        self._print(message, "yellow")

    def fail(self, message: str) -> None:
        self._print(message, "red")

    def skip(self, error: CorefnerError) -> None:
        super().skip(error)
        self.fail(str(error))

    def _print(self, message: str, colour: str | None) -> None:
        from tqdm import tqdm

        is_coloured = sys.stderr.isatty() and wasabi.Printer().show_color
        name = wasabi.color("corefner:", colour) if is_coloured else "corefner:"
        tqdm.write(f"{name} {printable(message)}", file=sys.stderr)


def printable(text: str) -> str:
    """One line, with nothing that a terminal would take for a command."""
    return "".join(char if char.isprintable() else "?" for char in " ".join(text.split()))


def wrapped(text: str, first: str = "  ") -> str:
    """Lines that fit the terminal. In a pipe there is one line, so that grep finds a phrase."""
    if not sys.stdout.isatty():
        return first + printable(text)
    return textwrap.fill(
        printable(text),
        min(shutil.get_terminal_size().columns, 120),
        initial_indent=first,
        subsequent_indent=" " * len(first),
        break_on_hyphens=False,
        break_long_words=False,
    )


def print_table(
    header: Sequence[str],
    rows: Iterable[Sequence[object]],
    share: str = ".0%",
    quotations: Sequence[Sequence[str]] = (),
) -> None:
    """Text is set left, and numbers right. A float is a share, in that format.

    Each row may have quotations, which stand below it.
    """
    body = list(rows)
    cells = [[_cell(value, share) for value in row] for row in [header, *body]]
    columns = range(len(header))
    widths = [min(_WIDEST_CELL, max(_width(row[i]) for row in cells)) for i in columns]
    aligns: Any = ["l" if any(isinstance(row[i], str) for row in body) else "r" for i in columns]
    for row, below in zip_longest(cells, [(), *quotations], fillvalue=()):
        # wasabi counts characters, and a terminal gives some of them two columns, or none.
        lengths = [max(1, widths[i] + len(row[i]) - _width(row[i])) for i in columns]
        print("  " + wasabi.row(row, lengths, spacing=2, aligns=aligns).rstrip())
        for quotation in below:
            print(wrapped(quotation, "    > "))


def _cell(value: object, share: str) -> str:
    if isinstance(value, str):
        # As it will be printed, where stdout cannot encode every character.
        encoding = sys.stdout.encoding or "utf-8"
        return printable(value).encode(encoding, "backslashreplace").decode(encoding)
    if value is None:
        return "-"
    return format(value, share if isinstance(value, float) else ",")


def _width(text: str) -> int:
    spacing = (char for char in text if not unicodedata.combining(char))
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in spacing)
