"""What the model sees of two names. Their order makes no difference."""

from collections.abc import Sequence
from math import log
from os.path import commonprefix
from zlib import crc32

import numpy as np

from ..text.lexicon import FUNCTION_WORDS
from .blocking import Pair, Profile, share_short_form
from .variants import is_short_form, stem
from .word_vectors import WordVectors

CLUES = 34
# Format 2 added these after the vector: whether the names are only near spellings, and then a
# hash of the letters in which they differ.
NEAR_CLUES = 1 + 96


def pair_features(pairs: Sequence[Pair], vectors: WordVectors) -> np.ndarray:
    """A row a pair: the clues, the vector of the words that only one name has, the near clues."""
    rows = np.zeros((len(pairs), CLUES + vectors.width + NEAR_CLUES))
    for row, pair in zip(rows, pairs, strict=True):
        short, long = sorted(pair, key=lambda p: (len(p.words), len(p.letters), p.key))
        only_short, only_long = _own_words(short, long), _own_words(long, short)
        one, other = vectors.of(only_short), vectors.of(only_long)
        row[:CLUES] = [
            *_strings(short, long),
            *_differences(only_short, only_long, short.core + long.core),
            *_aliases(short, long),
            short.name.label == long.name.label,
            (vectors.of(short.words) * vectors.of(long.words)).sum(),
            (one * other).sum(),
            all(map(vectors.knows, short.words)),
            bool(only_short) and all(map(vectors.knows, only_short + only_long)),
        ]
        if len(only_long) < len(long.words):
            row[CLUES:-NEAR_CLUES] = (one + other) / 2
        row[-NEAR_CLUES] = short.form != long.form and short.outline == long.outline
        if short.outline == long.outline and len(short.core) == len(long.core):
            for a, b in zip(short.core, long.core, strict=True):
                if a != b:
                    row[-1 - crc32(_edit(a, b).encode()) % (NEAR_CLUES - 1)] = 1
    return rows


def likeness(a: str, b: str) -> float:
    """Dice's coefficient over pairs of letters."""
    one, other = ({text[i : i + 2] for i in range(len(text) - 1)} for text in (f" {a} ", f" {b} "))
    return 2 * len(one & other) / (len(one) + len(other))


def _edit(a: str, b: str) -> str:
    """What is left of two words without the start and the end that they share."""
    start = len(commonprefix([a, b]))
    end = len(commonprefix([a[start:][::-1], b[start:][::-1]]))
    return "|".join(sorted(word[start : len(word) - end] for word in (a, b)))


def _own_words(a: Profile, b: Profile) -> list[str]:
    return [word for word in a.words if word not in b.words and word != "of"]


def _strings(short: Profile, long: Profile) -> list[float]:
    same_form = short.form == long.form
    return [
        short.letters == long.letters,
        same_form,
        same_form and "".join(short.core) != "".join(long.core),
        same_form and ("of" in short.words) != ("of" in long.words),
        same_form and short.words[-1:] != long.words[-1:],
        likeness(short.letters, long.letters),
        short.beginnings == long.beginnings,
        [stem(word) for word in short.core[-1:]] == [stem(word) for word in long.core[-1:]],
        long.letters.startswith(short.letters),
        long.letters.endswith(short.letters),
        len(short.words) == 1,
        min(len(long.words) - len(short.words), 4) / 2,
        all(word.istitle() for p in (short, long) for word in p.name.text.split()[-1:]),
    ]


def _differences(only_short: list[str], only_long: list[str], kept: list[str]) -> list[float]:
    own = only_short + only_long
    # Of the words that differ, how close the worst is to its counterpart.
    closest = [
        min((max(measure(a, b) for b in only_long) for a in only_short), default=0)
        if only_long
        else 0
        for measure in (likeness, _shared_start)
    ]
    return [
        not only_short,
        min(len(only_short), 3) / 2,
        min(len(only_long), 4) / 2,
        bool(own) and not any(word in kept for word in own),
        *closest,
    ]


def _shared_start(a: str, b: str) -> float:
    return len(commonprefix([a, b])) / min(len(a), len(b))


def _aliases(short: Profile, long: Profile) -> list[float]:
    votes = long.aliases.get(short.key, 0)
    abbreviates = bool(votes) and is_short_form(short.key) and short.core[0] not in long.core
    initials = "".join(word[0] for word in long.words if word not in FUNCTION_WORDS)
    return [
        bool(votes) and not abbreviates,
        long.key in short.aliases,
        share_short_form(short, long),
        not short.aliases.keys().isdisjoint(long.aliases),
        abbreviates,
        abbreviates and len(short.key) <= 2,
        abbreviates and len(short.key) >= 4,
        abbreviates and short.letters == initials,
        abbreviates and min(log(votes), 3) / 2,
        bool(votes) and votes < long.name.documents / 2,
    ]
