"""Abbreviations that a text defines: "long form (SF)" and "SF (long form)".

As in Schwartz and Hearst (2003), the short form's letters must occur in the long form, in order.
Of the long forms that allow this, the one with the most initials and fewest unused words is taken.
"""

import re
from bisect import bisect

from spacy.tokens import Doc, Span

from ..records import Offsets
from ..text.latex import GREEK, find_formulas, plain_text
from ..text.lexicon import FUNCTION_WORDS
from ..text.words import is_bare_formula
from .plurals import singular_short_form
from .spans import covering
from .wordlists import AUXILIARIES, words

_WINDOW = 200  # characters in which a long form is sought
_BRACKETS = re.compile(r"\(((?:[^()]|\([^()]{0,40}\)){1,200})\)|\[([^\[\]]{1,200})\]")
# What stands first in the brackets, less an introduction, quotes and any citation after it.
_FIRST_ITEM = re.compile(
    r"\s*(?:(?:hereafter|henceforth|abbreviated(?:\s+as)?|or|i\.e\.)[\s,:]+)?[\"“‘'`]*"
    r"(.+?)[\"”’']*(?:\s+for\s+short)?\s*(?:(?:;|[,:]\s|\s\[|\\cite)(.*))?",
    re.DOTALL,
)
_YEAR = re.compile(r"\s*(?:1[89]|20)\d\d")
_SHORT = re.compile(r"[^\W_][\w&./+'’–-]*(?: [\w.+-]+)?")
_NOT_SHORT = re.compile(
    r"[ivx]+|[VX]?III?|[\d.]+ .*|e\.g\.|i\.e\.|S\d+[A-Za-z]?|\d+[a-z]"
    r"|(?i:fig(?:ure)?s?|tab(?:le)?s?|eqs?|refs?|sec(?:tion)?|appendix|see)\b.*"
    r"|[\d.]*(?:[kMGT]?(?:Hz|eV|Pa|Da)|[mnkμµ][mMgLlsVAW]|dB|cm|min|mol|[a-z]+/[A-Za-z]+)"
)
_ROMAN = re.compile(r"[IVX]+")
_BOUNDARY = re.compile(r"[.!?]\s+(?=[A-Z])|[;:]\s|\n\s*\n")
_WORD = re.compile(r"[^\W_]+(?:['’]s\b)?")
_LAST_WORD = re.compile(r"(?<!\S)(\S+)\s*$")
_NUMBERED_PREFIX = re.compile(r"(?<!\S)[\d,']+-$")
_NEVER_FIRST = (FUNCTION_WORDS - words("in on over through")) | AUXILIARIES
_DIGITS = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "first": "1"}
_GREEK_INITIALS = {ord(letter): name[0] for name, letter in GREEK.items()}

# What a word of the long form scores.
_GIVES_INITIAL = 1.0
_FUNCTION_WORD_GIVES_INITIAL = 0.6
_GIVES_INNER_LETTERS = -0.3
_UNUSED = -0.7
_UNUSED_FUNCTION_WORD = -0.2


def find_abbreviations(doc: Doc) -> list[tuple[Span, Span]]:
    """Each definition in the Doc as (short form, long form), in text order."""
    pairs = []
    for offsets in find_definitions(doc.text):
        short, long = (covering(doc, form) for form in offsets)
        # Without a space, "microscopy(AFM)" is one token, which two Spans cannot share.
        if short.end <= long.start or long.end <= short.start:
            pairs.append((short, long))
    return pairs


def find_definitions(text: str) -> list[tuple[Offsets, Offsets]]:
    """The same, as character offsets."""
    edges = [edge for formula in find_formulas(text) for edge in formula]
    found = []
    position = 0
    while brackets := _BRACKETS.search(text, position):
        position = brackets.start() + 1  # a definition may stand inside other brackets
        item = _FIRST_ITEM.fullmatch(text, position, brackets.end() - 1)
        if item is None or bisect(edges, brackets.start()) % 2:
            continue
        before = (max(0, brackets.start() - _WINDOW), brackets.start())
        if pair := _long_first(text, before, item) or _short_first(text, before, item):
            short, (start, end) = pair
            if (place := bisect(edges, start)) % 2:
                start = edges[place - 1]
            found.append((short, (start, end)))
    return found


