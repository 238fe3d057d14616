"""The words of a bare string, such as a title or a typed name, with no Doc and without spaCy.

It hides the same noise and formulas as `words.py`. Marks are no words here: they part or tie them.
"""

import re
from collections.abc import Sequence
from itertools import accumulate

from .latex import find_formulas, find_letters, plain_text
from .noise import Quiet, hide_noise

# With what belongs to it in L1(0), Ca2+, C++, 2.5, Zel'dovich and Parkinson's.
_WORD = re.compile(
    r"([^\W_]++(?:[^\W_]|[\u0300-\u036f\u00ad]|(?<=\d)[.,](?=\d)|\(\d{1,3}\)"
    r"|(?<!\d)['’](?=[^\W\d_]{3}))*"
    r"(?:['’]s\b|(?<=s)['’](?= \w)|[+#]+(?!\w))?)"
)
# What ties two words. A line may wrap there.
_TIE = re.compile(r"([-‐‑–]{1,2})\s?|(/)|[^\S\n]*\n?[^\S\n]*")
_BARE_NAME = re.compile(r"[A-Za-z\d /-]*")


def plain_words(text: str) -> list[tuple[str, int, int, str]]:
    """Each as it reads, its offsets, and what comes before it: " ", "-" or "/" if that ties it."""
    plain, starts, ends = _plain(text)
    parts = _WORD.split(plain)
    edges = list(accumulate(map(len, parts)))
    return [
        (word, starts[first], ends[past - 1], gap if gap == " " else _joint(gap))
        for gap, word, first, past in zip(
            parts[::2], parts[1::2], edges[::2], edges[1::2], strict=False
        )
    ]


def _joint(gap: str) -> str:
    tie = _TIE.fullmatch(gap)
    return gap if not tie else "-" if tie[1] else tie[2] or " "


def _plain(text: str) -> tuple[str, Sequence[int], Sequence[int]]:
    """The text as it reads, and where each of its characters starts and ends in the original."""
    is_bare = _BARE_NAME.fullmatch(text)
    quiet, formulas = (None, {}) if is_bare else (hide_noise(text), dict(find_formulas(text)))
    letters = dict(find_letters(text))
    if not (quiet or formulas or letters):
        return text, range(len(text)), range(1, len(text) + 1)
    shown, ends = list(quiet.characters if quiet else text), letters | formulas
    for start, end in ends.items():
        read = plain_text(text[start:end]) if end - start < 20 else ""
        shown[start:end] = [read if read.isalnum() else "§", *[""] * (end - start - 1)]
    starts = Quiet(shown, []).origins()
    return "".join(shown), starts, [ends.get(i, i + 1) for i in starts]
