"""A small table of word pieces, from which any word gets a vector."""

from collections.abc import Iterable

import numpy as np

_LONGEST_PIECE = 20
_REMEMBERED = 1 << 16


class WordVectors:
    """A piece that starts a word has a space before it."""

    def __init__(self, pieces: list[str], table: np.ndarray) -> None:
        self.pieces, self.table = pieces, table.astype(np.float16)
        self.width = table.shape[1]
        self._rows = {piece: row for row, piece in enumerate(pieces)}
        self._words: dict[str, np.ndarray] = {}

    def knows(self, word: str) -> bool:
        """Whether the word is common enough to be one piece."""
        return f" {word}" in self._rows

    def of(self, words: Iterable[str]) -> np.ndarray:
        """The words' mean, of length 1. With no known piece it is zero."""
        return _unit(sum(map(self._word, words), np.zeros(self.width)))

    def _word(self, word: str) -> np.ndarray:
        if (vector := self._words.get(word)) is None:
            if len(self._words) >= _REMEMBERED:
                self._words.clear()
            rows = self.table[self._split(f" {word}")].astype(np.float64)
            vector = self._words[word] = _unit(rows.sum(axis=0))
        return vector

    def _split(self, text: str) -> list[int]:
        """Longest piece first. A character that starts no piece is passed over."""
        rows, start = [], 0
        while start < len(text):
            ends = range(min(len(text), start + _LONGEST_PIECE), start, -1)
            end = next((end for end in ends if text[start:end] in self._rows), None)
            if end:
                rows.append(self._rows[text[start:end]])
            start = end or start + 1
        return rows


def _unit(vector: np.ndarray) -> np.ndarray:
    return vector / (float((vector * vector).sum()) ** 0.5 or 1.0)
