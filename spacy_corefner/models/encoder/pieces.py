"""Words to subword pieces, in overlapping windows, and the pieces' vectors back to words."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy
import torch
from tokenizers import Tokenizer

from .checkpoint import Checkpoint
from .spelling import BREAK


class Window(NamedTuple):
    ids: list[int]  # with the model's opening and closing marks
    starts: numpy.ndarray  # where in `ids` each word starts that takes its vector from here
    sizes: numpy.ndarray  # the pieces of each of those words


def read_tokenizer(checkpoint: Checkpoint) -> Tokenizer:
    if (file := checkpoint.folder / "tokenizer.json").is_file():
        return Tokenizer.from_file(str(file))
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained(checkpoint.folder).backend_tokenizer


class Splitter:
    def __init__(self, tokenizer: Tokenizer, config: dict[str, Any]) -> None:
        self.tokenizer = tokenizer
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.tokenizer.encode_special_tokens = True  # "<s>" in a text is only text
        self.opening, *self.unknown, self.closing = self.tokenizer.encode("?").ids
        positions = config.get("max_position_embeddings", 514)
        self.size = min(positions - 4, 510)
        # A word at a window's edge has this many pieces of context on that side.
        self.margin = self.size // 10
        self.line_break = self.tokenizer.encode(BREAK, add_special_tokens=False).ids
        # RoBERTa makes the piece after "<s>" a sink for attention, with one vector whatever the
        # word. So a full stop takes that place.
        self.lead = self._split(".") if self.tokenizer.id_to_token(self.opening) == "<s>" else []
        self.split = lru_cache(maxsize=1 << 15)(self._split)

    def _split(self, text: str) -> list[int]:
        ids = self.tokenizer.encode(text, add_special_tokens=False).ids
        return ids[: self.size // 4] or self.unknown

    def marked(self, ids: Sequence[int]) -> list[int]:
        return [self.opening, *ids, self.closing]

    def windows(self, words: Sequence[str]) -> list[Window]:
        """Windows that between them give each word one vector, in order."""
        ids = list(self.lead)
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


def word_vectors(windows: Sequence[Window], states: torch.Tensor) -> torch.Tensor:
    """The mean of each word's pieces: (windows, pieces, width) to (words, width)."""
    starts = numpy.concatenate([w.starts + i * states.shape[1] for i, w in enumerate(windows)])
    sizes = numpy.concatenate([window.sizes for window in windows])
    offsets = sizes.cumsum() - sizes
    rows = numpy.arange(sizes.sum()) + (starts - offsets).repeat(sizes)
    pieces, words = (torch.from_numpy(index).to(states.device) for index in (rows, offsets))
    return torch.nn.functional.embedding_bag(pieces, states.flatten(0, 1), words)
