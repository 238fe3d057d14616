"""Words to subword pieces, in overlapping windows, and the pieces' vectors back to words."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy
from tokenizers import Tokenizer

from ...text.words import Word
from .checkpoint import Checkpoint


class Window(NamedTuple):
    ids: list[int]  # with the model's opening and closing marks
    sizes: list[int]  # the pieces of each word that takes its vector from this window
    offset: int  # where in `ids` the first of those words starts


class Splitter:
    def __init__(self, checkpoint: Checkpoint) -> None:
        if (file := checkpoint.folder / "tokenizer.json").is_file():
            self.tokenizer = Tokenizer.from_file(str(file))
        else:
            from transformers import AutoTokenizer

            self.tokenizer = AutoTokenizer.from_pretrained(checkpoint.folder).backend_tokenizer
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.tokenizer.encode_special_tokens = True  # "<s>" in a text is only text
        self.opening, *self.unknown, self.closing = self.tokenizer.encode("?").ids
        positions = checkpoint.config.get("max_position_embeddings", 514)
        self.size = min(positions - 4, 510)
        # A word at a window's edge has this many pieces of context on that side.
        self.margin = self.size // 10
        self.split = lru_cache(maxsize=1 << 15)(self._split)

    def _split(self, text: str) -> list[int]:
        ids = self.tokenizer.encode(text, add_special_tokens=False).ids
        return ids[: self.size // 4] or self.unknown

    def marked(self, ids: Sequence[int]) -> list[int]:
        return [self.opening, *ids, self.closing]

    def windows(self, words: Sequence[Word]) -> list[Window]:
        """Windows that between them give each word one vector, in order."""
        pieces = [self.split(f" {word.text}" if word.spaced else word.text) for word in words]
        ids = [piece for word in pieces for piece in word]
        sizes = [len(word) for word in pieces]
        starts = numpy.cumsum([0, *sizes])
        windows = []
        first = 0
        while first < len(words):
            begin = max(int(starts[first]) - self.margin, 0)
            end = begin + self.size
            reach = end if end >= len(ids) else end - self.margin
            last = int(numpy.searchsorted(starts, reach, side="right")) - 1
            offset = int(starts[first]) - begin + 1
            windows.append(Window(self.marked(ids[begin:end]), sizes[first:last], offset))
            first = last
        return windows


def word_vectors(window: Window, states: numpy.ndarray) -> numpy.ndarray:
    """The mean of each word's pieces: (pieces, width) to (words, width), in half precision."""
    sizes = numpy.array(window.sizes)
    starts = window.offset + numpy.cumsum(sizes) - sizes
    total = states[starts]
    for step in range(1, sizes.max()):
        longer = numpy.flatnonzero(sizes > step)
        total[longer] += states[starts[longer] + step]
    return (total / sizes[:, None].astype("float32")).astype("float16")
