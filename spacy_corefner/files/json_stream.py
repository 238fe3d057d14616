"""The objects of a JSON file, one at a time: one a line, in a list, or in an API page's list."""

import json
import re
from collections.abc import Generator, Iterator
from typing import Any

from ..errors import CorefnerError
from .limits import DEEPEST_NESTING, LONGEST_RECORD, TOO_DEEP, TOO_LONG
from .source import SURROGATE, Source

# Each value's line, and the value or what is wrong with it.
Values = Generator[tuple[int, Any], None, None]
# Python writes a missing value as NaN, which is not JSON.
_DECODER = json.JSONDecoder(parse_constant=lambda name: None if name == "NaN" else float(name))
_SPACE = re.compile(r"[\s\ufeff]*")
_LISTS = re.compile(r"results|data|records|items|documents|docs|papers|articles|works|abstracts")
_OWN = re.compile(r"text|abstract.*|title|doi|sentences")
_LIST_OF_OBJECTS = re.compile(r"\[\s*[{\]]")
_PAGE = re.compile(rf'"(?:{_LISTS.pattern})"\s*:\s*\[', re.IGNORECASE)
_ESCAPED_HALF = re.compile(r"\\u[dD][89a-fA-F]")
_AHEAD = 1 << 14


def read_values(source: Source) -> Values:
    cursor = _Cursor(source)
    while first := cursor.peek():
        if first == "[" and cursor.sees(_LIST_OF_OBJECTS):
            yield from _items(cursor)
        elif first == "{" and _is_page(cursor):
            yield from _page(cursor)
        elif first == ",":
            cursor.move(cursor.position + 1)
        else:
            yield _item(cursor)


def _is_page(cursor: "_Cursor") -> bool:
    """Whether a list of records comes before any field that a record has."""
    text, position = cursor.text, cursor.position + 1
    line_end = text.find("\n", position, position + _AHEAD)
    one_line = line_end > 0 and text[position:line_end].rstrip().endswith("}")
    if not _PAGE.search(text, position, line_end if one_line else position + _AHEAD):
        return False
    try:
        if one_line and any(map(_OWN.fullmatch, _DECODER.raw_decode(text, position - 1)[0])):
            return False
        while not _PAGE.match(text, position := _past(text, position, ",")):
            key, position = _DECODER.raw_decode(text, position)
            if not isinstance(key, str) or _OWN.fullmatch(key.lower()):
                return False
            _, position = _DECODER.raw_decode(text, _past(text, position, ":"))
    except (ValueError, RecursionError):
        return False
    return bool(_LIST_OF_OBJECTS.match(text, text.index("[", position)))


def _past(text: str, position: int, mark: str = "") -> int:
    """Past spaces, and the mark if it is among them."""
    for _ in range(2):
        space = _SPACE.match(text, position)
        position = space.end() if space else position
        if not (mark and text.startswith(mark, position)):
            break
        position, mark = position + 1, ""
    return position


def _page(cursor: "_Cursor") -> Values:
    cursor.move(cursor.position + 1)
    key = ""
    while (first := cursor.peek()) != "}":
        if not first:
            raise cursor.source.error(cursor.line, "the JSON is cut short here")
        if first in ",:":
            cursor.move(cursor.position + 1)
        elif _LISTS.fullmatch(key.lower()) and cursor.sees(_LIST_OF_OBJECTS):
            yield from _items(cursor)
        else:
            try:
                value = cursor.decode()
            except CorefnerError as error:
                raise cursor.source.error(cursor.line, error) from error
            key = value if isinstance(value, str) else ""
    cursor.move(cursor.position + 1)


def _items(cursor: "_Cursor") -> Values:
    cursor.move(cursor.position + 1)
    while (first := cursor.peek()) != "]":
        if not first:
            raise cursor.source.error(cursor.line, "the JSON is cut short here")
        if first == ",":
            cursor.move(cursor.position + 1)
            continue
        line, value = _item(cursor)
        if isinstance(value, CorefnerError) and not cursor.peek():
            raise cursor.source.error(line, f"{value}; nothing after it was read")
        yield line, value
    cursor.move(cursor.position + 1)


