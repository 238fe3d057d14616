"""RIS, MEDLINE and Web of Science's plain text: a tag and a value a line, and wrapped lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ..errors import CorefnerError
from ..files.limits import LONGEST_RECORD, TOO_LONG
from ..files.source import Source
from ..records.record import Record
from .fields import to_paper


class Dialect(NamedTuple):
    line: re.Pattern[str]
    opens: str
    closes: str | None


# A word processor turns the hyphen into a dash.
RIS = Dialect(
    re.compile(r"(?:\s{0,4}([A-Za-z][A-Za-z\d])\s{2,3}[-–—]|([A-Z][A-Z\d])\s[-–—](?!\S))(.*)"),
    "ty",
    "er",
)
MEDLINE = Dialect(re.compile(r"(?=.{4}[-–—])([A-Za-z]{2,4})\s*[-–—](?:\s(.*)|$)"), "pmid", None)
WOS = Dialect(re.compile(r"([A-Z][A-Z\d])(?:\s(.*)|$)"), "pt", "er")


@dataclass
class _Entry:
    line: int
    # Each value as its lines, by tag.
    values: dict[str, list[list[str]]] = field(default_factory=dict)
    length: int = 0
    problem: CorefnerError | None = None


def read(dialect: Dialect, source: Source) -> Iterator[Record | CorefnerError]:
    entry = None
    value: list[str] = []
    after_blank = False
    # The first line outside a record that should be within one.
    stray = None
    for number, line in source.lines():
        if not line.strip():
            after_blank = True
            continue
        tag, text = _split(dialect, line)
        if tag == dialect.opens or (entry and _lacks_first_line(dialect, entry, tag)):
            if entry:
                yield _finish(dialect, entry, source, closed=False)
            entry = _Entry(number)
        if entry is None:
            if tag in ("ti", "t1", "ab", "n2"):
                stray = stray or number
        elif tag and tag == dialect.closes:
            yield _finish(dialect, entry, source, closed=True)
            entry = None
        elif (length := entry.length + len(line) + 50) > LONGEST_RECORD:
            entry.problem, entry.length = source.error(entry.line, TOO_LONG), length
        elif tag:
            entry.length = length
            entry.values.setdefault(tag, []).append(value := [text])
        elif dialect is MEDLINE and after_blank and not line[0].isspace():
            yield source.error(number, 'expected a line such as "AB  - text"')
        else:
            entry.length = length
            value.append(text)
        if stray and (entry or tag == dialect.closes):
            yield source.error(stray, f"this record has no {dialect.opens.upper()} line before it")
            stray = None
        after_blank = False
    if entry:
        yield _finish(dialect, entry, source, closed=False)
    elif stray:
        yield source.error(stray, f"this record has no {dialect.opens.upper()} line before it")


def _split(dialect: Dialect, line: str) -> tuple[str | None, str]:
    match = dialect.line.fullmatch(line)
    if not match:
        return None, line.strip()
    tag, *text = (group for group in match.groups() if group is not None)
    return tag.lower(), "".join(text).strip()


def _lacks_first_line(dialect: Dialect, entry: _Entry, tag: str | None) -> bool:
    """MEDLINE has no end tag, so only a second owner or title shows that a record has begun."""
    return dialect is MEDLINE and tag in ("own", "ti") and "ti" in entry.values


def _finish(
    dialect: Dialect, entry: _Entry, source: Source, closed: bool
) -> Record | CorefnerError:
    if entry.problem:
        return entry.problem
    if dialect.closes and not closed:
        return source.error(entry.line, "this record has no ER line at its end; is it cut short?")
    values = {
        tag: list(dict.fromkeys(" ".join(filter(None, lines)) for lines in repeats))
        for tag, repeats in entry.values.items()
    }
    # Some services give each paragraph of an abstract its own tag.
    fields = {
        tag: " ".join(each) if tag in ("ab", "n2") else each[0] for tag, each in values.items()
    }
    if dialect is MEDLINE:
        marked = (v for tag in ("lid", "aid") for v in values.get(tag, ()) if v.endswith("[doi]"))
        fields["doi"] = next(marked, "")
        fields["ab"] = fields.get("ab") or fields.get("oab", "")
        fields["so"] = ""  # the whole citation
    elif dialect is RIS:
        fields.pop("dp", None)  # the database's provider
    return to_paper(fields, source, entry.line)
