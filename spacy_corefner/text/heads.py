"""The head of a mention, without a parser: the last word of its first noun group."""

from collections.abc import Sequence

from .lexicon import (
    DETERMINERS,
    FUNCTION_WORDS,
    NOT_PARTICIPLES,
    PARTICIPLES,
    PREPOSITIONS,
    RELATIVES,
)

_ENDS_GROUP = PREPOSITIONS | RELATIVES | {"(", "[", ":", ";", "--", "—"}


def head_index(words: Sequence[str]) -> int:
    """The place of the head in "the new alloy that we cast" (2) or "Ana's brother, a cook" (2)."""
    head = None
    for i, word in enumerate(words):
        if head is not None and ends_noun_group(words, i):
            break
        if is_content(word):
            head = i
    if head is None:
        return max((i for i, word in enumerate(words) if word[:1].isalnum()), default=0)
    return head


def is_participle(word: str) -> bool:
    regular = len(word) > 3 and word.endswith("ed") and not word.endswith("eed") and word.islower()
    return word in PARTICIPLES or (regular and word not in NOT_PARTICIPLES)


def is_content(word: str) -> bool:
    named = len(word) > 1 and word.isupper()  # US, IT
    return (named or word.lower() not in FUNCTION_WORDS) and any(map(str.isalnum, word))


def ends_noun_group(words: Sequence[str], i: int) -> bool:
    """Whether word `i` starts something that modifies the noun before it."""
    word = words[i]
    before = words[i - 1] if i else ""
    after = words[i + 1] if i + 1 < len(words) else ""
    if "-" in (before, after):  # state-of-the-art
        return False
    if word == ",":  # an apposition or a clause, not "a new, fast method"
        opener = after.lower() in DETERMINERS or after in _ENDS_GROUP
        return opener or before[:1].isupper() or after[:1].isupper()
    modifies = after in PREPOSITIONS and after != "of"
    if is_participle(word):  # samples taken in May
        return modifies or after in DETERMINERS - RELATIVES
    if word.islower() and word.endswith("ing") and word not in _ENDS_GROUP and len(word) > 4:
        # "cells growing in soil", but not "deep learning for images"
        return (modifies and before.endswith("s")) or after in DETERMINERS - RELATIVES
    return word in _ENDS_GROUP or word in ("I", "we", "you", "he", "she", "they")
