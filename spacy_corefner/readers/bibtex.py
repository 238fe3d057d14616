"""BibTeX, through bibtexparser. Scopus escapes nothing, so `%` and `$` are ordinary text."""

import logging
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from bibtexparser import parse_string
from bibtexparser.model import Entry, Field, ImplicitComment, String

from ..errors import CorefnerError
from ..files.limits import DEEPEST_NESTING, LONGEST_RECORD, TOO_DEEP, TOO_LONG
from ..files.source import Source
from ..records.record import Record
from ..text.latex import unescaped
from .fields import fold, to_paper
from .tagged import FOREIGN, OPENING

# Reference managers also write types of several words: `@Journal Article{`.
ENTRY = re.compile(r"\s*@\s*([A-Za-z][\w /-]{0,40})(\{|\((?=[^\s,]*,|\w+\s*=|\s*$)|$)")
_HEAD = re.compile(r"\A\s*@\s*(?!(?i:string|comment|preamble))[\w\s/-]+([{(])(?:[^,={}]*,)?")
_FIELD = re.compile(r"(?m)^[ \t,]*+[\w-]+\s*=\s*[{\"]")
# One brace too many in a value ends an entry early, and leaves the rest of it.
_REST = re.compile(r"(?s),.*=|(?![}@])[^=\n]*\}")
_PART = r'\{_*\}|"[^"]*"|[^\s#{}"]+'  # what `#` joins
_BRACES = "the braces or quotes of this entry do not pair up, or a comma is missing"

logging.getLogger("bibtexparser").addHandler(logging.NullHandler())  # we report its failures


def read(source: Source) -> Iterator[Record | CorefnerError]:
    macros: dict[str, str] = {}
    for first, text in _entries(source):
        if text in (TOO_LONG, FOREIGN):
            yield source.error(first, text)
            continue
        # The type and the key tell us nothing, and may be in any form or missing.
        text = _HEAD.sub(lambda head: f"@a{head[1]}k," + "\n" * head[0].count("\n"), text)
        failed = False  # what is left of such an entry comes as a comment
        blocks: list[Any] = [*parse_string(text, parse_stack=[]).blocks, None]
        for block, below in pairwise(blocks):
            block = getattr(block, "ignore_error_block", None) or block  # a repeated key or field
            line = first + block.start_line
            try:
                if hasattr(block, "error") or _REST.match(getattr(below, "comment", "")):
                    failed = True
                    raise CorefnerError(_BRACES)
                if isinstance(block, String):
                    macros[fold(block.key)] = _value(block.value, macros)
                elif isinstance(block, Entry):
                    fields = {f.key: _field(f, macros) for f in reversed(block.fields)}
                    yield to_paper(fields, source, line)
                elif type(block) is ImplicitComment and not failed and _FIELD.search(block.comment):
                    raise CorefnerError("no line such as @article{ opens these fields")
            except CorefnerError as error:
                yield source.error(line, error)


def _entries(source: Source) -> Iterator[tuple[int, str]]:
    """The text from each line that opens an entry to the next, or why that cannot be read."""
    first, length, depth, foreign = 1, 0, 0, False
    lines: list[str] = []
    for number, line in source.lines():
        if "@" in line and (entry := ENTRY.match(line)) and (entry[2] or depth < 1):
            yield first, "\n".join(lines) if length <= LONGEST_RECORD else TOO_LONG
            first, length, depth, lines, foreign = number, 0, 0, [], False
        elif depth < 1 and OPENING.match(line):
            foreign = True
            yield number, FOREIGN
        if foreign:
            continue
        if line.lstrip().startswith("%") and (depth < 1 or (depth == 1 and lines[-1][-1:] in ",}")):
            line = ""  # a comment, and not the next line of a value
        depth += line.count("{") - line.count("}")
        if (length := length + len(line) + 8) <= LONGEST_RECORD or not lines:
            lines.append(line)
    yield first, "\n".join(lines) if length <= LONGEST_RECORD else TOO_LONG


def _outline(value: str) -> str:
    """The value, with all that is escaped or within braces blanked."""
    depth, shape = 0, []
    for piece in re.findall(r"(?s)\\.|[{}]|[^\\{}]+|.", value):
        depth -= piece == "}"
        shape.append("_" * len(piece) if depth > 0 or piece[0] == "\\" else piece)
        if (depth := depth + (piece == "{")) > DEEPEST_NESTING + 1:
            raise CorefnerError(TOO_DEEP)
    return "".join(shape)


def _value(value: str, macros: dict[str, str]) -> str:
    if not re.fullmatch(rf"(?:{_PART})?(?:\s*#\s*(?:{_PART}))*", outline := _outline(value)):
        raise CorefnerError(_BRACES)
    parts = [value[slice(*part.span())] for part in re.finditer(_PART, outline)]
    parts = [part[1:-1] if part[:1] in '{"' else macros.get(fold(part), part) for part in parts]
    if sum(map(len, parts)) > LONGEST_RECORD:  # macros can double each other
        raise CorefnerError(TOO_LONG)
    return "".join(parts)


def _field(field: Field, macros: dict[str, str]) -> str | list[str]:
    value = " ".join(filter(None, map(str.strip, _value(field.value, macros).split("\n"))))
    if value.startswith("{") and re.fullmatch(r"\{_*\}", _outline(value)):
        value = value[1:-1]  # Web of Science doubles its braces
    value = unescaped(value)
    return re.split(r"\s+and\s+", value) if field.key.lower() == "author" else value
