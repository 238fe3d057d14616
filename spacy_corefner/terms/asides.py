"""What is no part of a literature's subject: texts in other languages, and databases' notes."""

import re

from ..text.wordlists import words
from .words import CLOSED, Word

# The commonest words of the languages that share most letters and short words with English.
_FOREIGN = words(
    "che com con das dei del della dem den der des die du een el en es est et för für het il ist "
    "la las le les los mit och og om para por que se sind sur um uma una und une van von zu de"
)
_NOT_LATIN = re.compile(r"[^\W\d_a-zA-Z\u00c0-\u024f\u1e00-\u1eff]")
_LATIN = re.compile("[a-zA-Z]")
_PLAIN_WORD = re.compile(r"\b[^\W\d_]+\b")
# Brackets that stand as a sentence of their own, in capitals or at the very end.
_NOTE = re.compile(r"(?<=[.!?])\s*[(\[](?:[A-Z\d ]{12,80}[)\]]|[A-Z][^()\[\]]{5,80}[)\]]\.?\s*\Z)")
_MARKING_WORDS = 12


def is_english(text: str) -> bool:
    """By its script and its function words. A text too short to tell is English."""
    if not text.isascii() and len(_NOT_LATIN.findall(text)) > len(_LATIN.findall(text)):
        return False
    found = _PLAIN_WORD.findall(text.lower())
    ours, theirs = (sum(map(known.__contains__, found)) for known in (CLOSED, _FOREIGN))
    is_prose = len(found) >= 25 and text.count(",") + text.count(";") < len(found) / 5
    return theirs <= max(ours, 1) and not (is_prose and ours < len(found) / 20)


def find_notes(text: str) -> list[tuple[int, int]]:
    """Such as "(Contains 4 tables.)"."""
    return [found.span() for found in _NOTE.finditer(text)]


def sentence_mark(sentence: list[Word]) -> str:
    """What the copies of a notice share: its last words, as its first may name the journal."""
    return " ".join([word.key for word in sentence if not word.key.isdigit()][-_MARKING_WORDS:])
