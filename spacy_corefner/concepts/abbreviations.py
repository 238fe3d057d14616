"""Abbreviations that a text defines: "long form (SF)" and "SF (long form)"."""

import re
from bisect import bisect

from spacy.tokens import Doc, Span

from ..records.docs import split_tokens
from ..records.record import Offsets
from ..text.latex import GREEK, find_formulas, plain_text
from ..text.lexicon import FUNCTION_WORDS
from ..text.noise import hide_noise
from ..text.spans import covering
from ..text.words import is_bare_formula
from .alignment import long_form_start

_WINDOW = 200  # characters in which a long form is sought
_BRACKETS = re.compile(r"\(((?:[^()]|\([^()]{0,40}\)){1,200})\)|\[([^\[\]]{1,200})\]")
# What stands first in the brackets, less an introduction, quotes and any citation after it.
_FIRST_ITEM = re.compile(
    r"\s*(?:(?:hereafter|henceforth|abbreviated(?:\s+as)?|or|i\.e\.)[\s,:]+)?[\"“‘'`]*"
    r"(.+?)[\"”’']*(?:\s+for\s+short)?\s*(?:(?:;|[,:]\s|\s\[|\\cite)(.*))?",
    re.DOTALL,
)
_YEAR = re.compile(r"\s*(?:1[89]|20)\d\d")
_SHORT = re.compile(r"[^\W_](?:[\w&./+'’–-]|(?<=\d),(?=\d)|\([\w.+-]{1,3}\))*(?: [\w.+-]+)?")
_NOT_SHORT = re.compile(
    r"[ivx]+|[VX]?III?|[\d.]+ .*|e\.g\.|i\.e\.|S\d+[A-Za-z]?|\d+[a-z]"
    r"|(?i:fig(?:ure)?s?|tab(?:le)?s?|eqs?|refs?|sec(?:tion)?|appendix|see)\b.*"
    r"|[\d.]*(?:[kMGT]?(?:Hz|eV|Pa|Da)|[mnkμµ][mMgLlsVAW]|dB|cm|min|mol|[a-z]+/[A-Za-z]+)"
)
_BOUNDARY = re.compile(r"[.!?]\s+(?=[A-Z])(?<!\b[A-Z]\. )|[;:]\s|\n\s*\n")
_LAST_WORD = re.compile(r"(?<!\S)(\S+)\s*$")
# The start of a chemical's name: 2,4-dinitrophenol, alpha-1-antitrypsin, N-(1-naphthyl)amine.
_LOCANTS = re.compile(rf"(?<!\S)(?:\(?(?:\d[\d,']*|[^\W\d_]|(?i:{'|'.join(GREEK)}))-)+\(?$")


def find_abbreviations(doc: Doc) -> list[tuple[Span, Span]]:
    """Each definition in the Doc as (short form, long form), in text order.

    The tokeniser leaves "IL-2)-activated" as one token. Where a form ends inside a token like
    that, the pair's Spans are those of a copy of the text with the token split.
    """
    found = find_definitions(doc.text)
    finer = split_tokens(doc, {form for pair in found for form in pair})
    pairs = []
    for pair in found:
        source = doc if all(doc.char_span(*form) for form in pair) else finer
        pairs.append((covering(source, pair[0]), covering(source, pair[1])))
    return pairs


def find_definitions(text: str) -> list[tuple[Offsets, Offsets]]:
    """The same, as character offsets. Tags and other marks are read past."""
    if (quiet := hide_noise(text)) is None:
        return _definitions(text)
    origins = quiet.origins()
    return [
        ((origins[a], origins[b - 1] + 1), (origins[c], origins[d - 1] + 1))
        for (a, b), (c, d) in _definitions("".join(quiet.characters))
    ]


def _definitions(text: str) -> list[tuple[Offsets, Offsets]]:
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
    if len(short) == 1 and f"({chr(ord(short) - 1)})" in text and "(A)" in text:  # a list's item
        return None
    start, end = before
    start = max((stop.end() for stop in _BOUNDARY.finditer(text, start, end)), default=start)
    window = text[start:end].rstrip()
    # With no space before the bracket, as in Fe(III) or poly(A), it is mostly part of the word.
    if len(window) == end - start and not (short[:2].isupper() and len(window.split()) > 1):
        return None
    first = long_form_start(short, window)
    if first is None:
        return None
    if prefix := _LOCANTS.search(window, 0, first):
        first = prefix.start()
    long = window[first:].rstrip(", ")
    if len(short) == 1 and ("," in long or long.split()[-1] in FUNCTION_WORDS):
        return None
    if long.split()[-1] in ("the", "an"):  # the brackets are the phrase: "using the [CII] line"
        return None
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
    first = long_form_start(short, item[1])
    if first is None or item[1][:first].strip().lower() not in ("", "the", "a", "an"):
        return None
    if not re.search("[a-z]{3}", item[1]):  # another formula: PMMA (P(S-r-MMA))
        return None
    if re.search(r"\bet\s+al\b|\d{4}", item[1]) or _NOT_SHORT.fullmatch(item[1]):
        return None
    return word.span(1), (item.start(1) + first, item.end(1))


def _short_form(raw: str) -> str | None:
    """The text without markup, if it looks like a short form."""
    if len(raw) > 40 or is_bare_formula(raw):
        return None
    short = plain_text(raw)
    if len(short) == 1:
        return short if "B" <= short <= "Z" and short != "I" else None
    if len(short) > 14 or not _SHORT.fullmatch(short) or _NOT_SHORT.fullmatch(short):
        return None
    plain_words = any(len(w) > 4 and w.isalpha() and w[1:].islower() for w in short.split())
    return short if any(map(str.isalpha, short)) and not plain_words else None
