"""The records of an XML file, an element at a time, through expat. A fault costs one record."""

import html
import re
from collections.abc import Collection, Iterator
from itertools import chain
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from .limits import DEEPEST_NESTING, LONGEST_RECORD, TOO_DEEP, TOO_LONG
from .source import Source

# Without these, and within one more element, files that were joined with `cat` are one.
_PROLOG = re.compile(r"<\?xml\s[^>]*>|<!DOCTYPE[^>]*>|\ufeff")


def read_elements(source: Source, tags: Collection[str]) -> Iterator[tuple[int, Element | str]]:
    """Each record's line, and its element or what is wrong with it. Names have no prefixes."""
    if "<!ENTITY" in source.head:
        raise source.error(None, "this XML declares entities, which can expand without end")
    depth, first, tag, damaged = 0, 0, "", False
    for line, kind, value, *more in _events(source, tags):
        if kind == "fault" or (depth and (kind, value) == ("start", tag)):
            # After one fault, the end tags around the records no longer match.
            if depth or not damaged:
                yield (line, value) if kind == "fault" else (first, "this record has no end tag")
            depth, damaged = 0, True
        if not depth and kind == "start" and value in tags:
            builder, first, tag, length, problem = TreeBuilder(), line, value, 0, None
        elif not depth:
            continue
        depth += (kind == "start") - (kind == "end")
        if (length := length + len(value)) > LONGEST_RECORD or depth > DEEPEST_NESTING:
            problem = TOO_LONG if length > LONGEST_RECORD else TOO_DEEP
        elif not problem:
            getattr(builder, kind)(value, *more)
        if not depth:
            yield first, problem or builder.close()


def _events(source: Source, tags: Collection[str]) -> Iterator[tuple[Any, ...]]:
    start = re.compile(rf"(?=<(?:\w+:)?(?:{'|'.join(tags)})[\s>])")
    chunks = (_PROLOG.sub(lambda m: "\n" * m[0].count("\n"), chunk) for chunk in source.chunks())
    parser: Any = None
    line, offset, events = 0, 0, []

    def add(*event: Any) -> None:
        events.append((offset + parser.CurrentLineNumber, *event))

    def feed(piece: str, final: bool = False) -> Any:
        """The parser, unless it has failed."""
        try:
            parser.Parse(piece, final)
            return parser
        except expat.ExpatError as error:
            cause = f"not valid XML: {expat.ErrorString(error.code)}"
            return add("fault", "cut short, so no record from here on was read" if final else cause)

    for i, piece in enumerate(chain.from_iterable(map(start.split, chunks))):
        parser = parser and feed(piece)
        is_unread = not parser and all(event[1] != "start" for event in events)
        if is_unread and (i == 0 or start.match(piece)):
            parser, offset = expat.ParserCreate(), line
            parser.StartElementHandler = lambda name, rest: add("start", name.split(":")[-1], rest)
            parser.EndElementHandler = lambda name: add("end", name.split(":")[-1])
            parser.CharacterDataHandler, parser.buffer_text = lambda text: add("data", text), True
            parser.UseForeignDTD(True)  # so that `&nbsp;` is passed to us, and is no error
            parser.SkippedEntityHandler = lambda name, _: add("data", html.unescape(f"&{name};"))
            parser = feed(f"<_>{piece}")
        line += piece.count("\n")
        yield from events
        events.clear()
    parser = parser and feed("</_>", True)
    yield from events
