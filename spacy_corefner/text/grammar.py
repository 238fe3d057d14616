"""A text's grammar as it is stored: on a Doc, in a record and in a graph.

It is one string. After the format's version and the text's checksum, each word has a `|` if it
opens a sentence, its distance in characters from the word before, its tag and its height.
"""

import re
from itertools import accumulate
from typing import Any, NamedTuple
from zlib import crc32

# In `doc.user_data`. It has the form of a span's attribute, or `Doc.from_docs` would warn of it.
GRAMMAR_KEY: Any = ("._.", "corefner_grammar", 0, 0)
_VERSION = 1
_WORD = re.compile(r" (\|?)(\d{1,9})([^\d\s]+)(\d{1,2})")


class Parsed(NamedTuple):
    opens: bool
    tag: str
    height: int


def encode(text: str, words: dict[int, Parsed]) -> str:
    """The words are in order, each by its first character."""
    parts, last = [_stamp(text)], 0
    for start, (opens, tag, height) in words.items():
        parts.append(f"{'|' * opens}{start - last}{tag}{height}")
        last = start
    return " ".join(parts)


def belongs_to(grammar: str | None, text: str) -> bool:
    """False after the text was edited or cut, and for a format that this release does not know."""
    return grammar is not None and grammar.startswith(_stamp(text))


def decode(grammar: str | None, text: str) -> dict[int, Parsed]:
    found = _WORD.findall(grammar or "") if belongs_to(grammar, text) else []
    starts = accumulate(int(word[1]) for word in found)
    return {
        start: Parsed(bool(opens), tag, int(height))
        for start, (opens, _, tag, height) in zip(starts, found, strict=True)
    }


def _stamp(text: str) -> str:
    return f"{_VERSION}:{crc32(text.encode('utf8', 'surrogatepass')):08x}"
