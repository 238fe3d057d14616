"""The facts about words from which the ranker's pair clues are worked out."""

import re
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy
import torch

from ..nn.pair_clues import WordFacts
from ..text.heads import is_content
from ..text.lexicon import DEMONSTRATIVES, POSSESSIVES, PRONOUN_KINDS
from ..text.words import Word

_TRIGRAM_BUCKETS = 256
_PLURAL = re.compile(r"(?<=..)(?:ies|(?<=[sxh])es|(?<![sui])s)$")
# Kinds of mention. 0 says nothing, and 1 to 7 are the personal pronouns.
_PRONOUN = {word: i + 1 for i, kind in enumerate(PRONOUN_KINDS.values()) for word in kind}
_POINTER, _DEFINITE, _INDEFINITE, _POINTED, _OWNED, _NAME, _SHORT_FORM, _COMMON = range(8, 16)
_BY_FIRST_WORD = {
    "the": _DEFINITE,
    **dict.fromkeys(["a", "an", "some", "another", "other"], _INDEFINITE),
    **dict.fromkeys([*DEMONSTRATIVES, "such"], _POINTED),
    **dict.fromkeys(POSSESSIVES, _OWNED),
}
_PLURAL_WORDS = PRONOUN_KINDS["we"] | PRONOUN_KINDS["they"] | {"these", "those", "people", "both"}


class _Lexeme(NamedTuple):
    stem: str
    numbers: tuple[int, ...]  # the fields of WordFacts from `initial` on
    trigrams: list[int]


def word_facts(words: list[Word], heights: list[int]) -> WordFacts:
    texts = [word.text for word in words]
    lexemes = [_lexeme(text) for text in texts]
    stems = {"": 0}
    stem = [stems.setdefault(lexeme.stem, len(stems)) for lexeme in lexemes]
    places = [i * _TRIGRAM_BUCKETS + n for i, lexeme in enumerate(lexemes) for n in lexeme.trigrams]
    counts = numpy.zeros(len(words) * _TRIGRAM_BUCKETS, dtype="float32")
    numpy.add.at(counts, places, 1)
    columns = [[word.sentence for word in words], stem, heights, _quotations(words)]
    columns += map(list, zip(*(lexeme.numbers for lexeme in lexemes), strict=True))
    return WordFacts._make(
        [*torch.from_numpy(numpy.array(columns)), torch.from_numpy(counts).view(len(words), -1)]
    )


def _quotations(words: list[Word]) -> list[int]:
    numbers = []
    count = current = 0
    for word, following in zip(words, [*words[1:], words[-1]], strict=True):
        if word.text == '"':
            # Spacing tells an opening mark from a closing one. Without it they take turns.
            opens = word.spaced if word.spaced != following.spaced else not current
            count += opens
            current = count if opens else 0
        numbers.append(current)
    return numbers


@lru_cache(maxsize=1 << 15)
def _lexeme(text: str) -> _Lexeme:
    lower, content = text.lower(), is_content(text)
    singular = lower if text.isupper() else _PLURAL.sub("", lower)
    # With a final e or y gone too, "studies" meets "study" and "phases" meets "phase".
    stem = (singular.rstrip("ey") or singular) if content else ""
    capitals = [letter.lower() for letter in text if letter.isupper()]
    head = _SHORT_FORM if len(capitals) > 1 else _NAME if text[0].isupper() else _COMMON
    alone = _POINTER if lower in DEMONSTRATIVES else _PRONOUN.get(lower, head)
    numbers = (
        crc32(lower[0].encode()) if content else 0,
        sum(crc32(letter.encode()) for letter in capitals) if len(capitals) > 1 else 0,
        lower in _PLURAL_WORDS or (content and singular != lower),
        head if content else alone,
        _BY_FIRST_WORD.get(lower, 0),
        head,
    )
    marked = f"<{stem}>" if stem else ""
    trigrams = [crc32(marked[i : i + 3].encode()) for i in range(len(marked) - 2)]
    return _Lexeme(stem, numbers, [n % _TRIGRAM_BUCKETS for n in trigrams])
