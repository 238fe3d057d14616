"""Whether some words look like a term, by their parts of speech."""

import re
from enum import IntEnum
from functools import lru_cache

from ..records.record import Entity
from ..text.tags import NAMES, NOUNS
from ..text.wordlists import (
    DEGREES,
    GENERIC_MODIFIERS,
    GENERIC_VERBS,
    NUMBERS,
    QUANTIFIERS,
    UNITS,
    words,
)
from .words import CLOSED, Word

MODIFIERS = NOUNS | {"JJ", "VBN", "VBG", "FW", "AFX"}
LINK = "LINK"  # in the tag's place, for a function word within a set phrase

# A word's role: a noun, the number in a name, a modifier, a word of degree, praise, a word that is
# fit only for the inside of a term, a verb, or none of these.
NOUN, NUMBER, MODIFIER, DEGREE, PRAISE, INNER, VERB, NONE = "n#mdpivx"
_NOUN_PHRASE = re.compile(r"(?:[nm][n#mi]*)?n|[nm][n#mi]*#")
_GOES_ON = re.compile(r"[mi]*[n#]")

_NO_TERM = {"VB", "VBD", "VBP", "VBZ", "MD", "RB", "RBR", "RBS", "DT", "IN", "WDT", "WRB"}
_MERITS = words(
    "accurate easy good great poor robust serious severe significant subsequent unique very"
)
_KINDS = words("alternative common effective first general major multiple second ultrahigh")
_DEGREES = (DEGREES | _KINDS) - words("finite negative positive")
_PRAISE = (GENERIC_MODIFIERS | QUANTIFIERS | NUMBERS) - _DEGREES | _MERITS
_ADJECTIVE = re.compile(r"(?:al|ic|ary|ive|ous|ar|ed|nt|ble)$")
_NEVER_NOUN = re.compile(r"(?:[^s]sional|ically|[^eb]ed)$")
_CATALOGUED = re.compile(r"\d{3,}[a-z]?$")  # HD 189733b
_AMOUNT = re.compile(r"(?:[a-z]+-)?\d[\d.,]*[a-z]*")


class Shape(IntEnum):
    """What one use looks like, from least to most like a term."""

    OTHER = 0
    GRADED = 1  # a noun phrase that starts with a word like "large", or within a compound
    NOUN_PHRASE = 2
    GIVEN = 3  # a keyword, or a long form that its paper defines


def word_roles(run: list[Word], ents: list[Entity | None], is_tagged: bool) -> str:
    """A letter for each word. Without a model's tags, only an entity shows a noun phrase."""
    roles = ""
    for i, word in enumerate(run):
        before, after = run[i - 1] if i else None, run[i + 1] if i + 1 < len(run) else None
        leads, follows = bool(after and after.joint == "-"), bool(before and word.joint == "-")
        is_inside = bool(after and ents[i] and ents[i] is ents[i + 1])
        is_measured = (
            before and roles[-1] == NONE and (before.key[0].isdigit() or word.joint == "/")
        )
        is_in_name = (
            is_tagged
            and word.text.istitle()
            and (
                (word.tag in NAMES and after and after.tag in NAMES)
                or (before and before.text.istitle() and not word.key.endswith("ed"))
            )
        )
        is_followed = is_inside or (after and after.tag in MODIFIERS)
        if not (is_tagged or ents[i]) or word.joint.endswith("\\"):  # a command of LaTeX
            role = NONE
        elif word.tag in _NO_TERM and not (ents[i] or leads or follows or is_in_name):
            role = VERB
        elif _AMOUNT.fullmatch(word.text):  # 2-D and COVID-19, but not 10-nm
            role = MODIFIER if after and leads and after.key == "d" else NONE
            if before and before.text[0].isupper() and role == NONE:
                is_listed = before.text.isupper() and ents[i] and ents[i] is ents[i - 1]
                role = NUMBER if follows or (is_listed and _CATALOGUED.match(word.text)) else role
        elif is_measured and (len(word.key) <= 5 or word.key in UNITS):
            role = NONE
        elif word.key in CLOSED or (len(word.text) == 1 and not leads):
            role = MODIFIER if leads and not follows else INNER
            # Vitamin D
            role = NOUN if before and word.text.isupper() and ents[i] and not is_inside else role
        elif word.key == "art" and before and before.key == "the":  # state of the art
            role = NONE
        elif leads:
            role = NOUN if word.tag in NOUNS else MODIFIER
        elif is_in_name:  # New Zealand
            role = NOUN
        elif follows and i > 0 and run[i - 1].key in CLOSED and (i == 1 or run[i - 1].joint == " "):
            role = MODIFIER  # at-risk
        elif word.key in _PRAISE or word.tag in ("JJR", "JJS") or _is_reporting(word):
            role = INNER if follows else PRAISE
        elif word.key in _DEGREES:
            role = INNER if follows else DEGREE
        elif word.tag in NOUNS or (word.tag == "VBG" and ents[i] and not is_followed):
            role = NOUN
        elif word.tag == "VBG" and not follows and (not before or roles[-1] == VERB):
            role = INNER  # "by preventing harm"
        elif word.tag in MODIFIERS and (word.tag[0] != "V" or is_inside):
            role = MODIFIER
        else:
            role = INNER if follows or (is_inside and word.tag == "VBD") else NONE
        roles += role
    return roles


@lru_cache(maxsize=1 << 16)
def phrase_shape(roles: str, first: int, last: int) -> tuple[Shape, bool, bool, bool]:
    """Its shape, whether its noun phrase goes on to the left and the right, and if it is whole."""
    shape = Shape.OTHER
    if _NOUN_PHRASE.fullmatch(roles, first, last + 1):
        shape = Shape.NOUN_PHRASE
    elif roles[first] == DEGREE and _NOUN_PHRASE.fullmatch(roles, first + 1, last + 1):
        shape = Shape.GRADED
    before, right = roles[first - 1] if first else NONE, bool(_GOES_ON.match(roles, last + 1))
    # In "high density recording", the density is high.
    is_cut = before in (NOUN, NUMBER, MODIFIER, INNER) or (before == DEGREE and last > first + 1)
    return shape, is_cut or before == DEGREE, right, bool(shape) and not (is_cut or right)


def is_adjective(word: Word) -> bool:
    return bool((_NEVER_NOUN if word.tag in NOUNS else _ADJECTIVE).search(word.key))


def has_adjective_ending(word: str) -> bool:
    return bool(_ADJECTIVE.search(word)) and not word.endswith("nt")  # as many are nouns


def is_modifier(name: list[Word]) -> bool:
    """Whatever a tagger has made of it: "exchange coupled", "high-speed"."""
    is_graded = len(name) == 2 and name[0].key in _DEGREES and name[1].joint == "-"
    return is_graded or bool(_NEVER_NOUN.search(name[-1].key))


def _is_reporting(word: Word) -> bool:
    """A participle such as "observed" or "increasing"."""
    stem = word.key.removesuffix("ed").removesuffix("ing")
    is_participle = stem != word.key and word.tag not in NOUNS
    return is_participle and not GENERIC_VERBS.isdisjoint((stem, f"{stem}e"))
