"""RIS, MEDLINE, EndNote and Web of Science's text: a tag and a value a line, and wrapped lines."""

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
    listed: tuple[str, ...]  # tags whose lines are items, and not one wrapped value
    unread: tuple[str, ...] = ()  # tags that mean something else in another dialect


# A word processor turns the hyphen into a dash.
RIS = Dialect(
    re.compile(r"(?:\s{0,4}([A-Za-z][A-Za-z\d])\s{2,3}[-–—]|([A-Z][A-Z\d])\s[-–—](?!\S))(.*)"),
    *("ty", "er", ("kw", "ur"), ("dp", "ot", "af")),
)
MEDLINE = Dialect(
    re.compile(r"(?=.{4}[-–—])([A-Za-z]{2,4})\s*[-–—](?:\s(.*)|$)"), "pmid", None, (), ("so",)
)
WOS = Dialect(re.compile(r"([A-Z][A-Z\d])(?:\s(.*)|$)"), "pt", "er", ("au", "af"))
ENDNOTE = Dialect(re.compile(r"(%\S)(?:\s(.*)|$)"), "%0", None, ("%k", "%u"))
_TEXTS = ("ab", "n2", "%x")


@dataclass
class _Entry:
    line: int
    # Each value as its lines, by tag.
    values: dict[str, list[list[str]]] = field(default_factory=dict)
    length: int = 0


def read(dialect: Dialect, source: Source) -> Iterator[Record | CorefnerError]:
    entry = None
    value: list[str] = []
    after_blank = False
    # The first line outside a record that should be within one.
    stray = None
    headless = f"this record has no {dialect.opens.upper()} line before it"
    for number, line in source.lines():
        if not line.strip():
            after_blank = True
            continue
        tag, text = _split(dialect, line)
        if tag == dialect.opens or (dialect is not RIS and _begins(dialect, entry, tag)):
            if entry:
                yield _finish(dialect, entry, source, closed=False)
            entry = _Entry(number)
        if entry is None:
            if tag in ("ti", "t1", *_TEXTS):
                stray = stray or number
        elif tag and tag == dialect.closes:
            yield _finish(dialect, entry, source, closed=True)
            entry = None
        elif dialect is MEDLINE and not tag and after_blank and not line[0].isspace():
            yield source.error(number, 'expected a line such as "AB  - text"')
        else:
            entry.length += len(line) + 50
            if entry.length <= LONGEST_RECORD and tag:
                entry.values.setdefault(tag, []).append(value := [text])
            elif entry.length <= LONGEST_RECORD:
                value.append(text)
        if stray and (entry or tag == dialect.closes):
            yield source.error(stray, headless)
            stray = None
        after_blank = False
    if entry:
        yield _finish(dialect, entry, source, closed=False)
    elif stray:
        yield source.error(stray, headless)


def _split(dialect: Dialect, line: str) -> tuple[str | None, str]:
    match = dialect.line.fullmatch(line)
    if not match:
        return None, line.strip()
    tag, *text = (group for group in match.groups() if group is not None)
    return tag.lower(), "".join(text).strip()


def _begins(dialect: Dialect, entry: _Entry | None, tag: str | None) -> bool:
    """A second owner or title begins a record that has no first line, as ERIC's have not."""
    if entry is None:
        return bool(tag) and not dialect.closes
    titled = "ti" in entry.values or "%t" in entry.values
    return (titled and tag in ("own", "ti", "%t")) or (tag == "own" and tag in entry.values)


def _finish(
    dialect: Dialect, entry: _Entry, source: Source, closed: bool
) -> Record | CorefnerError:
    if entry.length > LONGEST_RECORD:
        return source.error(entry.line, TOO_LONG)
    if dialect.closes and not closed:
        return source.error(entry.line, "this record has no ER line at its end; is it cut short?")
    fields: dict[str, str | list[str]] = {}
    for tag in (tag for tag in entry.values if tag not in dialect.unread):
        if tag in dialect.listed:
            fields[tag] = [line for lines in entry.values[tag] for line in lines]
        else:
            values = [" ".join(filter(None, lines)) for lines in entry.values[tag]]
            # Some services give each paragraph of an abstract its own tag.
            fields[tag] = " ".join(dict.fromkeys(values)) if tag in _TEXTS else values
    if dialect is MEDLINE:
        ids = [*fields.pop("lid", ()), *fields.pop("aid", ())]
        fields["doi"], fields["aid"] = [each for each in ids if each.endswith("[doi]")], ids
        if not fields.get("ab") and "oab" in entry.values:  # one for each language
            fields["ab"] = " ".join(filter(None, entry.values["oab"][0]))
    return to_paper(fields, source, entry.line)
