"""What both heads need of a Doc: its words' forms, its passages, and spans counted in words."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from zlib import crc32

import numpy
import torch
from spacy.tokens import Doc
from spacy.training import Example

from ..nn.reader import FORMS
from ..records.clusters import Bounds
from ..text.heads import is_content
from ..text.words import Word, read_words

_SHAPES = [r"[a-z]+", r"[A-Z][a-z]+", r"[A-Z]", r"[A-Z]+s?", r"[\d.,]+", r".*\d.*", r".*[A-Z].*"]
_SHAPE = re.compile("|".join(f"({shape})" for shape in [*_SHAPES, r".*"]))


class Reading:
    """A Doc's words. Spans of words include their end, and spans of tokens do not."""

    def __init__(self, doc: Doc) -> None:
        self.doc = doc
        self.words = read_words(doc)
        self.first_tokens = [word.start for word in self.words]
        self.token_ends = [word.end for word in self.words]

    def to_words(self, spans: Iterable[Bounds]) -> list[Bounds]:
        """The words that each span of tokens touches, for those that touch any."""
        touched = (
            (bisect_right(self.token_ends, start), bisect_left(self.first_tokens, end) - 1)
            for start, end in spans
        )
        return [(first, last) for first, last in touched if first <= last]

    def to_tokens(self, first: int, last: int) -> Bounds:
        return self.first_tokens[first], self.token_ends[last]

    def passages(self, size: int) -> list[list[int]]:
        """The sentences' lengths, in groups of at most `size` words."""
        groups: list[list[int]] = []
        room = 0
        for length in Counter(word.sentence for word in self.words).values():
            if length > room:
                groups.append([])
                room = size
            groups[-1].append(length)
            room -= length
        return groups


def gold_to_words(example: Example, reading: Reading, spans: Iterable[Bounds]) -> list[Bounds]:
    """The words of the predicted Doc that each span of the reference Doc touches."""
    y2x = example.alignment.y2x
    tokens, edges = y2x.data, numpy.append(0, y2x.lengths.cumsum())
    aligned = (tokens[edges[start] : edges[end]].tolist() for start, end in spans)
    return reading.to_words((min(found), max(found) + 1) for found in aligned if found)


def word_forms(words: list[Word]) -> torch.Tensor:
    """(words, 3) ids: the shape, the place in the sentence, and a function word's identity."""
    rows = []
    sentence = None
    for word in words:
        shape, identity = _form(word.text)
        rows.append((shape, 12 + (2 if word.sentence != sentence else word.spaced), identity))
        sentence = word.sentence
    return torch.tensor(rows)


@lru_cache(maxsize=1 << 15)
def _form(text: str) -> tuple[int, int]:
    match = _SHAPE.fullmatch(text)
    identity = 15 if is_content(text) else 16 + crc32(text.lower().encode()) % (FORMS - 16)
    return (match and match.lastindex) or 0, identity
