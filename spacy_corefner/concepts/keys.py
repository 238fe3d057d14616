"""Names as strings: how one is shown, when two are the same, and which say nothing."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise

from ..text.latex import GREEK, plain_text, with_signs
from ..text.lexicon import CONJUNCTIONS, DETERMINERS, FUNCTION_WORDS, PREPOSITIONS
from ..text.markup import without_marks
from ..text.plurals import singular, singular_short_form
from ..text.vocabulary import is_word
from ..text.wordlists import (
    BARE_NOUNS,
    DEGREES,
    DESCRIPTIVE,
    GENERIC_MODIFIERS,
    GENERIC_NOUNS,
    GENERIC_VERBS,
    INDEFINITE_PRONOUNS,
    NUMBERS,
    PICKERS,
    QUANTIFIERS,
    STUDIED_NOUNS,
)

# A backslash or a brace alone, as in a file's path or a set, is no sign of LaTeX.
_MARKUP = re.compile(r"\$|\\(?:[A-Za-z][a-z]|AA\b|[\"'`^~%&#_(,; ])|\{[A-Za-z]+\}")
_IONISATION = re.compile(r"\b([A-Z][a-z]?)[ ~](iii|ii|iv)\b")  # small capitals: H {\sc ii}
_DETERMINERS = DETERMINERS | PICKERS
_INVISIBLE = str.maketrans("", "", "\u00ad\u200b\ufeff")
# The tokeniser leaves a sentence's full stop on "$x$." and "vitamin C.".
_STUCK_STOP = re.compile(r"(?<=\$)[.,;]$|(?<=[a-z\d] [A-Z])\.$")
_INSIDE_BRACKETS = re.compile(r"(?<=[(\[]) | (?=[)\]])")
_QUOTED = re.compile(r"(?:``|[\"“‘'`])([^\"“”]+?)(?:''|[\"”’'])")
_KEY_LETTERS = str.maketrans(
    {
        **{letter: f" {name} " for name, letter in GREEK.items()},
        **{letter.upper(): f" {name} " for name, letter in GREEK.items()},
        **dict.fromkeys("ςΣ", " sigma "),
        **dict.fromkeys("‐‑‒–—−", "-"),
        **dict.fromkeys("‘’", "'"),
        **dict.fromkeys('"“”`', None),
    }
)
# A hyphen at either end is a charge or a bond (Cl-, -OH), and stays.
_INNER_HYPHEN = re.compile(r"(?<=[^-])-+(?=[^-])")
_POSSESSIVE = re.compile(r"(?<=\w)'s\b|(?<=s)'(?!\w)")
_LONGEST_SHORT_FORM = 5
_MEASUREMENT = re.compile(
    r"[~≈<>]? ?-?\d[\d.,–()-]*(?: ?%| ?°[CF]?| [kMGTcmnµμ]?[A-Za-z][zaV]?(?:/[a-z]+)?)?"
)
_TERM_HEADS = GENERIC_NOUNS - {"result", "study", "work", "paper", "finding", "article"}
_EMPTY_WORDS = (
    FUNCTION_WORDS | GENERIC_NOUNS | GENERIC_MODIFIERS | QUANTIFIERS | NUMBERS | INDEFINITE_PRONOUNS
)


def _inflected(word: str, *endings: str) -> set[str]:
    stem = re.sub("y$", "i", word.removesuffix("e"))
    return {word, *(word.removesuffix("e") + e if e == "ing" else stem + e for e in endings)}


# Generic only by themselves: "weak solution" and "reduced model" are terms.
_BARE_WORDS = frozenset().union(
    *(_inflected(verb, "ed", "ing") for verb in GENERIC_VERBS),
    *(_inflected(word, "er", "est") | {f"{word}ly"} for word in DEGREES),
    FUNCTION_WORDS | {"found", "shown", "better", "best", "bigger"},
) - {"coupling", "computing", "testing", "training", "learning", "building", "lead"}
_AMOUNTS = {"amount", "class", "fraction", "number", "portion", "range", "value", "variety"}
_VERB = re.compile(r"[a-z]{3,}(?:if(?:y|ying|ied)|iz(?:e|ing|ed)|ised|ated)")
_PARTICIPLE = re.compile(r"(?:un|re|pre)?([a-z]{2,}[^e])ed")


@lru_cache(maxsize=1 << 12)
def display_name(text: str) -> str:
    """A mention as a name: plain text, single spaces, no determiner, no quotes around it."""
    text = without_stop(" ".join(without_marks(text).split()))
    if _MARKUP.search(text):
        name = _IONISATION.sub(lambda m: f"{m[1]} {m[2].upper()}", plain_text(with_signs(text)))
    else:
        name = unicodedata.normalize("NFC", text)
    words = name.translate(_INVISIBLE).split()
    first = 0
    while first < len(words) - 1 and _is_determiner(words[first]):
        first += 1
    name = _INSIDE_BRACKETS.sub("", " ".join(words[first:]).rstrip(",;: "))
    if quoted := _QUOTED.fullmatch(name):
        name = quoted[1].strip()
    return _balanced(name) or text


def _balanced(name: str) -> str:
    """A mention may begin or end inside brackets."""
    if "}" in name and "{" not in name:
        name = name.replace("}", "")
    opened = name.count("(") - name.count(")")
    return "(" * -opened + name + ")" * opened


def without_stop(text: str) -> str:
    return _STUCK_STOP.sub("", text)


@lru_cache(maxsize=1 << 14)
def name_key(name: str) -> str:
    """What two names of one concept share: the label of Brack et al. (2021, section 3.3).

    It is in lower case and the singular, without determiners. Short forms keep their case (CO and
    Co differ), a Greek letter equals its name, and a hyphen equals a space.
    """
    text = display_name(name)
    if _is_shouted(text):
        text = display_name(text.lower())
    plain = unicodedata.normalize("NFKC", text).translate(_KEY_LETTERS)
    words = _INNER_HYPHEN.sub(" ", _POSSESSIVE.sub("", plain)).rstrip(". ").split()
    if len(words) == 1 and len(words[0]) <= 2:  # a symbol: Co, Pa, K
        return words[0].lower() if words[0].lower() in GREEK else words[0]
    keys: list[str] = []
    for word in words:
        linked = bool(keys) and (keys[-1] in PREPOSITIONS or keys[-1] in CONJUNCTIONS)
        if not (linked and word != "A" and _is_determiner(word)):
            keys.append(_word_key(word))
    return " ".join(keys) or text


@lru_cache(maxsize=1 << 12)
def is_generic(name: str) -> bool:
    """Whether the name could stand in any paper: "results", "new approach", "increased"."""
    key = name_key(name)
    if len(key) == 2 and key.istitle():  # He, As and In are elements
        return key in ("It", "We")
    if _MEASUREMENT.fullmatch(display_name(name)) or " et al " in f"{key} ".replace(".", ""):
        return True
    words = key.replace("state of art", "new").split()
    if _BARE_WORDS.issuperset(words[:-1] if words and words[-1] in _AMOUNTS else words):
        return True  # "increased", "wide range"
    if key in BARE_NOUNS or _VERB.fullmatch(key) or is_participle(key):
        return True
    # Two such nouns make a term ("field theory", "data structure"), unless the second is "results".
    # So does a word that describes what some field studies: "simple group", "initial condition".
    term = any(
        (a in GENERIC_NOUNS and b in _TERM_HEADS) or (a in DESCRIPTIVE and b in STUDIED_NOUNS)
        for a, b in pairwise(words)
    )
    return not term and all(word in _EMPTY_WORDS or word.isdigit() for word in words)


def is_participle(word: str) -> bool:
    """Of a common verb, so not "riverbed"."""
    stem = found[1] if (found := _PARTICIPLE.fullmatch(word)) else ""
    stems = (stem, f"{stem}e", f"{stem}ing", re.sub(r"(.)\1$", r"\1", stem), f"{stem[:-1]}y")
    return bool(stem) and any(map(is_word, stems[: 4 + stem.endswith("i")]))


def _is_determiner(word: str) -> bool:
    """HER and ITS are short forms."""
    return word.lower() in _DETERMINERS and (word[1:] == word[1:].lower() or word == "THE")


def _is_shouted(text: str) -> bool:
    """Whether the capitals are those of a heading (SOLAR CELLS) and not of short forms (IBM PC)."""
    words = text.split()
    long_word = any(word.isalpha() and len(word) >= _LONGEST_SHORT_FORM for word in words)
    return text.isupper() and len(words) > 1 and long_word


def _word_key(word: str) -> str:
    if word[1:] != word[1:].lower():
        word = singular_short_form(word)
        if sum(map(str.isalpha, word)) <= _LONGEST_SHORT_FORM:
            return word
    return singular(word.lower())
