"""The words of a Doc as the models see them: no whitespace, no markup, a formula as one word."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from .latex import find_formulas, plain_text, without_formulas
from .lexicon import DETERMINERS

if TYPE_CHECKING:
    from spacy.tokens import Doc

# Text with no sentence ends is cut this often, which bounds the work on any one sentence.
LONGEST_SENTENCE = 160
_LONGEST_WORD = 32
_LONGEST_FORMULA = 8
_TYPOGRAPHY = str.maketrans("‘’“”‐‑", "''\"\"--", "\u00ad\u200b\ufeff")
_NO_SPACE_BEFORE = frozenset(". , ; : ! ? ) ] % 's 're 've 'll 'd 'm n't".split())  # noqa: SIM905
_NO_SPACE_AFTER = frozenset("([")
_STOP = re.compile(r"[.!?…]+")
_CLOSERS = frozenset("\"')]")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\r[^\S\r\n]*\r|\u2029")


class Word(NamedTuple):
    start: int  # its first token
    end: int  # past its last token
    text: str  # what a model is shown: plain, and short
    spaced: bool  # whether a space comes before it
    sentence: int  # counted from 0


def read_words(doc: "Doc") -> list[Word]:
    """The Doc's words, in its own sentences where it has them and else in those of a rule."""
    given = doc.to_array("SENT_START") == 1 if doc.has_annotation("SENT_START") else None
    words: list[Word] = []
    sentence = length = 0
    gap, stopped = "", False
    for start, end, raw, space in _runs(doc):
        text = _shown(raw)
        if not text:
            gap += raw + space
            continue
        if words:
            last = words[-1]
            spaced = any(map(str.isspace, gap))
            if given is not None:
                opens = given[last.end : start + 1].any()
            else:
                opens = stopped and spaced and _can_open(text)
            if opens or length == LONGEST_SENTENCE or _BLANK_LINE.search(gap):
                sentence, length = sentence + 1, 0
            spaced = spaced and text not in _NO_SPACE_BEFORE and last.text not in _NO_SPACE_AFTER
        else:
            spaced = True
        closes = stopped and length > 0 and text in _CLOSERS
        stopped = closes or bool(_STOP.fullmatch(text)) or raw.endswith("$.")
        words.append(Word(start, end, text, spaced, sentence))
        gap, length = space, length + 1
    return words


def is_bare_formula(text: str) -> bool:
    """Whether the text is LaTeX formulas and nothing else that could name a thing."""
    rest = without_formulas(text)
    names = set(re.findall(r"[^\W\d_]+", rest.lower())) - DETERMINERS - {"and", "or", "s"}
    return rest != text and not names


def _can_open(text: str) -> bool:
    return (text[0].isalnum() and not text.islower()) or text[0] in "\"'(["


def _runs(doc: "Doc") -> Iterator[tuple[int, int, str, str]]:
    """Tokens, with those that a formula touches joined: bounds, text and trailing space."""
    tokens = [(token.text, token.whitespace_) for token in doc]
    text = "".join(word + space for word, space in tokens)
    formulas = find_formulas(text)[::-1]
    first = begin = position = 0
    for i, (word, space) in enumerate(tokens):
        end = position + len(word)
        position = end + len(space)
        while formulas and formulas[-1][1] <= end:
            formulas.pop()
        if not formulas or formulas[-1][0] >= end:
            yield first, i + 1, text[begin:end], space
            first, begin = i + 1, position


def _shown(raw: str) -> str:
    if len(raw) <= _LONGEST_WORD:
        return _plain(raw)
    # The two ends say what kind of thing a very long token is. Its middle only costs time.
    text = _plain.__wrapped__(raw)
    half = _LONGEST_WORD // 2
    return text if len(text) <= _LONGEST_WORD else text[:half] + text[-half:]


@lru_cache(maxsize=1 << 15)
def _plain(raw: str) -> str:
    text = plain_text(raw, _LONGEST_FORMULA).translate(_TYPOGRAPHY)
    return "".join(char for char in text if unicodedata.category(char) not in ("Cc", "Cs"))
