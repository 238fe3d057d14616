"""RIS, MEDLINE, EndNote and Web of Science's text: a tag and a value a line, and wrapped lines."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..errors import CorefnerError
from ..files.limits import LONGEST_RECORD, TOO_LONG
from ..files.source import MAY_BE_CUT, Source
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
    re.compile(r"(\s{0,4}[A-Za-z][A-Za-z\d]\s{2,3}|[A-Z][A-Z\d]\s(?!.\S))[-–—](.*)"),
    *("ty", "er", ("kw", "ur"), ("dp", "ot", "af")),
)
MEDLINE = Dialect(
    re.compile(r"(?=.{4}[-–—])([A-Za-z]{2,4})\s*[-–—](?!\S)(.*)"), "pmid", None, (), ("so",)
)
WOS = Dialect(re.compile(r"([A-Z][A-Z\d])(?!\S)(.*)"), "pt", "er", ("au", "af"))
ENDNOTE = Dialect(re.compile(r"(%\S)(?!\S)(.*)"), "%0", None, ("%k", "%u"))
# Files that were joined with `cat` may have two formats. These lines open a record or a table.
OPENING = re.compile(
    r'(?:TY  - \w+|PMID- \d+|OWN - ERIC|PT [A-Z]|@\w+\{.*,|\[) *$|%0 [A-Z]|\[?\{"|<\?xml'
    r'|(?=.*\b(?:Title|TI)\b)\S.*[,;\t]"?(?:Abstract(?: Note)?|AB)"?(?:[,;\t]|$)'
)
FOREIGN = "what starts here has another format, and was not read; give it as a file of its own"
_TEXTS = ("ab", "n2", "%x")
# Each value as its lines, by tag.
Entry = dict[str, list[list[str]]]


def read(dialect: Dialect, source: Source) -> Iterator[Record | CorefnerError]:
    entry: Entry = {}
    value: list[str] = []
    first, length, last, foreign = 0, 0, 0, False
    loose: list[int] = []  # the value's last lines, if a blank line and no tag opens them
    for number, line in (each for each in source.lines() if each[1].strip()):
        found = dialect.line.fullmatch(line)
        tag, text = (found[1].strip().lower(), found[2].strip()) if found else ("", line.strip())
        if tag in (dialect.opens, "own"):
            foreign = False
        elif not (entry and dialect.closes) and tag in ("", "ty") and OPENING.match(line):
            # The other format's preamble, such as Ovid's "1.", is no part of the last value.
            del value[len(value) - len(loose) :]
            yield source.error(min(loose, default=number), FOREIGN)
            foreign, loose = True, []
        if foreign:
            continue
        if begins := _begins(dialect, entry, tag):
            yield from [_record(dialect, entry, source, first, length)] if entry else ()
            entry, first, length = {}, number, 0
        if dialect is MEDLINE and entry and not tag and number > last + 1 and line[0].strip():
            yield source.error(number, 'expected a line such as "AB  - text"')
        elif (entry or begins) and (length := length + len(line) + 50) <= LONGEST_RECORD:
            if tag:
                entry.setdefault(tag, []).append(value := [])
            value.append(text)
            if tag or number > last + 1:
                loose = [] if tag else [number]
            elif loose:
                loose.append(number)
        if entry and tag == dialect.closes:
            yield _record(dialect, entry, source, first, length)
            entry = {}
        last = number
    if source.is_unended and not dialect.closes:
        source.notes.add(MAY_BE_CUT)
    yield from [_record(dialect, entry, source, first, length)] if entry else ()


def _begins(dialect: Dialect, entry: Entry, tag: str) -> bool:
    """A record may lack its first line, as ERIC's do. A second owner or title shows the next."""
    if not entry and tag != dialect.opens:
        return tag in ("ti", "t1", *_TEXTS) if dialect.closes else bool(tag)
    if tag in ("own", "ti", "%t") and dialect is not RIS:
        return tag in entry or "ti" in entry
    return tag == dialect.opens


def _record(
    dialect: Dialect, entry: Entry, source: Source, line: int, length: int
) -> Record | CorefnerError:
    if length > LONGEST_RECORD:
        return source.error(line, TOO_LONG)
    if dialect.closes and "er" not in entry:
        return source.error(line, "this record has no ER line at its end; is it cut short?")
    if dialect is RIS and "ty" not in entry:
        return source.error(line, "this record has no TY line before it")
    fields: dict[str, str | list[str]] = {}
    for tag in (tag for tag in entry if tag not in dialect.unread):
        if tag in dialect.listed:
            fields[tag] = [text for lines in entry[tag] for text in lines]
        else:
            values = [" ".join(filter(None, lines)) for lines in entry[tag]]
            # Some services give each paragraph of an abstract its own tag.
            fields[tag] = " ".join(dict.fromkeys(values)) if tag in _TEXTS else values
    if dialect is MEDLINE:
        ids = [*fields.get("lid", ()), *fields.get("aid", ())]
        fields["doi"] = [each for each in ids if each.endswith("[doi]") or "doi.org/" in each]
        # There is one for each language.
        fields["ab"] = fields.get("ab") or next(iter(fields.get("oab", ())), "")
    return to_paper(fields, source, line)
