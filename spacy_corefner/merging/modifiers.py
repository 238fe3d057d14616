"""Which opening words add nothing to a name. They are learnt from where texts let a term begin.

"The proposed neural network (NN)" leaves "proposed" out of its term, and "whole slide image (WSI)"
keeps "whole" in.
"""

import re
from collections import Counter
from typing import NamedTuple

from ..text.lexicon import FUNCTION_WORDS
from ..text.vocabulary import is_word

_BEFORE = re.compile(r"\b(?:(?i:the|an?)\s+|(?:of|in|on|with)\s+(?!\w+ing\s))([a-z][a-z-]+)\s+\Z")
# A word must have been left out of this many different terms.
_LEAST = 4
# Ids may part "other cells" from "cells" for the sake of one text, so they only vote.
_AGAINST = 3


class Opening(NamedTuple):
    word: str
    rest: str
    is_part: bool  # of the term


def word_before(text: str, start: int) -> str | None:
    """The one word between an article or a preposition and the term that starts here."""
    found = _BEFORE.search(text[max(start - 40, 0) : start])
    return found[1] if found and found[1] not in FUNCTION_WORDS else None


def learn_modifiers(
    defined: list[Opening], linked: list[Opening], known: frozenset[str]
) -> frozenset[str]:
    """A word that opens one defined or listed term is never empty."""
    votes = Counter(dict.fromkeys(known, _LEAST))
    for word, _, is_part in defined + linked:
        votes[word] += -_AGAINST if is_part else 1
    opens = {word for word, _, is_part in defined if is_part}
    found = (word for word, count in votes.items() if count >= _LEAST and word not in opens)
    # "Semiconductor" and "multi-antenna" are left out too, but only in one field.
    return frozenset(word for word in found if is_word(word) or word.endswith(("ed", "known")))
