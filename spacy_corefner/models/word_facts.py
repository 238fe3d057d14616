"""The facts about words from which the ranker's pair clues are worked out."""

import re
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy
import torch

from ..nn.pair_clues import WordFacts
from ..text.heads import ends_noun_group, is_content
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
    numbers: tuple[int, ...]  # the fields of WordFacts from `initial` on, without `quote`
    trigrams: list[int]


def word_facts(words: list[Word]) -> WordFacts:
    texts = [word.text for word in words]
    lexemes = [_lexeme(text) for text in texts]
    stems = {"": 0}
    stem = [stems.setdefault(lexeme.stem, len(stems)) for lexeme in lexemes]
    group_end = [0] * len(words)
    next_break = end = len(words) - 1
    for i in reversed(range(len(words))):
        group_end[i] = end = next_break if stem[i] else end
        if ends_noun_group(texts, i):
            next_break = max(i - 1, 0)
    last_content = numpy.maximum.accumulate(numpy.where(stem, numpy.arange(len(words)), -1))
    places = [i * _TRIGRAM_BUCKETS + n for i, lexeme in enumerate(lexemes) for n in lexeme.trigrams]
    counts = numpy.bincount(places, minlength=len(words) * _TRIGRAM_BUCKETS)
    initial, capitals, plural, *kinds = torch.tensor([lexeme.numbers for lexeme in lexemes]).T
    return WordFacts(
        sentence=torch.tensor([word.sentence for word in words]),
        stem=torch.tensor(stem),
        group_end=torch.tensor(group_end),
        last_content=torch.from_numpy(last_content),
        initial=initial,
        capitals=capitals,
        plural=plural,
        quote=torch.tensor(_quotations(words)),
        kind_alone=kinds[0],
        kind_first=kinds[1],
        kind_head=kinds[2],
        trigrams=torch.from_numpy(counts).float().view(len(words), -1),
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
