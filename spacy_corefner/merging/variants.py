"""What is left of a name when the ways of writing it are taken away."""

import re
import unicodedata
from functools import lru_cache

from ..concepts.keys import name_key
from ..text.latex import GREEK
from ..text.lexicon import FUNCTION_WORDS
from ..text.plurals import is_plural, singular
from ..text.spelling import american
from ..text.wordlists import GENERIC_NOUNS, UNITS, words

# Fewer than the generic modifiers: "effective mass" and "specific heat" are terms.
_EMPTY = (
    "additional|aforementioned|all the|all|associated|certain|considered|conventional|"
    "corresponding|different|entire|existing|given|many|new|novel|numerous|obtained|other|"
    "overall|popular|present|presented|previous|promising|proposed|recent|respective|"
    "resulting|same|so-called|state-of-the-art|studied|subsequent|traditional|typical|"
    "underlying|usual|various|well-known|whole"
)
# Terms that open with such a word.
_TERM = re.compile(
    "(?i)associated (?:prime|production)|conventional superconduct|entire (?:function|solution)|"
    "many body|new physics|present (?:day|epoch|time|value)|typical set|"
    "underlying (?:asset|event)|whole number"
)
# Not the first word of "New York" or "Other Worlds".
_LEADING = re.compile(rf"(?![A-Z]\S* [A-Z][a-z])(?i:(?:{_EMPTY}),? )+(?!of |and |or )(?=\w)")
_COUNT = re.compile(r"(?i:two|three|four|five|six|seven|eight|nine|ten|\d[\d,]+) ([a-z]{4,})")
_SHORT_FORM_IN_BRACKETS = re.compile(r"(?<=[a-z]) \((?![IVX]+\))[a-z]?[A-Z]{2,}s?\)")
_MEANS = words("approach method methodology procedure technique")
_TECHNIQUE = re.compile(r"(?:scopy|graphy|[eo]metry|diffraction)$")
_ACTION = re.compile(rf".{{3}}(?:ing|[st]ion|ment|sis)$|{_TECHNIQUE.pattern}")
# A head that adds nothing to a word with such an ending.
_NEEDLESS_HEADS = dict.fromkeys(_MEANS | {"process"}, _ACTION) | dict.fromkeys(
    words("analysis experiment measurement study"), _TECHNIQUE
)
_PROPERTY = re.compile(r"(?<!func)(?:tion)$|(?:sion|ing|ment|sis|ity|[ae]nce|ure|ness|th|ics|ory)$")
_VERB_ENDING = re.compile(r"(?<=.{4})(?:at(?:ed|ing|ion)|e?ment|ed|ing|(?<=[st])ion)$")
_DIGITS = {
    word: str(number)
    for row in ("one two three four five six seven eight nine ten", "i II III IV v VI VII VIII IX")
    for number, word in enumerate(row.split(), 1)
    if len(word) > 1
}
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_MARKS = words("first second third fourth non not no anti un pseudo quasi semi").union(GREEK)


def core_words(text: str, key: str) -> list[str]:
    """The key's words, less those that add nothing, in one spelling and one order."""
    bare = _SHORT_FORM_IN_BRACKETS.sub("", text) if "(" in text else text
    if leading := _LEADING.match(bare):
        term = _TERM.search(bare)
        bare = bare[min(term.start(), leading.end()) if term else leading.end() :]
    count = _COUNT.fullmatch(bare)
    if count and is_plural(count[1]) and singular(count[1]) not in UNITS:
        bare = count[1]
    found = spelt_words(key if bare == text else name_key(bare))
    if len(found) > 1 and GENERIC_NOUNS.isdisjoint(found[-2:-1]):
        # "annealing process" is annealing, but "Gaussian process" and "kernel method" are terms.
        if (ending := _NEEDLESS_HEADS.get(found[-1])) and ending.search(found[-2]):
            found.pop()
        elif found[-1] in _MEANS:
            found[-1] = "method"
    if "of" in found and sum(word in FUNCTION_WORDS for word in found) == 1:
        place = found.index("of")
        if place and _PROPERTY.search(found[place - 1]):
            found = found[place + 1 :] + found[:place]
    return found


def spelt_words(key: str) -> list[str]:
    """In lower case and American spelling, with no accents, and with digits for numbers."""
    found: list[str] = []
    for word in map(_spelt, key.split()):
        if word in ("dimensional", "d") and found and found[-1].isdigit():
            found[-1] += "d"
        else:
            found.append("1" if word == "i" and found[-1:] == ["type"] else word)
    return found


def stem(word: str) -> str:
    """Joins a verb's forms ("simulated", "simulation"), but not "cluster" and "clustering"."""
    return _VERB_ENDING.sub("~", word)


def numbers(found: list[str]) -> list[str]:
    return _NUMBER.findall(" ".join(found))


def marks(found: list[str]) -> list[str]:
    """What tells the members of a series apart: numbers, letters, ordinals and negations."""
    return sorted(numbers(found) + [w for w in found if w in _MARKS or len(w) == 1 and w.isalpha()])


def is_short_form(key: str) -> bool:
    """A key keeps capitals only in short forms and symbols."""
    return " " not in key and key != key.lower()


@lru_cache(maxsize=1 << 16)
def _spelt(word: str) -> str:
    if word in _DIGITS:
        return _DIGITS[word]
    if not word.isascii():
        letters = unicodedata.normalize("NFD", word)
        word = "".join(c for c in letters if not "\u0300" <= c <= "\u0333") or word
    return american(word) if word.islower() else word.lower()
