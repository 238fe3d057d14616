"""What CSV and spreadsheets share: finding the header, and making a record of a row."""

import re
from collections.abc import Iterable, Sequence

from ..errors import CorefnerError
from ..files.source import Options, Source
from ..records.record import Record
from .fields import NAMES, SERVICES, TEXT, fold, text_names, to_paper

# The header is sought among this many rows that are not empty.
TOP_ROWS = 50
_KNOWN = {"id", "domain", "author", "authors", "au", "pt"}.union(
    TEXT, *NAMES.values(), *(names for names, _ in SERVICES.values())
)


def header_score(cells: Sequence[str], options: Options) -> tuple[bool, int]:
    """Whether the row names a text column, and how many columns we know in it."""
    names = {fold(cell) for cell in cells if len(cell) < 200}
    asked = {fold(name) for name in (options.id_field, options.domain_field) if name}
    texts = text_names(options)
    return not names.isdisjoint(texts), len(names & _KNOWN.union(texts, asked))


def find_header(rows: Sequence[Sequence[str]], options: Options) -> int:
    """The row with the most known names, and else the first of the widest."""

    def rank(i: int) -> tuple[int, bool, int]:
        has_text, known = header_score(rows[i], options)
        filled = sum(bool(cell.strip()) for cell in rows[i])
        return known, has_text, min(filled, 2)

    return max(range(len(rows)), key=rank)


def _trimmed(cells: Iterable[str]) -> list[str]:
    cells = list(cells)
    while cells and not cells[-1].strip():
        cells.pop()
    return cells


class Table:
    """A header that has been checked."""

    def __init__(self, header: Sequence[str], source: Source, line: int) -> None:
        self.source, self.width = source, len(header)
        self.header = [cell.strip() for cell in _trimmed(header)]
        self.names = [fold(cell) for cell in self.header]
        options = source.options
        texts = [i for i, name in enumerate(self.names) if name in text_names(options)]
        # Two letters make a tag in an export, and may be anything beside a column "Abstract".
        texts = [i for i in texts if len(self.names[i]) > 2] or texts
        for flag in ("text_field", "id_field", "domain_field"):
            name = getattr(options, flag)
            if name and fold(name) not in self.names:
                cause = f'no column is called "{name}" (--{flag.replace("_", "-")})'
                raise source.error(line, f"{cause}; {self._columns()}")
        if not texts:
            raise source.error(
                line,
                "no column holds abstracts; export again with abstracts, or name the column with "
                f"--text-field; {self._columns()}",
            )
        if len(texts) > 1:
            first, second = (self.header[i] for i in texts[:2])
            fix = "rename one" if fold(first) == fold(second) else "choose with --text-field"
            raise source.error(line, f'both "{first}" and "{second}" could be the text; {fix}')
        self.text = texts[0]
        # Web of Science keeps its keywords under ID.
        self.own_id = "" if "ab" in self.names else "id"
        # Scopus gives each further funding text a cell, with no name in the header.
        funding = [i for i, name in enumerate(self.names) if re.fullmatch(r"fundingtext\d*", name)]
        self.funding = funding[-1] + 1 if funding else None

    def _columns(self) -> str:
        shown = ", ".join(f'"{cell[:30]}"' for cell in self.header[:12])
        return f"the columns are {shown}{', ...' * (len(self.header) > 12)}"

    def fits(self, cells: Sequence[str]) -> bool:
        """Whether the row has a cell for each column, and no more."""
        longest = self.width + (20 if self.funding else 0)
        return len(self.names) <= len(cells) and len(_trimmed(cells)) <= longest

    def record(self, cells: Sequence[str], line: int) -> Record | CorefnerError | None:
        """None for a row that is empty, or is the header of a second export."""
        cells = _trimmed(cells)
        if not cells or (len(cells) == len(self.names) and self._is_header(cells)):
            return None
        if self.funding and (extra := len(cells) - len(self.names)) > 0:
            del cells[self.funding : self.funding + extra]
        fields: dict[str, str] = {}
        for name, cell in zip(self.names, cells, strict=False):
            fields[name] = fields.get(name) or cell
        return to_paper(fields, self.source, line, self.own_id)

    def _is_header(self, cells: Sequence[str]) -> bool:
        if len(cells[self.text]) > 200:
            return False
        return [fold(cell).strip('"') for cell in cells] == self.names
