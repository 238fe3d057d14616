"""A phrase's head is its highest word.

A word's height stands for its place in the sentence's tree. It comes from the Doc's parse, from
the grammar model, or from the rule here: the last word of a phrase's first noun group is highest.
"""

from collections.abc import Iterable, Sequence

from .lexicon import FUNCTION_WORDS
from .tags import ADJECTIVES, ADVERBS, NOUNS, RELATIVE, VERBS, guess_tags

HIGHEST = 99
_CAN_HEAD = NOUNS | ADJECTIVES | {"CD", "VBG"}
_ENDS_GROUP = RELATIVE | {"IN", "-LRB-", ":", ",", "PRP", "DT"}


def find_head(heights: Sequence[int], places: Iterable[int]) -> int:
    """The highest of these words, and of equals the last."""
    return max(places, key=lambda i: (heights[i], i))


def guess_head(words: Sequence[str]) -> int:
    """The rule's head of a phrase that stands by itself."""
    opens = [i == 0 for i in range(len(words))]
    return find_head(guess_heights(guess_tags(words, opens), opens), range(len(words)))


def guess_heights(tags: Sequence[str], opens: Sequence[bool]) -> list[int]:
    heights = []
    level = outside = 0
    for i, tag in enumerate(tags):
        before, after = tags[i - 1] if i else "", tags[i + 1] if i + 1 < len(tags) else ""
        if opens[i]:
            level = outside = HIGHEST
        elif tag == "-RRB-":
            level = outside
        elif _ends_group(before, tag, after):
            outside = level if tag == "-LRB-" else outside
            level = max(level - 1, 2)
        heights.append(level if tag in _CAN_HEAD else int(tag in VERBS or tag == "PRP"))
    return heights


def _ends_group(before: str, tag: str, after: str) -> bool:
    if "HYPH" in (before, after) or (tag == "," and before == after == "NN"):  # a new, fast method
        return False
    if before == "NNS" and after == "IN":  # cells grown in soil
        return True
    if tag == "VBG":  # not "deep learning for images"
        return before in NOUNS and after == "DT"
    return tag in _ENDS_GROUP or (tag in VERBS | ADVERBS and before in NOUNS and after not in NOUNS)


def is_content(word: str) -> bool:
    named = len(word) > 1 and word.isupper()  # US, IT
    return (named or word.lower() not in FUNCTION_WORDS) and any(map(str.isalnum, word))
