"""The records of an XML file, an element at a time, through expat."""

import html
import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import chain
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from .limits import DEEPEST_NESTING, LONGEST_RECORD, TOO_DEEP, TOO_LONG
from .source import Source

# Without these, and within one more element, files that were joined with `cat` are one.
_PROLOG = re.compile(r"<\?xml\s[^>]*>|<!DOCTYPE[^>]*>")


def read_elements(source: Source, tags: Collection[str]) -> Iterator[tuple[int, Element | str]]:
    """Each record's line, and its element or the limit that it is over. Names have no prefixes."""
    if "<!ENTITY" in source.head:
        raise source.error(None, "this XML declares entities, which can expand without end")
    parser, events = _parser()
    start, starts = re.compile(rf"<(?:\w+:)?({'|'.join(tags)})[\s>]"), Counter[str]()
    depth, first, read, fault = 0, 0, 0, None
    for chunk in chain(["<_>"], source.chunks(), ["</_>"]):
        starts.update(start.findall(chunk))
        try:
            if not fault:  # after which the records are only counted
                parser.Parse(_PROLOG.sub(lambda m: re.sub(".", " ", m[0]), chunk), chunk == "</_>")
        except expat.ExpatError as error:
            fault = error
        for line, kind, value, *more in events:
            if not depth and kind == "start" and value in tags:
                builder, first, length, problem = TreeBuilder(), line, 0, None
            elif not depth:
                continue
            depth += (kind == "start") - (kind == "end")
            if (length := length + len(value)) > LONGEST_RECORD or depth > DEEPEST_NESTING:
                problem = TOO_LONG if length > LONGEST_RECORD else TOO_DEEP
            elif not problem:
                getattr(builder, kind)(value, *more)
            if not depth:
                read += 1
                yield first, problem or builder.close()
        events.clear()
    if fault:
        left = max(starts.values(), default=0) - read
        what = "1 record is left" if left == 1 else f"{left:,} records are left"
        cause = f"this is cut short or not valid XML ({fault}), and {what}"
        raise source.stopped(first if depth else fault.lineno, cause) from fault


def _parser() -> tuple[expat.XMLParserType, list[tuple[Any, ...]]]:
    """A parser, and the list that gets its events: the line, and a call of a `TreeBuilder`."""
    parser, events = expat.ParserCreate(), []

    def add(*event: Any) -> None:
        events.append((parser.CurrentLineNumber, *event))

    parser.StartElementHandler = lambda name, rest: add("start", name.split(":")[-1], rest)
    parser.EndElementHandler = lambda name: add("end", name.split(":")[-1])
    parser.CharacterDataHandler, parser.buffer_text = lambda text: add("data", text), True
    parser.UseForeignDTD(True)  # so that `&nbsp;` is passed to us, and is no error
    parser.SkippedEntityHandler = lambda name, _: add("data", html.unescape(f"&{name};"))
    return parser, events
