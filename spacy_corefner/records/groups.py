"""Span groups that stay on their words when tokens are merged or split.

spaCy leaves a group's token numbers as they were. Its character offsets are still right.
"""

import struct
import weakref
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import srsly
from spacy.tokens import Doc, Span, SpanGroup

from ..text.spans import covering
from .record import Offsets

# A span as spaCy stores it: id, kb_id, label, start, end, start_char, end_char.
_STORED_SPAN = struct.Struct(">QQQllll")


class WatchfulGroup(SpanGroup):
    """Calls `mend` on its Doc before it is read, if the number of tokens has changed."""

    def __init__(self, doc: Doc, mend: Callable[[Doc], object], **contents: Any) -> None:
        self._owner, self._tokens, self._mend = weakref.ref(doc), len(doc), mend
        super().__init__(doc, **contents)

    def _watch(self) -> None:
        doc = self._owner()
        if doc is not None and len(doc) != self._tokens:
            self._tokens = len(doc)
            self._mend(doc)

    def __len__(self) -> int:
        self._watch()
        return super().__len__()

    def __getitem__(self, i: int) -> Span:
        self._watch()
        return super().__getitem__(i)

    def __iter__(self) -> Iterator[Span]:
        return (self[i] for i in range(len(self)))

    def to_bytes(self) -> bytes:
        self._watch()
        return super().to_bytes()


def stored_offsets(group: SpanGroup) -> list[Offsets]:
    return [row[5:] for row in _rows(group)]


def select(group: SpanGroup, members: Sequence[int]) -> SpanGroup:
    """A group of these of its spans, which need not be on their words yet."""
    stored = srsly.msgpack_loads(SpanGroup.to_bytes(group))
    stored["spans"] = [stored["spans"][i] for i in members]
    return SpanGroup(group.doc).from_bytes(srsly.msgpack_dumps(stored))


def _rows(group: SpanGroup) -> list[Any]:
    try:
        spans = [SpanGroup.__getitem__(group, i) for i in range(SpanGroup.__len__(group))]
        return [(s.id, s.kb_id, s.label, s.start, s.end, s.start_char, s.end_char) for s in spans]
    except IndexError:  # spaCy refuses to give a span that lies past the last token
        stored = srsly.msgpack_loads(SpanGroup.to_bytes(group))
        return list(map(_STORED_SPAN.unpack, stored["spans"]))


def follow_tokens(doc: Doc, groups: Sequence[SpanGroup]) -> bool:
    """Put these clusters' mentions back on their words, and say whether any had moved."""
    for group in groups:
        if isinstance(group, WatchfulGroup):
            group._tokens = len(doc)
    stored = [[row for row in _rows(group) if row[3] < row[4]] for group in groups]
    if all(_in_place(doc, *row[3:]) for rows in stored for row in rows):
        return False
    # Two clusters that shared a mention would be one, so the longest mention gets the tokens.
    places: dict[Offsets, Span] = {}
    owners: dict[tuple[int, int], Offsets] = {}
    for offsets in sorted(
        {row[5:] for rows in stored for row in rows}, key=lambda o: (o[0] - o[1], o)
    ):
        span = _place(doc, *offsets)
        if span is not None and owners.setdefault((span.start, span.end), offsets) == offsets:
            places[offsets] = span
    for group, rows in zip(groups, stored, strict=True):
        spans = [
            Span(doc, span.start, span.end, label=row[2], kb_id=row[1], span_id=row[0])
            for row in rows
            if (span := places.get(row[5:])) is not None
        ]
        group.from_bytes(SpanGroup(doc, name=group.name, attrs=group.attrs, spans=spans).to_bytes())
    return True


def _in_place(doc: Doc, start: int, end: int, start_char: int, end_char: int) -> bool:
    if end > len(doc):
        return False
    last = doc[end - 1]
    return doc[start].idx == start_char and last.idx + len(last) == end_char


def _place(doc: Doc, start: int, end: int) -> Span | None:
    """A mention within a token is that token only if it is its head: "alloy" in "the new alloy",
    and neither "his" in "his lawyer" nor "Oslo" in "Bank of Oslo"."""
    span = covering(doc, (start, end))
    if len(span) > 1:
        return span
    before = span.text[: start - span.start_char].split()
    is_head = end == span.end_char and not any(doc.vocab[word].is_stop for word in before[1:])
    return span if is_head else None
