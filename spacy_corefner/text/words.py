"""The words of a Doc as the models see them: no whitespace, no noise, a formula as one word."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from .latex import find_formulas, plain_text, without_formulas
from .lexicon import DETERMINERS
from .noise import Quiet, hide_noise

if TYPE_CHECKING:
    from spacy.tokens import Doc

# Text with no sentence ends is cut this often, which bounds the work on any one sentence.
LONGEST_SENTENCE = 160
_REMEMBERED_DOCS = 512
_REMEMBERED_BYTES = 24 * 100_000
_LONGEST_WORD = 32
_LONGEST_FORMULA = 8
_TYPOGRAPHY = str.maketrans("‘’“”‐‑", "''\"\"--", "\u00ad\u200b\ufeff")
_NO_SPACE_BEFORE = frozenset(". , ; : ! ? ) ] % 's 're 've 'll 'd 'm n't".split())  # noqa: SIM905
_NO_SPACE_AFTER = frozenset("([")
_STOP = re.compile(r"[.!?…]+")
_CLOSERS = frozenset("\"')]")
_SCRIPT_END = re.compile(r"/(?:\w+:)?(?:sub|sup|inf)\b", re.IGNORECASE)
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\r[^\S\r\n]*\r|\u2029")


class Word(NamedTuple):
    start: int  # its first token
    end: int  # past its last token
    text: str  # what a model is shown: plain, and short
    spaced: bool  # whether a space comes before it
    sentence: int  # counted from 0


# By the tokens' hashes, spaces and sentence starts: 24 bytes a token.
_latest: dict[bytes, list[Word]] = {}


def read_words(doc: "Doc") -> list[Word]:
    """The Doc's words, in its own sentences where it has them and else in those of a rule.

    The list is remembered for the next component that asks, so do not change it.
    """
    tokens = doc.to_array(["ORTH", "SPACY", "SENT_START"])
    key = tokens.tobytes()
    words = _latest.get(key)
    if words is None:
        strings = doc.vocab.strings
        words = _read(doc, [(strings[orth], " " * spaced) for orth, spaced, _ in tokens.tolist()])
        if len(_latest) >= _REMEMBERED_DOCS or sum(map(len, list(_latest))) > _REMEMBERED_BYTES:
            _latest.clear()
        _latest[key] = words
    return words


def _read(doc: "Doc", tokens: list[tuple[str, str]]) -> list[Word]:
    given = doc.to_array("SENT_START") == 1 if doc.has_annotation("SENT_START") else None
    words: list[Word] = []
    sentence = length = 0
    gap, stopped = "", False
    for start, end, raw, space in _runs(tokens):
        text = _shown(raw)
        if not text:
            gap += raw + space
            continue
        gap += raw[: len(raw) - len(raw.lstrip())]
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
        gap, length = raw[len(raw.rstrip()) :] + space, length + 1
    return words


def is_bare_formula(text: str) -> bool:
    """Whether the text is LaTeX formulas and nothing else that could name a thing."""
    rest = without_formulas(text)
    names = set(re.findall(r"[^\W\d_]+", rest.lower())) - DETERMINERS - {"and", "or", "s"}
    return rest != text and not names


def _can_open(text: str) -> bool:
    return (text[0].isalnum() and not text.islower()) or text[0] in "\"'(["


def _runs(tokens: list[tuple[str, str]]) -> Iterator[tuple[int, int, str, str]]:
    """Tokens, joined where they cut a formula or a mark: bounds, text and trailing space."""
    text = "".join(word + space for word, space in tokens)
    quiet = hide_noise(text)
    whole = sorted([*find_formulas(text), *(_uncut(text, quiet) if quiet else ())], reverse=True)
    first = begin = position = 0
    for i, (word, space) in enumerate(tokens):
        end = position + len(word)
        position = end + len(space)
        while whole and whole[-1][1] <= end:
            whole.pop()
        if not whole or whole[-1][0] >= end:
            if quiet:
                yield first, i + 1, quiet.read(begin, end), quiet.read(end, position)
            else:
                yield first, i + 1, text[begin:end], space
            first, begin = i + 1, position


def _uncut(text: str, quiet: Quiet) -> Iterator[tuple[int, int]]:
    """Each mark, with the letters on both sides of it if it stands within a word."""
    marks = quiet.marks
    start = 0
    for i, mark in enumerate(marks):
        closes = _SCRIPT_END.search(text, mark.start, mark.end) and text[mark.start - 1] != " "
        yield mark.start - bool(closes), mark.end
        if i == 0 or marks[i - 1].end < mark.start:
            start = mark.start
        if start and (i + 1 == len(marks) or mark.end < marks[i + 1].start):
            around = quiet.read(start - 1, mark.end + 1)
            if (
                around.isalnum()
                and quiet.characters[start - 1]
                and quiet.read(mark.end, mark.end + 1)
            ):
                yield start - 1, mark.end + 1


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