def _long_first(text: str, before: Offsets, item: re.Match[str]) -> tuple[Offsets, Offsets] | None:
    short = _short_form(item[1])
    if short is None or (short.istitle() and _YEAR.match(item[2] or "")):  # (Li, 2011)
        return None
    start, end = before
    start = max((stop.end() for stop in _BOUNDARY.finditer(text, start, end)), default=start)
    window = text[start:end].rstrip()
    # With no space before the bracket, as in Fe(III) or poly(A), it is mostly part of the word.
    if len(window) == end - start and not (short[:2].isupper() and len(window.split()) > 1):
        return None
    first = _align(short, window)
    if first is None:
        return None
    if prefix := _NUMBERED_PREFIX.search(window, 0, first):  # 2,4-dinitrophenol
        first = prefix.start()
    long = window[first:].rstrip(", ")
    if long.count('"') % 2 or "“" not in long:
        long = long.rstrip('"”')
    if long.endswith("''"):
        long = long[:-2]
    if long.count("(") != long.count(")") or long.count("[") != long.count("]"):
        return None
    return item.span(1), (start + first, start + first + len(long))


def _short_first(text: str, before: Offsets, item: re.Match[str]) -> tuple[Offsets, Offsets] | None:
    word = _LAST_WORD.search(text, *before)
    short = _short_form(word[1]) if word else None
    if word is None or short is None or sum(map(str.isupper, short)) < 2:
        return None
    first = _align(short, item[1])
    if first is None or item[1][:first].strip().lower() not in ("", "the", "a", "an"):
        return None
    if re.search(r"\bet\s+al\b|\d{4}", item[1]) or _NOT_SHORT.fullmatch(item[1]):
        return None
    return word.span(1), (item.start(1) + first, item.end(1))


def _short_form(raw: str) -> str | None:
    """The text without markup, if it looks like a short form."""
    if len(raw) > 40 or is_bare_formula(raw):
        return None
    short = plain_text(raw)
    if not 2 <= len(short) <= 12 or not _SHORT.fullmatch(short) or _NOT_SHORT.fullmatch(short):
        return None
    plain_words = any(len(w) > 4 and w.isalpha() and w[1:].islower() for w in short.split())
    return short if any(map(str.isalpha, short)) and not plain_words else None


def _align(short: str, window: str) -> int | None:
    """Where the long form starts, given that it ends with the window."""
    letters = "".join(filter(str.isalnum, singular_short_form(short).lower()))
    letters = letters.translate(_GREEK_INITIALS)
    found = list(_WORD.finditer(window))[-min(len(letters) + 5, len(letters) * 2 + 1) :]
    # What could as well be a word or a numeral has to be spelt by initials alone.
    doubtful = short.islower() or _ROMAN.fullmatch(short)
    least = len(letters) - 0.5 if doubtful else 0.25 + 0.05 * len(letters)
    for attempt in dict.fromkeys([letters, "".join(filter(str.isalpha, letters))]):
        score, first = _best_start(attempt, [word[0] for word in found])
        if score >= least and (attempt == letters or 1 < len(attempt) <= len(found) - first + 1):
            start = found[first].start()
            repeats = singular_short_form(short) in (word[0] for word in found[first:])
            return None if repeats or len(window) - start <= len(short) + 1 else start
    return None


def _best_start(letters: str, window: list[str]) -> tuple[float, int]:
    """The best score of a long form that ends with the window, and the place of its first word."""
    best = (float("-inf"), 0)
    scores = {len(letters): 0.0}  # by the number of letters that earlier words must still give
    for place in reversed(range(len(window))):
        word = window[place].lower().translate(_GREEK_INITIALS)
        initial = _FUNCTION_WORD_GIVES_INITIAL if word in FUNCTION_WORDS else _GIVES_INITIAL
        unused = _UNUSED_FUNCTION_WORD if word in FUNCTION_WORDS or word.isdigit() else _UNUSED
        if word in AUXILIARIES or word in ("we", "which", "that"):
            unused *= 3 if word in AUXILIARIES else 10
        ahead = {left: score + unused for left, score in scores.items()}
        for left, score in scores.items():
            for first in reversed(range(left)):
                part = letters[first:left]
                if part == _DIGITS.get(word) or (part[0] == word[0] and _spells(part, word)):
                    total = score + initial
                    if first == 0 and total > best[0] and word not in _NEVER_FIRST:
                        best = (total, place)
                elif _spells(part, word):
                    total = score + _GIVES_INNER_LETTERS
                else:
                    break
                if first and total > ahead.get(first, float("-inf")):
                    ahead[first] = total
        scores = ahead
    return best


def _spells(letters: str, word: str) -> bool:
    rest = iter(word)
    return all(letter in rest for letter in letters)
