"""The objects of a JSON file, one at a time: one a line, in a list, or in a service's reply."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from io import StringIO
from itertools import accumulate, chain, takewhile
from typing import Any

import ijson

from ..errors import CorefnerError
from .limits import DEEPEST_NESTING, LONGEST_RECORD, TOO_DEEP, TOO_LONG
from .source import Source

# Each value's line, and the value or what is wrong with it.
Values = Iterator[tuple[int, Any]]
Event = tuple[int, str, Any]
# The keys under which a reply holds its records, and those that only a record has.
_HOLDS = (
    "(?i:results?|resultList|data|records|items|documents|docs|papers|articles|works|abstracts"
    "|message|response|cit(?:ing|ed)Paper)"
)
_OWN = "(?i:text|abstract.*|title|doi|sentences)"
# A list, an object that goes on in the next line, two in one line, or a reply with no end in sight.
_ONE_VALUE = (
    rf'\s*(?:\[\s*[{{\]n]|\{{(?:.*[\[{{])? *\n|\{{.*\n\s*[]}},"]|\{{.*\}} *\{{"'
    rf'|\{{.*"{_HOLDS}"\s*:\s*\[(?!.*\}} *\n))'
)
_STEPS = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
_BEFORE_TEXT = re.compile(r'(?="(?:text|[Aa]bstract\w*)" ?:)')
# Python writes NaN and Infinity, which are not JSON. They count as null.
_DECODER = json.JSONDecoder(parse_constant=lambda name: None)
_NAN = re.compile(r'(?<=[^\\\s:,\[{]")(\s*:\s*)(?:NaN|-?Infinity)\b')
_ALL_BUT_BRACKETS = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[^][{}"]+')
_SURROGATE = re.compile("[\ud800-\udfff]")


def read_values(source: Source) -> Values:
    named = (source.options.text_field or "text").split(".")[0]
    own = re.compile(f"{_OWN}|{re.escape(named)}")
    if re.match(_ONE_VALUE, source.head):
        for first in (events := _events(source)):
            yield from _unwrapped(first[0], (yield from _reply(first, events, own)), own)
    else:
        for line, text in source.lines():
            yield from _unwrapped(line, parse(text), own) if text.strip() else ()


def parse(text: str) -> Any:
    """One line's value, or what is wrong with it."""
    if len(text) > LONGEST_RECORD:
        return CorefnerError(TOO_LONG)
    if text.count("[") + text.count("{") > DEEPEST_NESTING:
        steps = (1 if mark in "[{" else -1 for mark in _ALL_BUT_BRACKETS.sub("", text))
        if max(accumulate(steps, initial=0)) > DEEPEST_NESTING:
            return CorefnerError(TOO_DEEP)
    try:
        value = _DECODER.decode(text.rstrip(", \t"))
    except ValueError as error:
        cause = getattr(error, "msg", "a number has too many digits")
        return CorefnerError(f"not valid JSON: {re.sub('( starting)? at$', '', cause)}")
    if re.search(r"\\u[dD]", text) and _SURROGATE.search(json.dumps(value, ensure_ascii=False)):
        return CorefnerError("a \\u escape is half of a character (a lone surrogate); remove it")
    return value


def _unwrapped(line: int, value: Any, own: re.Pattern[str]) -> Values:
    """The records in a list or a reply, or else the value itself."""
    inner = [value] if isinstance(value, list) else []
    if isinstance(value, dict) and not any(map(own.fullmatch, value)):
        inner = [value[key] for key in value if re.fullmatch(_HOLDS, key)]
    for each in inner:
        if isinstance(each, dict) and any(re.fullmatch(f"{_OWN}|{_HOLDS}", key) for key in each):
            each = [each]
        if isinstance(each, list) and (not each or dict in map(type, each)):
            return (found for item in each for found in _unwrapped(line, item, own))
    return iter([(line, value)])


def _reply(first: Event, events: Iterator[Event], own: re.Pattern[str], depth: int = 0) -> Any:
    """Yield the records of a reply's list as they come, and return the rest, with no records."""
    event = next(events) if first[1].startswith("start") else first
    if first[1] == "start_array" and (event[1] == "start_map" or not depth):
        for item in takewhile(lambda item: item[1] != "end_array", chain([event], events)):
            yield from _unwrapped(item[0], _built(item, events), own)
        return []
    if first[1] != "start_map" or depth > 2:
        return _built(first, chain([event], events))
    rest: dict[str, Any] = {}
    for _, _, key in takewhile(lambda key: key[1] != "end_map", chain([event], events)):
        if re.fullmatch(_HOLDS, key) and not any(map(own.fullmatch, rest)):
            rest[key] = yield from _reply(next(events), events, own, depth + 1)
        else:
            rest[key] = _built(next(events), events)
    return next((value for value in rest.values() if isinstance(value, Exception)), rest)


def _built(first: Event, events: Iterator[Event]) -> Any:
    """The value that starts with this event, or the limit that it is over."""
    builder, depth, length, deepest = ijson.ObjectBuilder(), 0, 0, 0
    for _, kind, value in chain([first], events):
        deepest = max(deepest, depth := depth + _STEPS.get(kind, 0))
        length += 1 + (len(value) if isinstance(value, str) else 0)
        if length <= LONGEST_RECORD and deepest <= DEEPEST_NESTING:
            builder.event(kind, float(value) if isinstance(value, Decimal) else value)
        if not depth:
            break
    problem = TOO_LONG if length > LONGEST_RECORD else TOO_DEEP * (deepest > DEEPEST_NESTING)
    return CorefnerError(problem) if problem else builder.value


def _events(source: Source) -> Iterator[Event]:
    found = ijson.sendable_list()
    parser, line, waiting = ijson.basic_parse_coro(found, multiple_values=True), 1, 0
    lines = (text for chunk in source.chunks() for text in StringIO(chunk, newline=None))
    # A piece holds at most one record's text, so those that are left after a fault can be counted.
    pieces = (piece for text in lines for piece in _BEFORE_TEXT.split(_NAN.sub(r"\1null", text)))
    try:
        for piece in pieces:
            parser.send(piece.removeprefix("\ufeff").encode() or b" ")
            if (waiting := 0 if found else waiting + len(piece)) > 2 * LONGEST_RECORD:
                raise source.stopped(line, f"a value has over {LONGEST_RECORD:,} characters")
            yield from ((line, kind, value) for kind, value in found)
            found.clear()
            line += piece.endswith("\n")
        parser.close()
    except (ijson.JSONError, UnicodeError, ArithmeticError, SystemError) as error:
        yield from ((line, kind, value) for kind, value in found)
        rest = sum(bool(_BEFORE_TEXT.match(piece)) for piece in pieces)
        cause = f"this record is not valid JSON, and {rest:,} texts follow the fault"
        cause = "this file is cut short" if "premature" in str(error) else cause
        raise source.stopped(line, cause) from error
