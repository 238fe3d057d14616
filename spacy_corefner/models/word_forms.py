"""What both heads need of a Doc: its words' forms, and a reference's spans counted in words."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from zlib import crc32

import numpy
import torch
from spacy.training import Example

from ..nn.reader import FORMS
from ..records.clusters import Bounds
from ..text.heads import is_content
from ..text.reading import Reading
from ..text.words import Word

_SHAPES = [r"[a-z]+", r"[A-Z][a-z]+", r"[A-Z]", r"[A-Z]+s?", r"[\d.,]+", r".*\d.*", r".*[A-Z].*"]
_SHAPE = re.compile("|".join(f"({shape})" for shape in [*_SHAPES, r".*"]))


def gold_to_words(example: Example, reading: Reading) -> Callable[[Iterable[Bounds]], list[Bounds]]:
    """A function from spans of the reference Doc to the predicted Doc's words that they touch."""
    y2x = example.alignment.y2x
    tokens, edges = y2x.data.tolist(), [0, *y2x.lengths.cumsum().tolist()]

    def to_words(spans: Iterable[Bounds]) -> list[Bounds]:
        aligned = (tokens[edges[start] : edges[end]] for start, end in spans)
        return reading.to_words((min(found), max(found) + 1) for found in aligned if found)

    return to_words


def word_forms(words: list[Word]) -> torch.Tensor:
    """(words, 3) ids: the shape, the place in the sentence, and a function word's identity."""
    ids: list[int] = []
    sentence = None
    for word in words:
        shape, identity = _form(word.text)
        ids += shape, 12 + (2 if word.sentence != sentence else word.spaced), identity
        sentence = word.sentence
    return torch.from_numpy(numpy.array(ids, dtype="int64").reshape(-1, 3))


@lru_cache(maxsize=1 << 15)
def _form(text: str) -> tuple[int, int]:
    match = _SHAPE.fullmatch(text)
    identity = 15 if is_content(text) else 16 + crc32(text.lower().encode()) % (FORMS - 16)
    return (match and match.lastindex) or 0, identity
