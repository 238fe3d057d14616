"""The sentence around a mention, found by rule, because a search has no time to load spaCy."""

import re
from bisect import bisect_left, bisect_right
from typing import NamedTuple

from .lexicon import FUNCTION_WORDS

_BREAK = re.compile(r"[.!?…][\"'”’)\]]{0,3}\s+(?=(\w{0,12}))|[。！？]\s*|\n[^\S\n]*\n\s*")
_ABBREVIATION = re.compile(
    r"\b(?:e\.g|i\.e|cf|vs|viz|al|ca|approx|resp|[Ff]igs?|[Ee]qs?|[Rr]efs?|No|Dr|Mrs?|Ms|"
    r"Prof|St|Phys|Rev|Lett)\.\Z"
)
_INITIAL = re.compile(r"\b[A-Z]\.\Z")
# Characters on either side of a mention, for a text that has no full stops.
_REACH = 400


class Quotation(NamedTuple):
    text: str
    start: int  # of the mention in it
    end: int


class Sentences:
    def __init__(self, text: str) -> None:
        self.text = text
        breaks = (found.end() for found in _BREAK.finditer(text) if _ends_sentence(found))
        self.edges = [0, *breaks, len(text)]

    def around(self, start: int, end: int) -> Quotation:
        """The sentences that hold these characters. An ellipsis shows where one is cut short."""
        first = self.edges[bisect_right(self.edges, start) - 1]
        last = self.edges[bisect_left(self.edges, end)]
        before = self.text[max(first, start - _REACH) : start].lstrip()
        after = self.text[end : min(last, end + _REACH)].rstrip()
        if start - first > _REACH:
            before = "…" + before
        if last - end > _REACH:
            after += "…"
        mention = self.text[start:end]
        return Quotation(before + mention + after, len(before), len(before) + len(mention))


def _ends_sentence(found: re.Match[str]) -> bool:
    following = found[1]
    if following is None or found[0].count("\n") > 1:
        return True
    before = found.string[max(0, found.start() - 8) : found.start() + 1]
    if _INITIAL.search(before) and following.lower() not in FUNCTION_WORDS:
        return False
    return not following.islower() and not _ABBREVIATION.search(before)
