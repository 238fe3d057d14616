"""The words of a Doc as the models see them: no whitespace, no noise, a formula as one word."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from .latex import find_formulas, plain_text, without_formulas
from .lexicon import DETERMINERS
from .lines import own_lines
from .noise import Quiet, hide_noise
from .sentences import ends_sentence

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
_STOPS = (".", "!", "?", "…")
_CLOSERS = frozenset("\"')]")
_INITIAL = re.compile(r"(?<![\w.$-])[A-Za-z]\.(?![\w.])")
_SCRIPT_END = re.compile(r"/(?:\w+:)?(?:sub|sup|inf)\b", re.IGNORECASE)
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\r[^\S\r\n]*\r|\u2029")


# What comes before a word, where a sentence could end: nothing of the kind, a stop, a line break
# that may be a wrap, or one that is none.
RUNS_ON, STOP, LINE, PARAGRAPH = range(4)


class Word(NamedTuple):
    start: int  # its first token
    end: int  # past its last token
    offset: int  # its first character
    text: str  # what a model is shown: plain, and short
    spaced: bool  # whether a space comes before it
    gap: int
    sentence: int  # counted from 0


# By the tokens' hashes, spaces and sentence starts: 24 bytes a token.
_latest: dict[bytes, tuple[str, list[Word]]] = {}


def read_words(doc: "Doc") -> list[Word]:
    """What an encoder reads: the Doc's words, in its own sentences or else in the rule's."""
    return split_doc(doc)[1]


def split_doc(doc: "Doc") -> tuple[str, list[Word]]:
    """The text and its words. They are remembered for the next component, so do not change them."""
    tokens = doc.to_array(["ORTH", "SPACY", "SENT_START"])
    key = tokens.tobytes()
    found = _latest.get(key)
    if found is None:
        strings = doc.vocab.strings
        spelt = [(strings[orth], " " * spaced) for orth, spaced, _ in tokens.tolist()]
        text = "".join(word + space for word, space in spelt)
        given = (tokens[:, 2] == 1).tolist() if doc.has_annotation("SENT_START") else None
        if len(_latest) >= _REMEMBERED_DOCS or sum(map(len, list(_latest))) > _REMEMBERED_BYTES:
            _latest.clear()
        found = _latest[key] = text, _read(text, spelt, given)
    return found


def number_sentences(opens: Iterable[bool]) -> Iterator[int]:
    sentence, length = -1, LONGEST_SENTENCE
    for first in opens:
        if first or length == LONGEST_SENTENCE:
            sentence, length = sentence + 1, 0
        length += 1
        yield sentence


def _read(whole: str, tokens: list[tuple[str, str]], given: list[bool] | None) -> list[Word]:
    rows: list[tuple[int, int, int, str, bool, int]] = []
    opens: list[bool] = []
    lines = dict(own_lines(whole))
    between = last = stopped = ""  # the text since the last word, that word, and a stop's words
    for start, end, offset, raw, space in _runs(whole, tokens):
        text = _shown(raw)
        if not text:
            between += raw + space
            continue
        between += raw[: len(raw) - len(raw.lstrip())]
        spaced = between == " " or any(map(str.isspace, between))
        closes = text in _CLOSERS and not (spaced and text in "\"'")
        gap = STOP if stopped and not closes and (spaced or text.istitle()) else RUNS_ON
        if not rows or lines.get(offset) or (between != " " and _BLANK_LINE.search(between)):
            gap = PARAGRAPH
        elif offset in lines and gap != STOP:
            gap = LINE
        if gap == PARAGRAPH or given is None:
            opens.append(gap == PARAGRAPH or (gap == STOP and _can_open(stopped, text)))
        else:
            opens.append(any(given[rows[-1][1] : start + 1]))
        spaced = not rows or (
            spaced and text not in _NO_SPACE_BEFORE and last not in _NO_SPACE_AFTER
        )
        rows.append((start, end, offset, text, spaced, gap))
        if not (stopped and closes):
            stopped = last + " " * spaced + text if text.endswith(_STOPS) else ""
        between, last = raw[len(raw.rstrip()) :] + space, text
    return [Word(*row, number) for row, number in zip(rows, number_sentences(opens), strict=True)]


def is_bare_formula(text: str) -> bool:
    """Whether the text is LaTeX formulas and nothing else that could name a thing."""
    rest = without_formulas(text)
    names = set(re.findall(r"[^\W\d_]+", rest.lower())) - DETERMINERS - {"and", "or", "s"}
    return rest != text and not names


def _can_open(before: str, text: str) -> bool:
    return (text[0].isalnum() or text[0] in "\"'([") and ends_sentence(before, text)


def _runs(text: str, tokens: list[tuple[str, str]]) -> Iterator[tuple[int, int, int, str, str]]:
    """Tokens, joined where they cut a formula, a mark or an initial: their bounds, first
    character, text and trailing space."""
    quiet = hide_noise(text)
    initials = (found.span() for found in _INITIAL.finditer(text))
    uncut = _uncut(text, quiet) if quiet else ()
    whole = sorted([*find_formulas(text), *initials, *uncut], reverse=True)
    first = begin = position = 0
    for i, (word, space) in enumerate(tokens):
        end = position + len(word)
        position = end + len(space)
        while whole and whole[-1][1] <= end:
            whole.pop()
        if not whole or whole[-1][0] >= end:
            if quiet:
                yield first, i + 1, begin, quiet.read(begin, end), quiet.read(end, position)
            else:
                yield first, i + 1, begin, text[begin:end], space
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
