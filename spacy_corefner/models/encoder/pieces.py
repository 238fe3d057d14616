"""Words to subword pieces, in overlapping windows, and the pieces' vectors back to words."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy
from tokenizers import Tokenizer

from .checkpoint import Checkpoint
from .spelling import BREAK


class Window(NamedTuple):
    ids: list[int]  # with the model's opening and closing marks
    starts: numpy.ndarray  # where in `ids` each word starts that takes its vector from here
    sizes: numpy.ndarray  # the pieces of each of those words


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
        self.line_break = self.tokenizer.encode(BREAK, add_special_tokens=False).ids
        self.split = lru_cache(maxsize=1 << 15)(self._split)

    def _split(self, text: str) -> list[int]:
        ids = self.tokenizer.encode(text, add_special_tokens=False).ids
        return ids[: self.size // 4] or self.unknown

    def marked(self, ids: Sequence[int]) -> list[int]:
        return [self.opening, *ids, self.closing]

    def windows(self, words: Sequence[str]) -> list[Window]:
        """Windows that between them give each word one vector, in order."""
        ids: list[int] = []
        bounds = []
        for word in words:
            if word.startswith(BREAK):
                ids += self.line_break
            pieces = self.split(word.removeprefix(BREAK))
            bounds.append((len(ids), len(ids) + len(pieces)))
            ids += pieces
        starts, ends = numpy.array(bounds, dtype=int).reshape(-1, 2).T
        windows = []
        first = 0
        while first < len(words):
            begin = max(int(starts[first]) - self.margin, 0)
            end = begin + self.size
            reach = end if end >= len(ids) else end - self.margin
            own = slice(first, int(numpy.searchsorted(ends, reach, side="right")))
            marked = self.marked(ids[begin:end])
            windows.append(Window(marked, starts[own] - begin + 1, ends[own] - starts[own]))
            first = own.stop
        return windows


def word_vectors(window: Window, states: numpy.ndarray) -> numpy.ndarray:
    """The mean of each word's pieces: (pieces, width) to (words, width), in half precision."""
    _, starts, sizes = window
    total = states[starts]
    for step in range(1, sizes.max()):
        longer = numpy.flatnonzero(sizes > step)
        total[longer] += states[starts[longer] + step]
    return (total / sizes[:, None].astype("float32")).astype("float16")
