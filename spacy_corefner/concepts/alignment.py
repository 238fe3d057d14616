"""Where a long form starts, given its short form and the words before the bracket.

As in Schwartz and Hearst (2003), the short form's letters must occur in the long form, in order.
Of the long forms that allow this, the one with the most initials and fewest unused words is taken.
Failing that, the letters are read in a few looser ways, each with a stricter test of the words.
"""

import re
from collections.abc import Iterator

from ..text.latex import GREEK
from ..text.lexicon import AUXILIARIES, FUNCTION_WORDS
from ..text.plurals import singular_short_form
from ..text.wordlists import words

_ROMAN = re.compile(r"[IVX]+")
_WORD = re.compile(r"[^\W_]+(?:['’]s\b)?")
_PART = re.compile(r"[A-Z]?[a-z]{2,}|\d+|[^\W_]")
_NEVER_FIRST = (FUNCTION_WORDS - words("in on over through")) | AUXILIARIES
_DIGITS = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5"}
_DIGITS |= {"first": "1", "second": "2", "third": "3"}
_GREEK_INITIALS = {ord(letter): name[0] for name, letter in GREEK.items()}

# What a word of the long form scores.
_GIVES_INITIAL = 1.0
_FUNCTION_WORD_GIVES_INITIAL = 0.6
_GIVES_INNER_LETTERS = -0.3
_UNUSED = -0.7
_UNUSED_FUNCTION_WORD = -0.2
_UNUSED_LOCANT = -0.05  # the digits of "inositol 1,4,5-trisphosphate"


def long_form_start(short: str, window: str) -> int | None:
    """Where the long form starts, given that it ends with the window."""
    short = singular_short_form(short)
    letters = _letters(short)
    found = list(_WORD.finditer(window))
    names = [i for i, word in enumerate(found) if not word[0].isdigit()]
    found = found[min(names[-min(len(letters) + 5, len(letters) * 2 + 1) :], default=0) :]
    texts = [word[0] for word in found]
    for attempt, least, all_used in _readings(short, letters, texts[-1] if texts else ""):
        score, first = _best_start(attempt, texts)
        if score >= least and not (all_used and score < len(texts) - first - 0.5):
            start = found[first].start()
            repeats = short in texts[first:]
            return None if repeats or len(window) - start <= len(short) + 1 else start
    return None


def _letters(short: str) -> str:
    return "".join(filter(str.isalnum, short.lower())).translate(_GREEK_INITIALS)


def _readings(short: str, letters: str, last: str) -> Iterator[tuple[str, float, bool]]:
    """The letters to look for, the least score, and whether every word must give an initial."""
    bare = "".join(filter(str.isalpha, letters))
    # What could as well be a word or a numeral has to be spelt by initials alone.
    if short.islower() or _ROMAN.fullmatch(short):
        yield letters, len(letters) - 0.5, False
        if len(bare) > 2 and (bare != letters or bare[-1] == last[-1:] == "s"):  # cdc2, cdks
            yield bare.removesuffix("s"), len(bare.removesuffix("s")) - 0.5, False
        if len(letters) > 2 and len(last) > 2 * len(letters) and last.startswith(letters):  # apo
            yield letters, 1, True
        return
    yield letters, 0.25 + 0.05 * len(letters) * (sum(map(str.isupper, short)) < 3), False
    if len(bare) > 1 and bare != letters:
        yield bare, max(len(bare) - 1.5, 1.5 if len(bare) > 2 else 1), False
    if len(bare) > 2 and bare[-1] == "x":  # X stands for a word's end: ovariectomized (OVX)
        yield bare[:-1], 1, True
    # A qualifier may stand at the other end: corrected QT (QTc), myotonic dystrophy (DM).
    parts = _PART.findall(short)
    for cut in dict.fromkeys([len(parts) - 1, 1, 2] if len(letters) > 1 else []):
        if 0 < cut < len(parts):
            yield _letters("".join(parts[cut:] + parts[:cut])), max(2, len(parts) / 2), True


def _best_start(letters: str, window: list[str]) -> tuple[float, int]:
    """The best score of a long form that ends with the window, and the place of its first word."""
    best = (float("-inf"), 0)
    scores = {len(letters): 0.0}  # by the number of letters that earlier words must still give
    for place in reversed(range(len(window))):
        word = window[place].lower().translate(_GREEK_INITIALS)
        initial = _FUNCTION_WORD_GIVES_INITIAL if word in FUNCTION_WORDS else _GIVES_INITIAL
        unused = _UNUSED_FUNCTION_WORD if word in FUNCTION_WORDS else _UNUSED
        unused = _UNUSED_LOCANT if word.isdigit() else unused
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