def _item(cursor: "_Cursor") -> tuple[int, Any]:
    line, column = cursor.line, cursor.column
    try:
        return line, cursor.decode()
    except _Unreadable as error:
        cursor.skip_to_object(column)
        return line, error
    except CorefnerError as error:
        return line, error


class _Unreadable(CorefnerError):
    """A value whose end was not found."""


class _Cursor:
    """A place in a text of which only a window is in memory."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.chunks: Iterator[str] = source.chunks()
        self.text = ""
        self.position = self.column = 0
        self.line = 1

    def move(self, position: int) -> None:
        if lines := self.text.count("\n", self.position, position):
            self.line += lines
            self.column = position - self.text.rfind("\n", self.position, position) - 1
        else:
            self.column += position - self.position
        self.position = position

    def extend(self) -> bool:
        """Double what lies ahead. False at the end of the file."""
        parts = [self.text[self.position :]]
        added = 0
        while added <= min(len(parts[0]), LONGEST_RECORD // 4) and (chunk := next(self.chunks, "")):
            parts.append(chunk)
            added += len(chunk)
        if added:
            self.text, self.position = "".join(parts), 0
        return bool(added)

    def peek(self) -> str:
        """Move to the next character that is no space, with some of the text after it at hand."""
        self.move(_past(self.text, self.position))
        while len(self.text) - self.position < _AHEAD and self.extend():
            self.move(_past(self.text, self.position))
        return self.text[self.position : self.position + 1]

    def sees(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.match(self.text, self.position))

    def decode(self) -> Any:
        while True:
            try:
                value, end = _DECODER.raw_decode(self.text, self.position)
                break
            except json.JSONDecodeError as error:
                if error.msg.startswith("Unterminated") or error.pos > len(self.text) - 16:
                    if len(self.text) - self.position > LONGEST_RECORD:
                        raise _Unreadable(TOO_LONG) from error
                    if self.extend():
                        continue
                line = self.line + self.text.count("\n", self.position, error.pos)
                where = f" on line {line}" if line > self.line else ""
                cause = error.msg.removesuffix(" at").removesuffix(" starting")
                raise _Unreadable(f"not valid JSON: {cause}{where}") from error
            except RecursionError as error:
                raise _Unreadable(TOO_DEEP) from error
            except ValueError as error:
                raise _Unreadable("a number has too many digits") from error
        start = self.position
        self.move(end)
        _check(value, self.text[start:end])
        return value

    def skip_to_object(self, column: int) -> None:
        """Go on at the next line that opens an object, indented no further than this one."""
        opening = re.compile(rf"\n(?:[ \t]{{0,{min(column, 200)}}}(?=\{{))")
        while not (found := opening.search(self.text, self.position)):
            self.move(max(self.position, len(self.text) - 256))
            if not self.extend():
                self.move(len(self.text))
                return
        self.move(found.end())


def _check(value: Any, text: str) -> None:
    if len(text) > LONGEST_RECORD:
        raise CorefnerError(TOO_LONG)
    nests = isinstance(value, dict | list) and text.count("[") + text.count("{") > DEEPEST_NESTING
    level = [value] if nests else []
    for _ in range(DEEPEST_NESTING):
        if not level:
            break
        members = (each.values() if isinstance(each, dict) else each for each in level)
        level = [x for group in members for x in group if isinstance(x, dict | list)]
    if level:
        raise CorefnerError(TOO_DEEP)
    if _ESCAPED_HALF.search(text) and (
        half := SURROGATE.search(json.dumps(value, ensure_ascii=False))
    ):
        raise CorefnerError(
            f"\\u{ord(half[0]):04x} is half of a character (a lone surrogate); remove it"
        )
