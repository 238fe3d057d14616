"""Where sentences end, by rule, and the sentence around a mention.

The rule is for a text that the grammar model has not read, and is that model's first guess.
"""

import re
from bisect import bisect_left, bisect_right
from typing import NamedTuple

from .boilerplate import find_boilerplate
from .grammar import decode
from .vocabulary import prefers_lower_case

_BREAK = re.compile(r"[.!?…][\"'”’)\]]{0,3}\s+(?=(\w{0,12}))|[。！？]\s*|\n[^\S\n]*\n\s*")
_NEVER_LAST = re.compile(
    r"\b(?:e\.g|i\.e|cf|vs|viz|ca|approx|resp|[Ff]igs?|[Ee]qs?|[Rr]efs?|No|Dr|Mrs?|Ms|Prof)\.\Z"
)
_SELDOM_LAST = re.compile(r"\b(?:[A-Z]|al|St|Phys|Rev|Lett|Inc|Ltd|Corp|Co|[JS]r)\.\Z")
# Characters on either side of a mention, for a text that has no full stops.
_REACH = 400


def ends_sentence(before: str, following: str) -> bool:
    """For the text up to a stop, and the word after that."""
    before = before[-8:]
    if following.islower() or _NEVER_LAST.search(before):
        return False
    return not _SELDOM_LAST.search(before) or prefers_lower_case(following.lower())


class Quotation(NamedTuple):
    text: str
    start: int  # of the mention in it
    end: int


class Sentences:
    """Those of the text's stored grammar, or without one the rule's."""

    def __init__(self, text: str, grammar: str | None = None) -> None:
        self.text = text
        if parsed := decode(grammar, text):
            starts = [start for start, word in parsed.items() if word.opens][1:]
            starts = _with_labels(text, starts)
        else:
            starts = [found.end() for found in _BREAK.finditer(text) if _is_end(found)]
        self.edges = [0, *starts, len(text)]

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


def _with_labels(text: str, starts: list[int]) -> list[int]:
    """The grammar model reads past "Results:", which belongs to the sentence that follows it."""
    labels = {end: start for start, end in find_boilerplate(text)}
    moved = [0]
    for start in starts:
        label = labels.get(moved[-1] + len(text[moved[-1] : start].rstrip()), start)
        moved.append(label if label > moved[-1] else start)
    return moved[1:]


def _is_end(found: re.Match[str]) -> bool:
    if found[1] is None or found[0].count("\n") > 1:
        return True
    return ends_sentence(found.string[max(0, found.start() - 8) : found.start() + 1], found[1])
