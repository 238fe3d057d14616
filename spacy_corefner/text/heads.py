"""The head of a mention, without a parser: the last word of its first noun group."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from .lexicon import DETERMINERS, FUNCTION_WORDS, PREPOSITIONS, RELATIVES

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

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


def head_token(span: "Span") -> "Token":
    tokens = [token for token in span if not token.is_space] or [span[0]]
    return tokens[head_index([token.text.replace("’", "'") for token in tokens])]


def is_content(word: str) -> bool:
    # "US" and "IT" are names, and so is the "A" of "vitamin A", which the word before it carries.
    named = len(word) > 1 and word.isupper()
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
    if word.islower() and word.endswith(("ed", "ing")) and len(word) > 4:  # samples taken in May
        return (after in PREPOSITIONS and after != "of") or after in DETERMINERS - RELATIVES
    return word in _ENDS_GROUP or word in ("I", "we", "you", "he", "she", "they")
